/* From a finished tree to a file. */
#ifndef SPELL_SPELL_H
#define SPELL_SPELL_H

#include "structure/tree.h"

typedef VEC(LbOrigin) Origins;

typedef struct {
    const char *text, *whole; /* as in LbCandidate */
    const char *why;          /* a line for each declaration: what needs it */
    int gotos, casts, lines;
    Origins origins;              /* those of expressions only for a candidate that is explained */
    const char *const *spellings; /* of the locals and parameters, by Name.id */
    const char *obstacles;        /* the context's declarations that it goes against, or NULL */
} Printed;

Printed print_unit(Lift *lift, const Unit *unit);

#endif
