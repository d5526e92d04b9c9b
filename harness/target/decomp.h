/* decomp.yaml, the file in which a decompilation project describes itself to tools. */
#ifndef TARGET_DECOMP_H
#define TARGET_DECOMP_H

#include "target/target.h"

/* In the file's folder or the nearest above it. NULL if there is none. */
const char *decomp_find(Arena *arena, const char *file);
/* The base, or if that is NULL the platform's usual target, with the project's own compiler command. */
Target *decomp_target(Arena *arena, const char *path, Target *base);

#endif
