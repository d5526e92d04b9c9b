/* C leaves a shift by 32 or more undefined, and a machine does not. A count that is only known at run time
 * reaches the same instruction again. But where a compiler could see the count leave its range, or the code
 * plainly relies on that, the C says what the machine does. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation count_in_range = {"count-in-range", "a shift's count is less than 32 after all", 90,
                                  BLIND_GUESS};

enum { WIDTH = 32, DEEPEST = 3 };

static bool is_variable_shift(const Value *value) {
    return op_is_shift(value->op) && value->cls == CLASS_I32 &&
           (operand(value, 1)->op != OP_CONST || is_overlong_shift(value, operand(value, 1)->imm));
}

static bool can_be_large_constant(Value *count, int depth) {
    count = ir_source(count);
    if (count->op == OP_CONST || !depth)
        return count->op == OP_CONST && (uint32_t)count->imm >= WIDTH;
    if (count->op == OP_SELECT)
        return can_be_large_constant(ARG(count, 1), depth - 1) ||
               can_be_large_constant(ARG(count, 2), depth - 1);
    for (int i = 0; count->op == OP_PARAM && i < count->block->preds.count; i++)
        if (can_be_large_constant(ir_incoming(count, count->block->preds.items[i]), depth - 1))
            return true;
    return false;
}

/* Where only five bits count, compilers make 32 - n into -n, and 31 - n into ~n. */
static bool wraps(const Function *function, const Value *count) {
    return function->count_mask == WIDTH - 1 && (count->op == OP_NEG || count->op == OP_NOT ||
                                                 (count->op == OP_SUB && ir_is_const(operand(count, 0), 0)));
}

/* A shift across two words counts by n and by n - 32 at once, so one of the two is always out of range. */
static bool has_twin(const Value *shift) {
    EACH_OP (other, shift->block)
        if (is_variable_shift(other) && (differs_by(ARG(other, 1), ARG(shift, 1), WIDTH) ||
                                         differs_by(ARG(shift, 1), ARG(other, 1), WIDTH)))
            return true;
    return false;
}

/* The rest of such a shift counts by 32 - n. */
static bool completes_twins(const Value *shift) {
    const Value *count = operand(shift, 1);
    if (count->op != OP_SUB || !ir_is_const(operand(count, 0), WIDTH))
        return false;
    EACH_OP (other, shift->block)
        if (is_variable_shift(other) && operand(other, 1) == operand(count, 1) && has_twin(other))
            return true;
    return false;
}

/* Or it tests that bit, and shifts by the same count either way. */
static bool has_bit_tested(const Value *count) {
    EACH_USE (use, count)
        if (!use->param && applied_to(use->user, OP_AND, WIDTH))
            return true;
    return false;
}

/* A compiler knows that 1 << n is never 0. */
static bool is_tested_for_nothing(const Value *shift) {
    if (shift->op != OP_SHL || operand(shift, 0)->op != OP_CONST || !(operand(shift, 0)->imm & 1))
        return false;
    EACH_USE (use, shift)
        if (!use->param && (use->user->op == OP_BRANCH || applied_to(use->user, OP_EQ, 0) ||
                            applied_to(use->user, OP_NE, 0)))
            return true;
    return false;
}

typedef struct {
    const Function *function;
    const Value *shift;
    Value *count;
} Shift;

GATES(bare_count_table, "bare-count", Shift, site) {
    SITE_AT(site->shift->at);
    SOUND_GATE("no-large-constant", "a compiler could see that the count is 32 or more",
               can_be_large_constant(site->count, DEEPEST));
    SOUND_GATE("does-not-wrap", "the count relies on the machine taking five bits of it",
               wraps(site->function, site->count));
    SOUND_GATE("within-a-word", "it is part of a shift across two words",
               has_twin(site->shift) || completes_twins(site->shift) || has_bit_tested(site->count));
    SOUND_GATE("not-tested-for-zero", "a compiler would drop the test", is_tested_for_nothing(site->shift));
}

static void spell_out(Function *function, Value *shift) {
    Value *shifted = ARG(shift, 0), *count = ARG(shift, 1);
    ARG(shift, 1) = emit_with_constant(function, shift, OP_AND, count, WIDTH - 1);
    if (function->count_mask == WIDTH - 1)
        return;
    Value *excess = emit_with_constant(function, shift, OP_AND, count, function->count_mask & -WIDTH);
    Value *within = ir_emit(function, shift, shift->op, shifted, ARG(shift, 1));
    Value *beyond = shift->op == OP_SAR ? emit_with_constant(function, shift, OP_SAR, shifted, WIDTH - 1)
                                        : ir_emit_const(function, shift, 0);
    become_select(function, shift, emit_with_constant(function, shift, OP_EQ, excess, 0), within, beyond);
}

static void bound_counts(Lift *lift, Function *function) {
    Values shifts = {0};
    EACH_OPERATION (value, function)
        if (function->count_mask && is_variable_shift(value) &&
            ir_possible_bits(operand(value, 1)) >= WIDTH &&
            refuses(lift, &bare_count_table, &(Shift){function, value, operand(value, 1)}))
            PUSH(lift->arena, shifts, value);
    if (!shifts.count || choose(lift, site_over(&count_in_range, shifts.items[0]->at, 2, shifts.items[0]->at,
                                                LAST(shifts)->at)))
        return;
    EACH (i, shifts)
        spell_out(function, shifts.items[i]);
}

const Pass shift_counts_pass = {"shift-counts", "spells out what a shift by 32 or more gives", bound_counts};
