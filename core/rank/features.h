/* What the odds of a move depend on: its site, the differences around it, and how it has fared on this row.
 */
#ifndef RANK_FEATURES_H
#define RANK_FEATURES_H

#include "rank/scene.h"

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
    X(PATCH)        /* the nearest run of differing instructions, as a whole */                              \
    X(PATCH_PLACE)  /* where that lies from the site, and how many such runs there are */                    \
    X(RIVALS)       /* how many sites its variation has, and how many of them are nearer to a difference */  \
    X(VALUE)        /* the operation, width and sign of the value at the site */                             \
    X(HOLDER)       /* the kind of variable that holds that value, if any */                                 \
    X(HOME)         /* its register, and whether an operand had the same */                                  \
    X(STAND_IN)     /* the register that the candidate has in its place */                                   \
    X(LIFE)         /* how often and how far away it is used */                                              \
    X(USER)         /* each of its first users */                                                            \
    X(OPERAND)      /* each of its operands */                                                               \
    X(AT_USE)       /* each difference in an instruction that uses it */                                     \
    X(AT_OPERAND)   /* likewise in one that makes an operand */                                              \
    X(NEIGHBOUR)    /* each variation that has been chosen close by */                                       \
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

enum { MAX_FEATURES = 52 };

typedef struct {
    Feature items[MAX_FEATURES];
    int count;
} Features;

/* All but TRIED, KIN, FATIGUE and DETOUR, which the climb adds. */
Features move_features(const Scene *scene, const Move *move);

/* For the files that make features. */
void features_add(Features *features, Feature feature);
uint32_t name_value(const char *name);
void add_subject_features(Features *features, const Scene *scene, const Site *site);

#endif
