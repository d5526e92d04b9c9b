/* Moves between register files. */
#include "ssa/tidy/rules.h"

/* The two words of a double are taken from it one by one, and must be seen to be halves of one value. */
static Value *earlier_bits(const Value *bitcast) {
    EACH_USE (use, ARG(bitcast, 0)) {
        Value *other = use->user;
        if (other->op == OP_BITCAST && other->block == bitcast->block && other->position < bitcast->position)
            return ir_resolve(other);
    }
    return NULL;
}

/* A constant that went through a float register on its way to a call is a float. */
static bool passes_float_constant(const Value *bitcast) {
    const Value *word = ir_source(ARG(ir_source(ARG(bitcast, 0)), 0));
    EACH_USE (use, bitcast)
        if (word->op == OP_CONST && bitcast->cls == CLASS_I32 &&
            (use->user->op == OP_CALL || use->user->op == OP_COPY))
            return true;
    return false;
}

void plain_float(const Tidy *tidy, Value *value) {
    if (value->op == OP_BITCAST && ir_source(ARG(value, 0))->op == OP_BITCAST &&
        !passes_float_constant(value))
        tidy_replace(value, ARG(ir_source(ARG(value, 0)), 0));
    else if (value->op == OP_BITCAST && value->cls == CLASS_I64 && earlier_bits(value))
        ir_replace(value, earlier_bits(value));
    else if (value->op == OP_COPY && tidy_meaning(tidy, value) == MEANS_TRANSFER)
        tidy_replace(value, ARG(value, 0));
}
