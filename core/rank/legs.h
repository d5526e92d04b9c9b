/* How a search with a map or a context climbs. docs/search.md says why it loses no match by them. */
#ifndef RANK_LEGS_H
#define RANK_LEGS_H

#include "rank/effort.h"

typedef struct Legs Legs;

Legs *legs_new(Effort *effort);
void legs_free(Legs *legs);
/* May enter a round. False when the last leg is over. */
bool legs_advance(Legs *legs);

#endif
