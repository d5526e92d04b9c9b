/* What a search has spent, what it may still spend, and the climbs that it spends it on. */
#ifndef RANK_EFFORT_H
#define RANK_EFFORT_H

#include "rank/climb.h"

typedef struct {
    Field *field;
    Arena *stand_arena;
    VEC(Climb *) climbs;                  /* the last is under way */
    uint32_t candidate_limit, lift_limit; /* of the present climb, or of the polishing */
    bool has_scout;                       /* a search without the declarations runs inside this one */
    uint32_t scouted;                     /* the candidates that came from it */
} Effort;

bool effort_has_budget(const Effort *effort);
/* Of the present climb or polishing. */
uint32_t effort_left(const Effort *effort);
/* Under an explicit budget the climb gets one of `parts` shares of what is left. */
void effort_start_climb(Effort *effort, int start, uint32_t parts);
/* False when the climb is over. Under the default budget, `patience` candidates with no gain end it. */
bool effort_climb_on(Effort *effort, int patience);
void effort_start_polish(Effort *effort);

#endif
