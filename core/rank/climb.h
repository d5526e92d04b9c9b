/* The way from a candidate toward a match. docs/search.md explains it. */
#ifndef RANK_CLIMB_H
#define RANK_CLIMB_H

#include "rank/stand.h"

/* One candidate of the climb. */
typedef struct {
    int index; /* in the field */
    Probe *probes;
    int probe_count;
    bool is_detour, is_gain; /* it was made from another than the best; it became the best */
    bool is_fresh_start;     /* it becomes the best whatever its score */
    double promise;          /* as a place to stand */
} Try;

typedef struct {
    Field *field;
    Stand stand;
    VEC(Try) steps, repeats; /* the latter gave no new text */
    int judged;              /* steps before this one have their verdicts */
    int best;                /* a step: the nearest since the last fresh start */
    int record;              /* a step: the nearest of all */
    int standing;            /* a step; -1 if the stand is out of date */
    int last_gain;           /* how many steps there were when the record was set */
    int last_progress;       /* the same for the best, or for a fresh start */
    int starts;              /* fresh ones */
    Moves cures;             /* of the last round, to be made together */
} Climb;

/* From a candidate that has its score. */
Climb *climb_new(Field *field, int start, Arena *stand_arena);
/* Enters up to `count` candidates, within a number of lifts. None if no move is left. */
void climb_propose(Climb *climb, int count, uint32_t lift_limit);
void climb_judge(Climb *climb);
/* The nearest candidate so far. */
int climb_best(const Climb *climb);
/* Adds the moves that alone brought the code nearer. */
void climb_add_cures(const Climb *climb, Sites *cures);
void climb_log(const Climb *climb, Text *log);

#endif
