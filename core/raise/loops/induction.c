/* Undoes what a compiler does to a counted loop: it turns each indexed address into a pointer of its
 * own, and then counts down to zero or compares a pointer with its end. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation indexed = {"indexed", "a loop indexes with one counter, or steps each pointer", 70, SPELLING};
const Variation stepped = {"stepped", "one pointer of an indexed loop was stepped in the source", 30,
                           SPELLING};

/* A header's parameter that each trip adds a constant to. */
typedef struct {
    Value *param, *start, *next;
    int32_t step;
} Induction;

typedef struct {
    Function *function;
    const Loop *loop;
    Block *entry, *latch;
    VEC(Induction) inductions;
    Value *test;    /* the comparison that ends the loop */
    Opcode goes_on; /* how the tested variable's next value and the bound compare while it lasts */
    const Induction *tested;
    Value *bound;
    bool keeps_test; /* the compiler tests the source's own counter */
} Counted;

static void find_inductions(Counted *counted) {
    const Block *header = counted->loop->header;
    EACH (i, header->params) {
        Induction induction = {header->params.items[i], ir_edge_to(counted->entry, header)->args.items[i],
                               ir_source(ir_edge_to(counted->latch, header)->args.items[i]), 0};
        if (ir_is_op_const(induction.next, OP_ADD, &induction.step) &&
            ir_source(ARG(induction.next, 0)) == induction.param && induction.step &&
            induction.step > -0x10000 && induction.step < 0x10000 && induction.start->op != OP_UNDEF)
            PUSH(counted->function->arena, counted->inductions, induction);
    }
}

static void find_test(Counted *counted, const Block *block) {
    Value *test = ir_test_of(block);
    if (!test || test->use_count > 1 || !ir_dominates(block, counted->latch) ||
        block->loop != counted->loop ||
        ir_loop_contains(counted->loop, block->edges.items[0].to) ==
            ir_loop_contains(counted->loop, block->edges.items[1].to))
        return;
    EACH (i, counted->inductions)
        for (int side = 0; side < 2; side++) {
            Value *bound = ARG(test, !side);
            if (ir_source(ARG(test, side)) != counted->inductions.items[i].next ||
                !ir_is_invariant(counted->loop, bound))
                continue;
            Opcode op = side ? op_swapped(test->op) : test->op;
            counted->test = test;
            counted->goes_on =
                ir_loop_contains(counted->loop, block->edges.items[0].to) ? op : op_negated(op);
            counted->tested = &counted->inductions.items[i];
            counted->bound = bound;
        }
}

/* IDO writes the end of one static as the start of the next. */
static bool lies_at_end(const Value *base, const Value *end, int64_t *offset) {
    const Datum *first = base && base->op == OP_SYMBOL ? base->symbol->datum : NULL,
                *next = end && end->op == OP_SYMBOL ? end->symbol->datum : NULL;
    if (!first || !next || first->scope == SCOPE_LINKED || first->section != next->section ||
        next->start != first->start + first->size)
        return false;
    *offset += first->size;
    return true;
}

/* How many trips the loop makes, if its start and its bound are a constant apart; else 0. Objects do
 * not wrap around the address space, so this holds for pointers too. */
static int64_t constant_trips(const Counted *counted) {
    int64_t from = 0, to = 0, step = counted->tested->step;
    const Value *base = split_offset(counted->tested->start, &from);
    const Value *end = split_offset(counted->bound, &to);
    if (!same_base(base, end) && !lies_at_end(base, end, &to))
        return 0;
    Opcode op = step > 0 ? counted->goes_on : op_swapped(counted->goes_on);
    int64_t distance = step > 0 ? to - from : from - to, size = step > 0 ? step : -step;
    if (distance <= 0 || distance > 0x1000000 ||
        (!base && op_is(op, UNSIGNED) && (from < 0 || to + step < 0)))
        return 0;
    if (op == OP_NE)
        return distance % size ? 0 : distance / size;
    return op == OP_LT || op == OP_LTU   ? (distance + size - 1) / size
           : op == OP_LE || op == OP_LEU ? distance / size + 1
                                         : 0;
}

/* The value that the loop counts to, where it is not a constant: a counter that runs down to zero,
 * or a pointer that runs up to its start plus a multiple. */
static Value *variable_trips(const Counted *counted) {
    const Induction *tested = counted->tested;
    int64_t from = 0, to = 0;
    int32_t scale = 0;
    if (counted->goes_on != OP_NE)
        return NULL;
    Value *base = split_offset(tested->start, &from), *end = split_offset(counted->bound, &to);
    if (!end)
        return tested->step == -1 && from == to ? base : NULL;
    for (int side = 0; side < 2 && end->op == OP_ADD; side++) {
        int64_t inner = to;
        Value *span = ir_source(ARG(end, !side));
        if (!same_base(base, split_offset(ARG(end, side), &inner)) || inner != from)
            continue;
        if (tested->step == 1)
            return span;
        if ((ir_is_op_const(span, OP_MUL, &scale) && scale == tested->step) ||
            (ir_is_op_const(span, OP_SHL, &scale) && scale < 16 && 1 << scale == tested->step))
            return ARG(span, 0);
    }
    return NULL;
}

/* The comparison with which the way into the loop shows that the count is at least one, or OP_NE. */
static Opcode guarded_relation(const Counted *counted, const Value *count) {
    for (const Block *block = counted->loop->header; block->idom; block = block->idom) {
        const Block *guard = block->idom;
        const Value *test = ir_test_of(guard);
        bool is_sole_way = block == counted->loop->header ? guard == counted->entry : block->preds.count == 1;
        if (!test || !is_sole_way)
            continue;
        Opcode op = guard->edges.items[0].to == block ? test->op : op_negated(test->op);
        bool is_first = ir_source(ARG(test, 0)) == count && ir_is_const(ir_source(ARG(test, 1)), 0);
        if (!is_first && !(ir_source(ARG(test, 1)) == count && ir_is_const(ir_source(ARG(test, 0)), 0)))
            continue;
        op = is_first ? op : op_swapped(op);
        if (op == OP_GT || op == OP_NE || op == OP_GTU)
            return op == OP_GT || !(ir_possible_bits(count) >> 31) ? OP_LT : OP_LTU;
    }
    return OP_NE;
}

static Induction add_counter(const Counted *counted) {
    Function *function = counted->function;
    Block *header = counted->loop->header;
    Induction counter = {ir_param(function, header, CLASS_I32),
                         ir_emit_const(function, counted->entry->last, 0), NULL, 1};
    const Induction *model = counted->test ? counted->tested : counted->inductions.items;
    Value *place = counted->test ? counted->test : model->next;
    counter.next = emit_with_constant(function, place, OP_ADD, counter.param, 1);
    counter.param->home = counter.next->home = counter.start->home = model->param->home;
    PUSH(function->arena, ir_edge_to(counted->entry, header)->args, counter.start);
    PUSH(function->arena, ir_edge_to(counted->latch, header)->args, counter.next);
    return counter;
}

static bool comes_before(const Value *a, const Value *b) {
    return a->block == b->block ? a->position <= b->position : ir_dominates(a->block, b->block);
}

/* The induction's value plus `ahead` steps, computed from the counter just before a use. */
static Value *from_counter(Function *function, Value *place, const Induction *induction,
                           const Induction *counter, int ahead) {
    /* Past the counter's step, its old value would need a variable of its own. */
    bool is_stepped = counter->next != place && comes_before(counter->next, place);
    int64_t scale = (int64_t)induction->step * counter->step;
    int64_t offset = (int64_t)induction->step * (ahead - is_stepped) - scale * ir_source(counter->start)->imm;
    Value *base = split_offset(induction->start, &offset), *sum = is_stepped ? counter->next : counter->param;
    if (!base && scale == -1)
        return ir_emit(function, place, OP_SUB, ir_emit_const(function, place, offset), sum);
    if (scale != 1)
        sum = emit_with_constant(function, place, OP_MUL, sum, scale);
    if (base && op_is(base->op, LEAF)) {
        base = ir_insert_before(place, ir_clone(function, base));
        base->imm = 0;
        base->home = HOME_NONE;
    }
    sum = base ? ir_emit(function, place, OP_ADD, base, sum) : sum;
    return offset ? emit_with_constant(function, place, OP_ADD, sum, offset) : sum;
}

static void replace_uses(Function *function, const Value *value, const Induction *induction,
                         const Induction *counter, int ahead) {
    EACH_USE (use, value) {
        if (use->user == induction->next || use->param == induction->param || *use->slot != value)
            continue;
        if (!use->param && use->user->op == OP_COPY)
            replace_uses(function, use->user, induction, counter, ahead);
        else
            *use->slot = from_counter(function, use->user, induction, counter, ahead);
    }
}

/* The loop's one store, if it has no other effect and stores the same value on each trip. */
static Value *lone_fill(const Counted *counted) {
    const Block *block = counted->loop->header;
    Value *store = NULL;
    EACH_OP (value, block) {
        if (op_is(value->op, READS | WRITES) && (store || value->op != OP_STORE))
            return NULL;
        store = value->op == OP_STORE ? value : store;
    }
    if (!store || store->is_volatile || store->bit_size || counted->loop->blocks.count > 1)
        return NULL;
    return op_is(ARG(store, 1)->op, LEAF) || ARG(store, 1)->block != block ? store : NULL;
}

/* A compiler that reverses a loop leaves its pointers going up, unless the loop only fills. */
static bool runs_backwards(const Counted *counted) {
    EACH (i, counted->inductions)
        if (counted->inductions.items[i].step > 0)
            return false;
    return counted->keeps_test && counted->inductions.count > 1 && counted->tested &&
           counted->tested->step == -1 && ir_source(counted->tested->start)->op == OP_CONST &&
           !lone_fill(counted);
}

static const Induction *own_counter(const Counted *counted) {
    EACH (i, counted->inductions) {
        const Induction *induction = &counted->inductions.items[i];
        if (induction->step == 1 && ir_source(induction->start)->op == OP_CONST)
            return induction;
    }
    return runs_backwards(counted) ? counted->tested : NULL;
}

typedef struct {
    const Counted *counted;
    const Induction *counter;
    int64_t trips;
    Value *count;
} Plan;

/* As in `for (i = 0; list[i] != END; i++)`, where the compiler starts its pointer behind the first test. */
static bool has_lost_counter(const Counted *counted) {
    const Block *entry = counted->entry;
    EACH (i, counted->inductions)
        if (counted->inductions.items[i].start->block != entry || counted->inductions.items[i].step < 0 ||
            !ir_dominates(counted->inductions.items[i].next->block, counted->latch))
            return false;
    return !counted->test && entry->preds.count == 1 && entry->edges.count == 1 && ir_test_of(entry->idom);
}

GATES(indexed_table, "indexed", Plan, plan) {
    SITE_AT(plan->counted->loop->header->at);
    GATE("has-a-count", "the loop has no counter, and its number of trips does not show",
         !plan->counter && !plan->trips && !plan->count &&
             !(behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && has_lost_counter(plan->counted)));
}

static void set_test(const Counted *counted, Opcode goes_on, Value *next, Value *bound) {
    bool holds_inside = ir_loop_contains(counted->loop, counted->test->uses->user->block->edges.items[0].to);
    ir_become(counted->function, counted->test, holds_inside ? goes_on : op_negated(goes_on), next, bound);
}

static void count_up(const Plan *plan, const Induction *counter) {
    const Counted *counted = plan->counted;
    int64_t start = ir_source(counter->start)->imm;
    if (!comes_before(counter->next, counted->test) || start + plan->trips > INT32_MAX)
        return;
    if (plan->trips)
        set_test(counted, OP_LT, counter->next,
                 ir_emit_const(counted->function, counted->test, start + plan->trips));
    else if (plan->count && !start)
        set_test(counted, guarded_relation(counted, plan->count), counter->next, plan->count);
}

/* A machine with a count register tests that, beside the source's own counter. */
static bool has_spare_count(const Lift *lift, const Plan *plan) {
    const Induction *tested = plan->counted->tested;
    return tested != plan->counter && tested->step == -1 && tested->param->use_count == 1 &&
           !behaves(lift, BEHAVIOUR_KEEPS_LOOP_TESTS);
}

/* A compiler tests a counter with != where it knows that < would end the loop on the same trip. */
static void restore_relation(const Counted *counted) {
    const Induction *tested = counted->tested;
    if (!counted->test || counted->goes_on != OP_NE || tested->step != 1 ||
        ir_source(tested->start)->op != OP_CONST)
        return;
    Opcode op = constant_trips(counted) ? OP_LT
                : ir_is_const(ir_source(tested->start), 0)
                    ? guarded_relation(counted, ir_source(counted->bound))
                    : OP_NE;
    if (op != OP_NE)
        set_test(counted, op, tested->next, counted->bound);
}

static bool is_read_after(const Counted *counted) {
    EACH_USE (use, counted->tested->next)
        if (!ir_loop_contains(counted->loop, use->user->block))
            return true;
    return false;
}

GATES(likely_indexed_table, "likely-indexed", Counted, counted) {
    SITE_AT(counted->loop->header->at);
    const Induction *only = counted->inductions.items;
    GATE("not-its-own-sequence", "the loop's only variable is a number that the body reads",
         behaves(lift, BEHAVIOUR_KEEPS_LOOP_TESTS) && counted->inductions.count == 1 &&
             ir_source(only->start)->op == OP_CONST && only->param->use_count > 1);
    GATE("not-read-after", "the loop has no counter, and the variable that it tests is needed after it",
         behaves(lift, BEHAVIOUR_KEEPS_LOOP_TESTS) && counted->tested && !own_counter(counted) &&
             is_read_after(counted));
    GATE("not-past-zero", "the counter runs down to -1, as that of `while (n--)` does",
         counted->test && counted->goes_on == OP_NE && counted->tested->step == -1 &&
             ir_is_const(ir_source(counted->bound), -1) && ir_source(counted->tested->start)->op != OP_CONST);
}

/* One induction of a loop that has a counter. */
typedef struct {
    const Counted *counted;
    const Induction *induction, *counter;
} Pointer;

/* A compiler starts its own pointers last of all on the way into the loop. */
static bool starts_early(const Pointer *pointer) {
    const Value *start = pointer->induction->start, *first = pointer->counter->start;
    if (ir_is_parameter(ir_source(pointer->induction->start)) || start->use_count > 1)
        return false;
    return start->block != pointer->counted->entry ||
           (first->uses && first->block == start->block && start->position < first->position);
}

/* Signs that the source stepped it, where the order of the instructions is the source's. */
GATES(indexed_pointer_table, "indexed-pointer", Pointer, pointer) {
    SITE_AT(pointer->induction->next->at);
    GATE("starts-last", "it is set ahead of the loop's guard, or of its counter", starts_early(pointer));
    GATE("worth-reducing", "beside a counter, stepping a parameter by 1 for one access saves nothing",
         pointer->counter->start->uses && pointer->induction->step == 1 &&
             ir_is_parameter(ir_source(pointer->induction->start)) &&
             pointer->induction->param->use_count + pointer->induction->next->use_count <= 3);
}

GATES(stepped_table, "stepped", Pointer, pointer) {
    SITE_AT(pointer->induction->next->at);
    const Induction *induction = pointer->induction;
    GATE("not-turned", "the compiler ran the fill backwards, so the pointer is its own",
         induction->step != ARG(induction->next, 1)->imm);
    GATE("is-read", "it only counts the trips",
         induction == pointer->counted->tested && induction->param->use_count == 1);
}

static bool stays_stepped(Lift *lift, const Pointer *pointer, Site loop) {
    if (refuses(lift, &stepped_table, pointer))
        return false;
    bool is_evident =
        behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) && refuses(lift, &indexed_pointer_table, pointer);
    return is_evident !=
           choose(lift, site_over(&stepped, pointer->induction->next->at, 2, loop.from, loop.to));
}

static bool stays_in_loop(const Counted *counted, const Value *value) {
    EACH_USE (use, value)
        if ((use->param ? use->param : use->user)->block != counted->loop->header)
            return false;
    return true;
}

/* A compiler runs a fill backwards, since the order of its stores does not show. Starts the pointer
 * at the other end. */
static void turn_fill_around(Counted *counted, int64_t trips) {
    const Value *store = trips ? lone_fill(counted) : NULL;
    EACH (i, counted->inductions) {
        Induction *pointer = &counted->inductions.items[i];
        if (!store || ARG(store, 0) != pointer->param || -pointer->step < store->width ||
            !stays_in_loop(counted, pointer->param) || !stays_in_loop(counted, pointer->next) ||
            pointer->param->use_count != 2 || pointer->next->use_count != 1 + (pointer == counted->tested))
            continue;
        Value *place = counted->entry->last;
        pointer->start = emit_with_constant(counted->function, place, OP_ADD, pointer->start,
                                            (int32_t)(pointer->step * (trips - 1)));
        pointer->step = -pointer->step;
    }
}

/* What an induction would hold where the counter is 0, if the counter's start is all that it adds to one
 * value. */
static Value *start_at_zero(const Counted *counted, const Induction *induction) {
    Sum sum = sum_of(induction->start);
    sum_add(&sum, counted->tested->start, -induction->step);
    while (sum.count > 1 || (sum.count && sum.terms[0].times != 1))
        if (!sum_expand(&sum))
            return NULL;
    Value *place = counted->entry->last, *offset = ir_emit_const(counted->function, place, sum.constant);
    return sum.count ? ir_emit(counted->function, place, OP_ADD, sum.terms[0].value, offset) : offset;
}

/* As in `for (i = first; i < last; i++) p[i] = 0;`. */
static bool index_from_variable(Lift *lift, const Counted *counted) {
    const Induction *tested = counted->tested;
    bool is_changed = false;
    if (!counted->test || tested->step != 1 || behaves(lift, BEHAVIOUR_NEVER_SCHEDULES))
        return false;
    Induction counter = *tested;
    counter.start = ir_emit_const(counted->function, counted->entry->last, 0);
    EACH (i, counted->inductions) {
        Induction other = counted->inductions.items[i];
        other.start = other.param == tested->param ? NULL : start_at_zero(counted, &other);
        if (!other.start || choose(lift, (Site){&stepped, other.next->at, 0, 2, 0, counted->entry->at,
                                                LAST(counted->loop->blocks)->last->at}))
            continue;
        replace_uses(counted->function, other.param, &other, &counter, 0);
        replace_uses(counted->function, other.next, &other, &counter, 1);
        is_changed = true;
    }
    return is_changed;
}

/* Whether indexing the loop gives another one's values new uses. */
static bool draws_on_others(const Counted *counted) {
    for (int i = 0; i < counted->inductions.count + (counted->bound != NULL); i++) {
        const Value *base =
            split_offset(i < counted->inductions.count ? counted->inductions.items[i].start : counted->bound,
                         &(int64_t){0});
        if (base && !ir_is_parameter(base) && !op_is(base->op, LEAF))
            return true;
    }
    return counted->loop->parent;
}

/* True if the derived fields must be renewed before the next loop is looked at. */
static bool index_loop(Lift *lift, Function *function, const Loop *loop) {
    Counted counted = {
        .function = function, .loop = loop, .keeps_test = behaves(lift, BEHAVIOUR_KEEPS_LOOP_TESTS)};
    if (!ir_loop_ends(loop, &counted.entry, &counted.latch))
        return false;
    find_inductions(&counted);
    EACH (i, loop->blocks)
        find_test(&counted, loop->blocks.items[i]);
    if (!counted.inductions.count)
        return false;
    if (!counted.keeps_test)
        restore_relation(&counted);
    Plan plan = {&counted, own_counter(&counted), 0, NULL};
    if (counted.test && (!plan.counter || has_spare_count(lift, &plan))) {
        plan.trips = constant_trips(&counted);
        plan.count = plan.trips ? NULL : variable_trips(&counted);
    }
    if (refuses(lift, &indexed_table, &plan))
        return index_from_variable(lift, &counted);
    Site site = site_over(&indexed, loop->header->at, 2, counted.entry->at, LAST(loop->blocks)->last->at);
    if (refuses(lift, &likely_indexed_table, &counted) != choose(lift, site))
        return false;
    if (!plan.counter && behaves(lift, BEHAVIOUR_REVERSES_FILLS))
        turn_fill_around(&counted, plan.trips);
    Induction counter = plan.counter ? *plan.counter : add_counter(&counted);
    EACH (i, counted.inductions) {
        const Induction *induction = &counted.inductions.items[i];
        if (induction->param == counter.param ||
            stays_stepped(lift, &(Pointer){&counted, induction, &counter}, site))
            continue;
        replace_uses(function, induction->param, induction, &counter, 0);
        replace_uses(function, induction->next, induction, &counter, 1);
    }
    if (plan.trips || plan.count)
        count_up(&plan, &counter);
    return draws_on_others(&counted);
}

/* Inner loops first: their pointers start from the outer loop's. */
static void index_loops(Lift *lift, Function *function) {
    for (int i = function->loops.count - 1; i >= 0; i--)
        if (index_loop(lift, function, function->loops.items[i]))
            ir_analyse(function);
}

const Pass induction_pass = {"induction", "turns stepped pointers and reversed counters back into an index",
                             index_loops};
