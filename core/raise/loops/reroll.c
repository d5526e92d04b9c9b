/* Rolls up a loop that the compiler unrolled: it keeps the first copy of the body, and gives the loop
 * back the trips that were peeled off ahead of it. Nothing here is proved, so it is a guess. */
#include "ir/edit.h"
#include "ir/lift.h"
#include "raise/common/pattern.h"
#include "raise/loops/remainder.h"
#include "raise/loops/unrolled.h"

const Variation reroll = {"reroll", "a loop's body is several copies of the one in the source", 95, GUESS};

enum { MOST_COPIES = 8, MOST_OPERATIONS = 160 };

static Value **start_of(const Unrolled *unrolled, const Value *param) {
    return &ir_edge_to(unrolled->entry, param->block)->args.items[ir_param_index(param)];
}

/* Whether the counter starts as it would for so many copies. */
static bool count_fits(const Unrolled *unrolled, int copies) {
    if (unrolled->has_bound)
        return unrolled->counter && (copies == 2 || copies == 4);
    if (!unrolled->counter)
        return copies == 2;
    const Value *start = ir_source(*start_of(unrolled, unrolled->counter));
    int32_t shift = 0;
    if (ir_is_op_const(start, OP_SHR, &shift))
        return shift > 0 && shift < 4 && 1 << shift == copies;
    return start->op == OP_CONST;
}

/* An access through a stepped pointer, as that parameter and an offset; else NULL. */
static Value *stepped_address(const Unrolled *unrolled, const Value *access, int64_t *offset) {
    if (!ir_is_access(access))
        return NULL;
    *offset = access->imm;
    Value *base = ir_base_of(ARG(access, 0), offset);
    return unrolled_stride(unrolled, base) ? base : NULL;
}

static bool is_later_store(const Unrolled *unrolled, const Value *store) {
    int64_t offset = 0, other_offset = 0;
    const Value *base = stepped_address(unrolled, store, &offset);
    int count = 0, rank = 0;
    EACH (i, unrolled->body) {
        const Value *other = unrolled->body.items[i];
        if (other->op != OP_STORE || stepped_address(unrolled, other, &other_offset) != base)
            continue;
        if (base && other_offset + unrolled_stride(unrolled, base) / unrolled->copies == offset)
            return true;
        rank = other == store ? count : rank;
        count++;
    }
    return !base && rank >= count / unrolled->copies;
}

static void drop_later_stores(const Unrolled *unrolled) {
    EACH_OP (value, unrolled->cut)
        if (value->op == OP_STORE && is_later_store(unrolled, value))
            ir_remove(value);
}

/* An access of the first copy may reach back from a pointer that a later one has stepped. */
static void address_from_params(const Unrolled *unrolled) {
    EACH (i, unrolled->body) {
        Value *access = unrolled->body.items[i];
        int64_t offset = 0;
        Value *base = stepped_address(unrolled, access, &offset);
        if (base) {
            ARG(access, 0) = base;
            access->imm = offset;
        }
    }
}

static bool same_place(Value *a, int64_t a_offset, Value *b, int64_t b_offset) {
    return same_base(split_offset(a, &a_offset), split_offset(b, &b_offset)) && a_offset == b_offset;
}

/* The store ahead of the loop that does what this one would have done so many trips before the first. */
static Value *peeled_store(const Unrolled *unrolled, const Value *store, int trips) {
    int64_t offset = 0;
    const Value *base = stepped_address(unrolled, store, &offset);
    if (!base)
        return NULL;
    offset -= trips * unrolled_stride(unrolled, base) / unrolled->copies;
    EACH_OP (value, unrolled->entry)
        if (value->op == OP_STORE && value->width == store->width &&
            same_place(ARG(value, 0), value->imm, *start_of(unrolled, base), offset))
            return value;
    return NULL;
}

static bool drop_peeled_trip(const Unrolled *unrolled, int trips) {
    Values peeled = {0};
    EACH_OP (value, unrolled->cut) {
        if (value->op != OP_STORE)
            continue;
        PUSH(unrolled->function->arena, peeled, peeled_store(unrolled, value, trips));
        if (!LAST(peeled))
            return false;
    }
    EACH (i, peeled)
        if (peeled.items[i]->block)
            ir_remove(peeled.items[i]);
    return peeled.count > 0;
}

static void move_start(const Unrolled *unrolled, const Value *param, int64_t by) {
    Function *function = unrolled->function;
    Value **start = start_of(unrolled, param), *place = unrolled->entry->last;
    Value *base = ir_base_of(*start, &by);
    if (op_is(base->op, LEAF) && base->op != OP_UNDEF) {
        *start = ir_insert_before(place, ir_clone(function, base));
        (*start)->imm = (int32_t)(base->imm + by);
    } else {
        *start = by ? emit_with_constant(function, place, OP_ADD, base, by) : base;
    }
}

/* The odd trips of a constant count stand ahead of the loop. Those that only store are taken back. */
static void restore_constant_count(const Unrolled *unrolled, int64_t count) {
    const Values *params = &unrolled->loop->header->params;
    bool only_steps = !unrolled->tests.count;
    int peeled = 0;
    EACH (i, *params)
        only_steps &= unrolled_stride(unrolled, params->items[i]) != 0;
    while (only_steps && peeled < unrolled->copies - 1 && drop_peeled_trip(unrolled, peeled + 1))
        peeled++;
    EACH (i, *params) {
        const Value *param = params->items[i];
        if (unrolled_counts_trips(unrolled, param))
            move_start(unrolled, param, count * (unrolled->copies - 1) + peeled);
        else if (peeled)
            move_start(unrolled, param, -peeled * unrolled_stride(unrolled, param) / unrolled->copies);
    }
}

/* The odd trips of a variable count are behind a test of its low bits, which now always skips them. */
static void skip_odd_trips(const Unrolled *unrolled) {
    for (Block *guard = unrolled->loop->header->idom; guard; guard = guard->idom) {
        const Value *test = ir_test_of(guard);
        int32_t mask = 0;
        if (!test || !op_is_equality(test->op) || !ir_is_const(ARG(test, 1), 0) ||
            !ir_is_op_const(ir_source(ARG(test, 0)), OP_AND, &mask) || mask != unrolled->copies - 1)
            continue;
        ir_jump_along(guard, guard->edges.items[test->op == OP_NE]);
        return;
    }
}

static void restore_count(const Unrolled *unrolled) {
    Value **slot = start_of(unrolled, unrolled->counter), *start = ir_source(*slot);
    if (start->op == OP_CONST || unrolled->has_bound) {
        restore_constant_count(unrolled, start->imm);
    } else {
        *slot = ARG(start, 0);
        skip_odd_trips(unrolled);
    }
}

static Edge edge_of_first_copy(const Unrolled *unrolled, const Edge *edge) {
    Edge first = {.to = edge->to};
    EACH (i, edge->args)
        PUSH(unrolled->function->arena, first.args, unrolled_first(unrolled, edge->args.items[i]));
    return first;
}

/* Code that only the counter's exit leads to reads the last copy's values directly. */
static void redirect_later_uses(const Unrolled *unrolled, const Block *exit) {
    if (!ir_dominates(unrolled->count_by, exit))
        return;
    EACH (i, unrolled->body)
        EACH_USE (use, unrolled->body.items[i])
            if (ir_dominates(exit, use->user->block))
                *use->slot = unrolled_first(unrolled, unrolled->body.items[i]);
}

static void close_counted(const Unrolled *unrolled, Edge back) {
    Function *function = unrolled->function;
    Block *cut = unrolled->cut, *count_by = unrolled->count_by;
    Edge exit = edge_of_first_copy(unrolled, &count_by->edges.items[ARG(count_by->last, 0)->op == OP_NE]);
    redirect_later_uses(unrolled, exit.to);
    Value *left = back.args.items[ir_param_index(unrolled->counter)];
    Value *bound = unrolled->bound;
    if (bound->op == OP_CONST || ir_loop_contains(unrolled->loop, bound->block))
        bound = ir_insert_before(cut->last, ir_clone(function, bound));
    Value *test = ir_emit(function, cut->last, OP_NE, left, bound);
    drop_later_stores(unrolled);
    restore_count(unrolled);
    address_from_params(unrolled);
    ir_become(function, cut->last, OP_BRANCH, test, NULL);
    cut->edges.items[0] = back;
    cut->edges.items[1] = exit;
}

static Unrolled *cut_into(Unrolled *unrolled, int copies) {
    const Blocks *tests = &unrolled->tests;
    unrolled->copies = copies;
    unrolled->cut = tests->count ? tests->items[tests->count / copies] : unrolled->count_by;
    return unrolled;
}

static void roll_up(const Unrolled *unrolled) {
    Edge back = edge_of_first_copy(unrolled, ir_edge_to(unrolled->latch, unrolled->loop->header));
    if (unrolled->counter) {
        close_counted(unrolled, back);
        return;
    }
    drop_later_stores(unrolled);
    address_from_params(unrolled);
    ir_jump_along(unrolled->cut, back);
}

GATES(reroll_table, "reroll", Unrolled, unrolled) {
    SITE_AT(unrolled->loop->header->at);
    GATE("short", "no compiler unrolls a loop to this length", unrolled->body.count > MOST_OPERATIONS);
}

static bool reroll_loop(Lift *lift, Function *function, const Loop *loop) {
    Unrolled unrolled = {
        .function = function, .loop = loop, .has_bound = behaves(lift, BEHAVIOUR_UNROLLS_TO_BOUND)};
    int options[MOST_COPIES] = {1}, count = 1;
    if (!unrolled_survey(&unrolled) || refuses(lift, &reroll_table, &unrolled))
        return false;
    for (int copies = MOST_COPIES; copies > 1; copies--)
        if (count_fits(&unrolled, copies) && unrolled_divides(&unrolled, copies) &&
            unrolled_first_is_whole(cut_into(&unrolled, copies)))
            options[count++] = copies;
    Site site = site_over(&reroll, loop->header->at, count, unrolled.entry->at, LAST(loop->blocks)->last->at);
    int copies = options[choose(lift, site)];
    if (copies > 1)
        roll_up(cut_into(&unrolled, copies));
    return copies > 1;
}

static bool absorb_unrolled(Lift *lift, Function *function, const Loop *loop) {
    Remainder remainder = {.function = function, .loop = loop};
    if (!behaves(lift, BEHAVIOUR_UNROLLS_TO_BOUND) || !remainder_find(&remainder))
        return false;
    Site site = {.variation = &reroll, .at = loop->header->at, .options = 2, .from = remainder.guard->at};
    EACH_BLOCK (block, function)
        site.to = ir_dominates(remainder.rest, block) ? MAX(site.to, block->last->at) : site.to;
    if (!choose(lift, site))
        return false;
    remainder_roll_up(&remainder);
    return true;
}

static bool change_loops(Lift *lift, Function *function, bool (*change)(Lift *, Function *, const Loop *)) {
    bool is_changed = false;
    for (int i = function->loops.count - 1; i >= 0; i--) {
        if (i >= function->loops.count || !change(lift, function, function->loops.items[i]))
            continue;
        is_changed = true;
        ir_analyse(function);
        const char *fault = ir_verify(function);
        if (fault)
            broken(lift, "invalid IR after reroll: %s", fault);
    }
    return is_changed;
}

extern const Pass jumps_pass;

static void reroll_loops(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_UNROLLS_LOOPS))
        return;
    bool is_changed = change_loops(lift, function, absorb_unrolled);
    is_changed |= change_loops(lift, function, reroll_loop);
    if (is_changed)
        jumps_pass.run(lift, function);
}

const Pass reroll_pass = {"reroll", "rolls up the loops that the compiler unrolled", reroll_loops};
