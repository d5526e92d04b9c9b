/* Why a row moved, from what the two runs recorded. docs/commands.md lists the words. */
#ifndef ANALYSIS_CAUSE_H
#define ANALYSIS_CAUSE_H

#include "store/run.h"
#include "store/steps.h"

typedef struct {
    const char *name;  /* such as "pass:loops", "gate:inline/one-use" or "search" */
    const char *stage; /* in which the primaries or their rulings part, or NULL */
    const char *gate;  /* table/id, if it decided a site in that stage the other way; else NULL */
    uint32_t offset;   /* of that site */
    bool now_refuses;
} Cause;

/* The results were read WITH_STEPS. */
Cause cause_between(Arena *arena, const Run *base, const Result *before, const Run *run, const Result *after);

#endif
