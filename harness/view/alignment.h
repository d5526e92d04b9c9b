/* Two functions' instructions side by side. */
#ifndef VIEW_ALIGNMENT_H
#define VIEW_ALIGNMENT_H

#include "base/arena.h"

void alignment_print(Arena *arena, const LbAlignedRow *rows, size_t count);

#endif
