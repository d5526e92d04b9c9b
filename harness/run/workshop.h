/* Rounds: several rows' candidates compiled together. */
#ifndef RUN_WORKSHOP_H
#define RUN_WORKSHOP_H

#include "run/attempt.h"

/* With no cache; a worker adds its own. */
Workshop workshop_open(const Plan *plan);
void workshop_close(Workshop *workshop);
void workshop_build(Workshop *workshop, const Target *target, Build *builds, int count);
/* Compiles what the attempts want, a batch a target, and gives each its builds. */
void workshop_compile(Workshop *workshop, Attempt *const *attempts, int count);
/* Writes the round's results to the cache, and forgets the round. */
void workshop_end_round(Workshop *workshop);

#endif
