/* The bytes that memory operations reach, for passes that merge several into one. */
#ifndef RAISE_SPAN_H
#define RAISE_SPAN_H

#include "raise/common/pattern.h"

typedef struct {
    Value *address;
    int64_t offset, size;
} Span;

/* Of a load or a store. */
Span span_of(const Value *access);
/* Whether b starts a constant number of bytes after a. */
bool span_distance(Span a, Span b, int64_t *distance);
bool spans_are_apart(Span a, Span b);
/* Whether an operation may write the span, and whether it may read or write it. */
bool may_write_span(const Value *value, Span span);
bool may_touch_span(const Value *value, Span span);

#endif
