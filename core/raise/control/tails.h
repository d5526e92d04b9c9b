/* Copying the end of a function into the arms that share it. */
#ifndef RAISE_CONTROL_TAILS_H
#define RAISE_CONTROL_TAILS_H

#include "ir/ir.h"

/* Gives each way into a block that returns its own copy of that block. */
void sink_return(Function *function, const Block *join);

#endif
