/* The very search that there would be with no map and no context, run inside one that has them. Its
 * candidates pass through the outer field to be scored, but cannot win there. */
#ifndef RANK_SCOUT_H
#define RANK_SCOUT_H

#include "rank/field.h"

typedef struct {
    LbSearch *search; /* NULL until its first round */
    int waiting;      /* the last so many of the field's are its own, and it has not heard their scores */
} Scout;

/* Enters the next round. False at its first match, or when it gives up. */
bool scout_on(Scout *scout, Field *field);
/* The choices of its winner. */
Sites scout_choices(const Scout *scout, Field *field);
bool scout_has_matched(const Scout *scout);
/* Whether its winner scores better than the field's. */
bool scout_is_ahead(const Scout *scout, const Field *field);

#endif
