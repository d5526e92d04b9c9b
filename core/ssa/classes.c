/* Giving a class to the values that only pass through a register, and converting operands that are read in
 * another class than they were written in. */
#include "ir/query.h"
#include "ssa/draft.h"

static bool keeps_class(const Value *value) {
    return value->op == OP_COPY || value->op == OP_NEG || value->op == OP_ABS;
}

static bool unify(Value *to, Value *from, bool backwards) {
    Value *unknown = backwards ? from : to, *known = backwards ? to : from;
    bool widens = !backwards && to->op == OP_PARAM && to->cls == CLASS_F32 && from->cls == CLASS_F64;
    if ((unknown->cls != CLASS_NONE && !widens) || known->cls == CLASS_NONE || known->op == OP_UNDEF)
        return false;
    unknown->cls = known->cls;
    return true;
}

static bool spread_once(Function *function, bool backwards) {
    bool changed = false;
    EACH_BLOCK (block, function) {
        EACH_OP (value, block)
            if (keeps_class(value))
                changed |= unify(value, value->args.items[0], backwards);
        EACH (i, block->edges) {
            const Edge *edge = &block->edges.items[i];
            EACH (j, edge->args)
                changed |= unify(edge->to->params.items[j], edge->args.items[j], backwards);
        }
    }
    return changed;
}

static void spread(Function *function) {
    while (spread_once(function, false) || spread_once(function, true)) {
    }
}

/* A float is the guess only for what lies in a register that passes floats. */
static void guess_unknown(const Draft *draft, Class cls) {
    const Convention *convention = draft->flow->convention;
    EACH_BLOCK (block, draft->function)
        EACH_VALUE (value, block)
            if (value->cls == CLASS_NONE && !op_is(value->op, WRITES | ENDS) &&
                (cls == CLASS_I32 || registers_find(&convention->float_arguments, value->home) >= 0 ||
                 registers_find(&convention->float_results, value->home) >= 0))
                value->cls = cls;
    spread(draft->function);
}

static void seed_declared_floats(const Draft *draft) {
    const Values *params = &draft->function->blocks.items[0]->params;
    EACH (i, *params) {
        int index = registers_find(&draft->flow->convention->float_arguments, params->items[i]->home);
        for (int j = 0; index >= 0 && draft->prototype && j < draft->prototype->places.count; j++)
            if (draft->prototype->places.items[j].float_index == index)
                params->items[i]->cls = draft->prototype->places.items[j].cls;
    }
}

/* Only a double is rounded to a single, unless the code also computes with it as one. */
static void seed_rounded_parameters(const Draft *draft) {
    for (Class cls = CLASS_F64; cls >= CLASS_F32; cls--)
        EACH (i, draft->demands) {
            Demand demand = draft->demands.items[i];
            Value *param = demand.user->block ? ir_source(ARG(demand.user, demand.index)) : NULL;
            bool rounds = demand.user->op == OP_CONVERT && demand.user->cls == CLASS_F32;
            if (param && ir_is_parameter(param) && demand.cls == cls && !demand.is_hint &&
                (cls == CLASS_F64 ? rounds && !param->cls : param->cls == CLASS_F64))
                param->cls = cls;
        }
}

/* Singles before doubles: PowerPC compares and moves a single with the double instructions. */
static void seed_from_demands(const Draft *draft) {
    for (Class cls = CLASS_I32; cls <= CLASS_F64; cls++) {
        EACH (i, draft->demands) {
            Demand demand = draft->demands.items[i];
            if (demand.cls == cls && demand.user->block && !demand.user->args.items[demand.index]->cls)
                demand.user->args.items[demand.index]->cls = cls;
        }
        spread(draft->function);
    }
}

/* However the code reads it, what crosses a call in a float register is a float. A parameter in a word
 * register stays a word wherever a float would have come in a float register. */
static void keep_passed_classes(const Draft *draft) {
    const Convention *convention = draft->flow->convention;
    const Values *params = &draft->function->blocks.items[0]->params;
    EACH (i, *params) {
        Value *param = params->items[i];
        int word = registers_find(&convention->arguments, param->home);
        if (registers_find(&convention->float_arguments, param->home) >= 0)
            param->cls = class_size(param->cls) == 8 ? CLASS_F64 : CLASS_F32;
        else if (word == 0 || (word > 0 && !convention->floats_take_words))
            param->cls = CLASS_I32;
    }
    EACH_OPERATION (value, draft->function)
        if (value->op == OP_BITCAST && is_other_result(value))
            value->cls = class_size(value->cls) == 8 ? CLASS_F64 : CLASS_F32;
}

/* Where an integer and a double meet in a float register, what is read there later cannot be both. */
static Value *coerce_passed(Lift *lift, Function *function, Value *place, Value *value, Class cls) {
    bool is_left_over =
        (value->cls == CLASS_F64 && cls == CLASS_I32) || (value->cls == CLASS_I32 && cls == CLASS_F64);
    return is_left_over ? ir_insert_before(place, ir_value(function, OP_UNDEF, cls, NULL, NULL))
                        : coerce(lift, function, place, value, cls);
}

static void coerce_block(Lift *lift, Function *function, Block *block) {
    EACH_OP (value, block) {
        if (keeps_class(value))
            value->args.items[0] = coerce(lift, function, value, value->args.items[0], value->cls);
        if (value->op == OP_BITCAST && !is_other_result(value) && value->cls == value->args.items[0]->cls) {
            if (value->args.items[0]->home == HOME_NONE)
                value->args.items[0]->home = value->home;
            ir_replace(value, value->args.items[0]);
        }
    }
    EACH (i, block->edges) {
        Edge *edge = &block->edges.items[i];
        EACH (j, edge->args)
            edge->args.items[j] = coerce_passed(lift, function, block->last, edge->args.items[j],
                                                edge->to->params.items[j]->cls);
    }
}

void draft_settle_classes(Lift *lift, Draft *draft) {
    Function *function = draft->function;
    if (draft->flow->convention->float_results.count) {
        seed_rounded_parameters(draft);
        seed_declared_floats(draft);
        spread(function);
        seed_from_demands(draft);
        guess_unknown(draft, CLASS_F32);
        guess_unknown(draft, CLASS_I32);
        keep_passed_classes(draft);
    } else if (!draft->demands.count) {
        return;
    }
    EACH (i, draft->demands) {
        Demand demand = draft->demands.items[i];
        Value **operand = &demand.user->args.items[demand.index];
        if (demand.user->block && !demand.is_hint)
            *operand = coerce(lift, function, demand.user, *operand, demand.cls);
    }
    EACH_BLOCK (block, function)
        coerce_block(lift, function, block);
    ir_analyse(function);
}
