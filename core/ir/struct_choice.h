/* Which of a context's structs an untyped pointer points at, where the user or its uses say. */
#ifndef IR_STRUCT_CHOICE_H
#define IR_STRUCT_CHOICE_H

#include "ir/pointees.h"

/* Sets the guesses, by value id, of the pointers that have no type yet. True if it set any. */
bool choose_structs(const Pointees *pointees, const Type **guesses);

#endif
