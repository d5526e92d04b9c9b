/* Follows a value's uses a few operations on. Whatever lies further demands every bit. */

#include "ir/bits.h"

enum { DEPTH = 6, MOST_USES = 8 };

static uint32_t demanded(const Value *value, int depth);

static uint32_t through_shift(const Value *shift, int32_t count, uint32_t wanted) {
    if (shift->op == OP_SHL)
        return wanted >> count;
    bool reaches_sign = shift->op == OP_SAR && count && wanted >> (32 - count);
    return wanted << count | (reaches_sign ? 0x80000000U : 0);
}

static uint32_t demanded_by(const Use *use, int depth) {
    const Value *user = use->user;
    int32_t constant = 0;
    if (use->param || !depth)
        return UINT32_MAX;
    bool is_first = use->slot == user->args.items;
    if (ir_is_extension(user) || (user->op == OP_STORE && !is_first))
        return low_mask(user->width * 8);
    if (user->cls != CLASS_I32 || op_is(user->op, READS | COMPARES | TRAPS))
        return UINT32_MAX;
    uint32_t wanted = demanded(user, depth - 1);
    bool by_constant = is_first && user->args.count == 2 && ir_is_op_const(user, user->op, &constant);
    switch (user->op) {
    case OP_AND: return by_constant ? wanted & (uint32_t)constant : wanted;
    case OP_COPY:
    case OP_NOT:
    case OP_OR:
    case OP_XOR: return wanted;
    case OP_NEG:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return wanted ? low_mask(32 - __builtin_clz(wanted)) : 0;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return by_constant ? through_shift(user, constant & 31, wanted) : UINT32_MAX;
    default: return UINT32_MAX;
    }
}

static uint32_t demanded(const Value *value, int depth) {
    uint32_t bits = value->use_count > MOST_USES && depth < DEPTH ? UINT32_MAX : 0;
    for (const Use *use = value->uses; use && bits != UINT32_MAX; use = use->next)
        bits |= demanded_by(use, depth);
    return bits;
}

uint32_t ir_bits_demanded_by(const Use *use) {
    return demanded_by(use, DEPTH);
}

uint32_t ir_demanded_bits(const Value *value) {
    return demanded(value, DEPTH);
}
