/* GCC computes sqrtf(x) with an instruction, and calls the library after all if that gives no number, so
 * that errno is set. The test and the call are the compiler's, and the source has one call. */
#include "ir/bits.h"
#include "ir/edit.h"
#include "ir/lift.h"

static bool calls_root_of(const Value *call, Value *operand) {
    return ir_calls(call, operand->cls == CLASS_F32 ? "sqrtf" : "sqrt") && call->args.count == 1 &&
           ir_source(ARG(call, 0)) == ir_source(operand);
}

/* The root that a branch tests against itself, or NULL. Sets the edge that is taken if it is no number. */
static Value *tested_root(const Block *block, int *failing) {
    const Value *test = ir_test_of(block);
    bool is_negated = test && test->op == OP_EQ && ir_is_const(ARG(test, 1), 0);
    test = is_negated ? ARG(test, 0) : test;
    if (!test || !op_is_equality(test->op) || ARG(test, 0) != ARG(test, 1) || ARG(test, 0)->op != OP_SQRT)
        return NULL;
    *failing = (test->op == OP_EQ) != is_negated;
    return ARG(test, 0);
}

/* The arm's only effect must be the call. */
static Value *library_call(const Block *arm, const Value *root) {
    Value *call = NULL;
    EACH_OP (value, arm) {
        if (value != arm->last && ir_has_effect(value) && (call || !calls_root_of(value, ARG(root, 0))))
            return NULL;
        call = value->op == OP_CALL ? value : call;
    }
    return arm->preds.count == 1 && arm->last->op == OP_JUMP ? call : NULL;
}

/* If not, the call goes where the library's was, after what a scheduler put behind the instruction. */
static bool is_used_before_test(const Value *root) {
    EACH_USE (use, root)
        if (use->user->block == root->block && !use->param && !op_is(use->user->op, COMPARES))
            return true;
    return false;
}

static void fold_checks(Lift *lift, Function *function) {
    bool is_folded = false;
    EACH_BLOCK (block, function) {
        int failing = 0;
        Value *root = behaves(lift, BEHAVIOUR_CHECKS_ROOTS) ? tested_root(block, &failing) : NULL;
        const Value *call = root ? library_call(block->edges.items[failing].to, root) : NULL;
        if (!call)
            continue;
        ir_become(function, root, OP_CALL, ARG(root, 0), NULL);
        root->symbol = call->symbol;
        if (root->block == block && !is_used_before_test(root)) {
            ir_remove(root);
            ir_insert_before(block->last, root);
        }
        ir_jump_along(block, block->edges.items[!failing]);
        is_folded = true;
    }
    if (!is_folded)
        return;
    ir_analyse(function);
    ir_merge_straight_blocks(function, false);
}

const Pass checked_roots_pass = {"checked-roots", "turns a square root and its check into one call",
                                 fold_checks};
