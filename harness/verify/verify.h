/* Runs a reference and a candidate on the same seeded inputs, and says whether they behave alike.
 * docs/verify.md has the method. The same request always gets the same verdict. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "corpus/project.h"

typedef enum { VERDICT_SAME, VERDICT_DIFFERS, VERDICT_UNKNOWN } VerdictKind;

typedef struct {
    VerdictKind kind;
    const char *reason; /* one line: the difference and its input, or why nothing is known; "" for same */
} Verdict;

extern const char *const verdict_words[VERDICT_UNKNOWN + 1];

/* What the candidate may leave out, if only that makes the verdict unknown. */
LbDoubt verdict_doubt(Verdict verdict);

/* Holds the emulators between rows. Each reserves 1 GiB of address space, and the program fails if
 * a limit refuses that. Make it after any fork. */
typedef struct Verifier Verifier;

Verifier *verifier_new(void);
void verifier_free(Verifier *verifier);
/* Changes whenever the code of the check does. */
const char *verifier_identity(void);

/* All that the check knows of a row. None of it comes from a lifter. */
typedef struct {
    const LbFunction *function;
    const Routine *routine; /* through which its callees and callers are found */
    const LbMap *maps[2];   /* that of the C it was compiled from, and the project's; each may be NULL */
} Reference;

/* The reason lasts until the verifier's next use. */
Verdict verify_candidate(Verifier *verifier, const Reference *reference, const LbFunction *candidate);

#endif
