/* `--type NAME=TYPE` for a local or a parameter. */
#ifndef RANK_HINTS_H
#define RANK_HINTS_H

#include "rank/row.h"

/* The user knows a local by the name that it has in the primary. This ties each hint to the place in the
 * code that sets that local, which every candidate shares. True if there was any. */
bool bind_hints(const Attempt *primary);

#endif
