/* Where callers extend narrow arguments, a function's code doesn't show which parameters are narrow. Their
 * types still steer the compiler, so the search may narrow one whose upper bits nothing could tell. */
#include "ir/bits.h"
#include "ir/lift.h"

const Variation narrow_argument = {"narrow-argument", "a parameter that its callers extend is narrow", 45,
                                   BLIND_GUESS};

enum { INDEX_DEPTH = 5 };

/* Whether the use only scales and offsets the value on its way into the address of a global's element. */
static bool only_indexes(const Use *use, bool has_base, int depth) {
    const Value *user = use->user;
    if (use->param || !depth)
        return false;
    if (ir_is_access(user) || user->op == OP_CALL)
        return has_base;
    if (user->op != OP_ADD && user->op != OP_MUL && !ir_is_op_const(user, OP_SHL, &(int32_t){0}))
        return false;
    has_base |= user->op == OP_ADD && (ARG(user, 0)->op == OP_SYMBOL || ARG(user, 1)->op == OP_SYMBOL);
    EACH_USE (onward, user)
        if (!only_indexes(onward, has_base, depth - 1))
            return false;
    return true;
}

typedef struct {
    const Value *param;
    uint32_t bits; /* that its uses read, indices apart */
    bool is_index, is_extended;
} Reading;

GATES(narrow_argument_table, "narrow-argument", Reading, reading) {
    SITE_AT(reading->param->at);
    GATE("not-extended-again", "the caller's extension would have made the function's own needless",
         reading->is_extended);
    GATE("low-bits-only", "a use reads its upper half", reading->bits > UINT16_MAX);
}

static void narrow(Lift *lift, Value *param) {
    Reading reading = {.param = param};
    EACH_USE (use, param) {
        reading.is_extended |= !use->param && ir_is_extension(use->user);
        if (only_indexes(use, false, INDEX_DEPTH))
            reading.is_index = true;
        else
            reading.bits |= ir_bits_demanded_by(use);
    }
    if (!param->uses || refuses(lift, &narrow_argument_table, &reading))
        return;
    /* Tables often have more than 256 elements, so an index keeps two bytes. */
    int option =
        choose_for(lift, &narrow_argument, param, reading.bits > UINT8_MAX || reading.is_index ? 3 : 4);
    param->width = option == 3 ? 1 : option ? 2 : 0;
    param->is_signed = option == 2;
}

static void narrow_arguments(Lift *lift, Function *function) {
    const Values *params = &function->blocks.items[0]->params;
    if (behaves(lift, BEHAVIOUR_EXTENDS_PARAMETERS) || map_find(lift->map, function->name))
        return;
    EACH (i, *params)
        if (params->items[i]->cls == CLASS_I32 && !params->items[i]->width)
            narrow(lift, params->items[i]);
}

const Pass narrow_arguments_pass = {"narrow-arguments", "narrows parameters that callers extend",
                                    narrow_arguments};
