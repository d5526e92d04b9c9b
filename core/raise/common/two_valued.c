/* Evaluating a word under both outcomes of the one test that it depends on. */
#include "raise/common/two_valued.h"

enum { DEPTH = 6 };

static Bit trace_bit(Value *word, int bit) {
    for (;;) {
        Value *inner;
        int64_t count;
        if (with_constant(word, OP_SAR, &inner, &count))
            bit = MIN(bit + (int)count, 31);
        else if (with_constant(word, OP_SHR, &inner, &count) && bit + count < 32)
            bit += (int)count;
        else if (with_constant(word, OP_SHL, &inner, &count) && bit >= count)
            bit -= (int)count;
        else if (word->op == OP_SEXT || (word->op == OP_ZEXT && bit < 8 * word->width))
            inner = operand(word, 0), bit = MIN(bit, 8 * word->width - 1);
        else if (word->op == OP_LOAD && word->is_signed && bit >= 8 * word->width - 1)
            return (Bit){word, 31};
        else
            return (Bit){word, bit};
        word = inner;
    }
}

Bit sign_bit(Value *value) {
    return trace_bit(ir_source(value), 31);
}

bool same_bit(Bit a, Bit b) {
    return a.bit == b.bit && same_value(a.word, b.word);
}

static TwoValued of_comparison(Value *test) {
    Value *x = operand(test, 0), *limit = operand(test, 1);
    bool is_below = test->op == OP_LT || test->op == OP_LE;
    if (x->cls == CLASS_I32 && op_is(test->op, SIGNED) &&
        ir_is_const(limit, test->op == OP_LT || test->op == OP_GE ? 0 : -1))
        return (TwoValued){sign_bit(x), is_below, !is_below};
    return (TwoValued){{test, 0}, 1, 0};
}

/* A constant has no test. */
static bool two_valued_within(Value *value, TwoValued *found, int depth);

static bool of_operands(const Value *value, TwoValued *found, int depth) {
    TwoValued a, b = {0};
    if (!depth || value->op < OP_ADD || value->op > OP_SEXT ||
        !two_valued_within(operand(value, 0), &a, depth - 1) ||
        (value->args.count > 1 && !two_valued_within(operand(value, 1), &b, depth - 1)))
        return false;
    if (a.test.word && b.test.word && !same_bit(a.test, b.test))
        return false;
    found->test = a.test.word ? a.test : b.test;
    return fold_operation(value, a.if_set, b.if_set, &found->if_set) &&
           fold_operation(value, a.if_clear, b.if_clear, &found->if_clear);
}

static bool two_valued_within(Value *value, TwoValued *found, int depth) {
    Value *word;
    if (value->cls != CLASS_I32)
        return false;
    if (value->op == OP_CONST)
        *found = (TwoValued){{0}, (int32_t)value->imm, (int32_t)value->imm};
    else if (op_is(value->op, COMPARES))
        *found = of_comparison(value);
    else if (of_operands(value, found, depth))
        return true;
    else if ((word = applied_to(value, OP_SHR, 31)) || (word = applied_to(value, OP_SAR, 31)))
        *found = (TwoValued){sign_bit(word), value->op == OP_SHR ? 1 : -1, 0};
    else if ((word = applied_to(value, OP_AND, 1)))
        *found = (TwoValued){trace_bit(word, 0), 1, 0};
    else
        return false;
    return true;
}

bool is_two_valued(Value *value, TwoValued *found) {
    return two_valued_within(ir_source(value), found, DEPTH) && found->test.word;
}

bool follows_sign(Value *value, Value *x, int32_t if_negative, int32_t otherwise) {
    TwoValued found;
    return is_two_valued(value, &found) && found.if_set == if_negative && found.if_clear == otherwise &&
           same_bit(found.test, sign_bit(x));
}

Value *emit_bit_test(Function *function, Value *place, Bit test, bool is_set) {
    Value *word = test.word;
    if (op_is(word->op, COMPARES) && test.bit == 0) {
        if (is_set)
            return word;
        if (class_is_float(operand(word, 0)->cls) && !op_is(word->op, COMMUTES))
            return emit_with_constant(function, place, OP_EQ, word, 0);
        return ir_emit(function, place, op_negated(word->op), operand(word, 0), operand(word, 1));
    }
    if (test.bit == 31)
        return emit_with_constant(function, place, is_set ? OP_LT : OP_GE, word, 0);
    Value *masked = emit_with_constant(function, place, OP_AND, word, INT64_C(1) << test.bit);
    return emit_with_constant(function, place, is_set ? OP_NE : OP_EQ, masked, 0);
}
