#include "ir/bits.h"

enum { DEPTH = 5 };

uint32_t low_mask(int bits) {
    return bits >= 32 ? UINT32_MAX : (UINT32_C(1) << bits) - 1;
}

int32_t extend_bits(int64_t value, int width, bool is_signed) {
    uint32_t mask = low_mask(width * 8), low = (uint32_t)value & mask;
    return (int32_t)(is_signed && low > mask / 2 ? low | ~mask : low);
}

double float_of_bits(uint64_t bits, uint32_t size) {
    float single;
    double number;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&number, &bits, sizeof number);
    return size == 4 ? (double)single : number;
}

/* Every bit up to the highest one set. */
static uint32_t smeared(uint64_t bits) {
    return bits ? low_mask(64 - __builtin_clzll(bits)) : 0;
}

static uint32_t possible(const Value *value, int depth);

static uint32_t possible_of_binary(const Value *value, int depth) {
    uint32_t a = possible(ARG(value, 0), depth), b = possible(ARG(value, 1), depth);
    bool by_constant = ARG(value, 1)->op == OP_CONST && b < 32;
    switch (value->op) {
    case OP_AND: return a & b;
    case OP_OR:
    case OP_XOR: return a | b;
    case OP_ADD: return smeared((uint64_t)a + b);
    case OP_MUL: return smeared((uint64_t)a * b);
    case OP_SHL: return by_constant ? a << b : UINT32_MAX;
    case OP_SHR: return by_constant ? a >> b : smeared(a);
    case OP_SAR: return a >> 31 ? UINT32_MAX : by_constant ? a >> b : smeared(a);
    case OP_DIVU: return smeared(a);
    case OP_REMU: return smeared(MIN(a, b));
    default: return UINT32_MAX;
    }
}

static uint32_t possible(const Value *value, int depth) {
    if (value->cls != CLASS_I32 || depth == 0)
        return UINT32_MAX;
    if (op_is(value->op, COMPARES))
        return 1;
    switch (value->op) {
    case OP_CONST: return (uint32_t)value->imm;
    case OP_COPY: return possible(ARG(value, 0), depth - 1);
    case OP_ZEXT: return low_mask(value->width * 8) & possible(ARG(value, 0), depth - 1);
    case OP_SELECT: return possible(ARG(value, 1), depth - 1) | possible(ARG(value, 2), depth - 1);
    case OP_LOAD:
    case OP_PARAM:
    case OP_CALL:
        if (!value->width || value->is_signed)
            return UINT32_MAX;
        return low_mask(value->bit_size ? value->bit_size : value->width * 8);
    default: return value->args.count == 2 ? possible_of_binary(value, depth - 1) : UINT32_MAX;
    }
}

uint32_t ir_possible_bits(const Value *value) {
    return possible(value, DEPTH);
}

bool ir_is_extended(const Value *value, int width, bool is_signed) {
    int32_t count = 0;
    if (!(ir_possible_bits(value) & ~low_mask(width * 8 - is_signed)))
        return true;
    if (!is_signed || value->cls != CLASS_I32)
        return false;
    switch (value->op) {
    case OP_CONST: return value->imm == extend_bits(value->imm, width, true);
    case OP_COPY: return ir_is_extended(ARG(value, 0), width, true);
    case OP_SEXT: return value->width <= width;
    case OP_LOAD:
    case OP_PARAM:
    case OP_CALL: return value->is_signed && value->width && value->width <= width;
    default: return ir_is_op_const(value, OP_SAR, &count) && count >= 32 - width * 8;
    }
}

bool op_holds(Opcode comparison, int32_t a, int32_t b) {
    switch (comparison) {
    case OP_EQ: return a == b;
    case OP_LT: return a < b;
    case OP_GT: return a > b;
    case OP_LTU: return (uint32_t)a < (uint32_t)b;
    case OP_GTU: return (uint32_t)a > (uint32_t)b;
    default: return !op_holds(op_negated(comparison), a, b);
    }
}

bool ir_fold(Opcode op, int32_t a, int32_t b, int32_t *result) {
    uint32_t x = (uint32_t)a, y = (uint32_t)b;
    if (op_is_shift(op) && y >= 32)
        return false;
    switch (op) {
    case OP_ADD: x += y; break;
    case OP_SUB: x -= y; break;
    case OP_MUL: x *= y; break;
    case OP_AND: x &= y; break;
    case OP_OR: x |= y; break;
    case OP_XOR: x ^= y; break;
    case OP_SHL: x <<= y; break;
    case OP_SHR: x >>= y; break;
    case OP_SAR: x = a < 0 ? ~(~x >> y) : x >> y; break;
    case OP_NEG: x = -x; break;
    case OP_NOT: x = ~x; break;
    default:
        if (!op_is(op, COMPARES))
            return false;
        x = op_holds(op, a, b);
    }
    *result = (int32_t)x;
    return true;
}
