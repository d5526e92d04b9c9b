/* Floats that travel to a callee in integer registers, where the code moves them as words. */
#ifndef IR_FLOAT_ARGUMENTS_H
#define IR_FLOAT_ARGUMENTS_H

#include "ir/lift.h"

/* Makes an argument a float, and so that of every call to the same function, which has one prototype. Does
 * nothing if one of them cannot be a float, or if the map has the prototype. */
void pass_as_float(Lift *lift, Function *function, const Value *call, int index);

#endif
