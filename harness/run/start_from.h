/* A run that goes on from another's winners. */
#ifndef RUN_START_FROM_H
#define RUN_START_FROM_H

#include "run/job.h"

/* Gives each job the choices of its winner in the plan's earlier run. */
void start_from_run(Arena *arena, Plan *plan);

#endif
