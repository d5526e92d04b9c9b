/* Turns chains of shifts and additions of one value back into a multiplication. */
#include "ir/bits.h"
#include "ssa/lifter.h"

typedef struct {
    Value *base;
    uint32_t factor;
    bool sums; /* more than shifts */
} Multiple;

const Variation shift_sum = {"shift-sum", "a sum of shifts was written as one, not as a multiplication", 10,
                             SPELLING};

static Multiple multiple_of(const Multiple *known, Value *value) {
    return known[value->id].base && !ir_feeds_param(value) ? known[value->id] : (Multiple){value, 1, false};
}

/* Each operand is either a multiple of something, or the base itself. */
static Multiple sum_of(const Multiple *known, Value *value) {
    for (int plain = 0; plain < 3; plain++) {
        Multiple left = plain == 1 ? (Multiple){ARG(value, 0), 1, false} : multiple_of(known, ARG(value, 0));
        Multiple right = plain == 2 ? (Multiple){ARG(value, 1), 1, false} : multiple_of(known, ARG(value, 1));
        if (left.base == right.base)
            return (Multiple){left.base,
                              value->op == OP_ADD ? left.factor + right.factor : left.factor - right.factor,
                              true};
    }
    return (Multiple){0};
}

static Multiple find_multiple(const Multiple *known, Value *value) {
    int32_t count = 0;
    if (value->cls != CLASS_I32)
        return (Multiple){0};
    if (value->op == OP_ADD || value->op == OP_SUB)
        return sum_of(known, value);
    if (!ir_is_op_const(value, OP_SHL, &count) || count < 0 || count > 31)
        return (Multiple){0};
    Multiple inner = multiple_of(known, ARG(value, 0));
    inner.factor <<= count;
    return inner;
}

GATES(product_table, "product", Value, shift) {
    SITE_AT(shift->at);
    GATE("in-one-register",
         "unoptimised, a product is built in one register, so a shift into another scales an index",
         behaves(lift, BEHAVIOUR_NEVER_COMBINES) && shift->home != ARG(shift, 0)->home &&
             register_use(lift, ARG(shift, 0)->home) == HOLDS_EXPRESSIONS &&
             register_use(lift, shift->home) == HOLDS_EXPRESSIONS);
}

static void raise_multiplications(Lift *lift, Function *function) {
    Multiple *known = NEW_ARRAY(lift->arena, Multiple, function->value_count);
    EACH (i, function->rpo)
        EACH_OP (value, function->rpo.items[i])
            if (value->op != OP_SHL || !known[ARG(value, 0)->id].sums ||
                !refuses(lift, &product_table, value))
                known[value->id] = find_multiple(known, value);
    EACH_OPERATION (value, function) {
        Multiple multiple = known[value->id];
        if (!multiple.sums || multiple.factor == 0)
            continue;
        const Value *user = value->uses->user;
        bool is_inner = value->use_count == 1 && known[user->id].base == multiple.base;
        if (!is_inner && !choose_for(lift, &shift_sum, value, 2))
            ir_become(function, value, OP_MUL, multiple.base,
                      ir_emit_const(function, value, multiple.factor));
    }
}

const Pass multiply_pass = {"multiply", "turns shift-and-add chains into multiplications",
                            raise_multiplications};
