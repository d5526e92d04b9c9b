/* The upper half of an address that is used for itself. Elsewhere it counts as 0, and the lower half adds
 * the whole address; here each half gets its true value. */
#include "ir/symbols.h"
#include "ssa/tidy/rules.h"

static const Ref *ref_of(const Tidy *tidy, const Value *value) {
    return value->op != OP_PARAM && value->at / 4 < (uint32_t)tidy->risc->count
               ? risc_ref(tidy->risc, (int)(value->at / 4))
               : NULL;
}

static bool is_high(const Tidy *tidy, const Value *value) {
    return ir_is_const(value, 0) && tidy_meaning(tidy, value) == MEANS_HIGH;
}

static bool adds_low(const Tidy *tidy, const Value *value) {
    const Ref *ref = value->op == OP_ADD ? ref_of(tidy, value) : NULL;
    return ref && ref->part == LB_PART_LOW && ARG(value, 0)->op == OP_SYMBOL &&
           ARG(value, 0)->at == value->at;
}

/* An `ori` takes the half as it is; a sum takes it rounded, since its own half has a sign. */
static bool completes(const Tidy *tidy, const Value *low, const Ref *high) {
    return (tidy_meaning(tidy, low) == MEANS_ORED) == (high->part == LB_PART_UPPER);
}

typedef struct {
    bool is_computed_with, is_handed_on;
} Fate;

static void find_fate(const Tidy *tidy, const Value *half, const Ref *ref, bool *is_seen, Fate *fate) {
    Values pending = {0};
    for (const Value *value = half; value; value = pending.count ? pending.items[--pending.count] : NULL)
        EACH_USE (use, value) {
            Value *user = use->param ? use->param : use->user;
            if (adds_low(tidy, user)) {
                fate->is_computed_with |= !completes(tidy, user, ref);
            } else if (user->op == OP_CALL || user->op == OP_RETURN || user->op == OP_PAIR) {
                fate->is_handed_on = true;
            } else if (user->op != OP_PARAM && user->op != OP_COPY && user->op != OP_ADD) {
                fate->is_computed_with = true;
            } else if (!is_seen[user->id]) {
                is_seen[user->id] = true;
                PUSH(tidy->function->arena, pending, user);
            }
        }
}

static Value *emit_high(const Tidy *tidy, Value *place, const Ref *ref, bool rounds) {
    Function *function = tidy->function;
    Value *address = ir_insert_before(place, ir_value(function, OP_SYMBOL, CLASS_I32, NULL, NULL));
    address->symbol = ir_referent(tidy->lift, function, ref);
    address->imm = ref->addend;
    if (rounds)
        address = ir_emit(function, place, OP_ADD, address, ir_emit_const(function, place, 0x8000));
    return ir_emit(function, place, OP_AND, address, ir_emit_const(function, place, -0x10000));
}

static void split_symbol(const Tidy *tidy, const Symbol *symbol) {
    EACH_OPERATION (value, tidy->function) {
        const Ref *ref = ref_of(tidy, value);
        if (!ref || !is_symbol_of(symbol, ref))
            continue;
        if (is_high(tidy, value)) {
            ir_replace(value, emit_high(tidy, value, ref, ref->part == LB_PART_HIGH));
        } else if (adds_low(tidy, value)) {
            bool is_ored = tidy_meaning(tidy, value) == MEANS_ORED;
            Value *low =
                ir_emit(tidy->function, value, OP_SUB, ARG(value, 0), emit_high(tidy, value, ref, !is_ored));
            ir_become(tidy->function, value, is_ored ? OP_OR : OP_ADD, low, ARG(value, 1));
        }
    }
    ir_analyse(tidy->function);
}

/* What merely lies in a register at a call or a return may be taken for a value, so that counts only where
 * nothing in the function completes the address. */
static const Symbol *find_split_symbol(const Tidy *tidy) {
    bool *is_seen = NEW_ARRAY(tidy->function->arena, bool, tidy->function->value_count);
    EACH_OPERATION (value, tidy->function) {
        if (!is_high(tidy, value))
            continue;
        const Ref *ref = ref_of(tidy, value);
        Fate fate = {0};
        find_fate(tidy, value, ref, is_seen, &fate);
        if (fate.is_computed_with || (fate.is_handed_on && !has_low_half(tidy->risc->function, ref)))
            return ir_referent(tidy->lift, tidy->function, ref);
    }
    return NULL;
}

void split_lone_halves(const Tidy *tidy) {
    for (const Symbol *symbol = find_split_symbol(tidy); symbol; symbol = find_split_symbol(tidy))
        split_symbol(tidy, symbol);
}
