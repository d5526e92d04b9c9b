/* Facts about expressions, and sums in a normal form. */
#include "raise/common/pattern.h"

enum { SAME_DEPTH = 3, SUM_STEPS = 40 };

static bool same_within(Value *a, Value *b, int depth) {
    a = ir_source(a);
    b = ir_source(b);
    if (a == b)
        return true;
    if (!depth || !ir_same_operation(a, b) || op_is(a->op, READS | WRITES | ENDS))
        return false;
    EACH (i, a->args)
        if (!same_within(a->args.items[i], b->args.items[i], depth - 1))
            return false;
    return true;
}

bool same_value(Value *a, Value *b) {
    return same_within(a, b, SAME_DEPTH);
}

Value *split_offset(Value *value, int64_t *offset) {
    value = ir_base_of(value, offset);
    *offset += value->op == OP_CONST || ir_is_object(value) ? value->imm : 0;
    return value->op == OP_CONST ? NULL : value;
}

bool same_base(const Value *a, const Value *b) {
    return a == b ||
           (a && b && a->op == b->op && ir_is_object(a) && a->symbol == b->symbol && a->object == b->object);
}

bool fold_operation(const Value *value, int32_t a, int32_t b, int32_t *result) {
    if (!ir_is_extension(value))
        return ir_fold(value->op, a, b, result);
    *result = extend_bits(a, value->width, value->op == OP_SEXT);
    return true;
}

int exact_log2(uint64_t number) {
    return number && !(number & (number - 1)) ? __builtin_ctzll(number) : -1;
}

bool is_available_at(const Value *value, const Value *place) {
    if (value->block != place->block)
        return ir_dominates(value->block, place->block);
    if (value->op == OP_PARAM || value->position != place->position)
        return value->op == OP_PARAM || value->position < place->position;
    /* What was inserted shares the position of its place. */
    for (const Value *before = place->previous; before; before = before->previous)
        if (before == value)
            return true;
    return false;
}

Value *emit_as(Function *function, Value *place, Opcode op, Class cls, Value *a, Value *b) {
    return ir_insert_before(place, ir_value(function, op, cls, a, b));
}

Value *emit_constant_as(Function *function, Value *place, Class cls, int64_t imm) {
    Value *constant = emit_as(function, place, OP_CONST, cls, NULL, NULL);
    ir_become_const(constant, imm);
    return constant;
}

Value *emit_with_constant(Function *function, Value *place, Opcode op, Value *a, int64_t imm) {
    return ir_emit(function, place, op, a,
                   emit_constant_as(function, place, op_is_shift(op) ? CLASS_I32 : a->cls, imm));
}

Value *emit_frame(Function *function, Value *place, FrameObject *object) {
    Value *address = emit_as(function, place, OP_FRAME, CLASS_I32, NULL, NULL);
    address->object = object;
    return address;
}

bool give_way(Function *function, Value *value, Value *other) {
    if (ir_feeds_param(value))
        ir_become(function, value, OP_COPY, other, NULL);
    else
        ir_replace(value, other);
    return !ir_feeds_param(value);
}

Value *become_extension(Function *function, Value *value, Value *narrow, int width, bool is_signed) {
    ir_become(function, value, is_signed ? OP_SEXT : OP_ZEXT, narrow, NULL);
    value->width = (uint8_t)width;
    return value;
}

void become_with_constant(Function *function, Value *value, Opcode op, Value *a, int64_t imm) {
    ir_become(function, value, op, a,
              emit_constant_as(function, value, op_is_shift(op) ? CLASS_I32 : a->cls, imm));
}

void become_select(Function *function, Value *value, Value *test, Value *if_true, Value *if_false) {
    ir_become(function, value, OP_SELECT, test, if_true);
    PUSH(function->arena, value->args, if_false);
}

/* a + b * c, as the sum's class wraps it. */
static int64_t multiply_add(const Sum *sum, int64_t a, int64_t b, int64_t c) {
    uint64_t result = (uint64_t)a + (uint64_t)b * (uint64_t)c;
    return sum->cls == CLASS_I32 ? (int32_t)result : (int64_t)result;
}

static void remove_term(Sum *sum, int index) {
    sum->count--;
    memmove(sum->terms + index, sum->terms + index + 1, sizeof(Term) * (size_t)(sum->count - index));
}

void sum_add(Sum *sum, Value *value, int64_t times) {
    value = ir_source(value);
    if (value->op == OP_CONST) {
        sum->constant = multiply_add(sum, sum->constant, times, value->imm);
        return;
    }
    int index = 0;
    while (index < sum->count && !same_base(sum->terms[index].value, value) &&
           !same_value(sum->terms[index].value, value))
        index++;
    if (index == sum->count)
        sum->terms[sum->count++] = (Term){value, 0};
    Term *term = &sum->terms[index];
    if (ir_is_object(value))
        sum->constant = multiply_add(sum, sum->constant, times, value->imm - term->value->imm);
    term->times = multiply_add(sum, term->times, times, 1);
    if (!term->times)
        remove_term(sum, index);
}

Sum sum_of(Value *value) {
    Sum sum = {.cls = value->cls};
    sum_add(&sum, value, 1);
    return sum;
}

static bool is_linear(const Value *value) {
    Value *other;
    int64_t constant;
    return value->op == OP_ADD || value->op == OP_SUB || value->op == OP_NEG || value->op == OP_NOT ||
           with_constant(value, OP_MUL, &other, &constant) || with_constant(value, OP_SHL, &other, &constant);
}

static void add_parts(Sum *sum, const Value *value, int64_t times) {
    Value *other;
    int64_t constant, negated = multiply_add(sum, 0, times, -1);
    if (with_constant(value, OP_MUL, &other, &constant)) {
        sum_add(sum, other, multiply_add(sum, 0, times, constant));
    } else if (with_constant(value, OP_SHL, &other, &constant)) {
        sum_add(sum, other, multiply_add(sum, 0, times, (int64_t)(UINT64_C(1) << (constant & 63))));
    } else if (value->op == OP_ADD || value->op == OP_SUB) {
        sum_add(sum, operand(value, 0), times);
        sum_add(sum, operand(value, 1), value->op == OP_ADD ? times : negated);
    } else {
        sum_add(sum, operand(value, 0), negated);
        sum->constant = multiply_add(sum, sum->constant, negated, value->op == OP_NOT);
    }
}

bool sum_expand(Sum *sum) {
    int latest = -1;
    for (int i = 0; i < sum->count; i++)
        if (is_linear(sum->terms[i].value) &&
            (latest < 0 || sum->terms[i].value->position > sum->terms[latest].value->position))
            latest = i;
    /* Some room is left for the caller's own terms. */
    if (latest < 0 || sum->count >= SUM_TERMS - 2 || sum->steps++ >= SUM_STEPS)
        return false;
    Term term = sum->terms[latest];
    remove_term(sum, latest);
    add_parts(sum, term.value, term.times);
    return true;
}

bool sum_is_constant(Sum *sum) {
    while (sum->count && sum_expand(sum))
        continue;
    return !sum->count;
}

bool constant_between(Value *a, Value *b, int64_t times, int64_t *rest) {
    Sum sum = sum_of(a);
    sum_add(&sum, b, -times);
    bool is_constant = sum_is_constant(&sum);
    *rest = sum.constant;
    return is_constant;
}

bool differs_by(Value *a, Value *b, int64_t constant) {
    int64_t rest;
    return constant_between(a, b, 1, &rest) && rest == constant;
}
