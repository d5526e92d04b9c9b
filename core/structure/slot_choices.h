/* What an access leaves open about how its place was declared. */
#ifndef STRUCTURE_SLOT_CHOICES_H
#define STRUCTURE_SLOT_CHOICES_H

#include "structure/facts.h"

void vary_slot(const Facts *facts, const Value *access, Slot *slot);

#endif
