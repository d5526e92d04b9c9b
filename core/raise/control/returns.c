/* Return sinking. A compiler joins every return into one epilogue, so `return a; ... return b;` and a
 * result variable both arrive as a join that only returns. Each admission below is a shape that tells
 * of separate returns; where none holds, the variable stays. */
#include "ir/bits.h"
#include "ir/edit.h"
#include "raise/control/tails.h"

const Variation result_variable = {
    "result-variable", "the results go through a variable, or are each returned where they are made", 40};

typedef struct {
    Lift *lift;
    const Block *join;
} Merge;

static bool is_arm(const Block *block) {
    return block->last->op == OP_JUMP;
}

static bool no_shared_arm(const void *site) {
    const Block *join = ((const Merge *)site)->join;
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

static bool returns_from_variable(const void *site) {
    const Block *join = ((const Merge *)site)->join;
    return join->params.count == 1 && join->last->args.count &&
           join->params.items[0]->home != join->last->home &&
           (behaves(((const Merge *)site)->lift, BEHAVIOUR_COPIES_RESULT_VARIABLE) ||
            behaves(((const Merge *)site)->lift, BEHAVIOUR_EXPRESSION_REGISTERS));
}

static const Gate short_circuit_gates[] = {
    {"an-arm-is-shared", "no arm is reached from two tests, as the early exit of && or || is", false,
     no_shared_arm},
    {"in-the-result-register", "a result that is moved into place at the end was in a variable", false,
     returns_from_variable},
};
const GateTable return_short_circuit_table = GATE_TABLE("return-short-circuit", short_circuit_gates);

/* Arms of a switch that run on into each other build up one result. */
static bool no_owning_dispatch(const void *site) {
    const Block *join = ((const Merge *)site)->join, *dispatch = join->idom;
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

static const Gate fall_in_gates[] = {
    {"one-dispatch-owning-the-merge", "no switch whose arms fall into each other owns this return", false,
     no_owning_dispatch},
};
const GateTable return_fall_in_table = GATE_TABLE("return-fall-in", fall_in_gates);

static bool is_no_diamond(const void *site) {
    const Block *join = ((const Merge *)site)->join;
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
static bool is_made_diamond(const void *site) {
    const Block *join = ((const Merge *)site)->join;
    EACH (i, join->preds) {
        const Block *arm = join->preds.items[i];
        if (is_arm(arm) && arm->idom && arm->at == arm->idom->last->at)
            return true;
    }
    return false;
}

static bool has_third_arrival(const void *site) {
    return ((const Merge *)site)->join->preds.count > 2;
}

static bool returns_nothing(const void *site) {
    return !((const Merge *)site)->join->last->args.count;
}

static bool an_arm_does_more(const void *site) {
    const Block *join = ((const Merge *)site)->join;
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

static bool compiler_keeps_diamonds(const void *site) {
    return !behaves(((const Merge *)site)->lift, BEHAVIOUR_HOISTS_SINGLE_SET_ARM);
}

/* Such a compiler turns `if (c) v = a; else v = b;` into `v = b; if (c) v = a;`, so a diamond that
 * survived had no variable. */
static const Gate one_set_gates[] = {
    {"two-arms-one-head", "no branch chooses between two arms that both go to the return", false,
     is_no_diamond},
    {"pre-diamond", "an earlier pass made the diamond; the machine code did not have it", false,
     is_made_diamond},
    {"no-arrival-but-the-arms", "a third way in carries a value that the arms say nothing about", false,
     has_third_arrival},
    {"a-value-is-returned", "with no result there is no variable to hoist", false, returns_nothing},
    {"arms-are-one-set", "an arm that does more than set the result is never hoisted", false,
     an_arm_does_more},
    {"compiler-hoists-single-set-arm", "this compiler keeps the diamond either way", false,
     compiler_keeps_diamonds},
};
const GateTable return_one_set_table = GATE_TABLE("return-one-set", one_set_gates);

static bool a_test_carries_the_result(const void *site) {
    const Block *join = ((const Merge *)site)->join;
    EACH (i, join->preds)
        if (is_arm(join->preds.items[i]) && join->preds.items[i]->index + 1 != join->index)
            return false;
    return behaves(((const Merge *)site)->lift, BEHAVIOUR_BLOCKS_IN_ORDER);
}

static const Gate own_result_gates[] = {
    {"in-the-result-register", "a result that is moved into place at the end was in a variable", false,
     returns_from_variable},
    {"an-arm-jumps-to-the-end", "results that are only set ahead of tests were in a variable", false,
     a_test_carries_the_result},
};
const GateTable return_own_result_table = GATE_TABLE("return-own-result", own_result_gates);

static bool had_separate_returns(const Merge *merge) {
    Lift *lift = merge->lift;
    if (!first_rejection(lift, &return_fall_in_table, merge))
        return false;
    return !first_rejection(lift, &return_one_set_table, merge) ||
           !first_rejection(lift, &return_short_circuit_table, merge) ||
           !first_rejection(lift, &return_own_result_table, merge);
}

/* A narrow result is converted at each return, and the conversions are then merged. */
static bool only_returns(const Block *block) {
    const Value *first = block->first;
    if (block->last->op != OP_RETURN || block->preds.count < 2)
        return false;
    return first == block->last ||
           (first->next == block->last && (first->op == OP_ZEXT || first->op == OP_SEXT));
}

static void sink_returns(Lift *lift, Function *function) {
    function->is_unchanged = true;
    EACH_BLOCK (join, function) {
        if (!only_returns(join))
            continue;
        bool had = had_separate_returns(&(Merge){lift, join});
        Site site = {.variation = &result_variable,
                     .at = join->at,
                     .options = 2,
                     .from = join->idom->last->at,
                     .to = join->last->at};
        if (join->params.count && had != choose(lift, site))
            sink_return(function, join);
    }
}

const Pass returns_pass = {"returns", "gives each arm its own return", sink_returns};
