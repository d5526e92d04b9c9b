/* Reading a finished run. A run that is incomplete, damaged or of a later format fails by name. */
#ifndef STORE_RUN_H
#define STORE_RUN_H

#include "store/result.h"
#include "store/settings.h"

typedef struct {
    Arena *arena;
    const char *folder;
    Settings settings;
    VEC(Row) rows; /* by id */
} Run;

const Run *run_open(Arena *arena, const char *folder);
const Row *run_find(const Run *run, const char *id); /* NULL if absent */
bool run_matches(const Run *run, const char *id);    /* false without a run */

/* The tables beyond the rows are streamed, one row's worth at a time. */
enum {
    WITH_SOURCE = 1,
    WITH_GATES = 2,
    WITH_ALIGNED = 4,
    WITH_TRIED = 8,
    WITH_TIMINGS = 16,
    WITH_STEPS = 32,
    WITH_WRONG_C = 64 /* else such a source reads as empty */,
    WITH_ALL = 127
};

typedef struct RunCursor RunCursor;

RunCursor *cursor_open(const Run *run, unsigned parts);
/* Rows are asked for in order, and any may be skipped. A result lasts until the next call. */
const Result *cursor_read(RunCursor *cursor, const Row *row);
/* Reads on to the end of each table, so that damage anywhere in it is reported. */
void cursor_close(RunCursor *cursor);

#endif
