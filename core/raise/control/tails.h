/* Copying the start of a join back into the blocks that lead to it. */
#ifndef RAISE_TAILS_H
#define RAISE_TAILS_H

#include "ir/lift.h"

/* Gives each way into a block that returns its own copy of that block. */
void sink_return(Function *function, const Block *join);

#endif
