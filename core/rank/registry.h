/* Everything that can be listed, counted or disabled by name. Each list ends with NULL. */
#ifndef RANK_REGISTRY_H
#define RANK_REGISTRY_H

#include "structure/tree.h"

extern const Pass *const registered_passes[];
extern const Respelling *const registered_respellings[];
extern const GateTable *const registered_tables[];
extern const Variation *const registered_variations[];

const Variation *variation_named(const char *name); /* NULL if there is none */

/* Whether a candidate that takes it may do something else than the primary. */
static inline bool is_guess(const Variation *variation) {
    return variation->kind >= GUESS;
}

/* The request's behaviours, less those that it disables. */
LbBehaviours enabled_behaviours(const Lift *lift);

#endif
