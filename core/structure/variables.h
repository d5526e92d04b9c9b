/* Making one variable of two. */
#ifndef STRUCTURE_VARIABLES_H
#define STRUCTURE_VARIABLES_H

#include "structure/facts.h"

typedef struct {
    Facts *facts;
    const Variable *a, *b;
} Union;

bool can_merge(Facts *facts, const Variable *a, const Variable *b);
/* Either may be the one that lives on. */
void unite(Facts *facts, Variable *into, Variable *from);

#endif
