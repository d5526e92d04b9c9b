/* PowerPC's idle masks, and the conversions that come of holding singles as doubles. */
#include "isa/ppc/decode.h"
#include "ssa/tidy/rules.h"

/* (b << leading zeros of (a ^ b)) brings the first bit in which the two differ to the top, where it says
 * whether a < b. */
static bool raise_unsigned_less(const Tidy *tidy, Value *top) {
    const Value *shifted =
        (top->op == OP_SHR || top->op == OP_SAR) && ir_is_const(ARG(top, 1), 31) ? ARG(top, 0) : NULL;
    if (!shifted || shifted->op != OP_SHL || ARG(shifted, 1)->op != OP_NOT ||
        tidy_meaning(tidy, ARG(shifted, 1)) != MEANS_OPAQUE)
        return false;
    const Value *difference = ARG(ARG(shifted, 1), 0), *b = ir_source(ARG(shifted, 0));
    for (int side = 0; difference->op == OP_XOR && side < 2; side++) {
        const Value *operand = ir_source(ARG(difference, side));
        if (operand != b && !(b->op == OP_CONST && ir_is_const(operand, b->imm)))
            continue;
        Value *less = ir_emit(tidy->function, top, OP_LTU, ARG(difference, !side), ARG(difference, side));
        tidy_replace(top, top->op == OP_SHR ? less : ir_emit(tidy->function, top, OP_NEG, less, NULL));
        return true;
    }
    return false;
}

void ppc_plain_rotate(const Tidy *tidy, Value *value) {
    int32_t mask = 0;
    if (raise_unsigned_less(tidy, value))
        return;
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

static bool is_rounded_for(const Value *operand, const Value *user) {
    return operand->op == OP_CONVERT && operand->at == user->at && ARG(operand, 0)->cls == CLASS_F64 &&
           !single_of(ARG(operand, 0));
}

/* `fsubs` and its kin round the result, never an operand, which matters where an operand is a true double. */
static void round_afterwards(const Tidy *tidy, Value *value) {
    Value *wide[2];
    for (int i = 0; i < 2; i++) {
        Value *operand = ARG(value, i);
        wide[i] =
            is_rounded_for(operand, value)
                ? ARG(operand, 0)
                : ir_insert_before(value, ir_value(tidy->function, OP_CONVERT, CLASS_F64, operand, NULL));
    }
    ir_become(tidy->function, value, OP_CONVERT, ir_emit(tidy->function, value, value->op, wide[0], wide[1]),
              NULL);
    value->cls = CLASS_F32;
}

void ppc_plain_precision(const Tidy *tidy, Value *value) {
    Value *single = value->args.count ? single_of(ARG(value, 0)) : NULL;
    if (value->cls == CLASS_F32 && value->args.count == 2 && op_info[value->op].c_operator &&
        (is_rounded_for(ARG(value, 0), value) || is_rounded_for(ARG(value, 1), value)))
        round_afterwards(tidy, value);
    else if (single_of(value) && ir_source(ARG(value, 0))->op == OP_CONST && !is_compared_as_single(value))
        widen_constant(value, ir_source(ARG(value, 0)));
    else if (single && value->op == OP_CONVERT && value->cls == CLASS_F32)
        tidy_replace(value, single);
    else if (single && value->op == OP_CONVERT)
        ARG(value, 0) = single;
    else if (single && is_truth(value) && single_of(ARG(value, 1)))
        ir_become(tidy->function, value, value->op, single, single_of(ARG(value, 1)));
}
