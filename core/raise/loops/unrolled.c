/* Finds the copies in an unrolled loop. They are scheduled together, so they are told apart by
 * counting operations that look alike, which is a guess. */
#include "raise/loops/unrolled.h"
#include "raise/common/pattern.h"

static bool is_carried(const Unrolled *unrolled, const Value *value) {
    return value->op == OP_PARAM && value->block == unrolled->loop->header;
}

static Value *unrolled_next(const Unrolled *unrolled, const Value *param) {
    return ir_source(ir_incoming(param, unrolled->latch));
}

int64_t unrolled_stride(const Unrolled *unrolled, const Value *value) {
    int64_t stride = 0;
    return is_carried(unrolled, value) && ir_base_of(unrolled_next(unrolled, value), &stride) == value
               ? stride
               : 0;
}

/* The parameter that a block steps and leaves the loop on. Unless it has a bound, it counts down to zero. */
static Value *tested_counter(Unrolled *unrolled, const Block *block) {
    const Value *test = ARG(block->last, 0);
    if (!op_is_equality(test->op) || block->edges.items[test->op == OP_EQ].to != unrolled->loop->header ||
        ir_loop_contains(unrolled->loop, block->edges.items[test->op == OP_NE].to))
        return NULL;
    for (int side = 0; side < 2; side++) {
        int64_t offset = 0;
        Value *counter = ir_base_of(ARG(test, side), &offset), *bound = ARG(test, !side);
        bool fits = unrolled->has_bound ? ir_is_invariant(unrolled->loop, bound)
                                        : offset == -1 && ir_is_const(bound, 0);
        if (fits && offset && unrolled_stride(unrolled, counter) == offset) {
            unrolled->bound = bound;
            return counter;
        }
    }
    return NULL;
}

bool unrolled_counts_trips(const Unrolled *unrolled, const Value *param) {
    return param == unrolled->counter && !unrolled->has_bound;
}

static bool survey_block(Unrolled *unrolled, Block *block) {
    Arena *arena = unrolled->function->arena;
    if (block != unrolled->loop->header)
        EACH (i, block->params)
            PUSH(arena, unrolled->body, block->params.items[i]);
    EACH_OP (value, block) {
        if (value->op == OP_CALL || value->op == OP_SWITCH)
            return false;
        PUSH(arena, unrolled->body, value);
    }
    Value *counter = block->last->op == OP_BRANCH ? tested_counter(unrolled, block) : NULL;
    if (counter) {
        unrolled->counter = counter;
        unrolled->count_by = block;
    } else if (block->last->op == OP_BRANCH && ir_is_on_every_trip(unrolled->loop, block)) {
        PUSH(arena, unrolled->tests, block);
    }
    return block->loop == unrolled->loop;
}

bool unrolled_survey(Unrolled *unrolled) {
    const Blocks *preds = &unrolled->loop->header->preds, *order = &unrolled->function->rpo;
    EACH (i, *preds) {
        bool is_inside = ir_loop_contains(unrolled->loop, preds->items[i]);
        if (!is_inside && unrolled->entry)
            return false;
        *(is_inside ? &unrolled->latch : &unrolled->entry) = preds->items[i];
    }
    EACH (i, *order)
        if (ir_loop_contains(unrolled->loop, order->items[i]) && !survey_block(unrolled, order->items[i]))
            return false;
    return true;
}

static bool look_alike(const Value *a, const Value *b) {
    if (a->op != b->op || a->cls != b->cls || a->width != b->width || a->args.count != b->args.count)
        return false;
    if (a->op == OP_PARAM)
        return a->home == b->home;
    return a->args.count != 2 || a->op == OP_STORE ||
           (ARG(a, 1)->op == OP_CONST ? ir_is_const(ARG(b, 1), ARG(a, 1)->imm) : ARG(b, 1)->op != OP_CONST);
}

/* A float comparison has no opposite, so it may be tested against zero. */
static const Value *test_of(const Block *block) {
    const Value *test = ARG(block->last, 0);
    return test->op == OP_EQ && op_is(ARG(test, 0)->op, COMPARES) ? ARG(test, 0) : test;
}

static bool test_alike(const Block *a, const Block *b) {
    const Value *first = test_of(a), *second = test_of(b);
    return first->op == second->op || (op_is(first->op, COMPARES) && op_negated(first->op) == second->op);
}

static int count_alike(const Unrolled *unrolled, const Value *model) {
    int count = 0;
    EACH (i, unrolled->body)
        count += look_alike(unrolled->body.items[i], model);
    return count;
}

bool unrolled_divides(const Unrolled *unrolled, int copies) {
    const Blocks *tests = &unrolled->tests;
    const Values *params = &unrolled->loop->header->params;
    if (tests->count % copies || (!tests->count && !unrolled->counter))
        return false;
    for (int each = tests->count / copies, i = each; i < tests->count; i++)
        if (!test_alike(tests->items[i], tests->items[i - each]))
            return false;
    EACH (i, *params)
        if (!unrolled_counts_trips(unrolled, params->items[i]) &&
            unrolled_stride(unrolled, params->items[i]) % copies)
            return false;
    EACH (i, unrolled->body) {
        const Value *value = unrolled->body.items[i];
        if (op_is(value->op, READS | WRITES) && count_alike(unrolled, value) % copies)
            return false;
    }
    return true;
}

/* Marks what one trip computes from a value. */
static void mark_derived(const Unrolled *unrolled, const Value *value, bool *derived) {
    EACH_USE (use, value) {
        const Value *user = use->param ? use->param : use->user;
        if (derived[user->id] || is_carried(unrolled, user) || !ir_loop_contains(unrolled->loop, user->block))
            continue;
        derived[user->id] = true;
        mark_derived(unrolled, user, derived);
    }
}

static bool derives_from(const Unrolled *unrolled, const Value *value, const Value *source) {
    bool *derived = NEW_ARRAY(unrolled->function->arena, bool, unrolled->function->value_count);
    mark_derived(unrolled, source, derived);
    return derived[value->id];
}

/* The parameter whose next value this is, if it is computed from the one before. */
static const Value *accumulator_of(const Unrolled *unrolled, const Value *last) {
    const Values *params = &unrolled->loop->header->params;
    EACH (i, *params)
        if (unrolled_next(unrolled, params->items[i]) == last &&
            derives_from(unrolled, last, params->items[i]))
            return params->items[i];
    return NULL;
}

static Value *first_alike(const Unrolled *unrolled, Value *last) {
    const Value *accumulator = accumulator_of(unrolled, last);
    Values alike = {0};
    EACH (i, unrolled->body) {
        Value *value = unrolled->body.items[i];
        if (look_alike(value, last) &&
            (!accumulator || value == last ||
             (derives_from(unrolled, value, accumulator) && derives_from(unrolled, last, value))))
            PUSH(unrolled->function->arena, alike, value);
    }
    EACH (i, alike)
        if (alike.items[i] == last && alike.count % unrolled->copies == 0)
            return alike.items[i % (alike.count / unrolled->copies)];
    return last;
}

static bool has_first(const Unrolled *unrolled, Value *last) {
    last = ir_source(last);
    return !ir_loop_contains(unrolled->loop, last->block) ||
           unrolled_stride(unrolled, ir_base_of(last, &(int64_t){0})) ||
           ir_dominates(first_alike(unrolled, last)->block, unrolled->cut);
}

bool unrolled_first_is_whole(const Unrolled *unrolled) {
    EACH (i, unrolled->body)
        EACH_USE (use, unrolled->body.items[i]) {
            const Block *to = use->param ? use->param->block : use->user->block;
            bool is_kept = to == unrolled->loop->header && use->param
                               ? use->user->block == unrolled->latch
                               : !ir_loop_contains(unrolled->loop, to) && unrolled->count_by &&
                                     ir_dominates(unrolled->count_by, use->user->block);
            if (is_kept && !has_first(unrolled, unrolled->body.items[i]))
                return false;
        }
    return true;
}

static Value *emit_by_constant(const Unrolled *unrolled, Opcode op, Value *param, int64_t constant) {
    Value *value = emit_with_constant(unrolled->function, unrolled->cut->last, op, param, constant);
    value->home = param->home;
    return value;
}

static Value *param_plus(const Unrolled *unrolled, Value *param, int64_t wanted) {
    if (!wanted)
        return param;
    EACH (i, unrolled->body) {
        Value *value = unrolled->body.items[i];
        int64_t offset = 0;
        if (value->op == OP_ADD && ir_base_of(value, &offset) == param && offset == wanted &&
            ir_dominates(value->block, unrolled->cut))
            return value;
    }
    return emit_by_constant(unrolled, OP_ADD, param, wanted);
}

Value *unrolled_first(const Unrolled *unrolled, Value *last) {
    int64_t offset = 0;
    int32_t shift = 0;
    last = ir_source(last);
    if (!ir_loop_contains(unrolled->loop, last->block))
        return last;
    Value *base = ir_base_of(last, &offset);
    int64_t stride = unrolled_stride(unrolled, base);
    if (stride)
        return param_plus(
            unrolled, base,
            unrolled_counts_trips(unrolled, base) ? offset : offset - stride + stride / unrolled->copies);
    /* The shifts of all the copies fold into one. */
    if (op_is_shift(last->op) && ir_is_op_const(last, last->op, &shift) && is_carried(unrolled, ARG(last, 0)))
        return emit_by_constant(unrolled, last->op, ARG(last, 0), shift / unrolled->copies);
    return first_alike(unrolled, last);
}
