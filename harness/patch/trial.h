/* One text for a hunk, put into the sandbox and built. */
#ifndef PATCH_TRIAL_H
#define PATCH_TRIAL_H

#include "patch/builder.h"
#include "patch/structs.h"
#include "project/headers.h"
#include "project/image.h"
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

typedef struct {
    Patcher *patcher;
    const Match *match;
    Hunk hunk;
    const char *original; /* the C file's text */
    TextSpan guess;       /* a prototype that an earlier hunk made up for the function, to be put right */
    const char *markers;  /* the #line directives of the C file as a context */
    Growth growth;        /* of structs that earlier hunks invented, for the code being tried */
    LaidImage before;
    Bytes remainder;     /* the assembly's new object */
    const char *refusal; /* of the first try */
} Trial;

LaidImage trial_image(const Trial *trial, Bytes c_object, Bytes assembly_object);
bool trial_refuse(Trial *trial, const char *reason); /* returns false */
/* With no code, the site stays as it is. Each of the includes is a header's spelling. */
void trial_write(const Trial *trial, const char *code, Names includes);
ContextSource trial_source(const Trial *trial); /* the C file, as it was last written */
/* The includes, and after them each of the headers that the C file would still lack. */
Names trial_including(const Trial *trial, Names includes, Names headers);
/* Whether the build stays the same with the code, which is then left in the sandbox. */
bool trial_passes(Trial *trial, const char *code, Names includes);

#endif
