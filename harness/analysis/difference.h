/* The kind of difference between a nonmatch and its reference, from their aligned instructions. */
#ifndef ANALYSIS_DIFFERENCE_H
#define ANALYSIS_DIFFERENCE_H

#include "base/arena.h"

/* Such as "registers only" or "an extra extension". Extra and missing are said of the candidate. */
const char *difference_class(Arena *arena, const LbAlignedRow *rows, size_t count);

#endif
