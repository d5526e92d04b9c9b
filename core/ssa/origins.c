/* Finding what reads each value of a draft, and what reaches each open place. */
#include "ssa/origins.h"

#include "ir/helpers.h"
#include "ir/query.h"

bool is_open_use(const Judge *judge, const Use *use) {
    int certain = judge->certain[use->user->id];
    return !use->param && certain && use->slot - use->user->args.items >= certain - 1;
}

static bool note_open_user(Judge *judge, const Value *value, const Value *user, bool is_shared) {
    const Value **known = &judge->open_user[value->id];
    is_shared |= user && *known && *known != user && !(user->op == OP_RETURN && (*known)->op == OP_RETURN);
    bool changed = (user && !*known) || (is_shared && !judge->is_shared[value->id]);
    *known = *known ? *known : user;
    judge->is_shared[value->id] |= is_shared;
    return changed;
}

/* Whether the use only takes the carry of a sum, or spreads a sign into the register beside it. */
static bool makes_high_word(const Judge *judge, const Value *value, const Use *use) {
    const Value *test = use->user;
    if (!use->param && test->op == OP_SAR && ir_is_const(test->args.items[1], 31))
        return value->op != OP_PARAM && test->home == value->home - 1 &&
               value->home % 2 == judge->draft->flow->convention->results.items[1] % 2 &&
               judge->draft->function->big_endian;
    if (use->param || (value->op != OP_ADD && value->op != OP_SUB) ||
        !(op_is(test->op, COMPARES) && (op_is(test->op, UNSIGNED) || test->op == OP_EQ)))
        return false;
    EACH_USE (onward, test)
        if (onward->param || (onward->user->op != OP_ADD && onward->user->op != OP_SUB))
            return false;
    return true;
}

/* A variadic function saves every argument register, whatever its caller passed. */
static bool saves_unnamed(const Judge *judge, const Use *use) {
    const Value *base = use->user->op == OP_STORE ? use->user->args.items[0] : NULL;
    if (!base || base->op != OP_FRAME || !base->object)
        return false;
    Holds holds = judge->draft->layout->objects.items[base->object->id].holds;
    return holds == HOLDS_UNNAMED || holds == HOLDS_SAVED_ARGUMENTS;
}

static bool note_uses(Judge *judge, const Value *value) {
    bool changed = false, is_read = judge->is_read[value->id];
    EACH_USE (use, value) {
        if (use->param) {
            is_read |= judge->is_read[use->param->id];
            changed |= note_open_user(judge, value, judge->open_user[use->param->id],
                                      judge->is_shared[use->param->id]);
        } else if (is_open_use(judge, use)) {
            changed |= note_open_user(judge, value, use->user, false);
        } else {
            is_read |= !is_other_result(use->user) && !makes_high_word(judge, value, use) &&
                       !(value->op == OP_PARAM && saves_unnamed(judge, use));
        }
    }
    changed |= is_read != judge->is_read[value->id];
    judge->is_read[value->id] = is_read;
    return changed;
}

static void find_readers(Judge *judge) {
    const Function *function = judge->draft->function;
    EACH (i, judge->draft->may_go_unread)
        judge->is_read[ir_resolve(judge->draft->may_go_unread.items[i])->id] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = function->rpo.count - 1; i >= 0; i--)
            EACH (j, function->rpo.items[i]->params)
                changed |= note_uses(judge, function->rpo.items[i]->params.items[j]);
    }
    EACH_OPERATION (value, function)
        note_uses(judge, value);
}

typedef bool Need(const Judge *judge, const bool *is_needed, const Value *value, const Use *use);

static bool is_helper_call(const Value *value) {
    return value->op == OP_CALL && value->symbol && helper_find(value->symbol->name);
}

static bool for_effect(const Judge *judge, const bool *is_needed, const Value *value, const Use *use) {
    const Value *user = use->param ? use->param : use->user;
    (void)value;
    return !is_open_use(judge, use) &&
           ((op_is(user->op, WRITES | ENDS) && !is_helper_call(user)) || is_needed[user->id]);
}

/* A carry, a high product and a shift across two words are how one half of a value reaches the other. */
static bool for_result(const Judge *judge, const bool *is_needed, const Value *value, const Use *use) {
    const Value *user = use->param ? use->param : use->user;
    if (is_open_use(judge, use))
        return user->op == OP_RETURN &&
               use->slot ==
                   user->args.items + (is_needed == judge->makes_float ? RESULT_FLOAT : RESULT_FIRST);
    bool is_shift = value->op == OP_SHL || value->op == OP_SHR;
    return is_needed[user->id] && !op_is(value->op, COMPARES) && value->op != OP_MULHU &&
           !is_helper_call(user) && !(is_shift && user->op == OP_OR);
}

static bool note_need(const Judge *judge, bool *is_needed, Need *need, const Value *value) {
    if (is_needed[value->id])
        return false;
    EACH_USE (use, value)
        if (need(judge, is_needed, value, use))
            return is_needed[value->id] = true;
    return false;
}

static void find_needs(const Judge *judge, bool *is_needed, Need *need) {
    const Function *function = judge->draft->function;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = function->rpo.count - 1; i >= 0; i--) {
            const Block *block = function->rpo.items[i];
            EACH_OP_BACKWARDS (value, block)
                changed |= note_need(judge, is_needed, need, value);
            EACH (j, block->params)
                changed |= note_need(judge, is_needed, need, block->params.items[j]);
        }
    }
}

/* A count or a sum that only its own loop reads was made for a later place. One that a result is made from is
 * no other result for being left in that register. */
static bool is_accumulator(const Judge *judge, const Value *value) {
    int result = registers_find(&judge->draft->flow->convention->results, value->home);
    if ((result == RESULT_SECOND && judge->makes_word[value->id]) ||
        (result >= 0 && judge->makes_float[value->id]))
        return false;
    /* Old GCC's first scratch register for floats is the result's, as IDO's first for variables is. */
    if ((class_is_float(value->cls) || behaves(judge->lift, BEHAVIOUR_SHARES_READS)) && !value->block->loop)
        return false;
    EACH_USE (use, value)
        if (use->param && use->param->home == value->home && !judge->is_needed[value->id])
            return true;
    return false;
}

static const Value *call_behind(const Value *value) {
    while (value->op == OP_LOW || value->op == OP_HIGH || value->op == OP_BITCAST)
        value = value->args.items[0];
    return value->op == OP_CALL ? value : NULL;
}

static bool stores_where_loaded(const Value *store, const Value *load) {
    return store && store->op == OP_STORE && store->args.items[0] == load->args.items[0] &&
           store->imm == load->imm && store->width == load->width;
}

/* A device register is read back after a write, and old compilers read a volatile member before one. */
static bool is_idle_read(const Value *load) {
    return load->op == OP_LOAD &&
           (stores_where_loaded(load->next, load) ||
            (load->args.items[0]->op == OP_CONST && stores_where_loaded(load->previous, load)));
}

static uint16_t origin_of_result(const Value *value, const Value *call) {
    if (is_helper_call(call))
        return call == value ? FROM_WRITE : FROM_HELPER;
    if (is_other_result(value))
        return call->imm & RETURNS_PAIR && value->op != OP_BITCAST ? FROM_HELPER : FROM_OTHER_RESULT;
    if (call->imm & RETURNS_NO_VALUE)
        return FROM_NOWHERE;
    return call->imm & RETURNS_VALUE ? FROM_KNOWN_RESULT : FROM_RESULT;
}

/* Where values of two classes meet in one register, a conversion is put on the edge. The code has none. */
static bool is_made_for_join(const Value *value) {
    return (value->op == OP_CONVERT || value->op == OP_BITCAST) && value->home == HOME_NONE &&
           value->use_count == 1 && value->uses->param;
}

/* The offset of its last certain read. */
static uint32_t life_end(const Judge *judge, const Value *value) {
    uint32_t end = value->at;
    EACH_USE (use, value)
        if (use->param ? judge->is_read[use->param->id] : !is_open_use(judge, use))
            end = MAX(end, use->user->at + (use->param != NULL));
    return end;
}

static bool is_taken_during(const Judge *judge, int home, uint32_t from, uint32_t to) {
    EACH_BLOCK (block, judge->draft->function)
        EACH_VALUE (other, block)
            if (other->home == home &&
                (other->op == OP_PARAM ? judge->is_read[other->id] && block->at <= to
                                       : other->op != OP_UNDEF && !call_behind(other) && other->at < to) &&
                life_end(judge, other) > from)
                return true;
    return false;
}

/* Where scratch registers are handed out from the last down, a value that was put in an earlier one while a
 * later one was free is wanted there. One that replaces a parameter or a result shows nothing. */
static bool was_placed(const Judge *judge, const Value *value) {
    const Convention *convention = judge->draft->flow->convention;
    int index = registers_find(&convention->arguments, value->home), free_count = 0;
    if (!convention->scratch_descends || index < 0 || !judge->open_user[value->id] || call_behind(value))
        return false;
    EACH (i, value->args)
        if (value->args.items[i]->home == value->home && value->op != OP_LOAD)
            if (value->args.items[i]->op == OP_PARAM || call_behind(value->args.items[i]))
                return false;
    uint32_t end = life_end(judge, value);
    EACH_USE (use, value)
        end = use->param ? MAX(end, life_end(judge, use->param)) : end;
    for (int later = index + 1; later < convention->arguments.count; later++)
        free_count += !is_taken_during(judge, convention->arguments.items[later], value->at, end);
    return free_count > 0;
}

static uint16_t origin_of(const Judge *judge, const Value *value) {
    const Value *call = call_behind(value);
    if (value->op == OP_UNDEF)
        return FROM_NOWHERE;
    if (judge->is_read[value->id])
        return is_accumulator(judge, value) ? FROM_ACCUMULATOR
               : was_placed(judge, value)   ? FROM_SHARED
                                            : FROM_SCRATCH;
    if (call)
        return origin_of_result(value, call);
    if (is_made_for_join(value))
        return FROM_SCRATCH;
    if (is_idle_read(value))
        return FROM_IDLE_READ;
    EACH_USE (use, value)
        if (makes_high_word(judge, value, use))
            return FROM_HELPER;
    return judge->is_shared[value->id] ? FROM_SHARED : FROM_WRITE;
}

static bool pass_origins_on(Judge *judge, const Block *block) {
    bool changed = false;
    EACH (i, block->edges) {
        const Edge *edge = &block->edges.items[i];
        EACH (j, edge->args) {
            uint16_t *origins = &judge->origins[edge->to->params.items[j]->id];
            changed |= (judge->origins[edge->args.items[j]->id] & ~*origins) != 0;
            *origins |= judge->origins[edge->args.items[j]->id];
        }
    }
    return changed;
}

static void find_origins(Judge *judge) {
    const Function *function = judge->draft->function;
    const Values *params = &function->blocks.items[0]->params;
    EACH (i, *params)
        judge->origins[params->items[i]->id] = FROM_PARAMETER;
    EACH_OPERATION (value, function)
        judge->origins[value->id] = origin_of(judge, value);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (i, function->rpo)
            changed |= pass_origins_on(judge, function->rpo.items[i]);
    }
}

/* Unread, a second result counts only where it is handed on beside the first. */
static void drop_stray_results(const Judge *judge) {
    EACH_OPERATION (value, judge->draft->function) {
        if (!is_other_result(value) || value->op == OP_BITCAST || judge->is_read[value->id])
            continue;
        bool is_paired = false;
        EACH_USE (use, value)
            is_paired |=
                !use->param && use->slot > use->user->args.items && use->slot[-1] == value->args.items[0];
        if (!is_paired)
            ir_become(judge->draft->function, value, OP_UNDEF, NULL, NULL);
    }
}

Judge judge_origins(Lift *lift, Draft *draft) {
    Arena *arena = lift->arena;
    int count = draft->function->value_count;
    Judge judge = {draft,
                   lift,
                   NEW_ARRAY(arena, int, count),
                   NEW_ARRAY(arena, bool, count),
                   NEW_ARRAY(arena, const Value *, count),
                   NEW_ARRAY(arena, bool, count),
                   NEW_ARRAY(arena, bool, count),
                   NEW_ARRAY(arena, bool, count),
                   NEW_ARRAY(arena, bool, count),
                   NEW_ARRAY(arena, uint16_t, count)};
    EACH (i, draft->calls)
        judge.certain[draft->calls.items[i].call->id] = draft->calls.items[i].certain + 1;
    EACH (i, draft->open_returns)
        judge.certain[draft->open_returns.items[i]->id] = 1;
    find_readers(&judge);
    find_needs(&judge, judge.is_needed, for_effect);
    find_needs(&judge, judge.makes_word, for_result);
    if (draft->flow->convention->float_results.count)
        find_needs(&judge, judge.makes_float, for_result);
    drop_stray_results(&judge);
    find_origins(&judge);
    return judge;
}
