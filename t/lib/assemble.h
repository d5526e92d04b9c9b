/* Making objects for tests with Debian's ARM tools. */
#ifndef T_ASSEMBLE_H
#define T_ASSEMBLE_H

#include "base/arena.h"

#include <stdio.h>

/* The output of a command that is given the bytes as its last argument, a file. Close it with pclose. */
FILE *run_on_bytes(Arena *arena, const char *command, const void *bytes, size_t size);
/* The function `f` whose body this is, in unified syntax; NULL if it does not assemble. */
const LbFunction *assemble_thumb(Arena *arena, const char *body);
/* The functions that a piece of C defines, as a symbol map; NULL if it does not compile. */
const LbMap *map_of_source(Arena *arena, const char *source);
/* Of preprocessed C, as a function named f sees it. */
const LbMap *map_of_context(Arena *arena, const char *source);

#endif
