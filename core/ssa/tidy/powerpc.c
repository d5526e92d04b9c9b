/* PowerPC's idle masks, and the conversions that come of holding singles as doubles. */
#include "isa/ppc/decode.h"
#include "ssa/tidy/rules.h"

void ppc_plain_rotate(const Tidy *tidy, Value *value) {
    int32_t mask = 0;
    if (value->op == OP_NOT && ARG(value, 0)->op == OP_NOT &&
        tidy_meaning(tidy, ARG(value, 0)) == MEANS_OPAQUE &&
        tidy->risc->words[value->at / 4] >> 26 != PPC_OPCODE_EXTENDED)
        tidy_replace(value, ARG(ARG(value, 0), 0));
    else if (tidy_meaning(tidy, value) == MEANS_INSERT && ir_is_op_const(value, OP_AND, &mask) &&
             !(ir_possible_bits(ARG(value, 0)) & ~(uint32_t)mask))
        ir_replace(value, ARG(value, 0));
}

/* The single of which a value is the exact double, or NULL. */
static Value *single_of(Value *value) {
    return value->op == OP_CONVERT && ARG(value, 0)->cls == CLASS_F32 && value->cls == CLASS_F64
               ? ARG(value, 0)
               : NULL;
}

/* A double constant that a single can hold is stored as one. */
static void widen_constant(Value *value, const Value *constant) {
    union {
        uint32_t bits;
        float number;
    } single = {(uint32_t)constant->imm};
    union {
        double number;
        int64_t bits;
    } wide = {single.number};
    ir_become_const(value, wide.bits);
}

static bool is_compared_as_single(const Value *value) {
    const Value *user = value->use_count == 1 ? value->uses->user : NULL;
    return user && is_truth(user) && single_of(ARG(user, 0)) && single_of(ARG(user, 1));
}

void ppc_plain_precision(const Tidy *tidy, Value *value) {
    Value *single = value->args.count ? single_of(ARG(value, 0)) : NULL;
    if (single_of(value) && ir_source(ARG(value, 0))->op == OP_CONST && !is_compared_as_single(value))
        widen_constant(value, ir_source(ARG(value, 0)));
    else if (single && value->op == OP_CONVERT && value->cls == CLASS_F32)
        tidy_replace(value, single);
    else if (single && value->op == OP_CONVERT)
        ARG(value, 0) = single;
    else if (single && is_truth(value) && single_of(ARG(value, 1)))
        ir_become(tidy->function, value, value->op, single, single_of(ARG(value, 1)));
}
