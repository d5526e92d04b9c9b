/* Where a va_list points, as the code computes it. The code steps a pointer, or on PowerPC a count of the
 * registers that it has saved. Either is a cursor. */
#ifndef RAISE_CURSOR_H
#define RAISE_CURSOR_H

#include "ir/lift.h"

/* In bytes, from one of three starts: the first argument word, if there is no root; a block parameter; or
 * what comes of adding `before` to that parameter and rounding up to 8. */
typedef struct {
    const Value *root;
    bool is_aligned;
    int64_t before, offset;
    bool has_pair; /* a 64-bit argument is known to start at the offset `pair` */
    int64_t pair;
} Position;

typedef struct {
    Lift *lift;
    Function *function;
    FrameObject *list;
    Value *base;         /* what va_start set the pointer to, or the address of the saved registers */
    int64_t base_offset; /* its position */
    bool *is_address;    /* by value: it derives from the base */
    int *units;          /* by block parameter: the bytes that it counts in, if it is a cursor */
} Cursors;

/* Finds the addresses that derive from the base. No block parameter is a cursor yet. */
void cursors_reset(Cursors *cursors);
/* False if the value is no such thing. Each block parameter that it meets becomes a cursor. */
bool position_of(const Cursors *cursors, Value *value, int unit, Position *position);
bool have_one_start(Position a, Position b);

/* Puts one va_arg in the place of each read of this size or less, where the first is at an offset. For
 * PowerPC's floats the size is 8, and otherwise 4. False if the reads are not those of a row of va_args; the
 * function is then half changed. */
bool take_arguments(Cursors *cursors, int64_t first, int size);

#endif
