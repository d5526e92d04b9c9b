/* What the pass that finds bitfield stores needs of the symbol map. */
#ifndef RAISE_DECLARED_ACCESSES_H
#define RAISE_DECLARED_ACCESSES_H

#include "ir/pointees.h"

extern const Variation no_bitfield;

/* The bits of the field that starts at the lowest of these and lies within them, or 0. */
uint32_t declared_field_mask(const Leaves *leaves, uint32_t bits);

/* The unused read ahead of a store, which the compiler makes again if the place is a volatile member; or
 * NULL. */
Value *read_made_by_store(const Lift *lift, const Value *store);

#endif
