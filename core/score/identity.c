/* The build makes the identity from the scorer's other objects. */
#include "liftbench.h"
#include "scorer_identity.h"

const char *lb_scorer_identity(void) {
    return SCORER_IDENTITY;
}
