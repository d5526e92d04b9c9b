/* What a project's own files say about each of its units: its source, its compiler and flags, its context,
 * and which of its functions are still assembly. */
#ifndef CORPUS_SURVEY_H
#define CORPUS_SURVEY_H

#include "base/hash.h"
#include "context/context.h"
#include "corpus/gather.h"
#include "corpus/objdiff.h"
#include "project/headers.h"
#include "project/recipes.h"

typedef struct {
    /* Set before survey_open. */
    Arena *arena;
    const char *root; /* or NULL, to look for it above the first path */
    Names paths;
    Target *named;       /* by the user, or NULL */
    ContextSource given; /* by the user. Its options come to lead from the root */

    const Tree *tree; /* NULL if the paths are in no project */
    Recipes recipes;
    ObjdiffUnits objdiff;
    Targets usual; /* what may have built a unit that nothing is said of, the likeliest first */
    Targets known;
    const Recipe *usual_recipe; /* of the C files, or NULL */
    const Headers *headers;
    HashTable memos;
} Survey;

void survey_open(Survey *survey);
/* The objects and the assembly that the paths lead to. */
Finds survey_finds(const Survey *survey);

/* Below the root, or NULL. For assembly that a stub includes, it is the stub's C file. */
const char *survey_source(const Survey *survey, const Found *found, Names functions);
/* NULL if nothing says. */
Target *survey_target(Survey *survey, const Found *found);
Names survey_todo(const Survey *survey, const Found *found, const char *source, Names functions);
/* NULL if the unit has none. If that is for a fault, sets *error. */
Context *survey_context(Survey *survey, const Found *found, const char *source, Target *target,
                        const char **error);

#endif
