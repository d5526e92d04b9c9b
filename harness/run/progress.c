/* Progress. */
#include "run/progress.h"

#include "util/message.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LINE_SECONDS = 10 };
static const double bar_seconds = 0.1, least_share = 0.05;

Progress progress_start(long rows, long cost, bool is_quiet) {
    return (Progress){rows, cost, .is_quiet = is_quiet, .is_terminal = isatty(STDERR_FILENO)};
}

void progress_add(Progress *progress, long cost, Outcome outcome) {
    progress->rows_done++;
    progress->cost_done += cost;
    progress->matches += outcome == OUTCOME_MATCH;
}

static double seconds_run(Progress *progress) {
    return (double)stopwatch_read(&progress->running) / 1e6;
}

bool progress_is_due(Progress *progress) {
    return !progress->is_quiet &&
           seconds_run(progress) - progress->shown >= (progress->is_terminal ? bar_seconds : LINE_SECONDS);
}

/* Rows finish in bursts, a batch at a time and the lucky ones first. So those in hand count as half done,
 * and the expected end follows the measured one with a lag of a quarter of the time run. */
double progress_estimate(Progress *progress, double now, long cost_in_hand) {
    double cost = (double)MAX(progress->cost, 1);
    if ((double)progress->cost_done / cost < least_share || now < 1)
        return -1;
    double end = now * cost / ((double)progress->cost_done + (double)cost_in_hand / 2);
    double pull = progress->end > 0 ? MIN(1, 4 * (now - progress->shown) / now) : 1;
    progress->end += (end - progress->end) * pull;
    /* The lag must not let a run that slows down overtake its expected end. */
    return MAX(progress->end - now, (end - now) / 2);
}

void progress_show(Progress *progress, long cost_in_hand) {
    double now = seconds_run(progress), left = progress_estimate(progress, now, cost_in_hand);
    progress->shown = now;
    char estimate[64] = "", line[192], bar[BAR_WIDTH + 1] = "";
    long seconds = (long)left + 1;
    if (left >= 0)
        (void)snprintf(estimate, sizeof estimate,
                       seconds < 100 ? ", about %ld s left" : ", about %ld min left",
                       seconds < 100 ? seconds : (seconds + 30) / 60);
    (void)snprintf(line, sizeof line, "%ld/%ld rows, %ld matched%s", progress->rows_done, progress->rows,
                   progress->matches, estimate);
    for (int column = 0; column < BAR_WIDTH; column++)
        bar[column] = (column + 1) * progress->cost <= progress->cost_done * BAR_WIDTH ? '#' : '-';
    if (progress->is_terminal)
        status_show("[%s] %s", bar, line);
    else
        note("%s", line);
}

void progress_clear(const Progress *progress) {
    if (!progress->is_quiet)
        status_clear();
}

void status_show(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    fputc('\r', stderr);
    vfprintf(stderr, format, arguments);
    fputs("\033[K", stderr);
    va_end(arguments);
}

void status_clear(void) {
    status_show("%s", "");
}
