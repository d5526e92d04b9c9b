/* The parts of the division pass. */
#ifndef RAISE_DIVISION_H
#define RAISE_DIVISION_H

#include "ir/lift.h"

/* Each turns the operation into a division where it stands, if it is the last step of one. */
void raise_magic_division(Lift *lift, Function *function, Value *value);
bool raise_biased_division(Lift *lift, Function *function, Value *value);
/* The same for the forms that branch on the sign. */
void raise_branching_divisions(Lift *lift, Function *function);

#endif
