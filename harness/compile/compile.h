/* From C text to a function. */
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "target/target.h"

#define SOURCE_NAME "candidate.c"

typedef enum {
    BUILD_DONE,
    BUILD_REFUSED, /* the compiler rejects the text */
    BUILD_FAULT    /* it hung, died, flooded its output or wrote no object */
} BuildStatus;

/* One candidate. */
typedef struct {
    const char *text, *c_name;
    bool stands_alone; /* it is kept out of batches. Also set when the target's batch check names it */
    bool is_winner;    /* so no neighbour may have any say in its score */

    BuildStatus status;
    const char *reason; /* unless it is done */
    const LbFunction *function;
    const LbScore *score; /* in place of the function, if another process compiled it */
    Bytes object;         /* if it was compiled alone */
} Build;

typedef struct {
    Arena *arena; /* for the results */
    const Target *target;
    int timeout;
} Compiler;

void compile_alone(const Compiler *compiler, Build *build);
/* Finds the function in the build's object, which an earlier compile_alone made. */
void build_load(Arena *arena, Build *build);
/* Gives each build what compile_alone would. One row's builds stand together and share their c_name. */
void compile_each(const Compiler *compiler, Build *builds, int count);

/* Whether the target gives the text's assembly, which the next function does. NULL if that rejects the build.
 */
bool compiles_in_steps(const Target *target, const char *text);
const char *compile_to_assembly(const Compiler *compiler, Build *build);
/* With the batch's flags and check. The assembly, which needs steps, joins the file's own. */
const LbObject *compile_batch_file(const Compiler *compiler, Build *file, const char *more_assembly,
                                   Ending *ending);

/* A whole C file to an object, through the target's preprocessor if it has one and the text needs it. */
Script compile_script(const Compiler *compiler, const char *text, const char *input, const char *output,
                      const char *function);
/* The object that a finished command wrote. If there is none, sets the build's status and reason. */
const LbObject *compile_collect(const Compiler *compiler, const Ending *ending, const char *output,
                                Build *build);
/* The index of the first function of that name, or -1. */
int object_find_function(const LbObject *object, const char *name);

#endif
