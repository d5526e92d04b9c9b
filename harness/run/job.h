/* A row that is to be run, and the plan that lists them. */
#ifndef RUN_JOB_H
#define RUN_JOB_H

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

bool routine_is_todo(const Routine *routine); /* it is still assembly */
Job job_new(Arena *arena, const Routine *routine);
/* A row with nothing but what the corpus says of it. */
Row job_row(const Job *job);
/* A guess at the work that it takes, in no particular unit. */
long job_cost(const Job *job);

#endif
