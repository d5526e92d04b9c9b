/* Return sinking. A compiler joins every return into one epilogue, so `return a; ... return b;` and a
 * result variable both arrive as a join that only returns. Each admission below is a shape that tells
 * of separate returns; where none holds, the variable stays. */
#include "ir/query.h"
#include "raise/control/control.h"
#include "raise/control/tails.h"

const Variation result_variable = {
    "result-variable", "the results go through a variable, or are each returned where they are made", 40,
    CONTROL_FLOW};

static bool is_arm(const Block *block) {
    return block->last->op == OP_JUMP;
}

static bool no_shared_arm(const Block *join) {
    EACH (i, join->preds) {
        const Block *arm = join->preds.items[i];
        int tests = 0;
        EACH (j, arm->preds)
            tests += arm->preds.items[j]->last->op == OP_BRANCH;
        if (is_arm(arm) && tests > 1)
            return false;
    }
    return true;
}

static bool returns_from_variable(const Lift *lift, const Block *join) {
    return join->params.count == 1 && join->last->args.count &&
           join->params.items[0]->home != join->last->home &&
           (behaves(lift, BEHAVIOUR_COPIES_RESULT_VARIABLE) || behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS));
}

GATES(return_short_circuit_table, "return-short-circuit", Block, join) {
    SITE_AT(join->at);
    GATE("an-arm-is-shared", "no arm is reached from two tests, as the early exit of && or || is",
         no_shared_arm(join));
    GATE("in-the-result-register", "a result that is moved into place at the end was in a variable",
         returns_from_variable(lift, join));
}

/* Arms of a switch that run on into each other build up one result. */
static bool no_owning_dispatch(const Block *join) {
    const Block *dispatch = join->idom;
    if (dispatch->last->op != OP_SWITCH)
        return true;
    EACH (e, dispatch->edges) {
        const Block *arm = dispatch->edges.items[e].to;
        EACH (i, arm->preds)
            if (arm != join && arm->preds.items[i] != dispatch && arm->params.count)
                return false;
    }
    return true;
}

GATES(return_fall_in_table, "return-fall-in", Block, join) {
    SITE_AT(join->at);
    GATE("one-dispatch-owning-the-merge", "no switch whose arms fall into each other owns this return",
         no_owning_dispatch(join));
}

static bool is_no_diamond(const Block *join) {
    EACH (i, join->preds) {
        const Block *head = join->preds.items[i]->idom;
        if (head && head->last->op == OP_BRANCH && is_arm(head->edges.items[0].to) &&
            is_arm(head->edges.items[1].to) && head->edges.items[0].to->preds.count == 1 &&
            head->edges.items[1].to->preds.count == 1 && ir_edge_to(head->edges.items[0].to, join) &&
            ir_edge_to(head->edges.items[1].to, join))
            return false;
    }
    return true;
}

/* A block that a pass put on an edge stands at its branch's own offset. */
static bool is_made_diamond(const Block *join) {
    EACH (i, join->preds) {
        const Block *arm = join->preds.items[i];
        if (is_arm(arm) && arm->idom && arm->at == arm->idom->last->at)
            return true;
    }
    return false;
}

static bool an_arm_does_more(const Block *join) {
    EACH (i, join->preds) {
        int sets = 0;
        EACH_OP (value, join->preds.items[i])
            sets +=
                op_is(value->op, READS | WRITES | TRAPS) ? 2 : value->home != HOME_NONE && value->use_count;
        if (sets != 1)
            return true;
    }
    return false;
}

/* Such a compiler turns `if (c) v = a; else v = b;` into `v = b; if (c) v = a;`, so a diamond that
 * survived had no variable. */
GATES(return_one_set_table, "return-one-set", Block, join) {
    SITE_AT(join->at);
    GATE("two-arms-one-head", "no branch chooses between two arms that both go to the return",
         is_no_diamond(join));
    GATE("pre-diamond", "an earlier pass made the diamond; the machine code did not have it",
         is_made_diamond(join));
    GATE("no-arrival-but-the-arms", "a third way in carries a value that the arms say nothing about",
         join->preds.count > 2);
    GATE("a-value-is-returned", "with no result there is no variable to hoist", !join->last->args.count);
    GATE("arms-are-one-set", "an arm that does more than set the result is never hoisted",
         an_arm_does_more(join));
    GATE("compiler-hoists-single-set-arm", "this compiler keeps the diamond either way",
         !behaves(lift, BEHAVIOUR_HOISTS_SINGLE_SET_ARM));
}

static bool a_test_carries_the_result(const Lift *lift, const Block *join) {
    EACH (i, join->preds)
        if (is_arm(join->preds.items[i]) && join->preds.items[i]->index + 1 != join->index)
            return false;
    return behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER);
}

GATES(return_own_result_table, "return-own-result", Block, join) {
    SITE_AT(join->at);
    GATE("in-the-result-register", "a result that is moved into place at the end was in a variable",
         returns_from_variable(lift, join));
    GATE("an-arm-jumps-to-the-end", "results that are only set ahead of tests were in a variable",
         a_test_carries_the_result(lift, join));
}

static bool had_separate_returns(Lift *lift, const Block *join) {
    if (!refuses(lift, &return_fall_in_table, join))
        return false;
    return !refuses(lift, &return_one_set_table, join) || !refuses(lift, &return_short_circuit_table, join) ||
           !refuses(lift, &return_own_result_table, join);
}

/* A narrow result is converted at each return, and the conversions are then merged. */
static bool only_returns(const Block *block) {
    const Value *first = block->first;
    if (block->last->op != OP_RETURN || block->preds.count < 2)
        return false;
    return first == block->last || (first->next == block->last && ir_is_extension(first));
}

/* Where tails are never merged, the ways that bring one value of the last arm's had one return. */
static void share_last_result(Function *function, Block *join) {
    Block *last = join->index ? function->blocks.items[join->index - 1] : NULL, *shared = NULL;
    if (join->params.count != 1 || !last || !is_arm(last) || last->edges.items[0].to != join)
        return;
    Value *result = last->edges.items[0].args.items[0];
    EACH (i, join->preds) {
        Block *test = join->preds.items[i];
        Edge *edge = ir_edge_to(test, join);
        if (test->last->op != OP_BRANCH || !edge || edge->args.items[0] != result)
            continue;
        if (!shared) {
            shared = ir_block(function, join->at);
            ir_append(shared, ir_value(function, OP_JUMP, CLASS_NONE, NULL, NULL))->at = join->at;
            *ir_edge(function, shared, join) = last->edges.items[0];
            last->edges.items[0] = (Edge){.to = shared};
        }
        *edge = (Edge){.to = shared};
    }
    if (!shared)
        return;
    ir_move_block_after(function, shared, last);
    ir_analyse(function);
}

static void sink_returns(Lift *lift, Function *function) {
    for (int i = 0; i < function->blocks.count; i++) {
        Block *join = function->blocks.items[i];
        if (!only_returns(join) || behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
            continue;
        bool had = had_separate_returns(lift, join);
        Site site = site_over(&result_variable, join->at, 2, join->idom->last->at, join->last->at);
        if (!join->params.count || had == choose(lift, site))
            continue;
        if (behaves(lift, BEHAVIOUR_KEEPS_TAILS))
            share_last_result(function, join);
        sink_return(function, join);
    }
}

const Pass returns_pass = {"returns", "gives each arm its own return", sink_returns};
