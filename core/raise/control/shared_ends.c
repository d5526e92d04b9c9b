/* Gives an arm back its own end. Where two arms end alike, a compiler keeps one copy and makes the other
 * jump into it:
 *
 *     case 0: Open(); state++; break;          case 0: Open(); goto shared;
 *     case 1: if (Done()) state++; break;      case 1: if (Done()) shared: state++; break;
 *
 * So a jump that no statement accounts for gets a copy of all that only its target leads to. */
#include "ir/edit.h"
#include "raise/control/control.h"

const Variation shared_end = {
    "shared-end", "a jump into another arm was that arm's end written again, or a goto", 14, CONTROL_FLOW};

enum { MOST_ROUNDS = 96, LONGEST_EXIT = 20 };

typedef struct {
    Block *join;
    Blocks blocks; /* those that it dominates, in order */
    int size, cost, ways_in;
    bool leaves_loop;
} End;

static bool holds_loop(const End *end) {
    EACH (i, end->blocks)
        if (ir_heads_loop(end->blocks.items[i]))
            return true;
    return false;
}

static bool tests_a_flag(const Block *join) {
    const Value *test = ir_test_of(join);
    if (!test || ARG(test, 0)->op != OP_PARAM || ARG(test, 0)->block != join || ARG(test, 1)->op != OP_CONST)
        return false;
    EACH (i, join->preds)
        if (ir_incoming(ARG(test, 0), join->preds.items[i])->op == OP_CONST)
            return true;
    return false;
}

GATES(shared_end_table, "shared-end", End, end) {
    SITE_AT(end->join->at);
    GATE("short", "so much code was not written twice", end->cost >= GOTO_COST || end->size > LONGEST_COPY);
    GATE("plain-exit", "a way out of a loop that goes on to much else is a break or a goto",
         end->leaves_loop && (end->cost > LONGEST_EXIT || end->blocks.count > 2));
    GATE("no-flag-test", "a copy would compare two constants", tests_a_flag(end->join));
    GATE("no-loop", "a compiler does not merge loops", holds_loop(end));
    GATE("not-a-continue", "the jump goes to a loop's step, or to a return", end->cost <= 1);
}

/* The copies come after a block, and the first of them is returned. */
static Block *copy_end(Function *function, const End *end, const Block *after) {
    Block **copies = ir_copy_blocks(function, function, &end->blocks);
    EACH (b, end->blocks) {
        ir_move_block_after(function, copies[end->blocks.items[b]->id], after);
        after = copies[end->blocks.items[b]->id];
    }
    return copies[end->join->id];
}

/* A move that only served the join is no assignment once the join is gone. */
static void settle(Function *function, const Values *moves) {
    ir_analyse(function);
    EACH (i, *moves)
        if (moves->items[i]->block && !ir_feeds_param(moves->items[i]))
            ir_replace(moves->items[i], ARG(moves->items[i], 0));
    ir_merge_straight_blocks(function, true);
    ir_analyse(function);
}

static void separate(Function *function, const End *end, const Gotos *gotos) {
    Values moves = {0};
    EACH (p, end->join->preds) {
        const Values *args = &ir_edge_to(end->join->preds.items[p], end->join)->args;
        EACH (i, *args)
            if (args->items[i]->op == OP_COPY && args->items[i]->use_count == 1)
                PUSH(function->arena, moves, args->items[i]);
    }
    int others = end->ways_in - 1;
    EACH (g, *gotos) {
        const Goto *jump = &gotos->items[g];
        if (jump->to->block != end->join || jump->cost >= GOTO_COST || others-- <= 0)
            continue;
        const Node *last = jump->from;
        while (last->joined)
            last = last->joined;
        Block *copy = copy_end(function, end, last->block);
        for (const Node *node = jump->from; node; node = node->joined)
            EACH (e, node->block->edges)
                if (node->block->edges.items[e].to == end->join)
                    node->block->edges.items[e].to = copy;
    }
    settle(function, &moves);
}

static bool separate_end(Lift *lift, Function *function, const Gotos *gotos, const Goto *jump) {
    End end = {.join = function->blocks.items[jump->to->block->index],
               .cost = jump->cost,
               .ways_in = jump->to->pred_count};
    end.leaves_loop = jump->from->block->loop && !ir_loop_contains(jump->from->block->loop, end.join);
    EACH_BLOCK (block, function)
        if (ir_dominates(end.join, block)) {
            PUSH(lift->arena, end.blocks, block);
            end.size += node_of(block).size;
        }
    if (end.ways_in < 2 || refuses(lift, &shared_end_table, &end) ||
        choose(lift, site_over(&shared_end, end.join->at, 2, jump->from->at,
                               MAX(jump->from->at, end.join->last->at))))
        return false;
    separate(function, &end, gotos);
    return true;
}

/* The earliest target goes first, since its copies may jump to a later one. */
static void separate_ends(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_KEEPS_TAILS) || behaves(lift, BEHAVIOUR_KEEPS_JUMPS) ||
        function->blocks.count < 5)
        return;
    if (ir_thread_jumps(function))
        ir_analyse(function);
    HashTable refused = {0};
    Gotos gotos = outline_gotos(lift, function);
    for (int round = 0; round < MOST_ROUNDS && unthread_jump(lift, function, &gotos); round++)
        gotos = outline_gotos(lift, function);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const Goto *first = NULL;
        EACH (i, gotos) {
            const Goto *jump = &gotos.items[i];
            bool is_earlier = !first || jump->to->index < first->to->index ||
                              (jump->to == first->to && jump->cost < first->cost);
            if (is_earlier && !hash_find(&refused, &jump->to->block->id, sizeof(int)))
                first = jump;
        }
        if (!first)
            return;
        if (separate_end(lift, function, &gotos, first))
            gotos = outline_gotos(lift, function);
        else
            *hash_slot(lift->arena, &refused, &first->to->block->id, sizeof(int)) = function;
    }
}

const Pass shared_ends_pass = {"shared-ends", "copies the end of an arm to each other arm that jumps into it",
                               separate_ends};
