/* One row on its way: lifted, searched round by round, and its winner compiled alone and judged. */
#ifndef RUN_ATTEMPT_H
#define RUN_ATTEMPT_H

#include "run/state.h"

Attempt *attempt_start(Workshop *workshop, const Job *job);
void attempt_free(Attempt *attempt);

/* Goes on as far as it can without a batch: until it wants builds, or is over. */
void attempt_advance(Workshop *workshop, Attempt *attempt);
/* The same, but stops before it judges the winner. */
void attempt_search(Workshop *workshop, Attempt *attempt);
/* Takes the best so far for the winner. */
void attempt_end_search(const Workshop *workshop, Attempt *attempt);
/* The wanted builds, uncompiled and compiled. */
void attempt_list_builds(const Attempt *attempt, Build *builds);
void attempt_take_builds(Workshop *workshop, Attempt *attempt, const Build *builds);

#endif
