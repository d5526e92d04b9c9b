/* One function, decoded once, from which any candidate can be made. */
#ifndef RANK_ROW_H
#define RANK_ROW_H

#include "rank/pipeline.h"

typedef struct {
    LbRequest request;
    Arena *keep;
    const struct Decoded *decoded;
    uint64_t work; /* of the primary and the search, not of explaining a candidate afterwards */
} Row;

typedef struct {
    Lift lift;
    Pipeline pipeline;
} Attempt;

/* Lifts the candidate with these choices into the arena. attempt->lift.status says how it went. With a
 * stage, which may be empty, it is also explained: its gates, calls and origins are recorded. */
Attempt *row_attempt(Row *row, Arena *arena, Sites chosen, const char *stage);

extern const Variation ignore_map;

/* A candidate's first choice: whether it uses the symbol map. */
void row_choose_map(Lift *lift, uint32_t code_size);

#endif
