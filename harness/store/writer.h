/* Writing a run. Rows go to a journal in any order as they finish, and the tables are made from it
 * at the end. Until then the run reads as incomplete, however the process ends. */
#ifndef STORE_WRITER_H
#define STORE_WRITER_H

#include "store/run.h"
#include "util/files.h"

typedef enum {
    WRITE_NEW,     /* refuses a folder that holds a run */
    WRITE_REPLACE, /* the command's --force */
    WRITE_RESUME   /* keeps the rows that finished in time, or starts anew; refuses other settings */
} WriteMode;

typedef struct RunWriter RunWriter;

/* Locks the folder. Refuses, in every mode, to replace a file that is no part of a run.
 * NULL if asked to resume a run that has nothing left to do. */
RunWriter *writer_open(Arena *arena, const char *folder, Settings settings, WriteMode mode);
/* Whether the row was finished before the run was resumed. */
bool writer_has(const RunWriter *writer, const char *id);

/* A result as bytes, which a worker can send down a pipe. */
Bytes result_pack(Arena *arena, const Result *result);
/* Returns the row's outcome. */
Outcome writer_add(RunWriter *writer, Bytes packed);
/* Those of a run's rows that are wanted and that the writer lacks. NULL wants all. */
void writer_add_run(RunWriter *writer, const Run *run, const bool *wanted);

/* Writes the tables and marks the run complete. */
void writer_finish(RunWriter *writer);
/* Leaves the run incomplete. */
void writer_abandon(RunWriter *writer);

#endif
