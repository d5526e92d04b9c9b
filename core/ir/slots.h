/* Questions about the stack objects of a compiler that gives every local a slot. */
#ifndef IR_SLOTS_H
#define IR_SLOTS_H

#include "ir/ir.h"

/* The object that a load or store reaches by name, or NULL. */
FrameObject *slot_accessed(const Value *value);
/* Whether it is such an access, and nothing else can reach the object. */
bool is_private_access(const Value *value);
/* Whether it stores one of the function's parameters, which nothing else uses, in an object. */
bool slot_receives_parameter(const Value *store);

#endif
