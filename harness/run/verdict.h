/* The behaviour check as a run uses it: with all that is known of the row, and through the cache. */
#ifndef RUN_VERDICT_H
#define RUN_VERDICT_H

#include "run/state.h"

/* The reason lasts as long as the attempt. */
Verdict verdict_on(Workshop *workshop, Attempt *attempt, const LbFunction *candidate);

#endif
