/* The graph of a compiler that keeps every jump. Its jumps say how the source nests, so all stay, but for
 * those that belong to a switch's dispatch or pass over a literal pool. A jump that carries a result to the
 * epilogue becomes a return. */
#include "raise/control/control.h"

#include "ir/edit.h"
#include "ssa/lifter.h"

const Variation falls_off = {"falls-off", "a path that sets no result runs off the end of the function", 90,
                             GUESS};

static const Value *tested_by(const Block *block) {
    const Value *operand = ir_test_of(block) ? ARG(ir_test_of(block), 0) : NULL;
    /* A comparison with a negative constant adds. */
    return operand && operand->op == OP_ADD && operand->home == HOME_NONE ? ARG(operand, 0) : operand;
}

GATES(written_dispatch_table, "written-dispatch", Block, block) {
    SITE_AT(block->last->at);
    GATE("not-an-if",
         "`if (x != 1 && x != 2) return;` can share its operand too, in a register for expressions",
         register_use(lift, tested_by(block)->home) == HOLDS_EXPRESSIONS &&
             block->edges.items[0].to->index == block->index + 2);
}

/* An `if` would read its operand afresh. */
static bool dispatches(Lift *lift, const Block *block) {
    const Value *operand = tested_by(block);
    int tests = 0;
    if (!operand)
        return false;
    EACH (e, block->edges)
        if (block->edges.items[e].to->last->op == OP_SWITCH)
            return true;
    EACH_USE (use, operand)
        tests += tested_by(use->user->block) == operand && use->user->home == HOME_NONE &&
                 !op_is(use->user->op, READS | WRITES);
    return tests > 1 && operand->op != OP_CONST && !refuses(lift, &written_dispatch_table, block);
}

static bool thread_edge(Function *function, Edge *edge) {
    const Block *next = edge->to;
    if (next->first->op != OP_JUMP || next->params.count || next->preds.count > 1)
        return false;
    edge->args = ir_copy_values(function, &next->edges.items[0].args);
    edge->to = next->edges.items[0].to;
    return true;
}

/* The jump after a dispatch's test is the way to the default, or to a case that a branch cannot reach. In
 * the second event the test is negated, and leads on to the next test or to the default's jump. */
static void thread_dispatch(Function *function, Block *block) {
    if (thread_edge(function, &block->edges.items[1]) && ARG(block->last, 0)->op == OP_NE &&
        block->edges.items[0].to->index == block->index + 2)
        thread_edge(function, &block->edges.items[0]);
}

static bool is_made_for(const Value *result, const Block *block) {
    return result->block == block && result->op != OP_PARAM && result->op != OP_UNDEF;
}

static void sink_results(Lift *lift, Function *function, Block *epilogue) {
    Value *exit = epilogue->last, *result = ARG(exit, 0);
    bool is_join = result->op == OP_PARAM && result->block == epilogue, is_fallen_into = false;
    EACH (i, epilogue->preds) {
        Block *from = epilogue->preds.items[i];
        Value *own = is_join ? ir_incoming(result, from) : result;
        if (!ir_ends_in_written_jump(function, from) || !(is_made_for(own, from) || from->params.count)) {
            is_fallen_into |= own->op != OP_UNDEF;
            continue;
        }
        ir_become(function, from->last, OP_RETURN, own, NULL);
        from->edges.count = 0;
    }
    if (is_fallen_into && varies(lift, &falls_off, exit->at))
        ARG(exit, 0) = ir_insert_before(exit, ir_value(function, OP_UNDEF, result->cls, NULL, NULL));
}

void keep_written_jumps(Lift *lift, Function *function) {
    EACH_BLOCK (block, function)
        if (dispatches(lift, block))
            thread_dispatch(function, block);
    ir_analyse_flow(function);
    Block *epilogue = LAST(function->blocks);
    if (epilogue->first->op == OP_RETURN && epilogue->first->args.count) {
        sink_results(lift, function, epilogue);
        ir_analyse_flow(function);
    }
    EACH_BLOCK (block, function)
        for (int next = block->index + 1; block->last && block->last->op == OP_JUMP; next++) {
            Block *to = block->edges.items[0].to;
            if (to->index != next || to->preds.count > 1 || ir_ends_in_written_jump(function, block))
                break;
            ir_absorb(block, to);
        }
}
