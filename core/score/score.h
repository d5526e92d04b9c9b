/* The scorer's parts: what makes two references or rows equal, and the two alignments. */
#ifndef SCORE_SCORE_H
#define SCORE_SCORE_H

#include "object/format.h"

/* One row of an alignment: indices of the two functions' rows, or ABSENT. */
typedef struct {
    int reference, candidate;
} Pair;
typedef VEC(Pair) Pairs;

enum { ABSENT = -1 };

typedef struct {
    const Datum *reference, *candidate;
} DataPair;

/* The variables and the tables of pointers that have been found to stand for each other. */
typedef struct {
    Arena *arena;
    VEC(DataPair) list;
} DataPairs;

/* Two functions, and for each row of each (and each end) a number that is equal where they line up.
 * Without the numbers, places line up only at equal offsets. */
typedef struct {
    const LbFunction *reference, *candidate;
    const int *reference_places, *candidate_places;
    DataPairs *data; /* NULL if no pointer is to be followed */
} Comparison;

bool same_place(const Comparison *comparison, int32_t in_reference, int32_t in_candidate);
/* Either may be NULL. */
bool same_ref(const Comparison *comparison, const Ref *reference, const Ref *candidate);
/* The same, but that data with pointers is only queued for same_queued_data, which starts at a pair. */
bool same_target(const Comparison *comparison, const Ref *reference, const Ref *candidate);
bool same_queued_data(const Comparison *comparison, int first);
/* For references that hold no place in the function. */
bool same_referent(DataPairs *pairs, const Ref *reference, const Ref *candidate);
bool holds_places(const Ref *ref);
bool is_match(Arena *arena, const LbFunction *reference, const LbFunction *candidate);

/* A patience diff over opcodes, with each replaced run paired by position. */
Pairs align_opcodes(Arena *arena, const LbFunction *reference, const LbFunction *candidate);

/* Sets the distance and the differences of two functions that do not match. */
void measure_distance(Arena *arena, const LbFunction *reference, const LbFunction *candidate, LbScore *score);

#endif
