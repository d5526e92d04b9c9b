/* A context: the declarations of a header or a unit, read once for a target and kept as one file.
 * docs/context.md describes it. */
#ifndef CONTEXT_CONTEXT_H
#define CONTEXT_CONTEXT_H

#include "base/context_index.h"
#include "target/target.h"

#define CONTEXT_MAGIC "liftbench context 1 "

typedef struct {
    const char *file;        /* NULL for none */
    Names options;           /* words for the preprocessor, such as "-I", "include", "-DDEBUG=0" */
    const char *folder;      /* what the file and the options are relative to, or NULL */
    const char *assumptions; /* the user's own declarations, which the file lacks, or NULL */
} ContextSource;

typedef struct {
    Bytes stored; /* all of it, as context_open takes it back */
    const char *digest;
    Bytes declarations; /* preprocessed C with no data and no bodies but the inline ones */
    Index index;
    bool has_warnings; /* of its own, so -Werror is not the project's. Learnt at the first refusal */
} Context;

/* Both return NULL and set *error, which names the file and the line. The cache's folder may be NULL. */
Context *context_read(Arena *arena, Target *target, ContextSource source, const char *cache_folder,
                      const char **error);
/* The bytes must outlive it. */
Context *context_open(Arena *arena, Bytes stored, const char **error);
/* As context_read, but fails. */
Context *context_require(Arena *arena, Target *target, ContextSource source, const char *cache_folder);
const LbMap *context_map(Arena *arena, const Context *context, const LbFunction *function);

typedef struct {
    const char *name;
    int64_t value;
} Constant;

typedef VEC(Constant) Constants;

/* The file's enumerators, and its macros that are integers. None if it cannot be read. */
Constants context_constants(Arena *arena, Target *target, ContextSource source);

#endif
