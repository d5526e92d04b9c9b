/* The kind of difference between a nonmatch and its reference, from their aligned instructions. */
#ifndef ANALYSIS_DIFFERENCE_H
#define ANALYSIS_DIFFERENCE_H

#include "store/result.h"

/* Such as "registers only" or "an extra extension". Extra and missing are said of the candidate.
 * NULL unless the result is a nonmatch with its alignment. */
const char *difference_of(Arena *arena, const Result *result);

#endif
