/* The returns with no value that stand where the function ends anyway. */
#ifndef SPELL_FINAL_RETURNS_H
#define SPELL_FINAL_RETURNS_H

#include "structure/tree.h"

/* Drops those in the arms of the list's last if, for a compiler that would take them for early ones. */
void drop_final_returns(const Lift *lift, Stmt **list);

#endif
