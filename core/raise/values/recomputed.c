/* Undoes the removal of partial redundancy. Where some ways to a join have computed a value, the compiler
 * computes it on the others too and keeps it in a register. The source only wrote it again after the join. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/lift.h"
#include "ir/liveness.h"

const Variation recompute = {
    "recompute", "a value that every way to a join computes alike is a local, or is written again after it",
    40};

enum { DEEPEST = 5 };

typedef struct {
    Function *function;
    const Value *param;
    Values arrivals; /* one for each edge, but for those on which the parameter goes round a loop */
    Blocks sources;  /* the blocks that those edges leave */
    Values loads;    /* in the first arrival */
    bool is_alike, is_stale;
} Join;

static bool clobbers(const Value *operation, const void *load) {
    return ir_may_clobber(operation, load);
}

static bool same_operation(const Value *a, const Value *b) {
    return a->op == b->op && a->cls == b->cls && a->imm == b->imm && a->width == b->width &&
           a->is_signed == b->is_signed && a->bit_offset == b->bit_offset && a->bit_size == b->bit_size &&
           a->symbol == b->symbol && a->object == b->object && a->op != OP_PARAM && a->op != OP_UNDEF &&
           !op_is(a->op, WRITES | TRAPS) && !a->is_volatile && !b->is_volatile;
}

static bool is_ready(const Join *join, const Value *value) {
    return value->block != join->param->block && ir_dominates(value->block, join->param->block);
}

/* The part of the first arrival that would be written again is all but its ready operands. */
static bool are_alike(Join *join, Value *first, Value *other, int edge, int depth) {
    first = ir_source(first);
    other = ir_source(other);
    if (depth && is_ready(join, first) && !op_is(first->op, LEAF | READS))
        return first == other;
    if (depth == DEEPEST || !same_operation(first, other))
        return false;
    if (other->op == OP_LOAD) {
        join->is_stale |=
            ir_any_between(join->function, other, join->sources.items[edge]->last, clobbers, other);
        if (!edge)
            PUSH(join->function->arena, join->loads, other);
    }
    EACH (i, first->args)
        if (!are_alike(join, ARG(first, i), ARG(other, i), edge, depth + 1))
            return false;
    return true;
}

static Join join_of(Function *function, const Value *param) {
    Join join = {.function = function, .param = param, .is_alike = true};
    int index = ir_param_index(param);
    EACH (p, param->block->preds) {
        Block *pred = param->block->preds.items[p];
        EACH (e, pred->edges)
            if (pred->edges.items[e].to == param->block && pred->edges.items[e].args.items[index] != param) {
                PUSH(function->arena, join.arrivals, pred->edges.items[e].args.items[index]);
                PUSH(function->arena, join.sources, pred);
            }
    }
    for (int i = 0; i < join.arrivals.count && join.is_alike; i++)
        join.is_alike = are_alike(&join, join.arrivals.items[0], join.arrivals.items[i], i, 0);
    return join;
}

static bool is_overwritten(const Join *join) {
    EACH (i, join->loads)
        EACH_USE (use, join->param)
            if (ir_any_between(join->function, join->param, use->user, clobbers, join->loads.items[i]))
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

static Value *write_again(const Join *join, Value *original, Value *place, int depth) {
    original = ir_source(original);
    if (depth && is_ready(join, original) && !op_is(original->op, LEAF | READS))
        return original;
    Value *copy = ir_clone(join->function, original);
    EACH (i, copy->args)
        ARG(copy, i) = write_again(join, ARG(copy, i), place, depth + 1);
    copy->home = HOME_NONE;
    return ir_insert_before(place, copy);
}

static bool recompute_at_uses(Lift *lift, Function *function, const Value *param) {
    Join join = join_of(function, param);
    if (!join.is_alike || refuses(lift, &recompute_table, &join) || choose_for(lift, &recompute, param, 2))
        return false;
    EACH_USE (use, param)
        *use->slot = write_again(&join, join.arrivals.items[0], use->user, 0);
    return true;
}

extern const Pass jumps_pass;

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
