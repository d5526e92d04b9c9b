#include "rank/history.h"

/* In instructions. */
enum { NEARBY = 4, FIRST_CAPACITY = 256 };

struct History {
    Arena *arena;
    MoveRecord **slots;
    uint32_t count, capacity;
};

History *history_new(Arena *arena) {
    History *history = NEW(arena, History);
    *history = (History){arena, NEW_ARRAY(arena, MoveRecord *, FIRST_CAPACITY), 0, FIRST_CAPACITY};
    return history;
}

static MoveRecord **slot_of(const History *history, uint64_t key) {
    uint32_t index = (uint32_t)key & (history->capacity - 1);
    while (history->slots[index] && history->slots[index]->key != key)
        index = (index + 1) & (history->capacity - 1);
    return &history->slots[index];
}

static void grow(History *history) {
    History old = *history;
    history->capacity *= 4;
    history->slots = NEW_ARRAY(history->arena, MoveRecord *, history->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(history, old.slots[i]->key) = old.slots[i];
}

static MoveRecord *record_of(History *history, uint64_t key) {
    if (history->count * 2 > history->capacity)
        grow(history);
    MoveRecord **slot = slot_of(history, key);
    if (!*slot) {
        *slot = NEW(history->arena, MoveRecord);
        (*slot)->key = key;
        history->count++;
    }
    return *slot;
}

MoveRecord *history_find(History *history, const Move *move, const Features *features) {
    MoveRecord *record = record_of(history, move_key(move));
    if (record->kin)
        return record;
    Move kin = {.site = {.variation = move->site.variation,
                         .part = move->site.part,
                         .option = -1 - move->site.option}};
    for (int i = 0; i < features->count; i++)
        if (features->items[i] >> 24 == FEATURE_HERE)
            kin.site.at = features->items[i];
    record->kin = record_of(history, move_key(&kin));
    record->family = record_of(history, move_key(&(Move){.site = {.variation = move->site.variation}, true}));
    return record;
}

Surroundings surroundings_of(const Scene *scene, const Sites *chosen, const Site *site) {
    Surroundings surroundings = {.differences = differences_around(scene, site),
                                 .code = scene->score->code_hash};
    EACH (i, *chosen) {
        const Site *other = &chosen->items[i];
        if (site_gap(site, other->from, other->to) <= NEARBY * scene->unit)
            surroundings.choices =
                (surroundings.choices + other->at + (uint32_t)other->variation->promise) * 0x01000193 +
                other->part + (uint32_t)other->option;
    }
    return surroundings;
}

void history_note(MoveRecord *record, Verdict verdict, Surroundings surroundings) {
    record->verdict = verdict;
    record->surroundings = surroundings;
    record->trials++;
    record->family->trials = verdict == VERDICT_BETTER ? 0 : record->family->trials + 1;
    record->kin->trials++;
    record->kin->cures += verdict == VERDICT_BETTER;
    record->kin->idles += verdict == VERDICT_IDLE;
}

bool is_unproven(const MoveRecord *record) {
    return record->verdict == VERDICT_MASKED || record->verdict == VERDICT_WORSE_SHARED;
}

Feature tried_feature(const MoveRecord *record, Surroundings now) {
    const Surroundings *then = &record->surroundings;
    uint32_t changed = (uint32_t)(then->choices != now.choices) |
                       (uint32_t)(then->differences != now.differences) << 1 |
                       (uint32_t)(then->code != now.code) << 2;
    return FEATURE(TRIED, MIN(record->trials, 3) << 8 | record->verdict << 4 | changed);
}

Feature kin_feature(const MoveRecord *record) {
    const MoveRecord *kin = record->kin;
    return FEATURE(KIN, MIN(kin->cures, 2) << 8 | magnitude(kin->idles, 3) << 4 |
                            magnitude(kin->trials - kin->cures - kin->idles, 3));
}
