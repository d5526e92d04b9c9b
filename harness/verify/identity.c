/* The one file that a change to the check recompiles. */
#include "verify/verify.h"

#include "verifier_identity.h"

const char *verifier_identity(void) {
    return VERIFIER_IDENTITY;
}
