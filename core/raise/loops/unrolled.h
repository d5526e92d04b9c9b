/* A loop whose body may be several copies of the source's, and the values of the first copy. */
#ifndef RAISE_UNROLLED_H
#define RAISE_UNROLLED_H

#include "ir/ir.h"

typedef struct {
    Function *function;
    const Loop *loop;
    Block *entry, *latch;
    Values body;    /* every value but the header's parameters, in the order of execution */
    Blocks tests;   /* the blocks that branch on every trip, apart from the counter's */
    bool has_bound; /* the compiler steps the source's counter to its bound, and counts no trips of its own */
    Value *counter; /* the parameter that runs down to zero, or up to the bound; or NULL */
    Value *bound;
    Block *count_by; /* the block that tests it */
    int copies;
    Block *cut; /* the first copy ends somewhere in this block */
} Unrolled;

/* What all the copies together add to a parameter of the header; 0 for any other value. */
int64_t unrolled_stride(const Unrolled *unrolled, const Value *value);
/* Whether the parameter steps once for all the copies. */
bool unrolled_counts_trips(const Unrolled *unrolled, const Value *param);
/* False if no compiler would have unrolled a loop of this shape. */
bool unrolled_survey(Unrolled *unrolled);
/* Whether the body could be so many copies. */
bool unrolled_divides(const Unrolled *unrolled, int copies);
/* What the first copy has for a value of the last. It may add operations to the cut. */
Value *unrolled_first(const Unrolled *unrolled, Value *last);
/* Whether all that the loop hands on has its counterpart by the end of the first copy. */
bool unrolled_first_is_whole(const Unrolled *unrolled);

#endif
