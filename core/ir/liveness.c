#include "ir/liveness.h"

Liveness liveness_new(const Function *function, bool holds_leaves) {
    return (Liveness){function, NEW_ARRAY(function->arena, bool *, function->value_count), holds_leaves};
}

static bool needs(const Liveness *liveness, const Value *value, const Use *use) {
    return use->param || liveness->holds_leaves || !op_is(value->op, LEAF);
}

/* Marks the blocks from which `block` is reached without passing `stop`, and itself. */
static void mark_upward(const Function *function, bool *marks, Block *block, const Block *stop) {
    Blocks work = {0};
    PUSH(function->arena, work, block);
    while (work.count) {
        block = work.items[--work.count];
        if (block == stop || marks[block->index])
            continue;
        marks[block->index] = true;
        EACH (i, block->preds)
            PUSH(function->arena, work, block->preds.items[i]);
    }
}

static const bool *live_in(Liveness *liveness, const Value *value) {
    bool **marks = &liveness->live_in[value->id];
    if (*marks)
        return *marks;
    *marks = NEW_ARRAY(liveness->function->arena, bool, liveness->function->blocks.count);
    EACH_USE (use, value)
        if (needs(liveness, value, use))
            mark_upward(liveness->function, *marks, use->user->block, value->block);
    return *marks;
}

static bool is_live_after(Liveness *liveness, const Value *value, const Value *point) {
    const Block *block = point->block;
    const bool *marks = live_in(liveness, value);
    if (value->block == block ? value->position > point->position : !marks[block->index])
        return false;
    if (value->op == OP_PARAM && point->op == OP_PARAM && value->block == block)
        return true;
    EACH (i, block->edges)
        if (marks[block->edges.items[i].to->index])
            return true;
    EACH_USE (use, value)
        if (use->user->block == block && use->user->position > point->position && needs(liveness, value, use))
            return true;
    return false;
}

bool values_interfere(Liveness *liveness, const Value *a, const Value *b) {
    return is_live_after(liveness, a, b) || is_live_after(liveness, b, a);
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
