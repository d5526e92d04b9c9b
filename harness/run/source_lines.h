/* Which line of C each instruction belongs to. */
#ifndef RUN_SOURCE_LINES_H
#define RUN_SOURCE_LINES_H

#include "base/arena.h"

/* A copy of the rows, with `line` filled in. */
const LbAlignedRow *with_source_lines(Arena *arena, const LbFunction *reference, const LbResult *winner,
                                      const LbAlignedRow *aligned, size_t count);

#endif
