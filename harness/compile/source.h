/* A user's C file, with its own includes, to an object. */
#ifndef COMPILE_SOURCE_H
#define COMPILE_SOURCE_H

#include "compile/compile.h"

typedef struct {
    const char *path;
    Names options;      /* for the preprocessor */
    const char *folder; /* that those lead from, and that `.include` looks in; or NULL */
} SourceFile;

/* Sets the build's status and object, but looks for no function. */
void compile_source(const Compiler *compiler, SourceFile file, Build *build);
/* The line that says why a compiler failed, which under -Werror is a warning. */
const char *compiler_complaint(Arena *arena, const Ending *ending);

/* The command that preprocesses a file as the target's headers need, leaving line markers. */
Script context_preprocessing(Arena *arena, const Target *target, Names options, const char *input,
                             const char *output);

#endif
