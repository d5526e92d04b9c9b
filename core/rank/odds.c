#include "rank/odds.h"

#include "rank/credit.h"
#include <math.h>
#include <xxhash.h>

typedef struct {
    uint32_t value;
    int8_t cure, harm;
} Weight;

typedef struct {
    const char *variation; /* empty for all of them */
    const Weight *items;
    uint32_t count;
    FeatureKind kind;
} WeightList;

static const WeightList fitted[] = {
#define WEIGHTS(variation, kind, ...)                                                                        \
    {(variation), (const Weight[]){__VA_ARGS__}, sizeof((const Weight[]){__VA_ARGS__}) / sizeof(Weight),     \
     FEATURE_##kind},
#include "rank/move_weights.def"
#undef WEIGHTS
};

/* scripts/fit-moves keeps fewer than half as many weights. */
enum { SLOT_BITS = 15, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint32_t key; /* 0 if the slot is free */
    int8_t cure, harm;
} Slot;

struct Weights {
    Slot slots[SLOTS];
};

static uint64_t name_hash(const char *name) {
    return *name ? XXH3_64bits(name, strlen(name)) : 0;
}

static uint32_t find_slot(const Weights *weights, uint64_t variation, Feature feature, uint32_t *key) {
    uint64_t hash = (variation + feature + 1) * UINT64_C(0x9e3779b97f4a7c15);
    uint32_t index = (uint32_t)(hash >> (64 - SLOT_BITS));
    *key = (uint32_t)(hash >> 16) | 1;
    while (weights->slots[index].key && weights->slots[index].key != *key)
        index = (index + 1) % SLOTS;
    return index;
}

const Weights *weights_new(Arena *arena) {
    Weights *weights = NEW(arena, Weights);
    for (const WeightList *list = fitted; list < fitted + COUNT(fitted); list++) {
        uint64_t owner = name_hash(list->variation);
        for (const Weight *weight = list->items; weight < list->items + list->count; weight++) {
            Slot slot = {.cure = weight->cure, .harm = weight->harm};
            uint32_t index = find_slot(weights, owner, (Feature)list->kind << 24 | weight->value, &slot.key);
            weights->slots[index] = slot;
        }
    }
    return weights;
}

Odds odds_prior(const Variation *variation) {
    return (Odds){.cure = 6 * (int)magnitude((uint32_t)variation->promise, 8) - 36};
}

/* A move that failed is worth another try only as far as its surroundings have changed. */
static Odds tried_prior(uint32_t value) {
    static const Odds by_verdict[] = {
        [VERDICT_IDLE] = {-40, -16}, [VERDICT_MASKED] = {-16, -8},      [VERDICT_LEVEL] = {-32, 0},
        [VERDICT_WORSE] = {-40, 24}, [VERDICT_WORSE_SHARED] = {-10, 8}, [VERDICT_BETTER] = {0, 0}};
    Odds odds = by_verdict[value >> 4 & 15];
    odds.cure = odds.cure * (int)(value >> 8) * (value & 3 ? 2 : 3) / 4;
    return odds;
}

/* What is believed before any evidence. A run tries few of the moves that this rules out, so weights fitted
 * to it alone would think too well of them. */
static Odds feature_prior(Feature feature) {
    static const int8_t by_gap[] = {16, 15, 13, 9, 4, 0, -2, -4};
    int value = (int)(feature & 0xffffff);
    switch (feature >> 24) {
    case FEATURE_OPTION: return (Odds){value ? -46 - 2 * (value % 15) : -60, 0};
    case FEATURE_SHAPE_GAP: return (Odds){by_gap[value & 7], 0};
    case FEATURE_REGISTER_GAP: return (Odds){by_gap[value & 7] * (value & 32 ? 1 : 2) / 3, 0};
    case FEATURE_WITHIN: return (Odds){value > 1 ? 6 : value ? 0 : -10, 0};
    case FEATURE_STATEMENT: return (Odds){value > 1 ? 4 : value ? 0 : -3, 0};
    case FEATURE_FATIGUE: return (Odds){-2 * value, 0};
    case FEATURE_TRIED: return tried_prior((uint32_t)value);
    case FEATURE_DETOUR: return (Odds){(value & 1 ? -4 : -16) - value, 0};
    default: return (Odds){0};
    }
}

static void add_prior(Odds *odds, Feature feature) {
    Odds prior = feature_prior(feature);
    odds->cure += prior.cure;
    odds->harm += prior.harm;
}

void odds_add(Odds *odds, const Weights *weights, const Variation *variation, const Feature *features,
              int count) {
    uint64_t owners[] = {0, name_hash(variation->name)};
    for (int i = 0; i < count; i++)
        add_prior(odds, features[i]);
    for (int i = 0; i < count; i++)
        for (int owner = 0; owner < COUNT(owners); owner++) {
            const Slot *slot =
                &weights->slots[find_slot(weights, owners[owner], features[i], &(uint32_t){0})];
            odds->cure += slot->cure;
            odds->harm += slot->harm;
        }
}

double chance(int log_odds) {
    static const double eighths[] = {1, 1.0905, 1.1892, 1.2968, 1.4142, 1.5422, 1.6818, 1.8340};
    int shifted = MIN(MAX(log_odds, -320), 64) + 320;
    double odds = ldexp(eighths[shifted % 8], shifted / 8 - 40);
    return odds / (1 + odds);
}

void odds_log(Text *text, Outcome outcome, int bias, const Variation *variation, const Features *features) {
#define X(name) #name,
    static const char *const names[] = {FEATURE_KINDS(X)};
#undef X
    Odds prior = odds_prior(variation);
    for (int i = 0; i < features->count; i++)
        add_prior(&prior, features->items[i]);
    text_format(text, "%d %d %d %d %s", outcome.cure, outcome.harm, prior.cure + bias, prior.harm,
                variation->name);
    for (int i = 0; i < features->count; i++)
        text_format(text, " %s:%x", names[features->items[i] >> 24], features->items[i] & 0xffffff);
    text_add(text, "\n");
}
