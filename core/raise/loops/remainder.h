/* A loop that makes the odd trips of an unrolled one. */
#ifndef RAISE_REMAINDER_H
#define RAISE_REMAINDER_H

#include "ir/ir.h"

typedef struct {
    Function *function;
    const Loop *loop;
    Block *guard; /* skips the loop if there is no odd trip */
    Block *entry, *latch;
    Block *done; /* skips the rest if there are only odd trips */
    Block *rest; /* leads to the unrolled loop */
    Value *start, *next, *bound;
    int64_t step;
} Remainder;

/* Fills in all but the function and the loop. False if the loop is no such one. */
bool remainder_find(Remainder *remainder);
/* Has the loop make every trip. */
void remainder_roll_up(const Remainder *remainder);

#endif
