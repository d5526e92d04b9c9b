/* One function, decoded once, from which any candidate can be made. */
#ifndef RANK_ROW_H
#define RANK_ROW_H

#include "rank/pipeline.h"

enum { KEPT_RAISINGS = 4 };

/* The IR after the last pass. It holds for every candidate that answers these sites alike. */
typedef struct {
    Arena *arena;
    const Function *function; /* NULL if there is none */
    Sites asked, glanced;
} Raised;

typedef struct {
    LbRequest request;
    Arena *keep;
    const struct Decoded *decoded;
    Raised raised[KEPT_RAISINGS]; /* the latest first */
    uint64_t work; /* of the primary and the search, not of explaining a candidate afterwards */
} Row;

typedef struct {
    Lift lift;
    Pipeline pipeline;
} Attempt;

/* Lifts the candidate with these choices into the arena. attempt->lift.status says how it went. With a
 * stage, which may be empty, it is also explained: its gates, calls and origins are recorded. Without one, it
 * lasts only until the next. */
Attempt *row_attempt(Row *row, Arena *arena, Sites chosen, const char *stage);

void row_free(Row *row);

extern const Variation ignore_map;

/* A candidate's first choice: whether it uses the symbol map. */
void row_choose_map(Lift *lift, uint32_t code_size);

#endif
