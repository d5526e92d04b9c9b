/* objdiff.json, which lists a project's units. */
#ifndef CORPUS_OBJDIFF_H
#define CORPUS_OBJDIFF_H

#include "base/arena.h"

/* The paths lead from the current folder. Each is NULL if it is not given or not there. */
typedef struct {
    const char *name;
    const char *target; /* the original code */
    const char *base;   /* the project's own build */
    const char *source, *context;
    const char *compiler, *flags; /* as decomp.me names them, or NULL */
    bool is_complete;
} ObjdiffUnit;

typedef VEC(ObjdiffUnit) ObjdiffUnits;

ObjdiffUnits objdiff_read(Arena *arena, const char *path);

#endif
