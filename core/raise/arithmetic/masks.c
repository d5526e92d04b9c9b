/* Masks and bit tests that an optimiser respelled: as shifts, to save loading a constant, or by
 * merging the shifts on the two sides of a mask. */
#include "ir/lift.h"
#include "raise/common/two_valued.h"

/* The sign of x << n is one bit of x, and x << n is 0 where the low bits are. */
static void raise_shifted_test(Function *function, Value *test) {
    Value *x;
    int64_t count;
    bool is_sign = test->op == OP_LT || test->op == OP_GE;
    if ((!is_sign && !op_is(test->op, COMMUTES)) || !ir_is_const(operand(test, 1), 0) ||
        !with_constant(operand(test, 0), OP_SHL, &x, &count) || x->cls != CLASS_I32 || count < 1)
        return;
    uint32_t mask = is_sign ? 1U << (31 - count) : low_mask(32 - (int)count);
    Opcode op = !is_sign ? test->op : test->op == OP_LT ? OP_NE : OP_EQ;
    become_with_constant(function, test, op, emit_with_constant(function, test, OP_AND, x, mask), 0);
}

/* A shift one way and then the other clears the bits that fell off. */
static void raise_shift_pair(Function *function, Value *value) {
    Value *inner, *x;
    int64_t second, first;
    bool ends_left = value->op == OP_SHL;
    if (with_constant(value, value->op, &inner, &second) &&
        with_constant(inner, ends_left ? OP_SHR : OP_SHL, &x, &first) && first == second)
        become_with_constant(function, value, OP_AND, x,
                             ends_left ? UINT32_MAX << first : UINT32_MAX >> first);
}

GATES(bit_value_table, "bit-value", Value, value) {
    SITE_AT(value->at);
    GATE("not-tested", "a bit that is compared was written as a mask",
         op_is(value->uses->user->op, COMPARES));
}

/* (x >> n) & 1, perhaps with the bit inverted on the way. */
static bool raise_bit_value(Lift *lift, Function *function, Value *value) {
    TwoValued flag;
    if (!is_two_valued(value, &flag) || !is_flag(&flag) || op_is(flag.test.word->op, COMPARES))
        return false;
    Value *flipped = flag.test.word->op == OP_NOT ? operand(flag.test.word, 0) : NULL;
    int64_t bits = -1;
    if (flipped || with_constant(flag.test.word, OP_XOR, &flipped, &bits)) {
        flag.test.word = flipped;
        flag.if_set ^= (int32_t)((bits >> flag.test.bit) & 1);
    }
    if (flag.if_set || refuses(lift, &bit_value_table, value))
        return false;
    const Value *test = emit_bit_test(function, value, flag.test, false);
    ir_become(function, value, test->op, operand(test, 0), operand(test, 1));
    return true;
}

GATES(scaled_field_table, "scaled-field", Value, value) {
    SITE_AT(value->at);
    const Value *sum = lift ? value->uses->user : NULL;
    GATE("is-an-index", "only a subscript scales a field",
         sum->op != OP_ADD || !op_is(sum->uses->user->op, READS | WRITES) || ARG(sum->uses->user, 0) != sum);
}

/* (x >> 22) & 0x3C is ((x >> 24) & 15) << 2. */
static void raise_scaled_field(Lift *lift, Function *function, Value *value) {
    Value *shifted, *x;
    int64_t mask, count;
    if (!with_constant(value, OP_AND, &shifted, &mask) || mask <= 0 || mask & 1 ||
        (!with_constant(shifted, OP_SHR, &x, &count) && !with_constant(shifted, OP_SHL, &x, &count)))
        return;
    int scale = __builtin_ctzll((uint64_t)mask);
    int64_t left = (shifted->op == OP_SHL ? count : -count) - scale;
    if (exact_log2((uint64_t)(mask >> scale) + 1) < 0 || left > 0 || left < -31 ||
        refuses(lift, &scaled_field_table, value))
        return;
    Value *field =
        emit_with_constant(function, value, OP_AND,
                           left ? emit_with_constant(function, value, OP_SHR, x, -left) : x, mask >> scale);
    become_with_constant(function, value, OP_SHL, field, scale);
}

GATES(upper_bit_table, "upper-bit-test", Value, shift) {
    SITE_AT(shift->at);
    GATE("upper-half", "a bit of the lower half would have been tested by its mask",
         operand(shift, 1)->imm >= 16);
    GATE("only-tested", "the shifted value has other uses", shift->use_count != 1);
}

static void raise_upper_bit_tests(Lift *lift, Function *function) {
    EACH_OPERATION (test, function)
        if ((test->op == OP_LT || test->op == OP_GE) &&
            ir_is_op_const(operand(test, 0), OP_SHL, &(int32_t){0}) &&
            !refuses(lift, &upper_bit_table, operand(test, 0)))
            raise_shifted_test(function, test);
}

static void raise_masks(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_TESTS_BITS_BY_SIGN))
        raise_upper_bit_tests(lift, function);
    if (!behaves(lift, BEHAVIOUR_MASKS_BECOME_SHIFTS))
        return;
    EACH_BLOCK (block, function)
        EACH_OP_BACKWARDS (value, block) {
            if (value->cls != CLASS_I32 || !value->uses)
                continue;
            if (op_is(value->op, COMPARES))
                raise_shifted_test(function, value);
            else if (value->op == OP_SHL || value->op == OP_SHR)
                raise_shift_pair(function, value);
            else if ((value->op == OP_AND || value->op == OP_XOR) && !raise_bit_value(lift, function, value))
                raise_scaled_field(lift, function, value);
        }
}

const Pass masks_pass = {"masks", "turns shifts that pick out bits back into masks and bit tests",
                         raise_masks};
