#include "rank/features.h"

#include "object/format.h"

enum { PATCH_REACH = 12 }; /* in instructions */
enum { MOST_NEAR = 4, MOST_AT_END = 2, MOST_NEIGHBOURS = 3 };

void features_add(Features *features, Feature feature) {
    for (int i = 0; i < features->count; i++)
        if (features->items[i] == feature)
            return;
    features->items[features->count++] = feature;
}

static uint32_t form_at(const Scene *scene, int row) {
    return row >= 0 && row < scene->reference->insns.count ? insn_form(&scene->reference->insns.items[row])
                                                           : 0;
}

/* Things go by name, so that the weights outlive a change to the tables. */
uint32_t name_value(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++)
        hash = hash * 37 + (uint8_t)*name;
    return hash;
}

static uint32_t part_value(uint32_t part) {
    if (part < SITE_OF_OPERATION || part >= SITE_OF_PARAMETER)
        return part >= SITE_OF_PARAMETER ? 8 : MIN(part, 7);
    return name_value(op_info[part - SITE_OF_OPERATION].text);
}

static void add_instructions(Features *features, const Scene *scene, const Site *site) {
    int row = function_row_at(scene->reference, site->at);
    uint32_t here = form_at(scene, row);
    features_add(features, FEATURE(PART, part_value(site->part)));
    features_add(features, FEATURE(HERE, here));
    features_add(features, FEATURE(BEFORE, form_at(scene, row - 1) * 251 + here));
    features_add(features, FEATURE(AFTER, form_at(scene, row + 1) * 251 + here));
    features_add(features,
                 FEATURE(LENGTH, magnitude((site->to - MIN(site->from, site->to)) / scene->unit, 8)));
}

static void add_differences(Features *features, const Scene *scene, const Site *site) {
    features_add(features, FEATURE(SHAPE_GAP, gap_to_nearest(scene, site->at, true)));
    features_add(features, FEATURE(REGISTER_GAP,
                                   gap_to_nearest(scene, site->at, false) + (scene->shape_count ? 32 : 0)));
    Range own = differences_in(scene, site->at, site->at, 0),
          near = differences_in(scene, site->at, site->at, CLOSE);
    if (own.begin < own.end)
        features_add(features, FEATURE(AT, difference_value(own.end - 1)));
    for (int most = features->count + MOST_NEAR; near.begin < near.end && features->count < most;
         near.begin++)
        features_add(features, FEATURE(NEAR, difference_value(near.begin)));
    uint32_t far = site->to > site->at ? site->to : site->from;
    Range end = far == site->at ? (Range){0} : differences_in(scene, far, far, 1);
    for (int most = features->count + MOST_AT_END; end.begin < end.end && features->count < most; end.begin++)
        features_add(features, FEATURE(END, difference_value(end.begin)));
}

/* Bits for: registers, other operands, another instruction, a missing one, an extra one, and one that moved.
 */
static uint32_t kinds_within(Range range) {
    static const uint8_t bits[] = {1, 1, 2, 2, 4, 4, 8, 16};
    uint32_t kinds = 0;
    uint64_t forms[2] = {0};
    for (const LbDifference *each = range.begin; each < range.end; each++) {
        kinds |= bits[each->kind];
        if (each->kind >= LB_DIFFERENT_MISSING)
            forms[each->kind == LB_DIFFERENT_EXTRA] |= UINT64_C(1) << each->form % 61;
    }
    return forms[0] & forms[1] ? kinds | 32 : kinds;
}

/* A statement's code runs from the end of the one before. */
static Range differences_in_statement(const Scene *scene, uint32_t at) {
    const uint32_t *ends = scene->statement_ends.items;
    int low = 0;
    for (int high = scene->statement_ends.count - 1; low < high;) {
        int middle = (low + high) / 2;
        if (ends[middle] < at)
            low = middle + 1;
        else
            high = middle;
    }
    return differences_in(scene, low ? ends[low - 1] + 1 : 0, ends[low], 0);
}

static void add_patch(Features *features, const Scene *scene, const Site *site) {
    const Patch *nearest = NULL;
    EACH (i, scene->patches) {
        const Patch *patch = &scene->patches.items[i];
        Site point = {.from = site->at, .to = site->at};
        if (site_gap(site, patch->from, patch->to) <= PATCH_REACH * scene->unit &&
            (!nearest ||
             site_gap(&point, patch->from, patch->to) < site_gap(&point, nearest->from, nearest->to)))
            nearest = patch;
    }
    uint32_t place = !nearest                                     ? 0
                     : site->at > nearest->to                     ? 1
                     : site->at >= nearest->from                  ? 2
                     : site_gap(site, nearest->from, nearest->to) ? 3
                                                                  : 4;
    features_add(features, FEATURE(PATCH_PLACE, magnitude((uint32_t)scene->patches.count, 5) << 4 | place));
    if (nearest && site_gap(site, nearest->from, nearest->to) <= CLOSE * scene->unit)
        features_add(features, FEATURE(PATCH, nearest->forms));
}

static void add_other_sites(Features *features, const Scene *scene, const Site *site) {
    int most = features->count + MOST_NEIGHBOURS;
    EACH (i, scene->chosen) {
        const Site *other = &scene->chosen.items[i];
        if (features->count < most && site_gap(site, other->at, other->at) <= scene->unit &&
            site_compare(other, site))
            features_add(features, FEATURE(NEIGHBOUR, name_value(other->variation->name)));
    }
    const Rivals *rivals = rivals_of(scene, site->variation);
    uint32_t all = 0, nearer = 0, own = site_nearness(scene, site);
    for (uint32_t nearness = 0; nearness < NEARNESSES; nearness++) {
        all += rivals->by_nearness[nearness];
        nearer += nearness < own ? rivals->by_nearness[nearness] : 0;
    }
    features_add(features, FEATURE(RIVALS, magnitude(all, 6) << 4 | magnitude(nearer, 4)));
}

Features move_features(const Scene *scene, const Move *move) {
    const Site *site = &move->site;
    Features features = {0};
    Range within = differences_of(scene, site, 1);
    bool holds_first = within.begin == scene->score->differences && within.begin < within.end;
    bool follows_first = within.begin > scene->score->differences;
    features_add(&features, FEATURE(OPTION, move->all_sites ? 15 : MIN(site->option, 4)));
    features_add(&features, FEATURE(COMPILER, scene->compiler));
    features_add(&features,
                 FEATURE(STATE, magnitude((uint32_t)scene->shape_count, 6) << 4 | (move->all_sites ? 3
                                                                                   : holds_first   ? 1
                                                                                   : follows_first ? 2
                                                                                                   : 0)));
    if (move->all_sites)
        return features;
    features_add(&features, FEATURE(WITHIN, kinds_within(within)));
    features_add(&features, FEATURE(STATEMENT, kinds_within(differences_in_statement(scene, site->at))));
    add_instructions(&features, scene, site);
    add_differences(&features, scene, site);
    add_patch(&features, scene, site);
    add_other_sites(&features, scene, site);
    add_subject_features(&features, scene, site);
    return features;
}
