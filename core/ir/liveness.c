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

bool values_interfere(Liveness *liveness, const Value *a, const Value *b) {
    struct LiveRange *ours = &liveness->ranges[a->id], *theirs = &liveness->ranges[b->id];
    if (!ours->live_in)
        find_range(liveness, a, ours);
    if (!theirs->live_in)
        find_range(liveness, b, theirs);
    return ours->first <= theirs->last && theirs->first <= ours->last &&
           (is_live_after(liveness, a, b) || is_live_after(liveness, b, a));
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
