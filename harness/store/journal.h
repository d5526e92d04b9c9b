/* An append-only file of checksummed records, locked by the one process that writes it. */
#ifndef STORE_JOURNAL_H
#define STORE_JOURNAL_H

#include "util/files.h"

#include <sys/types.h>

typedef struct {
    const char *path;
    int file;
    off_t end;
} Journal;

/* Fails if another process holds the folder's journal. */
Journal journal_lock(Arena *arena, const char *folder);
/* Returns where the record starts. */
off_t journal_append(Journal *journal, Bytes record);
/* Reads the record at *offset and moves past it. False at the end, or at a torn or damaged one. */
bool journal_read(const Journal *journal, Arena *arena, off_t *offset, Bytes *record);
void journal_truncate(Journal *journal, off_t end);
/* An empty journal is removed. */
void journal_unlock(Journal *journal);

#endif
