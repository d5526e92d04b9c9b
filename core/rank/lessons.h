/* What a match teaches in hindsight: from a candidate that lacks some of its choices, those are the right
 * moves, and all others are wrong. The search alone would only learn about the moves that it tries. */
#ifndef RANK_LESSONS_H
#define RANK_LESSONS_H

#include "rank/field.h"

/* Enters those parts of a matching winner that the field lacks. */
void lessons_propose(Field *field);
void lessons_log(Field *field, Arena *stand_arena, Text *log);

#endif
