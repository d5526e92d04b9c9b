/* Progress on standard error: a bar with an estimate on a terminal, plain lines elsewhere. */
#ifndef RUN_PROGRESS_H
#define RUN_PROGRESS_H

#include "store/result.h"

typedef struct {
    long rows, cost; /* in all */
    long rows_done, cost_done, matches;
    uint64_t started, shown;
    bool is_quiet, is_terminal;
} Progress;

Progress progress_start(long rows, long cost, bool is_quiet);
void progress_add(Progress *progress, long cost, Outcome outcome);
/* Shows it if it is time to. */
void progress_tick(Progress *progress);
/* Takes the bar away, before a message or at the end. */
void progress_clear(const Progress *progress);

#endif
