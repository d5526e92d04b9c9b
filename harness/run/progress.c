/* Progress. */
#include "run/progress.h"

#include "process/process.h"
#include "util/message.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, BAR_INTERVAL = 100 * 1000, LINE_INTERVAL = 10 * 1000 * 1000 };

Progress progress_start(long rows, long cost, bool is_quiet) {
    uint64_t now = clock_microseconds();
    return (Progress){
        rows, cost, .started = now, .shown = now, .is_quiet = is_quiet, .is_terminal = isatty(STDERR_FILENO)};
}

void progress_add(Progress *progress, long cost, Outcome outcome) {
    progress->rows_done++;
    progress->cost_done += cost;
    progress->matches += outcome == OUTCOME_MATCH;
}

void progress_tick(Progress *progress) {
    uint64_t now = clock_microseconds();
    if (progress->is_quiet || now - progress->shown < (progress->is_terminal ? BAR_INTERVAL : LINE_INTERVAL))
        return;
    progress->shown = now;
    double done = (double)progress->cost_done / (double)MAX(progress->cost, 1);
    char estimate[64] = "", line[192];
    if (done > 0) {
        long left = (long)((double)(now - progress->started) / 1e6 * (1 - done) / done) + 1;
        (void)snprintf(estimate, sizeof estimate, ", about %ld:%02ld left", left / 60, left % 60);
    }
    (void)snprintf(line, sizeof line, "%ld/%ld rows, %ld matched%s", progress->rows_done, progress->rows,
                   progress->matches, estimate);
    if (!progress->is_terminal) {
        note("%s", line);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int column = 0; column < BAR_WIDTH; column++)
        bar[column] = column + 1 <= done * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r[%s] %s\033[K", bar, line);
}

void progress_clear(const Progress *progress) {
    if (progress->is_terminal && !progress->is_quiet)
        fputs("\r\033[K", stderr);
}
