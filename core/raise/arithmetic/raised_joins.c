/* A narrow variable is read by two shifts. A compiler that shares values across joins may make the left shift
 * on each way to a join, and keep that in a register. This moves it back to the uses. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation raised_join = {"raised-join",
                               "a join of values that are all shifted up was a narrow variable, or was not",
                               20, SPELLING};

static bool is_brought_down(const Value *value) {
    EACH_USE (use, value)
        if (use->user->op == OP_SAR || use->user->op == OP_SHR || op_is(use->user->op, COMPARES) ||
            (use->user->op == OP_COPY && is_brought_down(use->user)) || (use->param && use->param != value))
            return true;
    return false;
}

/* The value whose low bits a left shift by the height puts on top, or NULL. */
static Value *lifted_by(Value *value, int height) {
    return applied_to(ir_source(value), OP_SHL, height);
}

/* What a value has its low bits from. */
static Value *low_source(Value *value, int height) {
    int32_t count = 0;
    value = ir_source(value);
    Value *inner =
        ir_is_shift_down(value, &count) && count == height ? lifted_by(ARG(value, 0), height) : NULL;
    return inner ? low_source(inner, height) : value;
}

static bool is_raised_on(const Value *param, int height) {
    bool is_shifted = false;
    EACH_EDGE_INTO (edge, param->block) {
        Value *arrival = ir_source(edge->args.items[ir_param_index(param)]);
        is_shifted |= lifted_by(arrival, height) != NULL;
        if (arrival != param && !lifted_by(arrival, height) &&
            (arrival->op != OP_CONST || ((uint32_t)arrival->imm & low_mask(height))))
            return false;
    }
    return is_shifted;
}

static bool is_low_twin(const Value *param, const Value *twin, int height) {
    EACH_EDGE_INTO (edge, param->block) {
        Value *high = ir_source(edge->args.items[ir_param_index(param)]),
              *low = ir_source(edge->args.items[ir_param_index(twin)]);
        if (high == param ? low != twin
            : high->op == OP_CONST
                ? low->op != OP_CONST || (uint32_t)low->imm << height != (uint32_t)high->imm
                : low_source(lifted_by(high, height), height) != low_source(low, height))
            return false;
    }
    return true;
}

/* A value from ahead of the join that has the low bits of all that arrive, or NULL. */
static Value *common_source(const Value *param, int height) {
    Value *ready = NULL, *source = NULL;
    EACH_EDGE_INTO (edge, param->block) {
        Value *arrival = edge->args.items[ir_param_index(param)], *low = lifted_by(arrival, height);
        if (ir_source(arrival) == param)
            continue;
        if (!low || (source && source != low_source(low, height)))
            return NULL;
        source = low_source(low, height);
        if (low->block != param->block && ir_dominates(low->block, param->block) &&
            (!ready || ready == source))
            ready = low;
    }
    return ready;
}

static Value *low_twin(Function *function, const Value *param, int height) {
    Block *join = param->block;
    if (common_source(param, height))
        return common_source(param, height);
    EACH (i, join->params)
        if (join->params.items[i] != param && join->params.items[i]->cls == CLASS_I32 &&
            is_low_twin(param, join->params.items[i], height))
            return join->params.items[i];
    Value *twin = ir_param(function, join, CLASS_I32);
    twin->home = param->home;
    EACH (p, join->preds)
        EACH (e, join->preds.items[p]->edges) {
            Edge *edge = &join->preds.items[p]->edges.items[e];
            if (edge->to != join || edge->args.count == join->params.count)
                continue;
            Value *high = ir_source(edge->args.items[ir_param_index(param)]), *low = twin;
            Value *place = high->op == OP_SHL ? high->next : join->preds.items[p]->last;
            if (high != param) {
                low = high->op == OP_CONST ? ir_emit_const(function, place, (uint32_t)high->imm >> height)
                                           : emit_with_constant(function, place, OP_SHR, high, height);
                low->home = param->home;
                low->at = high->op == OP_SHL ? high->at : low->at;
            }
            PUSH(function->arena, edge->args, low);
        }
    return twin;
}

GATES(raised_join_table, "raised-join", Value, param) {
    SITE_AT(param->at);
    DOUBT("brought-down", "nothing shifts the value back or compares it", !is_brought_down(param));
}

static bool lower_join(Lift *lift, Function *function, const Value *param) {
    if (param->cls != CLASS_I32)
        return false;
    int height = is_raised_on(param, 16) ? 16 : is_raised_on(param, 24) ? 24 : 0;
    if (!height || !admits(lift, &raised_join_table, param, site_for(&raised_join, param, 2)))
        return false;
    Value *twin = low_twin(function, param, height);
    EACH_USE (use, param) {
        if (use->param == param)
            continue;
        /* A new parameter may have moved the edges' arguments. */
        Value **slot =
            use->param
                ? &ir_edge_to(use->user->block, use->param->block)->args.items[ir_param_index(use->param)]
                : use->slot;
        *slot = emit_with_constant(function, use->user, OP_SHL, twin, height);
    }
    return true;
}

static void lower_joins(Lift *lift, Function *function) {
    for (int b = 1; b < function->rpo.count && behaves(lift, BEHAVIOUR_SHARES_ACROSS_JOINS); b++) {
        const Block *block = function->rpo.items[b];
        for (int i = block->params.count - 1; i >= 0; i--)
            if (i < block->params.count && lower_join(lift, function, block->params.items[i]))
                ir_analyse(function);
    }
}

const Pass raised_joins_pass = {
    "raised-joins", "makes a narrow variable of a join whose values are all shifted up", lower_joins};
