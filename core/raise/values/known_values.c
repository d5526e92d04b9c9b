/* Undoes the reuse of a register that a test has shown to hold a constant: after `if (x == 0)`, a
 * compiler stores x where the source stored 0. */
#include "ir/bits.h"
#include "ir/lift.h"

const Variation known_value = {
    "known-value", "a value that a test has just pinned down was written as the constant, or as itself", 24,
    SPELLING};

/* The block that is only reached when the branch's two operands are equal, or NULL. */
static const Block *equal_side(const Block *block) {
    const Value *test = ir_test_of(block);
    if (!test || !op_is_equality(test->op) || ARG(test, 1)->op != OP_CONST ||
        ARG(test, 1)->cls != CLASS_I32 || op_is(ARG(test, 0)->op, LEAF))
        return NULL;
    const Block *side = block->edges.items[test->op == OP_NE].to;
    return side->preds.count == 1 ? side : NULL;
}

GATES(known_value_table, "known-value", Use, use) {
    SITE_AT(use->user->at);
    const Value *user = use->user;
    GATE("only-hands-on", "a compiler reuses a register for a constant only to move, store or pass it",
         use->param || !(user->op == OP_COPY || (user->op == OP_STORE && use->slot == &ARG(user, 1)) ||
                         (user->op == OP_CALL && user->symbol)));
    DOUBT("not-a-passed-variable", "a variable that is passed on is most likely named",
          user->op == OP_CALL && (*use->slot)->op == OP_PARAM);
}

static void restore_constant(Lift *lift, Function *function, const Block *block) {
    const Block *side = equal_side(block);
    if (!side)
        return;
    Value *test = ARG(block->last, 0), *value = ARG(test, 0);
    int64_t constant = ARG(test, 1)->imm;
    int restored = 0;
    EACH_USE (use, value) {
        Value *user = use->user;
        if (!ir_dominates(side, user->block) || *use->slot != value ||
            !admits(lift, &known_value_table, use, site_over(&known_value, user->at, 2, test->at, user->at)))
            continue;
        restored++;
        if (user->op == OP_COPY)
            ir_become_const(user, constant);
        else
            *use->slot = ir_emit_const(function, user, constant);
    }
    /* The compiler widened the value only to reuse it. */
    if (restored && restored + 1 == value->use_count && value->op == OP_ZEXT &&
        ir_is_extended(ARG(value, 0), value->width, false))
        ARG(test, 0) = ARG(value, 0);
}

static void restore_constants(Lift *lift, Function *function) {
    EACH_BLOCK (block, function)
        restore_constant(lift, function, block);
}

const Pass known_values_pass = {
    "known-values", "writes the constant where a test has shown a value to be one", restore_constants};
