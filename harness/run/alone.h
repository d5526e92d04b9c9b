/* One row from start to end, in this process. */
#ifndef RUN_ALONE_H
#define RUN_ALONE_H

#include "run/workshop.h"

void attempt_finish(Workshop *workshop, Attempt *attempt);

typedef struct {
    Outcome outcome;
    const char *source, *reason; /* each may be NULL */
} Lifted;

/* Searches with another target and context than the routine's own, starting from the choices. */
Lifted lift_again(Arena *arena, RunOptions options, const Routine *routine, Target *target, Context *context,
                  const char *choices);

#endif
