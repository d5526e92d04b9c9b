/* A move changes one choice of a candidate. This is what the search knows of a move before it tries it. */
#ifndef RANK_MOVES_H
#define RANK_MOVES_H

#include "ir/lift.h"

typedef struct {
    Site site;      /* with the option to take */
    bool all_sites; /* of the site's variation */
} Move;

typedef VEC(Move) Moves;

/* False for the choices that set a climb's course: whether it obeys the map and the context. */
bool is_movable(const Variation *variation);
/* Every move from a candidate with these sites, which are sorted. */
Moves moves_from(Arena *arena, const Sites *sites, uint32_t code_size);
/* The choices after some moves; `sites` are those of the candidate that they start from. */
Sites moves_apply(Arena *arena, const Sites *sites, const Move *moves, int count);
uint64_t move_key(const Move *move);
/* How many bytes lie between the code that a site can change and a range of offsets. */
uint32_t site_gap(const Site *site, uint32_t from, uint32_t to);

#endif
