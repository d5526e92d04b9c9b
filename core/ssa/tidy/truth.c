/* Turns arithmetic on truth values back into the comparisons that C has. */
#include "ssa/tidy/rules.h"

/* A NaN makes both a < b and a >= b false. */
static void become_opposite(const Tidy *tidy, Value *value, Value *truth) {
    if (!class_is_float(ARG(truth, 0)->cls) || truth->op == OP_EQ || truth->op == OP_NE)
        ir_become(tidy->function, value, op_negated(truth->op), ARG(truth, 0), ARG(truth, 1));
    else
        ir_become(tidy->function, value, OP_EQ, truth, ir_emit_const(tidy->function, value, 0));
}

/* Equality is tested as a difference that is 0. */
static void compare_directly(const Tidy *tidy, Value *value) {
    const Value *difference = ARG(value, 0);
    if (value->home == HOME_NONE && value->uses && value->uses->user->op == OP_BRANCH)
        return;
    if (difference->op == OP_XOR && difference->cls == CLASS_I32)
        ir_become(tidy->function, value, value->op, ARG(difference, 0), ARG(difference, 1));
}

static bool only_branches_on(const Value *truth) {
    EACH_USE (use, truth) {
        const Value *user = use->user;
        if (use->param || (user->op != OP_BRANCH && !(is_truth(user) && user->home == HOME_NONE)))
            return false;
    }
    return true;
}

/* A comparison that is kept as a number too is a variable, and the branch tests that variable. */
static void test_truth(const Tidy *tidy, Value *value) {
    Value *truth = ARG(value, 0);
    if (truth->use_count > 1 && !only_branches_on(truth))
        return;
    if (value->op == OP_NE)
        ir_become(tidy->function, value, truth->op, ARG(truth, 0), ARG(truth, 1));
    else
        become_opposite(tidy, value, truth);
}

void plain_truth(const Tidy *tidy, Value *value) {
    int32_t constant = 0;
    if (ir_is_op_const(value, OP_XOR, &constant) && constant == 1 && is_truth(ARG(value, 0))) {
        become_opposite(tidy, value, ARG(value, 0));
    } else if ((value->op == OP_EQ || value->op == OP_NE) && ARG(value, 1)->cls == CLASS_I32 &&
               ir_is_const(ARG(value, 1), 0)) {
        if (is_truth(ARG(value, 0)))
            test_truth(tidy, value);
        else
            compare_directly(tidy, value);
    }
}
