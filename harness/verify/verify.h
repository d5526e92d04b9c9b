/* Runs a reference and a candidate on the same seeded inputs, and says whether they behave alike.
 * docs/verify.md has the method. The same request always gets the same verdict. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "liftbench.h"

typedef enum { VERDICT_SAME, VERDICT_DIFFERS, VERDICT_UNKNOWN } VerdictKind;

typedef struct {
    VerdictKind kind;
    const char *word;   /* "same", "differs" or "unknown" */
    const char *reason; /* one line: the difference and its input, or why nothing is known; "" for same */
} Verdict;

/* Holds the emulators between rows. Each reserves 1 GiB of address space, and Unicorn ends the
 * process if RLIMIT_AS or RLIMIT_DATA refuses that. Make it after any fork. */
typedef struct Verifier Verifier;

Verifier *verifier_new(void);
void verifier_free(Verifier *verifier);

/* `request` is the row's own, and holds the reference. `search` says how the candidate with these
 * variations makes each call; where it is NULL only the request's map and signatures do. The reason lasts
 * until the verifier's next use. */
Verdict verify_candidate(Verifier *verifier, const LbRequest *request, LbSearch *search,
                         const char *variations, const LbFunction *candidate);

#endif
