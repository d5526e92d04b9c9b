/* Which variables are narrow, and with which sign they are declared. */
#include "structure/declared.h"

const Variation local_width = {"local-width", "a local is narrow, or is a word with casts", 24};

static bool is_join(const Value *value) {
    return value->op == OP_PARAM && value->block->index > 0;
}

/* Whether a value is an extension, taking a join that is being asked about to be one. */
static bool is_narrow(const Facts *facts, const Value *value, int width, bool is_signed, Values *assumed) {
    if (value->op == OP_COPY)
        return is_narrow(facts, ARG(value, 0), width, is_signed, assumed);
    if (!is_join(value))
        return value->op == OP_UNDEF || ir_is_extended(value, width, is_signed);
    EACH (i, *assumed)
        if (assumed->items[i] == value)
            return true;
    int index = ir_param_index(value);
    PUSH(facts->arena, *assumed, value->block->params.items[index]);
    EACH (p, value->block->preds) {
        const Block *pred = value->block->preds.items[p];
        EACH (e, pred->edges)
            if (pred->edges.items[e].to == value->block &&
                !is_narrow(facts, pred->edges.items[e].args.items[index], width, is_signed, assumed))
                return false;
    }
    return true;
}

bool all_narrow(const Facts *facts, const Variable *variable, int width, bool is_signed) {
    Values assumed = {0};
    EACH (i, variable->values)
        if (!is_narrow(facts, variable->values.items[i], width, is_signed, &assumed))
            return false;
    return true;
}

static bool converts_to(const Facts *facts, const Value *value, int width) {
    if (value->op == OP_COPY && !is_named(facts, ARG(value, 0)))
        return converts_to(facts, ARG(value, 0), width);
    return (value->op == OP_ZEXT || value->op == OP_SEXT) && value->width == width;
}

/* How many more of the uses read the variable as signed than need it unsigned. */
static int signed_readings(const Facts *facts, const Variable *variable, int width) {
    int balance = 0;
    EACH (i, variable->values) {
        const Value *value = variable->values.items[i];
        EACH_USE (use, value) {
            const Value *user = use->user;
            if (use->param || user->op == OP_COPY || !is_named(facts, value))
                continue;
            if (user->op == OP_SEXT && user->width == width)
                balance += 2;
            else
                balance -= operand_demand(user, (int)(use->slot - user->args.items),
                                          FACTS(facts, user)->demand) > width;
        }
    }
    return balance;
}

/* A narrow unsigned variable would be compared unsigned. */
static bool is_compared_as_int(const Variable *variable) {
    EACH (i, variable->values)
        EACH_USE (use, variable->values.items[i])
            if (!use->param && op_is(use->user->op, COMPARES) && op_is(use->user->op, SIGNED) &&
                ARG(use->user, 1)->op == OP_CONST)
                return true;
    return false;
}

static bool is_compared_unsigned(const Variable *variable) {
    EACH (i, variable->values)
        EACH_USE (use, variable->values.items[i])
            if (!use->param && op_is(use->user->op, UNSIGNED))
                return true;
    return false;
}

/* A variable whose upper bytes are never read may be narrow too. The compiler then merged the
 * assignment's conversion into the reading's. */
static void find_truncated_width(Facts *facts, Variable *variable, const Value *first) {
    const Value *reading = NULL;
    int demand = 0;
    bool only_signed = true;
    EACH (i, variable->values)
        EACH_USE (use, variable->values.items[i]) {
            const Value *user = use->user;
            if (use->param && FACTS(facts, use->param)->variable == variable)
                continue;
            demand = MAX(demand, use->param ? 4
                                            : operand_demand(user, (int)(use->slot - user->args.items),
                                                             FACTS(facts, user)->demand));
            only_signed &= user->op == OP_SEXT;
            reading = user->op == OP_SEXT || user->op == OP_ZEXT ? user : reading;
        }
    if (variable->parameter || demand == 0 || demand > 2 ||
        (first->op == OP_CONST && variable->values.count == 1))
        return;
    bool is_evident = only_signed && behaves(facts->lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED);
    if (is_evident != choose_for(facts->lift, &local_width, first, 2)) {
        variable->width = demand;
        variable->is_signed = variable->holds_signed = reading && reading->op == OP_SEXT;
    }
}

static void find_width(Facts *facts, Variable *variable, const Value *first) {
    bool is_evident = variable->parameter;
    EACH (i, variable->values)
        if (!variable->parameter && is_shifted_as_word(variable->values.items[i]) &&
            behaves(facts->lift, BEHAVIOUR_SHORTENS_OPERATIONS))
            return;
    if (variable->parameter) {
        variable->width = variable->parameter->width;
        variable->holds_signed = variable->parameter->is_signed;
    }
    for (int width = 1; width <= 2 && !variable->width && !variable->parameter; width++)
        for (int sign = 0; sign < 2 && !variable->width; sign++)
            if (all_narrow(facts, variable, width, sign)) {
                variable->width = width;
                variable->holds_signed = sign;
            }
    if (!variable->width) {
        find_truncated_width(facts, variable, first);
        return;
    }
    /* A value that fits a byte may still have been converted to a halfword. */
    EACH (i, variable->values)
        if (!variable->parameter && converts_to(facts, variable->values.items[i], 2))
            variable->width = 2;
    EACH (i, variable->values)
        is_evident |= converts_to(facts, variable->values.items[i], variable->width);
    int readings = signed_readings(facts, variable, variable->width);
    is_evident |= readings > 0 || is_passed_as_declared(facts, variable) || is_compared_unsigned(variable);
    if (!variable->holds_signed && behaves(facts->lift, BEHAVIOUR_SHORTENS_OPERATIONS) &&
        is_compared_as_int(variable))
        is_evident = false;
    /* A compiler that holds narrow locals unsigned has put a sign-extended value in a word. */
    if (variable->holds_signed && behaves(facts->lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED))
        is_evident = variable->parameter;
    variable->is_signed = variable->holds_signed || readings > 0;
    if (!variable->parameter && is_evident == choose_for(facts->lift, &local_width, first, 2))
        variable->width = 0;
}

static void find_width_once(Facts *facts, const Value *value) {
    Variable *variable = FACTS(facts, value)->variable;
    if (variable && value->cls == CLASS_I32 && variable->first == value)
        find_width(facts, variable, value);
}

void find_widths(Facts *facts) {
    EACH_BLOCK (block, facts->function) {
        EACH (i, block->params)
            find_width_once(facts, block->params.items[i]);
        EACH_OP (value, block)
            find_width_once(facts, value);
    }
}
