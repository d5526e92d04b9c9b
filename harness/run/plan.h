/* From options to the rows of a run, in the order in which they are started. */
#ifndef RUN_PLAN_H
#define RUN_PLAN_H

#include "run/job.h"

/* Builds references where it must. Fails on bad input, and if no row is selected. */
Plan plan_make(Arena *arena, RunOptions options);

/* A folder, or the name of one in ./corpus or among the bundled. Fails if there is none. */
const char *corpus_find(Arena *arena, const char *name);

#endif
