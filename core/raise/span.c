/* Distances between addresses, and when two accesses cannot meet. */
#include "raise/span.h"

Span span_of(const Value *access) {
    return (Span){operand(access, 0), access->imm, access->width};
}

bool span_distance(Span a, Span b, int64_t *distance) {
    Sum sum = sum_of(b.address);
    sum_add(&sum, a.address, -1);
    if (!sum_is_constant(&sum))
        return false;
    *distance = sum.constant + b.offset - a.offset;
    return true;
}

/* The one symbol or stack object that the address is an offset from, or NULL. */
static const void *object_of(Value *address) {
    const void *object = NULL;
    Sum sum = sum_of(address);
    while (sum_expand(&sum))
        continue;
    for (int i = 0; i < sum.count; i++) {
        const Value *term = sum.terms[i].value;
        if (term->op != OP_SYMBOL && term->op != OP_FRAME)
            continue;
        if (object || sum.terms[i].times != 1)
            return NULL;
        object = term->symbol ? (const void *)term->symbol : term->object;
    }
    return object;
}

bool spans_are_apart(Span a, Span b) {
    int64_t distance;
    if (span_distance(a, b, &distance))
        return distance >= a.size || -distance >= b.size;
    const void *first = object_of(a.address), *second = object_of(b.address);
    return first && second && first != second;
}

bool may_write_span(const Value *value, Span span) {
    if (value->op == OP_STORE)
        return value->is_volatile || !spans_are_apart(span_of(value), span);
    return op_is(value->op, WRITES);
}

bool may_touch_span(const Value *value, Span span) {
    if (value->op == OP_LOAD)
        return value->is_volatile || !spans_are_apart(span_of(value), span);
    return may_write_span(value, span);
}
