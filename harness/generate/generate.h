/* Seeded random C89 functions, for finding wrong C.
 *
 * Each ends and is free of undefined behaviour, whatever its arguments, memory and callees hold, as
 * long as each pointer parameter points at eight objects of its type. Those may overlap. */
#ifndef GENERATE_GENERATE_H
#define GENERATE_GENERATE_H

#include "base/arena.h"

/* The declarations that a file of such functions starts with. */
extern const char generated_preamble[];

/* The text depends on the seed and the number alone. */
const char *generate_function(Arena *arena, uint32_t seed, uint32_t number);

#endif
