/* The one private folder for temporary files. It is made at first use and removed at exit. */
#ifndef PROCESS_SCRATCH_H
#define PROCESS_SCRATCH_H

#include "util/files.h"

const char *scratch_folder(void);
const char *scratch_path(Arena *arena, const char *name);
/* Returns the path. */
const char *scratch_write(Arena *arena, const char *name, const char *text);
/* Reads a child's file and removes it. The data is NULL unless it is a plain file within the limit. */
Bytes scratch_take(Arena *arena, const char *path, size_t limit);
/* Fails if the disk is full, which is no fault of the child that it stopped. */
void scratch_require_space(void);

/* After a fork: moves to a folder of this process's own, inside its parent's. */
void scratch_descend(void);
void scratch_remove(void);

#endif
