/* Progress on standard error: a bar with an estimate on a terminal, plain lines elsewhere. */
#ifndef RUN_PROGRESS_H
#define RUN_PROGRESS_H

#include "process/process.h"
#include "store/result.h"

typedef struct {
    long rows, cost; /* in all */
    long rows_done, cost_done, matches;
    Stopwatch running;
    double shown, end; /* seconds from the start: the last showing, and the expected end or 0 */
    bool is_quiet, is_terminal;
} Progress;

Progress progress_start(long rows, long cost, bool is_quiet);
void progress_add(Progress *progress, long cost, Outcome outcome);
/* Whether it is time to show it. Ask many times a second. */
bool progress_is_due(Progress *progress);
/* The cost is that of the rows that are begun and not done. */
void progress_show(Progress *progress, long cost_in_hand);
/* The seconds left at this moment, or -1 while there is too little to go by. */
double progress_estimate(Progress *progress, double now, long cost_in_hand);
/* Takes the bar away, before a message or at the end. */
void progress_clear(const Progress *progress);

/* A line that each call rewrites. Both do nothing unless standard error is a terminal. */
void status_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void status_clear(void);

#endif
