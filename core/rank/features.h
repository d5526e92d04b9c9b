/* What the odds of a move depend on: its site, the differences around it, and how it has fared on this row.
 */
#ifndef RANK_FEATURES_H
#define RANK_FEATURES_H

#include "rank/moves.h"
#include "rank/row.h"

#define FEATURE_KINDS(X)                                                                                     \
    X(OPTION)       /* which option, and whether at all sites */                                             \
    X(COMPILER)     /* the instruction size, and how the compiler treats expressions */                      \
    X(PART)         /* the operation at the site */                                                          \
    X(HERE)         /* the instruction at the site */                                                        \
    X(BEFORE)       /* it and the one before */                                                              \
    X(AFTER)        /* it and the one after */                                                               \
    X(LENGTH)       /* of the code that the site can change */                                               \
    X(SHAPE_GAP)    /* from the site to the nearest difference that is more than a register */               \
    X(REGISTER_GAP) /* to the nearest other one */                                                           \
    X(AT)           /* a difference in the site's own instruction */                                         \
    X(NEAR)         /* each difference within three instructions */                                          \
    X(END)          /* each difference at the far end of that code */                                        \
    X(WITHIN)       /* the kinds of difference in that code */                                               \
    X(STATEMENT)    /* the kinds of difference in the statement that the site is part of */                  \
    X(STATE)        /* how much is wrong, and whether the first difference is here */                        \
    X(TRIED)        /* how this move fared, and whether its surroundings have changed since */               \
    X(KIN)          /* how moves like it fared elsewhere in the row */                                       \
    X(FATIGUE)      /* how often its variation has failed since it last helped */                            \
    X(DETOUR)       /* how much worse than the best the candidate is, and whether its own changes are here */

typedef enum {
#define X(name) FEATURE_##name,
    FEATURE_KINDS(X)
#undef X
        FEATURE_KIND_COUNT
} FeatureKind;

/* A kind in the top byte, and its value below. */
typedef uint32_t Feature;
#define FEATURE(kind, value) ((Feature)FEATURE_##kind << 24 | ((uint32_t)(value)&0xffffff))

enum { MAX_FEATURES = 26 };

typedef struct {
    Feature items[MAX_FEATURES];
    int count;
} Features;

/* A candidate's differences from the reference. */
typedef struct {
    const LbFunction *reference;
    const LbScore *score;
    uint32_t unit; /* bytes in an instruction */
    uint32_t compiler;
    int shape_count;
    VEC(uint32_t) statement_ends; /* the offset of each statement's last instruction, in order */
} Scene;

Scene scene_of(Arena *arena, const Attempt *attempt, const LbScore *score);
/* Whether its cause is close by. */
bool is_shape_difference(const LbDifference *difference);
/* All but TRIED, KIN, FATIGUE and DETOUR, which the climb adds. */
Features move_features(const Scene *scene, const Move *move);
/* A hash of the differences around a site; 0 if there are none. */
uint32_t differences_around(const Scene *scene, const Site *site);
bool has_shape_difference_around(const Scene *scene, const Site *site);
/* 0, 1, 2, 3 for 3 and 4, 4 for 5 to 8, and so on up to `most`. */
uint32_t magnitude(uint32_t count, uint32_t most);

#endif
