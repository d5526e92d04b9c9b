/* The parts of the pass that finds struct assignments. */
#ifndef RAISE_MOVES_H
#define RAISE_MOVES_H

#include "ir/lift.h"
#include "raise/common/span.h"

extern const Variation struct_copy;

/* The load that feeds this store unchanged, and nothing but stores; or NULL. */
Value *copied_load(const Value *store);
typedef struct {
    Span to, from;
    bool keeps_order; /* the compiler's own copy would do the same even if they overlapped in part */
} Sides;

/* Whether an assignment does what the pieces do, or this candidate guesses so. */
bool may_be_assignment(Lift *lift, const Function *function, Sides sides);
/* The address at which a span starts, made before a place. */
Value *emit_address(Function *function, Value *place, Span span);
/* Turns an operation into a move where it stands. */
void become_move(Function *function, Value *value, Span to, Span from, int alignment);
/* Whether the span starts data that may be a local's initialiser. */
bool is_initial_data(Span span);
/* Turns loops that only copy into one move each. */
void raise_copy_loops(Lift *lift, Function *function);

#endif
