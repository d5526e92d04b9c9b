/* A project: objects that would be linked together, and the functions in them. */
#ifndef CORPUS_PROJECT_H
#define CORPUS_PROJECT_H

#include "context/context.h"

typedef struct {
    const char *name;
    Target *target;
    Bytes bytes;
    const LbObject *object;
    Context *context;       /* or NULL. It takes the place of the project's map */
    const char *source;     /* below the project's root, or NULL */
    Names todo;             /* the functions that are still assembly */
    const char *built_from; /* the path of the C that it was compiled from here, or NULL */
} Unit;

typedef VEC(Unit) Units;
typedef struct Project Project;

typedef struct {
    const Project *project;
    Unit *unit;
    size_t index; /* among the object's functions */
    LbFunctionSymbol symbol;
    const char *c_name;
    const char *label; /* the symbol, or symbol@unit if the project defines it twice */
} Routine;

struct Project {
    const char *name;
    const LbMap *map;
    VEC(Routine) routines; /* by C name */
    struct Inferred *inferred;
    struct CallGraph *graph;
};

Names object_functions(Arena *arena, const LbObject *object); /* in the order of their code */
const Project *project_new(Arena *arena, const char *name, Units units, const LbMap *map);
/* What a name means inside a unit: its own function, else the project's one global. May be NULL. */
const Routine *project_resolve(const Project *project, const Unit *unit, const char *c_name);
const LbFunction *routine_load(Arena *arena, const Routine *routine, const char **error);
/* The declarations that a routine is lifted with, or NULL. */
const LbMap *routine_map(Arena *arena, const Routine *routine, const LbFunction *function);

#endif
