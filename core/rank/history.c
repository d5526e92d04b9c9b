#include "rank/history.h"

/* In instructions. */
enum { NEARBY = 4 };

static MoveRecord *record_of(History *history, uint64_t key) {
    void **record = hash_slot(history->arena, &history->records, &key, sizeof key);
    return *record ? *record : (*record = NEW(history->arena, MoveRecord));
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

void history_note(const Probe *probe) {
    MoveRecord *record = probe->record;
    Verdict verdict = record->verdict = probe->verdict;
    record->surroundings = probe->surroundings;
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
