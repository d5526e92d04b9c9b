/* One file that a user names, and one function in it. */
#ifndef CORPUS_INPUT_H
#define CORPUS_INPUT_H

#include "target/target.h"

/* Each fails by name. */
const LbObject *object_open_named(Arena *arena, const char *path, Bytes bytes);
const LbObject *object_open_if_elf(Arena *arena, const char *path); /* NULL for a file of another kind */
Bytes assemble_named(Arena *arena, const Target *target, const char *path, const char *function, int timeout);
size_t object_require_function(Arena *arena, const char *path, const LbObject *object, const char *symbol);
const LbFunction *function_load_named(Arena *arena, const char *name, const LbObject *object, size_t index);

#endif
