/* Where callers extend narrow arguments, a function's code doesn't show which parameters are narrow. Their
 * types still steer the compiler, so the search may narrow one whose upper bits nothing could tell. */
#include "ir/bits.h"
#include "ir/demand.h"
#include "ir/lift.h"

const Variation narrow_argument = {"narrow-argument", "a parameter that its callers extend is narrow", 45};

enum { INDEX_DEPTH = 5 };

/* Whether the use only scales and offsets the value on its way into the address of a global's element. */
static bool only_indexes(const Use *use, bool has_base, int depth) {
    const Value *user = use->user;
    if (use->param || !depth)
        return false;
    if (user->op == OP_LOAD || user->op == OP_STORE || user->op == OP_CALL)
        return has_base;
    if (user->op != OP_ADD && user->op != OP_MUL && !ir_is_op_const(user, OP_SHL, &(int32_t){0}))
        return false;
    has_base |= user->op == OP_ADD && (ARG(user, 0)->op == OP_SYMBOL || ARG(user, 1)->op == OP_SYMBOL);
    EACH_USE (onward, user)
        if (!only_indexes(onward, has_base, depth - 1))
            return false;
    return true;
}

/* The caller's extension would have made this one needless. */
static bool extends(const Use *use) {
    return !use->param && (use->user->op == OP_ZEXT || use->user->op == OP_SEXT);
}

static void narrow(Lift *lift, Value *param) {
    uint32_t bits = 0;
    bool is_index = false;
    EACH_USE (use, param) {
        if (extends(use))
            return;
        if (only_indexes(use, false, INDEX_DEPTH))
            is_index = true;
        else
            bits |= ir_bits_demanded_by(use);
    }
    if (!param->uses || bits > UINT16_MAX)
        return;
    /* Tables often have more than 256 elements, so an index keeps two bytes. */
    int option = choose_for(lift, &narrow_argument, param, bits > UINT8_MAX || is_index ? 3 : 4);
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
