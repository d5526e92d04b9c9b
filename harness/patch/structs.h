/* Functions that share an object for which the project has no type each invent a struct for it. A patch grows
 * the first of them instead of adding another. */
#ifndef PATCH_STRUCTS_H
#define PATCH_STRUCTS_H

#include "util/names.h"

typedef struct {
    const char *code;
    Names before, after; /* definitions in the file, and what takes the place of each */
} Growth;

/* `file` is the C file so far, and the code goes in at `site`. Only structs that `original`, the project's
 * own text, lacks are touched. Nothing is known to build: the caller checks. */
Growth structs_grow(Arena *arena, const char *original, const char *file, size_t site, const char *code);

#endif
