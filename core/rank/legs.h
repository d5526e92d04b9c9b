/* How a search with a map or a context climbs. docs/search.md says why it loses no match by them. */
#ifndef RANK_LEGS_H
#define RANK_LEGS_H

#include "rank/course.h"

typedef struct Legs Legs;

Legs *legs_new(Course *course);
void legs_free(Legs *legs);
/* May enter a round. False when the last leg is over. */
bool legs_advance(Legs *legs);
/* How many of the field's candidates came from the search without declarations. */
uint32_t legs_scouted(const Legs *legs);

#endif
