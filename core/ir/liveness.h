/* Where values are live, worked out for each value when it is first asked about. */
#ifndef IR_LIVENESS_H
#define IR_LIVENESS_H

#include "ir/ir.h"

typedef struct {
    const Function *function;
    struct LiveRange *ranges; /* by value id */
    bool *marks;              /* by block index, and clear between questions */
    bool holds_leaves;        /* leaves may be in locals, so all their uses count */
} Liveness;

Liveness liveness_new(const Function *function, bool holds_leaves);
/* Whether one of either list is still needed where one of the other is defined. Unless leaves are held, one
 * is needed only by the edges that pass it, since every other use spells it anew. */
bool values_interfere(Liveness *liveness, const Values *many, const Values *few);

typedef bool ValueTest(const Value *value, const void *context);

/* Whether an operation or block parameter that passes the test lies on some path from a
 * definition to a point that it dominates, both excluded. */
bool ir_any_between(const Function *function, const Value *definition, const Value *point, ValueTest *test,
                    const void *context);
/* The same for an operation with any of these flags, and for one that can change what an access reaches. */
bool ir_flagged_between(const Function *function, const Value *definition, const Value *point,
                        unsigned flags);
bool ir_clobbered_between(const Function *function, const Value *definition, const Value *point,
                          const Value *access);

#endif
