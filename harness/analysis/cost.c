#include "analysis/cost.h"

const char *const cost_names[COST_COUNT] = {"candidates", "lifting work"};

long row_cost(const Row *row, CostKind kind) {
    return kind == COST_CANDIDATES ? (long)row->candidates : (long)row->work;
}

Cost cost_total(const Comparison *comparison, CostKind kind) {
    Cost cost = {0};
    EACH (index, comparison->common_after) {
        long before = row_cost(comparison->common_before.items[index], kind);
        long after = row_cost(comparison->common_after.items[index], kind);
        cost = (Cost){cost.before + before, cost.after + after, cost.rows_moved + (before != after)};
    }
    return cost.before && cost.after ? cost : (Cost){0};
}

const char *cost_text(Arena *arena, long before, long after) {
    const char *growth =
        before ? arena_format(arena, " (%+.1f%%)", 100.0 * (double)(after - before) / (double)before) : "";
    return arena_format(arena, "%ld -> %ld%s", before, after, growth);
}

static long growth_of(const Pair *pair, CostKind kind) {
    return pair->before && pair->after ? row_cost(pair->after, kind) - row_cost(pair->before, kind) : 0;
}

static int compare_growth(const void *left_item, const void *right_item, void *kind) {
    const Pair *left = *(const Pair *const *)left_item, *right = *(const Pair *const *)right_item;
    long order = growth_of(right, *(CostKind *)kind) - growth_of(left, *(CostKind *)kind);
    return order ? (order > 0) - (order < 0) : strcmp(left->after->id, right->after->id);
}

Pairs cost_growers(const Comparison *comparison, CostKind kind, long count) {
    Pairs growers = {0};
    EACH (index, comparison->pairs)
        if (growth_of(&comparison->pairs.items[index], kind) > 0)
            PUSH(comparison->run->arena, growers, &comparison->pairs.items[index]);
    if (growers.count)
        qsort_r(growers.items, (size_t)growers.count, sizeof(const Pair *), compare_growth, &kind);
    growers.count = (int)MIN(growers.count, count);
    return growers;
}
