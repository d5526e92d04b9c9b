/* decomp.yaml, the file in which a decompilation project describes itself to tools. */
#ifndef TARGET_DECOMP_H
#define TARGET_DECOMP_H

#include "target/target.h"

/* In the folder, or the file's folder, or the nearest above it. NULL if there is none. */
const char *decomp_find(Arena *arena, const char *path);
bool is_decomp_file(Arena *arena, const char *path);
/* The targets that may have built the project, each with the project's own compiler command: the base if
 * that is not NULL, else the one that the file names or runs, else those of its platform. */
Targets decomp_targets(Arena *arena, const char *path, Target *base);
/* The context that it names, or NULL. */
const char *decomp_context(Arena *arena, const char *path);
/* Where its first version is built, or else its own folder. */
const char *decomp_build_folder(Arena *arena, const char *path);

#endif
