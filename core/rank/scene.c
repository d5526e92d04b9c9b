#include "rank/scene.h"

#include "object/format.h"

#include <stdlib.h>

bool is_shape_difference(const LbDifference *difference) {
    return difference->kind >= LB_DIFFERENT_REFERENT;
}

static int by_offset(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int by_place(const void *left, const void *right) {
    const Value *a = *(const Value *const *)left, *b = *(const Value *const *)right;
    return a->at != b->at ? by_offset(&a->at, &b->at) : a->id - b->id;
}

static void list_values(Arena *arena, Scene *scene, const Function *function) {
    EACH_BLOCK (block, function) {
        EACH (i, block->params)
            PUSH(arena, scene->values, block->params.items[i]);
        EACH_OP (value, block)
            PUSH(arena, scene->values, value);
    }
    qsort(scene->values.items, (size_t)scene->values.count, sizeof(const Value *), by_place);
    EACH (i, scene->values)
        if (scene->values.items[i]->op == OP_CALL)
            PUSH(arena, scene->calls, scene->values.items[i]->at);
}

/* Of two registers, what counts is which comes first and whether each is among the first few. */
uint32_t register_change(uint32_t pair) {
    uint32_t wanted = pair >> 8, got = pair & 0xff;
    return magnitude(wanted, 4) << 4 | magnitude(got, 4) << 1 | (wanted < got);
}

uint32_t difference_value(const LbDifference *difference) {
    return (uint32_t)difference->kind << 16 |
           (difference->kind == LB_DIFFERENT_REGISTER ? register_change(difference->form) : difference->form);
}

static void list_patches(Arena *arena, Scene *scene) {
    const LbDifference *all = scene->score->differences;
    for (const LbDifference *each = all; each < all + scene->score->difference_count; each++) {
        if (!is_shape_difference(each))
            continue;
        if (!scene->patches.count || each->offset > LAST(scene->patches).to + PATCH_GAP * scene->unit)
            PUSH(arena, scene->patches, (Patch){.from = each->offset});
        LAST(scene->patches).to = each->offset;
        LAST(scene->patches).forms += (difference_value(each) * 0x9e3779b1) >> 10;
    }
}

uint32_t site_nearness(const Scene *scene, const Site *site) {
    return gap_to_nearest(scene, site->at, scene->shape_count) % NEARNESSES;
}

Rivals *rivals_of(const Scene *scene, const Variation *variation) {
    EACH (i, scene->rivals)
        if (scene->rivals.items[i].variation == variation)
            return &scene->rivals.items[i];
    return NULL;
}

static void count_rivals(Arena *arena, Scene *scene, const Sites *sites) {
    for (const Site *site = sites->items; site < sites->items + sites->count; site++) {
        if (!rivals_of(scene, site->variation))
            PUSH(arena, scene->rivals, (Rivals){.variation = site->variation});
        rivals_of(scene, site->variation)->by_nearness[site_nearness(scene, site)]++;
        if (site->option)
            PUSH(arena, scene->chosen, *site);
    }
}

Scene scene_of(Arena *arena, const Attempt *attempt, const Sites *sites, const LbScore *score) {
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
    scene.holders = attempt->pipeline.unit->holders;
    list_values(arena, &scene, attempt->pipeline.function);
    list_patches(arena, &scene);
    count_rivals(arena, &scene, sites);
    return scene;
}

uint32_t magnitude(uint32_t count, uint32_t most) {
    uint32_t size = count < 3 ? count : 33 - (uint32_t)__builtin_clz(count - 1);
    return MIN(size, most);
}

const LbDifference *first_from(const Scene *scene, int64_t offset) {
    const LbDifference *first = scene->score->differences;
    for (uint32_t count = scene->score->difference_count; count;) {
        uint32_t half = count / 2;
        bool is_before = first[half].offset < offset;
        first += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return first;
}

Range differences_in(const Scene *scene, uint32_t from, uint32_t to, uint32_t margin) {
    int64_t bytes = (int64_t)margin * scene->unit;
    return (Range){first_from(scene, from - bytes), first_from(scene, to + bytes + 1)};
}

Range differences_of(const Scene *scene, const Site *site, uint32_t margin) {
    return differences_in(scene, site->from, site->to, margin);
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

uint32_t gap_to_nearest(const Scene *scene, uint32_t at, bool of_shape) {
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
