/* The parts of the floats pass. */
#ifndef RAISE_FLOATS_H
#define RAISE_FLOATS_H

#include "ir/lift.h"

/* The word whose top bit this one flips, or NULL. */
Value *sign_flipped(const Value *word);

/* Conversions between integers and floats that the machine does in several steps. */
void raise_conversions(const Lift *lift, Function *function);

#endif
