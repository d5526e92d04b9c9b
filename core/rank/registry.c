/* The lists and the public catalogues. The build collects the gate tables and variations in decisions.def. */
#include "rank/registry.h"

#include "object/function.h"
#include "ssa/lifter.h"

#define PASS(name) extern const Pass name;
#define RESPELLING(name) extern const Respelling name;
#define TABLE(name) extern const GateTable name;
#define VARIATION(name) extern const Variation name;
#include "decisions.def"
#include "rank/registry.def"
#undef PASS
#undef RESPELLING
#undef TABLE
#undef VARIATION

#define PASS(name) &(name),
#define RESPELLING(name)
const Pass *const registered_passes[] = {
#include "rank/registry.def"
    NULL};
#undef PASS
#undef RESPELLING

#define PASS(name)
#define RESPELLING(name) &(name),
const Respelling *const registered_respellings[] = {
#include "rank/registry.def"
    NULL};

#define TABLE(name) &(name),
#define VARIATION(name)
const GateTable *const registered_tables[] = {
#include "decisions.def"
    NULL};
#undef TABLE
#undef VARIATION

#define TABLE(name)
#define VARIATION(name) &(name),
const Variation *const registered_variations[] = {
#include "decisions.def"
    NULL};

const Variation *variation_named(const char *name) {
    const Variation *const *variation = registered_variations;
    while (*variation && strcmp((*variation)->name, name) != 0)
        variation++;
    return *variation;
}

static const LbEntry behaviours[BEHAVIOUR_COUNT] = {
#define BEHAVIOUR(id, text, reason) {.name = (text), .why = (reason)},
#include "ir/behaviours.h"
#undef BEHAVIOUR
};

typedef VEC(LbEntry) Entries;

static void list_passes(Arena *arena, Entries *entries) {
    for (const Pass *const *pass = registered_passes; *pass; pass++)
        PUSH(arena, *entries, (LbEntry){.name = (*pass)->name, .why = (*pass)->why});
    for (const Respelling *const *pass = registered_respellings; *pass; pass++)
        PUSH(arena, *entries, (LbEntry){.name = (*pass)->name, .why = (*pass)->why});
}

static void list_gates(Arena *arena, Entries *entries) {
    for (const GateTable *const *table = registered_tables; *table; table++) {
        Gates gates = gates_of(arena, *table);
        for (const Gate *gate = gates.items; gate < gates.items + gates.count; gate++)
            PUSH(arena, *entries,
                 (LbEntry){.name = arena_format(arena, "%s/%s", (*table)->name, gate->id),
                           .why = gate->why,
                           .sound = gate->sound});
    }
}

static void list_variations(Arena *arena, Entries *entries) {
    for (const Variation *const *variation = registered_variations; *variation; variation++)
        PUSH(arena, *entries, (LbEntry){.name = (*variation)->name, .why = (*variation)->why});
}

size_t lb_catalogue(LbArena *arena, LbCatalogue catalogue, const LbEntry **entries) {
    Entries list = {0};
    switch (catalogue) {
    case LB_PASSES: list_passes(arena, &list); break;
    case LB_GATES: list_gates(arena, &list); break;
    case LB_VARIATIONS: list_variations(arena, &list); break;
    case LB_BEHAVIOURS: *entries = behaviours; return BEHAVIOUR_COUNT;
    }
    *entries = list.items;
    return (size_t)list.count;
}

static int find_behaviour(const char *name) {
    for (int i = 0; i < BEHAVIOUR_COUNT; i++)
        if (strcmp(behaviours[i].name, name) == 0)
            return i;
    return -1;
}

bool lb_behaviour_set(LbBehaviours *set, const char *name, bool holds) {
    int index = find_behaviour(name);
    if (index >= 0)
        set->holds[index] = holds;
    return index >= 0;
}

bool lb_behaviour_holds(const LbBehaviours *set, const char *name) {
    int index = find_behaviour(name);
    return index >= 0 && set->holds[index];
}

LbBehaviours enabled_behaviours(const Lift *lift) {
    LbBehaviours set = lift->request->behaviours;
    for (int i = 0; lift->request->function && i < BEHAVIOUR_COUNT; i++)
        set.holds[i] |= isa_behaviours(lift->request->function->isa)->holds[i];
    for (size_t i = 0; i < lift->request->disabled_count; i++)
        lb_behaviour_set(&set, lift->request->disabled[i], false);
    return set;
}
