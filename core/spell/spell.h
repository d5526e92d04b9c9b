/* From a finished tree to a file. */
#ifndef SPELL_SPELL_H
#define SPELL_SPELL_H

#include "structure/tree.h"

typedef struct {
    const char *text;
    const char *why; /* a line for each declaration: what needs it */
    int gotos, casts, lines;
} Printed;

Printed print_unit(Lift *lift, const Unit *unit);

#endif
