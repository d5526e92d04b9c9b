/* Where a candidate differs from the reference, and what lies there. */
#ifndef RANK_SCENE_H
#define RANK_SCENE_H

#include "rank/moves.h"
#include "rank/row.h"

/* In instructions: what is close to a site, and how close differences are that make one patch. */
enum { CLOSE = 3, PATCH_GAP = 5 };

/* A run of differing code. */
typedef struct {
    uint32_t from, to;
    uint32_t forms; /* a hash of its differences, in any order */
    int change;     /* in its cost, where two candidates are compared */
} Patch;

enum { NEARNESSES = 8 };

/* The sites of one variation. */
typedef struct {
    const Variation *variation;
    uint32_t by_nearness[NEARNESSES];
} Rivals;

/* A candidate's differences from the reference. Its values last only as long as the attempt. */
typedef struct {
    const LbFunction *reference;
    const LbScore *score;
    uint32_t unit; /* bytes in an instruction */
    uint32_t compiler;
    int shape_count;
    VEC(uint32_t) statement_ends; /* the offset of each statement's last instruction, in order */
    VEC(Patch) patches;           /* of the differences that are more than a register */
    VEC(const Value *) values;    /* by offset */
    VEC(uint32_t) calls;          /* their offsets, in order */
    const Name *const *holders;
    VEC(Rivals) rivals;
    Sites chosen;
} Scene;

typedef struct {
    const LbDifference *begin, *end;
} Range;

/* The sites are the attempt's, sorted. */
Scene scene_of(Arena *arena, const Attempt *attempt, const Sites *sites, const LbScore *score);
Rivals *rivals_of(const Scene *scene, const Variation *variation);
/* The magnitude of the gap to the nearest difference of the kind that matters most. */
uint32_t site_nearness(const Scene *scene, const Site *site);
/* Its magnitude in instructions, plus 16 if the difference comes first. */
uint32_t gap_to_nearest(const Scene *scene, uint32_t at, bool of_shape);

const LbDifference *first_from(const Scene *scene, int64_t offset);
/* The margin is in instructions. */
Range differences_in(const Scene *scene, uint32_t from, uint32_t to, uint32_t margin);
Range differences_of(const Scene *scene, const Site *site, uint32_t margin);
/* A hash of the differences around a site; 0 if there are none. */
uint32_t differences_around(const Scene *scene, const Site *site);
bool has_shape_difference_around(const Scene *scene, const Site *site);

/* Whether its cause is close by. */
bool is_shape_difference(const LbDifference *difference);
/* Equal for differences that the same moves are likely to cure. */
uint32_t difference_value(const LbDifference *difference);
uint32_t register_change(uint32_t pair);
/* 0, 1, 2, 3 for 3 and 4, 4 for 5 to 8, and so on up to `most`. */
uint32_t magnitude(uint32_t count, uint32_t most);

#endif
