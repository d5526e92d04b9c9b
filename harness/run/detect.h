/* Finding the compiler: a few small functions of each unit are tried on several targets. */
#ifndef RUN_DETECT_H
#define RUN_DETECT_H

#include "run/plan.h"

/* Of one unit's sample. */
typedef struct {
    int tried, matched;
    const Target *rival; /* the next best, or NULL if no other target came nearer */
    int rival_matched;
} Evidence;

/* Gives a unit the candidate that matches more of its sample than its own target does. Where the units'
 * targets are only a guess, a few units first choose the target that the rest start from. Returns the
 * evidence for each unit. */
Evidence *detect_targets(Arena *arena, Units units, Targets candidates, bool are_guesses, RunOptions options);

#endif
