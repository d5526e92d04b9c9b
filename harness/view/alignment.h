/* Two functions' instructions side by side. */
#ifndef VIEW_ALIGNMENT_H
#define VIEW_ALIGNMENT_H

#include "base/arena.h"

/* A row that differs shows its line of the source, which may be NULL. */
void alignment_print(Arena *arena, const LbAlignedRow *rows, size_t count, const char *source);

#endif
