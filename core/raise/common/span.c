/* Distances between addresses, and when two accesses cannot meet. */
#include "raise/common/span.h"

#include "ir/alias.h"

Span span_of(const Value *access) {
    return (Span){operand(access, 0), access->imm, access->width};
}

bool span_distance(Span a, Span b, int64_t *distance) {
    bool is_constant = constant_between(b.address, a.address, 1, distance);
    *distance += b.offset - a.offset;
    return is_constant;
}

bool spans_are_apart(Span a, Span b) {
    int64_t distance;
    if (span_distance(a, b, &distance))
        return distance >= a.size || -distance >= b.size;
    return addresses_are_apart(ir_base_of(a.address, &(int64_t){0}), ir_base_of(b.address, &(int64_t){0}));
}

bool may_write_span(const Value *value, Span span) {
    if (value->op == OP_STORE)
        return value->is_volatile || !spans_are_apart(span_of(value), span);
    if (value->op == OP_MOVE)
        return !spans_are_apart((Span){operand(value, 0), 0, value->imm}, span);
    return op_is(value->op, WRITES);
}

bool may_touch_span(const Value *value, Span span) {
    if (value->op == OP_LOAD)
        return value->is_volatile || !spans_are_apart(span_of(value), span);
    return value->op == OP_MOVE || may_write_span(value, span);
}
