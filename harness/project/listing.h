/* Assembly files as text: which functions they start, and which lines are each one's. */
#ifndef PROJECT_LISTING_H
#define PROJECT_LISTING_H

#include "util/pattern.h"

/* The names after thumb_func_start, glabel, .fn and their kin, and those that .type calls functions. */
Names listing_functions(Arena *arena, const char *text);
/* False for what a build leaves beside its objects. */
bool listing_is_kept_by_hand(const char *text);
/* Whether it is instructions with no name: a file that a stub includes. */
bool listing_is_bare_body(Arena *arena, const char *text);
/* The whole lines of a function, which end before the next one's. That may be NULL. False if the text
 * has no such label. */
bool listing_find(Arena *arena, const char *text, const char *function, const char *next, TextSpan *span);

#endif
