/* One file that a user names, and one function in it. */
#ifndef CORPUS_INPUT_H
#define CORPUS_INPUT_H

#include "util/files.h"

/* Each fails by name. */
const LbObject *object_open_named(Arena *arena, const char *path, Bytes bytes);
size_t object_require_function(Arena *arena, const char *path, const LbObject *object, const char *symbol);

#endif
