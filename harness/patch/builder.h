/* Building one source of the sandbox, as the project does. */
#ifndef PATCH_BUILDER_H
#define PATCH_BUILDER_H

#include "corpus/project.h"
#include "patch/sandbox.h"
#include "project/link_order.h"

/* A source that has been built as it stands. */
typedef struct {
    const char *source;
    Target *target;
    const Recipe *recipe; /* NULL where the target's own command stands in for the project's */
    Bytes object;
    const char *problem; /* why it cannot be built to the code that was imported, or NULL */
} Baseline;

typedef struct {
    Arena *arena;
    Sandbox *sandbox;
    Recipes recipes;
    Names given_flags; /* the user's -I and -D */
    LinkOrder link_order;
    VEC(Baseline *) baselines;
} Builder;

/* With no recipes, it takes the project's compile_commands.json, or else asks make in the sandbox. */
Builder builder_open(Sandbox *sandbox, Recipes recipes, Names given_flags);
Names builder_preprocessor_flags(const Builder *builder, const char *source);
/* Built on first use, and held to the imported unit, which may be NULL. */
Baseline *builder_baseline(Builder *builder, const char *source, Target *target, const Unit *imported);
/* The object for the source's present text. On failure the data is NULL and *error is set. */
Bytes builder_build(const Builder *builder, const Baseline *baseline, const char **error);

#endif
