/* Conversions that a machine lacks: from an integer through a double's mantissa, and to and from
 * unsigned integers through the signed ones. */
#include "raise/common/diamond.h"
#include "raise/common/two_valued.h"
#include "raise/wide/floats.h"

#define TWO_TO_31 2147483648.0
#define TWO_TO_52 4503599627370496.0
enum { HIGH_WORD_OF_TWO_TO_52 = 0x43300000 };

static bool is_number(const Value *value, double number) {
    if (value->op == OP_CONVERT && value->cls == CLASS_F64 && operand(value, 0)->cls == CLASS_F32)
        return is_number(operand(value, 0), number);
    return value->op == OP_CONST && class_is_float(value->cls) &&
           float_of_bits((uint64_t)value->imm, class_size(value->cls)) == number;
}

Value *sign_flipped(const Value *word) {
    Value *flipped = applied_to(word, OP_XOR, INT32_MIN);
    return flipped ? flipped : applied_to(word, OP_ADD, INT32_MIN);
}

static void become_conversion(Function *function, Value *value, Value *from, bool is_signed) {
    ir_become(function, value, OP_CONVERT, from, NULL);
    value->is_signed = is_signed;
}

/* A word below the high word of 2^52 reads as 2^52 plus that word. */
static void raise_through_mantissa(Function *function, Value *difference) {
    const Value *bits = operand(difference, 0)->op == OP_BITCAST ? operand(operand(difference, 0), 0) : NULL;
    if (!bits || bits->op != OP_PAIR || !ir_is_const(operand(bits, 1), HIGH_WORD_OF_TWO_TO_52))
        return;
    Value *word = operand(bits, 0);
    if (is_number(operand(difference, 1), TWO_TO_52))
        become_conversion(function, difference, word, false);
    else if (is_number(operand(difference, 1), TWO_TO_52 + TWO_TO_31))
        become_conversion(function, difference,
                          sign_flipped(word)
                              ? sign_flipped(word)
                              : emit_with_constant(function, difference, OP_XOR, word, INT32_MIN),
                          true);
}

/* A double holds every word and every float exactly, so a conversion need not stop at one. */
static void skip_double(const Lift *lift, Function *function, Value *value) {
    const Value *middle = operand(value, 0);
    if (middle->op != OP_CONVERT || middle->cls != CLASS_F64 || class_size(operand(middle, 0)->cls) != 4)
        return;
    Value *from = operand(middle, 0);
    if (from->cls == CLASS_I32 && value->cls == CLASS_F32 &&
        (middle->is_signed || !behaves(lift, BEHAVIOUR_ROUNDS_UNSIGNED_TWICE)))
        become_conversion(function, value, from, middle->is_signed);
    else if (from->cls == CLASS_F32 && value->cls == CLASS_I32)
        become_conversion(function, value, from, value->is_signed);
}

static Value *signed_conversion_of(const Value *value) {
    return value->op == OP_CONVERT && value->is_signed ? operand(value, 0) : NULL;
}

/* (x >> 1) | (x & 1): half of x, with the lost bit kept for rounding. */
static bool is_halved(const Value *word, const Value *x) {
    for (int side = 0; word && word->op == OP_OR && side < 2; side++)
        if (applied_to(operand(word, side), OP_SHR, 1) == x &&
            applied_to(operand(word, !side), OP_AND, 1) == x)
            return true;
    return false;
}

/* What a compiler computes for (float)x where x has its top bit set. */
static bool is_large_unsigned(const Value *value, const Value *x) {
    if (value->op != OP_ADD)
        return false;
    if (operand(value, 0) == operand(value, 1))
        return value->cls == CLASS_F32 && is_halved(signed_conversion_of(operand(value, 0)), x);
    for (int side = 0; side < 2; side++)
        if (signed_conversion_of(operand(value, side)) == x &&
            is_number(operand(value, !side), 2 * TWO_TO_31))
            return true;
    return false;
}

static Value *unsigned_source(const Diamond *diamond) {
    TwoValued test;
    if (!is_two_valued(operand(diamond->head->last, 0), &test) || !is_flag(&test))
        return NULL;
    Value *x = signed_conversion_of(diamond_value(diamond, test.if_set != 0));
    return x && x->cls == CLASS_I32 && same_bit(test.test, sign_bit(x)) &&
                   is_large_unsigned(diamond_value(diamond, !test.if_set), x)
               ? x
               : NULL;
}

/* Which way the branch goes for an x of 2^31 or more, or -1. A NaN has no defined conversion. */
static int way_of_large(const Value *test, const Value *x) {
    if (op_is(test->op, COMMUTES) && ir_is_const(operand(test, 1), 0) && operand(test, 0)->cls == CLASS_I32) {
        int way = way_of_large(operand(test, 0), x);
        return way < 0 ? -1 : way ^ (test->op == OP_EQ);
    }
    for (int side = 0; side < 2 && op_is(test->op, COMPARES); side++) {
        Opcode op = side ? op_swapped(test->op) : test->op;
        if (operand(test, side) == x && is_number(operand(test, !side), TWO_TO_31) &&
            (op == OP_GE || op == OP_LT))
            return op == OP_LT;
    }
    return -1;
}

/* x >= 2^31 ? (int)(x - 2^31) with its top bit set : (int)x */
static Value *unsigned_result_source(const Diamond *diamond) {
    for (int large = 0; large < 2; large++) {
        const Value *fixed = diamond_value(diamond, large);
        const Value *low = sign_flipped(fixed) ? sign_flipped(fixed) : applied_to(fixed, OP_OR, INT32_MIN);
        const Value *reduced = low ? signed_conversion_of(low) : NULL;
        Value *x = signed_conversion_of(diamond_value(diamond, !large));
        if (x && reduced && reduced->op == OP_SUB && operand(reduced, 0) == x &&
            is_number(operand(reduced, 1), TWO_TO_31) &&
            way_of_large(operand(diamond->head->last, 0), x) == large)
            return x;
    }
    return NULL;
}

static void fold_unsigned(Function *function, Block *head, Values *jumps) {
    Diamond diamond;
    if (!find_diamond(head, &diamond))
        return;
    Class cls = diamond_value(&diamond, 0)->cls;
    Value *x = class_is_float(cls) ? unsigned_source(&diamond)
               : cls == CLASS_I32  ? unsigned_result_source(&diamond)
                                   : NULL;
    if (x && is_available_at(x, head->last))
        fold_diamond(function, &diamond, emit_as(function, head->last, OP_CONVERT, cls, x, NULL), jumps);
}

static void raise_straight_conversions(const Lift *lift, Function *function) {
    EACH (i, function->rpo)
        EACH_OP (value, function->rpo.items[i]) {
            if (value->op == OP_SUB && value->cls == CLASS_F64)
                raise_through_mantissa(function, value);
            else if (value->op == OP_CONVERT)
                skip_double(lift, function, value);
        }
}

void raise_conversions(const Lift *lift, Function *function) {
    Values jumps = {0};
    raise_straight_conversions(lift, function);
    EACH (i, function->rpo)
        fold_unsigned(function, function->rpo.items[i], &jumps);
    join_folded(function, &jumps);
    if (jumps.count)
        raise_straight_conversions(lift, function);
}
