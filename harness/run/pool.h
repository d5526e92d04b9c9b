/* The driver's side of the workers: starting them, taking their results, and outliving their faults. */
#ifndef RUN_POOL_H
#define RUN_POOL_H

#include "run/plan.h"

/* Runs the rows that the writer lacks. False if it was stopped before all were done. */
bool pool_run(Arena *arena, const Plan *plan, RunWriter *writer);

#endif
