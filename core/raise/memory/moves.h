/* The parts of the pass that finds struct assignments. */
#ifndef RAISE_MOVES_H
#define RAISE_MOVES_H

#include "ir/lift.h"
#include "raise/common/span.h"

extern const Variation struct_copy;

/* The load that feeds this store unchanged, and nothing but stores; or NULL. */
Value *copied_load(const Value *store);
/* Whether the two are known not to overlap, or this candidate guesses so. */
bool takes_sides_apart(Lift *lift, const Function *function, Span to, Span from);
/* The address at which a span starts, made before a place. */
Value *emit_address(Function *function, Value *place, Span span);
/* Turns an operation into a move where it stands. */
void become_move(Function *function, Value *value, Span to, Span from, int alignment);
/* Whether the span starts data that may be a local's initialiser. */
bool is_initial_data(Span span);
/* Turns loops that only copy into one move each. */
void raise_copy_loops(Lift *lift, Function *function);

#endif
