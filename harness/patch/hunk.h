/* One function put into one C file of the sandbox, and kept there only if the build stays the same. */
#ifndef PATCH_HUNK_H
#define PATCH_HUNK_H

#include "patch/builder.h"
#include "project/headers.h"
#include "project/usage.h"
#include "run/plan.h"

typedef struct {
    const Row *row;
    const Routine *routine;
    const char *text; /* as the run recorded it */
    bool is_placed;
    const char *refusal; /* why it is not, if it is still assembly */
    const char *home;    /* where it belongs, such as "at the end of src/a.c" */
} Match;

typedef struct {
    Arena *arena;
    Sandbox *sandbox;
    Builder builder;
    const Headers *headers;
    const Usage *usage;
    RunOptions options;
    const char *style_problem; /* why clang-format failed, or NULL */
} Patcher;

typedef struct {
    Baseline *c_file;
    TextSpan site;
    TextSpan comment; /* right above the site, and about the function */
    /* The file that the function leaves, and its text without it. NULL for a stub. */
    Baseline *assembly;
    const char *remainder;
    bool is_c_first; /* in the order of linking */
} Hunk;

/* Whether the object has the routine, with the same code. */
bool object_holds(Arena *arena, Bytes object, const Routine *routine);
/* Returns why it was not kept, or NULL. */
const char *hunk_apply(Patcher *patcher, const Match *match, Hunk hunk);

#endif
