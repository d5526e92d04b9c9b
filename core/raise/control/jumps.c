/* Removes the blocks that only exist because of a branch's reach or a literal pool. */
#include "ir/edit.h"
#include "raise/control/written_jumps.h"

static bool only_jumps(const Block *block) {
    return block->index > 0 && block->first->op == OP_JUMP && !block->params.count &&
           block->edges.items[0].to != block;
}

static void thread_edge(Function *function, Edge *edge) {
    for (int hops = 0; only_jumps(edge->to) && hops < function->blocks.count; hops++) {
        const Edge *onward = &edge->to->edges.items[0];
        edge->args = ir_copy_values(function, &onward->args);
        edge->to = onward->to;
    }
}

static void straighten(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_KEEPS_JUMPS)) {
        keep_written_jumps(lift, function);
        return;
    }
    EACH_BLOCK (block, function)
        EACH (e, block->edges)
            thread_edge(function, &block->edges.items[e]);
    ir_analyse_flow(function);
    ir_merge_straight_blocks(function, behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER));
}

const Pass jumps_pass = {"jumps", "threads jumps to jumps and joins straight runs of blocks", straighten};
