/* Runs code that no input reaches, such as the body of `if (flag && !flag)`.
 *
 * A comparison that guards such code is paired with one in the candidate that compares the same values, and
 * both are given another value for one operand. The code counts as reached only if the two sides then agree
 * on every input. Such a run may be one that cannot happen, so it never shows a difference. */
#ifndef VERIFY_FORCE_H
#define VERIFY_FORCE_H

#include "verify/trial.h"

/* Adds to what the trial's explorer has covered, until that is enough or so many steps are spent. */
void force_unreached_code(Trial *trial, uint64_t effort);

#endif
