/* Several moves were tried in one candidate. Each is judged by what changed in its own part of the code. */
#ifndef RANK_CREDIT_H
#define RANK_CREDIT_H

#include "rank/features.h"

typedef enum {
    VERDICT_NONE,
    VERDICT_IDLE,
    VERDICT_MASKED, /* nothing changed near it, but other moves shifted the registers */
    VERDICT_LEVEL,
    VERDICT_WORSE,
    VERDICT_WORSE_SHARED,
    VERDICT_BETTER
} Verdict;

/* What a move's outcome depends on: hashes of the choices and differences around its site, and of the code.
 */
typedef struct {
    uint32_t choices, differences, code;
} Surroundings;

/* One move of a candidate. */
typedef struct {
    Move move;
    Features features;
    double cure, harm; /* the chances that it was given */
    struct MoveRecord *record;
    Surroundings surroundings;
    Verdict verdict;
    int change;   /* in the distance, of the code that it answers for */
    double share; /* the chance that it had a part in that change; 1 if it alone answers for it */
} Probe;

void credit_probes(Arena *arena, const Scene *before, const LbScore *after, Probe *probes, int count);

#endif
