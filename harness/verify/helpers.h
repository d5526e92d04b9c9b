/* The routines that compilers call for plain C: division, 64-bit and float arithmetic, and block moves.
 * One side may call them where the other has inline code, so they are computed, not logged. The lifter has
 * a list of its own, so that a mistake in one is caught by the other. */
#ifndef VERIFY_HELPERS_H
#define VERIFY_HELPERS_H

#include "verify/layout.h"

typedef enum {
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_REMAINDER,
    DO_NEGATE,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_COUNT_ZEROS,
    DO_CONVERT,
    DO_ORDER,         /* integers: 0, 1 or 2. Floats: -1, 0 or 1, and 1 for a NaN */
    DO_ORDER_NAN_LOW, /* likewise, but -1 for a NaN */
    DO_EQUAL,
    DO_LESS,
    DO_LESS_OR_EQUAL,
    DO_GREATER,
    DO_GREATER_OR_EQUAL,
    DO_UNORDERED,
    DO_COPY, /* from here on they write memory */
    DO_MOVE,
    DO_FILL,
    DO_FILL_SWAPPED,
    DO_CLEAR
} Work;

typedef struct {
    Work work;
    Layout layout;
    bool has_remainder; /* in the registers after the quotient's */
} Helper;

/* NULL for any other name. */
const Helper *helper_named(const Abi *abi, const char *name);

static inline bool helper_is_pure(const Helper *helper) {
    return helper->work < DO_COPY;
}

#endif
