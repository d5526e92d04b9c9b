/* The clean-up and the derived facts that follow every pass. */
#include "ir/query.h"

/* The one value that a parameter ever receives apart from itself, or NULL. */
static Value *only_incoming(const Block *block, int index) {
    Value *only = NULL;
    EACH_EDGE_INTO (edge, block) {
        Value *incoming = ir_resolve(edge->args.items[index]);
        if (incoming == block->params.items[index] || incoming == only)
            continue;
        if (only)
            return NULL;
        only = incoming;
    }
    return only;
}

static void replace_trivial_params(Function *function) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 1; i < function->rpo.count; i++) {
            const Block *block = function->rpo.items[i];
            EACH (j, block->params) {
                Value *param = block->params.items[j];
                Value *only = param->replacement ? NULL : only_incoming(block, j);
                if (only) {
                    ir_replace(param, only);
                    changed = true;
                }
            }
        }
    }
}

typedef struct {
    bool *live;
    Value **work;
    int pending;
} Marker;

static void mark(Marker *marker, Value **slot) {
    Value *value = *slot = ir_resolve(*slot);
    if (!marker->live[value->id]) {
        marker->live[value->id] = true;
        marker->work[marker->pending++] = value;
    }
}

static void mark_incoming(Marker *marker, const Value *param) {
    int index = ir_param_index(param);
    EACH_EDGE_INTO (edge, param->block)
        mark(marker, &edge->args.items[index]);
}

static bool *find_live(Function *function) {
    Marker marker = {NEW_ARRAY(function->arena, bool, function->value_count),
                     NEW_ARRAY(function->arena, Value *, function->value_count), 0};
    Values *params = &function->blocks.items[0]->params;
    EACH (i, *params)
        marker.live[params->items[i]->id] = true;
    EACH_OPERATION (value, function) {
        Value *root = value;
        if (ir_has_effect(value) && !value->replacement)
            mark(&marker, &root);
    }
    while (marker.pending) {
        Value *value = marker.work[--marker.pending];
        if (value->op == OP_PARAM)
            mark_incoming(&marker, value);
        EACH (i, value->args)
            mark(&marker, &value->args.items[i]);
    }
    return marker.live;
}

/* Keeps the entries whose counterpart among the parameters is live. */
static void keep_live(Values *values, const Values *params, const bool *live) {
    int kept = 0;
    EACH (i, *params)
        if (live[params->items[i]->id])
            values->items[kept++] = values->items[i];
    values->count = kept;
}

static void sweep(Function *function, const bool *live) {
    EACH_BLOCK (block, function) {
        EACH_OP (value, block)
            if (!live[value->id])
                ir_remove(value);
        EACH (i, block->edges)
            keep_live(&block->edges.items[i].args, &block->edges.items[i].to->params, live);
    }
    EACH_BLOCK (block, function)
        keep_live(&block->params, &block->params, live);
}

/* Returns how many uses the function holds. */
static int number_values(Function *function) {
    int position = 0, uses = 0;
    EACH (i, function->symbols)
        function->symbols.items[i]->calls.count = 0;
    EACH_BLOCK (block, function) {
        EACH (i, block->params) {
            Value *param = block->params.items[i];
            param->position = position++;
            param->uses = NULL;
            param->use_count = 0;
        }
        EACH_OP (value, block) {
            value->position = position++;
            value->uses = NULL;
            value->use_count = 0;
            uses += value->args.count;
            if (value->op == OP_CALL && value->symbol)
                PUSH(function->arena, value->symbol->calls, value);
        }
        EACH (i, block->edges)
            uses += block->edges.items[i].args.count;
    }
    return uses;
}

static void add_use(Use *use, Value *user, Value **slot, Value *param) {
    *use = (Use){user, slot, param, (*slot)->uses};
    (*slot)->uses = use;
    (*slot)->use_count++;
}

/* Backwards, so that each list comes out in order. */
static void link_uses(Function *function, Use *pool) {
    for (int b = function->blocks.count - 1; b >= 0; b--) {
        Block *block = function->blocks.items[b];
        for (int e = block->edges.count - 1; e >= 0; e--) {
            Edge *edge = &block->edges.items[e];
            EACH (i, edge->args)
                add_use(pool++, block->last, &edge->args.items[i], edge->to->params.items[i]);
        }
        EACH_OP_BACKWARDS (value, block)
            for (int i = value->args.count - 1; i >= 0; i--)
                add_use(pool++, value, &value->args.items[i], NULL);
    }
}

static uint64_t add_word(uint64_t state, uint64_t word) {
    return (state << 5 | state >> 59) * 0x9e3779b97f4a7c15 + word;
}

static uint64_t add_operands(uint64_t state, const Values *values) {
    EACH (i, *values)
        state = add_word(state, (uintptr_t)values->items[i]);
    return state;
}

static uint64_t state_of_value(const Value *value) {
    uint64_t form = (uint64_t)value->width | (uint64_t)value->is_signed << 8 |
                    (uint64_t)value->is_volatile << 16 | (uint64_t)value->form << 24 |
                    (uint64_t)value->bit_offset << 32 | (uint64_t)value->bit_size << 40 |
                    (uint64_t)value->op << 48 | (uint64_t)value->cls << 56;
    uint64_t links = (uintptr_t)value + 3 * (uintptr_t)value->symbol + 5 * (uintptr_t)value->object +
                     7 * (uintptr_t)value->replacement + ((uint64_t)value->position << 44);
    uint64_t place = (uint64_t)value->at << 32 | (uint32_t)value->home;
    return add_operands(add_word(add_word(form, links), add_word(place, (uint64_t)value->imm)), &value->args);
}

/* Tells whether a pass changed anything, without the pass having to say. It is asked after every pass of
 * every candidate, so it takes addresses for values, which ir_fingerprint cannot. */
static uint64_t state_of(const Function *function) {
    uint64_t state = function->returns;
    EACH_BLOCK (block, function) {
        EACH (i, block->params)
            state = add_word(state, state_of_value(block->params.items[i]));
        EACH_OP (value, block)
            state = add_word(state, state_of_value(value));
        EACH (i, block->edges) {
            const Edge *edge = &block->edges.items[i];
            state = add_operands(add_word(state, (uintptr_t)edge->to + edge->is_default), &edge->args);
            EACH (j, edge->cases)
                state = add_word(state, (uint64_t)edge->cases.items[j]);
        }
    }
    return add_word(state, (uint64_t)function->block_count << 32 | (uint32_t)function->value_count);
}

void ir_analyse(Function *function) {
    ir_analyse_flow(function);
    replace_trivial_params(function);
    sweep(function, find_live(function));
    link_uses(function, NEW_ARRAY(function->arena, Use, number_values(function)));
    function->analysed = state_of(function);
}

void ir_analyse_if_changed(Function *function) {
    if (function->analysed != state_of(function))
        ir_analyse(function);
}
