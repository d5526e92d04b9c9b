/* A candidate that the search stands on, with the moves from it, and the choice of which to try together. */
#ifndef RANK_STAND_H
#define RANK_STAND_H

#include "rank/field.h"
#include "rank/history.h"
#include "rank/odds.h"

typedef struct {
    Probe probe;
    int fixed_count; /* so many of its features hold as long as the stand does */
    Odds fixed_odds;
    bool is_local;       /* an instruction differs near it, so its effect shows whatever the registers do */
    bool is_near_detour; /* where this stand and the best candidate part */
    bool is_spent;
} Prospect;

typedef struct {
    Arena *arena; /* emptied for each stand */
    const Weights *weights;
    History history;
    uint64_t random;
    int index; /* of the candidate; -1 at first */
    LbScore score;
    Scene scene;
    Sites sites, chosen;
    uint32_t detour; /* 0 on the best candidate */
    VEC(Prospect) prospects;
    VEC(Prospect *) likeliest;
} Stand;

enum { MAX_GROUP = 12 };

typedef struct {
    Prospect *items[MAX_GROUP];
    int count;
    double worth; /* the cures to expect */
} Group;

Stand stand_new(Field *field, Arena *arena);
int stand_random(Stand *stand, int bound);
void stand_on(Stand *stand, Field *field, int index, int best);
/* Works out each move's chances from the history so far. Each gets up to `noise` eighths of a bit at random.
 */
void stand_weigh(Stand *stand, int noise);
/* The unspent moves that promise most when tried together. None if all are spent. */
Group stand_group(const Stand *stand, double least_gain);

#endif
