/* The unified diff of two texts. */
#ifndef UTIL_LINE_DIFF_H
#define UTIL_LINE_DIFF_H

#include "base/arena.h"

/* The hunks, with three lines of context and no file header. Empty for equal texts. */
const char *line_diff(Arena *arena, const char *before, const char *after);

#endif
