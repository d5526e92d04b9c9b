#include "rank/features.h"

#include "object/format.h"

#include <stdlib.h>

/* In instructions. */
enum { CLOSE = 3, MOST_NEAR = 4, MOST_AT_END = 2 };

bool is_shape_difference(const LbDifference *difference) {
    return difference->kind >= LB_DIFFERENT_REFERENT;
}

static int by_offset(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

Scene scene_of(Arena *arena, const Attempt *attempt, const LbScore *score) {
    const Lift *lift = &attempt->lift;
    const Origins *origins = &attempt->pipeline.printed.origins;
    const LbFunction *reference = lift->request->function;
    Scene scene = {.reference = reference, .score = score, .unit = reference->isa->format->unit};
    scene.compiler = scene.unit << 4 | (uint32_t)behaves(lift, BEHAVIOUR_KEEPS_EXPRESSIONS) << 1 |
                     behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS);
    for (uint32_t i = 0; i < score->difference_count; i++)
        scene.shape_count += is_shape_difference(&score->differences[i]);
    EACH (i, *origins)
        if (origins->items[i].is_statement)
            PUSH(arena, scene.statement_ends, origins->items[i].offset);
    PUSH(arena, scene.statement_ends, reference->size);
    qsort(scene.statement_ends.items, (size_t)scene.statement_ends.count, sizeof(uint32_t), by_offset);
    return scene;
}

uint32_t magnitude(uint32_t count, uint32_t most) {
    uint32_t size = count < 3 ? count : 33 - (uint32_t)__builtin_clz(count - 1);
    return MIN(size, most);
}

typedef struct {
    const LbDifference *begin, *end;
} Range;

static const LbDifference *first_from(const Scene *scene, int64_t offset) {
    const LbDifference *first = scene->score->differences;
    for (uint32_t count = scene->score->difference_count; count;) {
        uint32_t half = count / 2;
        bool is_before = first[half].offset < offset;
        first += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return first;
}

static Range differences_in(const Scene *scene, uint32_t from, uint32_t to, uint32_t margin) {
    int64_t bytes = (int64_t)margin * scene->unit;
    return (Range){first_from(scene, from - bytes), first_from(scene, to + bytes + 1)};
}

static Range differences_of(const Scene *scene, const Site *site, uint32_t margin) {
    return differences_in(scene, MIN(site->from, site->at), MAX(site->to, site->at), margin);
}

uint32_t differences_around(const Scene *scene, const Site *site) {
    Range range = differences_of(scene, site, CLOSE);
    uint32_t hash = 0;
    for (const LbDifference *each = range.begin; each < range.end; each++)
        hash = (hash + each->offset) * 0x01000193 + ((uint32_t)each->form << 8 | each->kind) + 1;
    return hash;
}

bool has_shape_difference_around(const Scene *scene, const Site *site) {
    Range range = differences_of(scene, site, CLOSE);
    while (range.begin < range.end && !is_shape_difference(range.begin))
        range.begin++;
    return range.begin < range.end;
}

static void add(Features *features, Feature feature) {
    for (int i = 0; i < features->count; i++)
        if (features->items[i] == feature)
            return;
    features->items[features->count++] = feature;
}

/* Its magnitude in instructions, plus 16 if the difference comes first. */
static uint32_t gap_to_nearest(const Scene *scene, uint32_t at, bool of_shape) {
    const LbDifference *all = scene->score->differences, *end = all + scene->score->difference_count;
    const LbDifference *after = first_from(scene, at), *before = after;
    while (after < end && is_shape_difference(after) != of_shape)
        after++;
    while (before > all && is_shape_difference(before - 1) != of_shape)
        before--;
    uint32_t ahead = after < end ? after->offset - at : UINT32_MAX;
    uint32_t behind = before > all ? at - before[-1].offset : UINT32_MAX;
    uint32_t size = magnitude(MIN(ahead, behind) / scene->unit, 7);
    return size + (behind < ahead && size < 7 ? 16 : 0);
}

static uint32_t form_at(const Scene *scene, int row) {
    return row >= 0 && row < scene->reference->insns.count ? insn_form(&scene->reference->insns.items[row])
                                                           : 0;
}

/* Which instruction holds another register says little. */
static uint32_t difference_value(const LbDifference *difference) {
    return (uint32_t)difference->kind << 16 |
           (difference->kind == LB_DIFFERENT_REGISTER ? 0 : difference->form);
}

static uint32_t part_value(uint32_t part) {
    if (part < SITE_OF_OPERATION || part >= SITE_OF_PARAMETER)
        return part >= SITE_OF_PARAMETER ? 8 : MIN(part, 7);
    uint32_t hash = 0;
    for (const char *letter = op_info[part - SITE_OF_OPERATION].text; *letter; letter++)
        hash = hash * 37 + (uint8_t)*letter;
    return hash;
}

static void add_instructions(Features *features, const Scene *scene, const Site *site) {
    int row = function_row_at(scene->reference, site->at);
    uint32_t here = form_at(scene, row);
    add(features, FEATURE(PART, part_value(site->part)));
    add(features, FEATURE(HERE, here));
    add(features, FEATURE(BEFORE, form_at(scene, row - 1) * 251 + here));
    add(features, FEATURE(AFTER, form_at(scene, row + 1) * 251 + here));
    add(features, FEATURE(LENGTH, magnitude((site->to - MIN(site->from, site->to)) / scene->unit, 8)));
}

static void add_differences(Features *features, const Scene *scene, const Site *site) {
    add(features, FEATURE(SHAPE_GAP, gap_to_nearest(scene, site->at, true)));
    add(features,
        FEATURE(REGISTER_GAP, gap_to_nearest(scene, site->at, false) + (scene->shape_count ? 32 : 0)));
    Range own = differences_in(scene, site->at, site->at, 0),
          near = differences_in(scene, site->at, site->at, CLOSE);
    if (own.begin < own.end)
        add(features, FEATURE(AT, difference_value(own.end - 1)));
    for (int most = features->count + MOST_NEAR; near.begin < near.end && features->count < most;
         near.begin++)
        add(features, FEATURE(NEAR, difference_value(near.begin)));
    uint32_t far = site->to > site->at ? site->to : site->from;
    Range end = far == site->at ? (Range){0} : differences_in(scene, far, far, 1);
    for (int most = features->count + MOST_AT_END; end.begin < end.end && features->count < most; end.begin++)
        add(features, FEATURE(END, difference_value(end.begin)));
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

Features move_features(const Scene *scene, const Move *move) {
    const Site *site = &move->site;
    Features features = {0};
    Range within = differences_of(scene, site, 1);
    bool holds_first = within.begin == scene->score->differences && within.begin < within.end;
    bool follows_first = within.begin > scene->score->differences;
    add(&features, FEATURE(OPTION, move->all_sites ? 15 : MIN(site->option, 4)));
    add(&features, FEATURE(COMPILER, scene->compiler));
    add(&features, FEATURE(STATE, magnitude((uint32_t)scene->shape_count, 6) << 4 | (move->all_sites ? 3
                                                                                     : holds_first   ? 1
                                                                                     : follows_first ? 2
                                                                                                     : 0)));
    if (move->all_sites)
        return features;
    add(&features, FEATURE(WITHIN, kinds_within(within)));
    add(&features, FEATURE(STATEMENT, kinds_within(differences_in_statement(scene, site->at))));
    add_instructions(&features, scene, site);
    add_differences(&features, scene, site);
    return features;
}
