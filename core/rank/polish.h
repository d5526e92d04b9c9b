/* The end of a search: moves that make the winner's text simpler, kept while its score holds. */
#ifndef RANK_POLISH_H
#define RANK_POLISH_H

#include "rank/field.h"
#include "rank/moves.h"

typedef VEC(Moves) Bundles;

typedef struct {
    Field *field;
    int base; /* the winner that `sites` belong to */
    Sites sites;
    Bundles queue; /* sets of moves to try, in order */
    int next;
    Moves pending; /* of the candidate that waits for its score */
    Moves offers;  /* single moves that might tidy the text; a lift tells */
    int next_offer;
} Polish;

/* `needed` are choices that are known to have helped. */
Polish *polish_new(Field *field, const Sites *needed);
/* Enters one candidate, or none when it is done. */
void polish_propose(Polish *polish, uint32_t lift_limit);

#endif
