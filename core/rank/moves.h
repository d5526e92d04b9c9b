/* What the search tries next: changes to the choices of its best candidate, likeliest first. */
#ifndef RANK_MOVES_H
#define RANK_MOVES_H

#include "ir/lift.h"

typedef struct {
    Site site;      /* with the option to take */
    bool all_sites; /* of the site's variation */
    int priority;
} Move;

typedef VEC(Move) Moves;

typedef enum { MOVE_WORSE, MOVE_LEVEL, MOVE_NO_TEXT, MOVE_BETTER } Verdict;

typedef struct {
    Move move;
    Verdict verdict;
    int trials;
} Trial;

typedef VEC(Trial) History;

/* Every move from a candidate with these sites and this score. */
Moves moves_from(Arena *arena, const Sites *sites, const LbScore *score, const LbRequest *request,
                 const History *history);
/* The moves that could make a match simpler: each choice taken back, and any other if it has a goto. */
Moves moves_to_simplify(Arena *arena, const Sites *sites, bool has_goto);
void history_record(Arena *arena, History *history, const Move *move, Verdict verdict);
/* Applies the move to `chosen`; `sites` are those of the candidate that it starts from. */
void move_apply(Arena *arena, Sites *chosen, const Move *move, const Sites *sites);

#endif
