/* From options to the rows of a run, in the order in which they are started. */
#ifndef RUN_PLAN_H
#define RUN_PLAN_H

#include "corpus/project.h"
#include "run/options.h"
#include "run/outside.h"

typedef struct {
    const char *id;
    const Routine *routine;
    const char *choices; /* of the candidate to start from, or NULL */
    uint32_t seed;
} Job;

typedef VEC(Job) Jobs;

typedef struct {
    RunOptions options;
    const OutsideLifter *outside; /* or NULL */
    Jobs jobs;
    Settings settings;
} Plan;

/* Builds references where it must. Fails on bad input, and if no row is selected. */
Plan plan_make(Arena *arena, RunOptions options);

/* A folder, or the name of one in ./corpus or among the bundled. Fails if there is none. */
const char *corpus_find(Arena *arena, const char *name);

Job job_new(Arena *arena, const Routine *routine);
/* A row with nothing but what the corpus says of it. */
Row job_row(const Job *job);
/* A guess at the work that it takes, in no particular unit. */
long job_cost(const Job *job);

#endif
