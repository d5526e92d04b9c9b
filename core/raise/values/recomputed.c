/* Undoes the removal of partial redundancy. Where some ways to a join have computed a value, the compiler
 * computes it on the others too and keeps it in a register. The source only wrote it again after the join. */
#include "ir/alias.h"
#include "ir/liveness.h"
#include "raise/control/control.h"

const Variation recompute = {
    "recompute", "a value that every way to a join computes alike is a local, or is written again after it",
    40, SPELLING};

enum { DEEPEST = 5 };

typedef struct {
    Function *function;
    const Value *param;
    Values arrivals; /* one for each edge, but for those on which the parameter goes round a loop */
    Blocks sources;  /* the blocks that those edges leave */
    Values loads;    /* in the arrivals */
    Value *pattern;
    bool is_stale;
} Join;

static bool same_operation(const Value *a, const Value *b) {
    return ir_same_operation(a, b) && !op_is(a->op, WRITES | TRAPS) && !a->is_volatile && !b->is_volatile;
}

static bool is_ready(const Join *join, const Value *value) {
    return value->block != join->param->block && ir_dominates(value->block, join->param->block);
}

/* Another parameter of the join that gets just these values. */
static Value *sibling_for(const Join *join, const Values *values) {
    const Block *block = join->param->block;
    int own = ir_param_index(join->param);
    EACH (i, block->params) {
        bool fits = i != own;
        int next = 0;
        EACH_EDGE_INTO (edge, block)
            fits = fits && (edge->args.items[own] == join->param
                                ? edge->args.items[i] == block->params.items[i]
                                : ir_source(edge->args.items[i]) == ir_source(values->items[next++]));
        if (fits)
            return block->params.items[i];
    }
    return NULL;
}

static bool are_one(const Values *values) {
    EACH (i, *values)
        if (ir_source(values->items[i]) != ir_source(values->items[0]))
            return false;
    return true;
}

/* What would be written after the join for values that come one on each edge; NULL if they are not alike. Its
 * operations are in no block, down to the values that are ready there. */
static Value *pattern_of(Join *join, const Values *values, int depth) {
    Value *first = ir_source(values->items[0]);
    bool is_alike = depth < DEEPEST;
    EACH (i, *values)
        is_alike &= same_operation(first, ir_source(values->items[i]));
    if (depth && are_one(values) && is_ready(join, first) && !op_is(first->op, LEAF | READS))
        return first;
    Value *sibling = depth && !(is_alike && op_is(first->op, LEAF)) ? sibling_for(join, values) : NULL;
    if (sibling || !is_alike || (depth && is_ready(join, first) && !op_is(first->op, LEAF | READS)))
        return sibling;
    Arena *arena = join->function->arena;
    for (int i = 0; first->op == OP_LOAD && i < values->count; i++) {
        const Value *load = ir_source(values->items[i]);
        join->is_stale |= ir_clobbered_between(join->function, load, join->sources.items[i]->last, load);
        PUSH(arena, join->loads, ir_source(values->items[i]));
    }
    Value *pattern = arena_copy(arena, first, sizeof *first);
    pattern->block = NULL;
    pattern->args = (Values){0};
    EACH (a, first->args) {
        Values operands = {0};
        EACH (i, *values)
            PUSH(arena, operands, ARG(ir_source(values->items[i]), a));
        PUSH(arena, pattern->args, pattern_of(join, &operands, depth + 1));
        if (!LAST(pattern->args))
            return NULL;
    }
    return pattern;
}

static bool is_same_at_join(const Join *join, const Value *address) {
    return op_is(address->op, LEAF) || (is_ready(join, address) && !op_is(address->op, READS));
}

/* Whether the block leaves the constant in the place that the load reads. */
static bool leaves_stored(const Block *block, const Value *constant, const Value *load) {
    const Value *store = block->last;
    while (store && !ir_may_clobber(store, load))
        store = store->previous;
    return store && store->op == OP_STORE && ir_same_place(store, load) && !store->bit_size &&
           !store->is_volatile && constant->cls == load->cls && ir_is_const(ARG(store, 1), constant->imm) &&
           ARG(store, 1)->cls == load->cls &&
           (load->width >= 4 || ir_is_extended(constant, load->width, load->is_signed));
}

/* A way that has just stored a constant brings that in place of the load. */
static void drop_stored_arrivals(Join *join) {
    const Value *load = NULL;
    EACH (i, join->arrivals)
        load = ir_source(join->arrivals.items[i])->op == OP_LOAD ? ir_source(join->arrivals.items[i]) : load;
    for (int i = join->arrivals.count - 1; load && i >= 0; i--) {
        const Value *arrival = ir_source(join->arrivals.items[i]);
        if (arrival->op == OP_CONST && leaves_stored(join->sources.items[i], arrival, load) &&
            is_same_at_join(join, ARG(load, 0))) {
            REMOVE_AT(join->arrivals, i);
            REMOVE_AT(join->sources, i);
        }
    }
}

static Join join_of(Function *function, const Value *param) {
    Join join = {.function = function, .param = param};
    int index = ir_param_index(param);
    EACH (p, param->block->preds) {
        Block *pred = param->block->preds.items[p];
        EACH (e, pred->edges)
            if (pred->edges.items[e].to == param->block && pred->edges.items[e].args.items[index] != param) {
                PUSH(function->arena, join.arrivals, pred->edges.items[e].args.items[index]);
                PUSH(function->arena, join.sources, pred);
            }
    }
    drop_stored_arrivals(&join);
    join.pattern = pattern_of(&join, &join.arrivals, 0);
    return join;
}

static bool is_overwritten(const Join *join) {
    EACH (i, join->loads)
        EACH_USE (use, join->param)
            if (ir_clobbered_between(join->function, join->param, use->user, join->loads.items[i]))
                return true;
    return false;
}

GATES(recompute_table, "recompute", Join, join) {
    SITE_AT(join->param->block->at);
    SOUND_GATE("memory-is-unchanged", "something may write what it reads, before the join or before a use",
               join->is_stale || is_overwritten(join));
    GATE("not-a-number", "each arm sets a variable to the same number",
         ir_source(join->arrivals.items[0])->op == OP_CONST);
}

static Value *write_again(Function *function, Value *pattern, Value *place) {
    if (pattern->block)
        return pattern;
    Value *copy = ir_clone(function, pattern);
    EACH (i, copy->args)
        ARG(copy, i) = write_again(function, ARG(copy, i), place);
    copy->home = HOME_NONE;
    return ir_insert_before(place, copy);
}

static bool recompute_at_uses(Lift *lift, Function *function, const Value *param) {
    Join join = join_of(function, param);
    if (!join.pattern || refuses(lift, &recompute_table, &join) || choose_for(lift, &recompute, param, 2))
        return false;
    /* The edges of one branch share a copy, so that it can be their variable's. */
    const Use *previous = NULL;
    EACH_USE (use, param) {
        bool shares = use->param && previous && previous->user == use->user;
        *use->slot = shares ? *previous->slot : write_again(function, join.pattern, use->user);
        previous = use->param ? use : NULL;
    }
    return true;
}

static void recompute_shared(Lift *lift, Function *function) {
    for (int b = 1; b < function->rpo.count && behaves(lift, BEHAVIOUR_SHARES_ACROSS_JOINS); b++) {
        const Block *block = function->rpo.items[b];
        for (int i = block->params.count - 1; i >= 0; i--)
            if (i < block->params.count && recompute_at_uses(lift, function, block->params.items[i]))
                ir_analyse(function);
    }
    /* A block that only renewed such a value is empty now. */
    if (behaves(lift, BEHAVIOUR_SHARES_READS))
        jumps_pass.run(lift, function);
}

const Pass recomputed_pass = {"recomputed", "writes a value again where the compiler kept it across a join",
                              recompute_shared};
