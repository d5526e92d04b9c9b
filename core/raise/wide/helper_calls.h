/* The pass that turns calls of a compiler's helpers into operations. */
#ifndef RAISE_HELPER_CALLS_H
#define RAISE_HELPER_CALLS_H

#include "ir/lift.h"

extern const Pass helper_calls_pass;

#endif
