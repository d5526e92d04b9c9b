#include "ir/liveness.h"
#include "ir/alias.h"

struct LiveRange {
    bool *live_in;   /* by block index, from `first`; NULL until it is asked about */
    int first, last; /* bounds on the indices of the blocks in which it is set or needed */
};

Liveness liveness_new(const Function *function, bool holds_leaves) {
    return (Liveness){function, NEW_ARRAY(function->arena, struct LiveRange, function->value_count),
                      NEW_ARRAY(function->arena, bool, function->blocks.count), holds_leaves};
}

static bool needs(const Liveness *liveness, const Value *value, const Use *use) {
    return use->param || liveness->holds_leaves || !op_is(value->op, LEAF);
}

/* Marks the blocks from which `block` is reached without passing `stop`, and itself. */
static void mark_upward(const Function *function, bool *marks, Block *block, const Block *stop) {
    Blocks work = {(Block *[16]){block}, 1, 16};
    while (work.count) {
        block = work.items[--work.count];
        if (block == stop || marks[block->index])
            continue;
        marks[block->index] = true;
        PUSH_ALL(function->arena, work, block->preds);
    }
}

static void find_range(const Liveness *liveness, const Value *value, struct LiveRange *range) {
    const Function *function = liveness->function;
    int count = function->blocks.count, own = value->block->index;
    bool *marks = liveness->marks;
    EACH_USE (use, value)
        if (needs(liveness, value, use))
            mark_upward(function, marks, use->user->block, value->block);
    const bool *first = memchr(marks, true, (size_t)count), *last = memrchr(marks, true, (size_t)count);
    range->first = first ? MIN((int)(first - marks), own) : own;
    range->last = last ? MAX((int)(last - marks), own) : own;
    size_t length = (size_t)(range->last - range->first) + 1;
    range->live_in = arena_copy(function->arena, marks + range->first, length);
    memset(marks + range->first, false, length);
}

static bool is_live_in(const struct LiveRange *range, const Block *block) {
    return block->index >= range->first && block->index <= range->last &&
           range->live_in[block->index - range->first];
}

static bool is_live_after(const Liveness *liveness, const Value *value, const Value *point) {
    const Block *block = point->block;
    const struct LiveRange *range = &liveness->ranges[value->id];
    if (value->block == block ? value->position > point->position : !is_live_in(range, block))
        return false;
    if (value->op == OP_PARAM && point->op == OP_PARAM && value->block == block)
        return true;
    EACH (i, block->edges)
        if (is_live_in(range, block->edges.items[i].to))
            return true;
    EACH_USE (use, value)
        if (use->user->block == block && use->user->position > point->position && needs(liveness, value, use))
            return true;
    return false;
}

static inline struct LiveRange range_of(const Liveness *liveness, const Value *value) {
    if (!liveness->ranges[value->id].live_in)
        find_range(liveness, value, &liveness->ranges[value->id]);
    return liveness->ranges[value->id];
}

/* A variable grows by a few values at a time, so the many are gone through once, against the bounds of the
 * few. */
bool values_interfere(Liveness *liveness, const Values *many, const Values *few) {
    if (many->count < few->count)
        return values_interfere(liveness, few, many);
    int first = INT32_MAX, last = -1;
    EACH (j, *few) {
        first = MIN(first, range_of(liveness, few->items[j]).first);
        last = MAX(last, range_of(liveness, few->items[j]).last);
    }
    EACH (i, *many) {
        const Value *value = many->items[i];
        struct LiveRange range = range_of(liveness, value);
        for (int j = 0; range.first <= last && first <= range.last && j < few->count; j++)
            if (is_live_after(liveness, value, few->items[j]) ||
                is_live_after(liveness, few->items[j], value))
                return true;
    }
    return false;
}

static bool any_from(const Value *first, const Value *stop, ValueTest *test, const void *context) {
    for (const Value *value = first; value != stop; value = value->next)
        if (test(value, context))
            return true;
    return false;
}

static bool any_in(const Block *block, const Value *stop, ValueTest *test, const void *context) {
    EACH (i, block->params)
        if (test(block->params.items[i], context))
            return true;
    return any_from(block->first, stop, test, context);
}

bool ir_any_between(const Function *function, const Value *definition, const Value *point, ValueTest *test,
                    const void *context) {
    const Value *first = definition->op == OP_PARAM ? definition->block->first : definition->next;
    if (definition->block == point->block)
        return any_from(first, point, test, context);
    if (any_from(first, NULL, test, context) || any_in(point->block, point, test, context))
        return true;
    bool *between = NEW_ARRAY(function->arena, bool, function->blocks.count);
    EACH (i, point->block->preds)
        mark_upward(function, between, point->block->preds.items[i], definition->block);
    EACH_BLOCK (block, function)
        if (between[block->index] && any_in(block, NULL, test, context))
            return true;
    return false;
}

static bool is_flagged(const Value *value, const void *flags) {
    return op_is(value->op, *(const unsigned *)flags);
}

bool ir_flagged_between(const Function *function, const Value *definition, const Value *point,
                        unsigned flags) {
    return ir_any_between(function, definition, point, is_flagged, &flags);
}

static bool clobbers(const Value *operation, const void *access) {
    return ir_may_clobber(operation, access);
}

bool ir_clobbered_between(const Function *function, const Value *definition, const Value *point,
                          const Value *access) {
    return ir_any_between(function, definition, point, clobbers, access);
}
