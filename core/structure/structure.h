/* From raised IR to a C tree. It does not change the IR. */
#ifndef STRUCTURE_STRUCTURE_H
#define STRUCTURE_STRUCTURE_H

#include "structure/tree.h"

Unit *structure(Lift *lift, const Function *function);

#endif
