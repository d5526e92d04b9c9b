/* Matching expressions while a pass is rewriting them: everything here looks through copies and
 * through replacements that ir_analyse has yet to apply. */
#ifndef RAISE_PATTERN_H
#define RAISE_PATTERN_H

#include "ir/bits.h"

static inline Value *operand(const Value *value, int index) {
    return ir_source(value->args.items[index]);
}

/* No idiom shifts by its width or more, so a matcher may do arithmetic on any count that it is given. */
static inline bool is_overlong_shift(const Value *value, int64_t count) {
    return op_is_shift(value->op) && (uint64_t)count >= (value->cls == CLASS_I64 ? 64U : 32U);
}

/* Whether the value is `op` of something and a constant. */
static inline bool with_constant(const Value *value, Opcode op, Value **other, int64_t *constant) {
    if (value->op != op)
        return false;
    int side = op_is(op, COMMUTES) && operand(value, 0)->op == OP_CONST ? 0 : 1;
    if (operand(value, side)->op != OP_CONST || is_overlong_shift(value, operand(value, side)->imm))
        return false;
    *other = operand(value, !side);
    *constant = operand(value, side)->imm;
    return true;
}

/* The other operand if the value is `op` with exactly this constant, else NULL. */
static inline Value *applied_to(const Value *value, Opcode op, int64_t constant) {
    Value *other;
    int64_t found;
    return with_constant(value, op, &other, &found) && found == constant ? other : NULL;
}

/* True only if the two are always equal. */
bool same_value(Value *a, Value *b);
/* A value as another plus a constant, which is added to *offset. The other is NULL for a constant. */
Value *split_offset(Value *value, int64_t *offset);
bool same_base(const Value *a, const Value *b); /* of two such */
/* As ir_fold, and of an extension too. */
bool fold_operation(const Value *value, int32_t a, int32_t b, int32_t *result);
/* The exponent of a power of two, else -1. */
int exact_log2(uint64_t number);
/* Whether the value is defined on every path to the place. */
bool is_available_at(const Value *value, const Value *place);

/* New values before a place. */
Value *emit_as(Function *function, Value *place, Opcode op, Class cls, Value *a, Value *b);
Value *emit_constant_as(Function *function, Value *place, Class cls, int64_t imm);
Value *emit_with_constant(Function *function, Value *place, Opcode op, Value *a, int64_t imm);
Value *emit_frame(Function *function, Value *place, FrameObject *object);
/* Hands an operation's uses to another value. One that a variable takes stays as a copy, and gives false. */
bool give_way(Function *function, Value *value, Value *other);
/* Turns an operation into `op` of a value and a constant, an extension, or a select. */
Value *become_extension(Function *function, Value *value, Value *narrow, int width, bool is_signed);
void become_with_constant(Function *function, Value *value, Opcode op, Value *a, int64_t imm);
void become_select(Function *function, Value *value, Value *test, Value *if_true, Value *if_false);

/* A sum of multiples of values, in wrapping arithmetic. */
enum { SUM_TERMS = 8 };

typedef struct {
    Value *value;
    int64_t times;
} Term;

typedef struct {
    Class cls;
    Term terms[SUM_TERMS];
    int count, steps;
    int64_t constant;
} Sum;

Sum sum_of(Value *value);
/* Needs room for one more term. */
void sum_add(Sum *sum, Value *value, int64_t times);
/* Spells out the latest term that is itself a sum, so that shared parts cancel before they are
 * opened. False if there is none, or no room. */
bool sum_expand(Sum *sum);
bool sum_is_constant(Sum *sum);
/* Whether a - times * b is a constant, which goes to *rest. */
bool constant_between(Value *a, Value *b, int64_t times, int64_t *rest);
/* Whether a is always b plus this constant. */
bool differs_by(Value *a, Value *b, int64_t constant);

#endif
