/* Turns arithmetic on truth values back into the comparisons that C has. */
#include "ssa/tidy/rules.h"

/* A NaN makes both a < b and a >= b false. */
static void become_opposite(const Tidy *tidy, Value *value, Value *truth) {
    if (!class_is_float(ARG(truth, 0)->cls) || truth->op == OP_EQ || truth->op == OP_NE)
        ir_become(tidy->function, value, op_negated(truth->op), ARG(truth, 0), ARG(truth, 1));
    else
        ir_become(tidy->function, value, OP_EQ, truth, ir_emit_const(tidy->function, value, 0));
}

static bool only_branches_on(const Value *truth) {
    EACH_USE (use, truth) {
        const Value *user = use->user;
        if (use->param || (user->op != OP_BRANCH && !(is_truth(user) && user->home == HOME_NONE)))
            return false;
    }
    return true;
}

/* A test against 0 of a comparison, or of a difference that stands for one. */
GATES(zero_test_table, "zero-test", Value, test) {
    SITE_AT(test->at);
    GATE("truth-is-not-kept",
         "a comparison that is kept as a number too is a variable, which the branch tests",
         is_truth(ARG(test, 0)) && ARG(test, 0)->use_count > 1 && !only_branches_on(ARG(test, 0)));
    GATE("difference-is-needed", "a branch could have compared the two directly",
         !is_truth(ARG(test, 0)) && test->home == HOME_NONE && test->uses &&
             test->uses->user->op == OP_BRANCH);
}

void plain_truth(const Tidy *tidy, Value *value) {
    int32_t constant = 0;
    if (value->args.count != 2)
        return;
    Value *tested = ARG(value, 0);
    if (ir_is_op_const(value, OP_XOR, &constant) && constant == 1 && is_truth(tested)) {
        become_opposite(tidy, value, tested);
        return;
    }
    if ((value->op != OP_EQ && value->op != OP_NE) || tested->cls != CLASS_I32 ||
        !ir_is_const(ARG(value, 1), 0) || (!is_truth(tested) && tested->op != OP_XOR) ||
        refuses(tidy->lift, &zero_test_table, value))
        return;
    if (is_truth(tested) && value->op == OP_EQ)
        become_opposite(tidy, value, tested);
    else
        ir_become(tidy->function, value, is_truth(tested) ? tested->op : value->op, ARG(tested, 0),
                  ARG(tested, 1));
}
