/* One row's search on several processors: each round is dealt out to forked hands, which compile and score.
 */
#ifndef RUN_CREW_H
#define RUN_CREW_H

#include "run/workshop.h"

/* Finishes the attempt, with progress on a terminal. If a signal asks to stop, the best candidate so far
 * is judged as the winner. Returns that signal, which the caller is to raise again, or 0. */
int crew_finish(Workshop *workshop, Attempt *attempt, int hands);

#endif
