#include "ir/float_arguments.h"

#include "ir/bits.h"

enum { EXPONENT = 0x7f800000 };

static bool can_be_float(const Value *word) {
    if (word->cls != CLASS_I32)
        return word->cls == CLASS_F32;
    if (word->op == OP_CONST)
        return (word->imm & EXPONENT) != EXPONENT;
    return word->op == OP_BITCAST || (word->op == OP_LOAD && word->width == 4 && word->use_count == 1);
}

static Value *as_float(Function *function, Value *call, Value *word) {
    if (word->op == OP_BITCAST)
        return ARG(word, 0);
    if (word->op == OP_CONST) {
        word = ir_insert_before(call, ir_clone(function, word));
        word->imm = (uint32_t)word->imm;
    }
    word->cls = CLASS_F32;
    return word;
}

/* A float in first place, or in second after another, would have had a float register. */
static bool travels_in_word(const Value *call, int index) {
    return index > 1 || (index == 1 && !class_is_float(ARG(call, 0)->cls));
}

void pass_as_float(Lift *lift, Function *function, const Value *call, int index) {
    Values calls = {0};
    if (!call->symbol || map_find(lift->map, call->symbol->name) || !travels_in_word(call, index) ||
        !behaves(lift, BEHAVIOUR_LATE_FLOATS_IN_WORDS))
        return;
    EACH_OPERATION (other, function) {
        if (other->op != OP_CALL || other->symbol != call->symbol)
            continue;
        if (other->args.count != call->args.count || !can_be_float(ARG(other, index)))
            return;
        PUSH(lift->arena, calls, other);
    }
    EACH (i, calls)
        if (ARG(calls.items[i], index)->cls == CLASS_I32)
            ARG(calls.items[i], index) = as_float(function, calls.items[i], ARG(calls.items[i], index));
}
