/* An append-only file of checksummed records, locked by the one process that writes it. */
#ifndef STORE_JOURNAL_H
#define STORE_JOURNAL_H

#include "util/files.h"

#include <sys/types.h>

typedef struct {
    const char *path;
    int file;
    off_t end;
    bool is_new; /* journal_lock made the file */
} Journal;

/* Fails if another process holds the folder's journal. Changes nothing in a file that is there. */
Journal journal_lock(Arena *arena, const char *folder);
/* Returns where the record starts. */
off_t journal_append(Journal *journal, Bytes record);
/* Reads the record at *offset and moves past it. False at the end, or at a torn or damaged one. */
bool journal_read(const Journal *journal, Arena *arena, off_t *offset, Bytes *record);
void journal_truncate(Journal *journal, off_t end);
void journal_unlock(Journal *journal, bool removes);

#endif
