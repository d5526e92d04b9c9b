/* The assembly and the objects that this process made lately, by the text that they were made from. A search
 * compiles its winner once more at the end, and most of its candidates come to assembly that it has seen. */
#ifndef COMPILE_RECENT_H
#define COMPILE_RECENT_H

#include "util/digest.h"

/* A copy in the arena, with a NUL after it. The data is NULL if it is not there, or is no longer. */
Bytes recent_find(Arena *arena, Digest key);
void recent_add(Digest key, Bytes object);

#endif
