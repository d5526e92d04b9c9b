/* `run --context` and `run --map`, which take the place of the declarations that a corpus holds. */
#ifndef RUN_DECLARATIONS_H
#define RUN_DECLARATIONS_H

#include "run/job.h"

typedef struct {
    const Target *target;
    Context *context;
} TargetContext;

/* Set the first two, zero the rest. */
typedef struct {
    Arena *arena;
    Plan *plan;
    VEC(TargetContext) contexts;
    const LbMap *map;
} GivenDeclarations;

/* A project of these units, with the run's declarations or else its own. Records them in the settings. */
const Project *project_declared(GivenDeclarations *given, const char *name, Units units, Names own_maps);

#endif
