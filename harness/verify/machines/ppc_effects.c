/* The effects of PowerPC instructions. */
#include "verify/machines/effect.h"

enum { SP = 1, KEPT_FLOATS = 14, SET_FLOAT_FLAG = 0x4cc63242, CLEAR_FLOAT_FLAG = 0x4cc63182 };

static Registers integer(uint32_t field) {
    return register_bit(field & 31);
}

/* As a base, register 0 stands for none. */
static Registers base(uint32_t field) {
    return integer(field) & ~(Registers)1;
}

/* Those that a callee keeps are of no interest. */
static Registers real(uint32_t field) {
    return (field & 31) < KEPT_FLOATS ? register_bit(FIRST_FLOAT + (field & 31)) : 0;
}

/* One that also sets a condition or the carry may be there for that alone. */
static Effect computes(Registers result, Registers operands, bool sets_more) {
    return (Effect){.reads = operands, .writes = result, .byproducts = sets_more ? result : 0};
}

static Effect narrows(Registers result, Registers operand, uint8_t width, bool sets_more) {
    return (Effect){
        .writes = result, .operand = operand, .width = width, .byproducts = sets_more ? result : 0};
}

/* `form` counts from lwz, whether the address has a displacement or an index. */
static Effect memory(uint32_t word, uint32_t form, bool is_indexed) {
    static const uint8_t sizes[] = {4, 1, 4, 1, 2, 2, 2, 4, 4, 8, 4, 8};
    static const uint32_t stores = 1 << 2 | 1 << 3 | 1 << 6 | 1 << 10 | 1 << 11;
    bool is_multiple = form / 2 == 7, is_float = form >= 16, updates = form % 2 && !is_multiple;
    Access access = {.kind = stores >> form / 2 & 1 || form == 15 ? ACCESS_STORE : ACCESS_LOAD,
                     .size = sizes[form / 2],
                     .is_signed = form / 2 == 5,
                     .is_float = is_float,
                     .is_multiple = is_multiple || (is_float && !real(word >> 21)),
                     .on_stack = (word >> 16 & 31) == SP && !is_indexed,
                     .offset = (int32_t)sign_extended(word, 16)};
    Registers value = is_float      ? real(word >> 21)
                      : is_multiple ? (uint32_t)-integer(word >> 21)
                                    : integer(word >> 21);
    Effect effect =
        effect_of_access(access, value, base(word >> 16) | (is_indexed ? integer(word >> 11) : 0));
    if (updates && (word >> 16 & 31) == SP)
        return (Effect){.stack_change = is_indexed ? -LARGE_FRAME : access.offset};
    effect.byproducts = updates ? integer(word >> 16) : 0;
    effect.writes |= effect.byproducts;
    return effect;
}

static Effect logical(uint32_t word, uint32_t operation) {
    Registers rs = integer(word >> 21), ra = integer(word >> 16), rb = integer(word >> 11);
    bool records = word & 1;
    if (operation == 444 && rs == rb && !records)
        return (Effect){.writes = ra, .operand = rs, .is_copy = true};
    if (operation == 922 || operation == 954)
        return narrows(ra, rs, operation == 922 ? 2 : 1, records);
    return computes(ra, rs | (operation == 26 || operation == 824 ? 0 : rb), records);
}

static Effect extended(uint32_t word) {
    Registers rd = integer(word >> 21), ra = integer(word >> 16), rb = integer(word >> 11);
    uint32_t operation = word >> 1 & 1023, low = operation & 31;
    if (low == 23 && operation >> 5 < 24)
        return memory(word, operation >> 5, true);
    if (low == 24 || low == 26 || low == 28)
        return logical(word, operation);
    if (low == 8 || low == 10 || low == 11) {
        bool is_unary = (operation & 511) == 104 || (low != 11 && (operation & 0x1c0) == 0xc0);
        bool carries = low != 11 && ((operation & 511) == 8 || (operation & 511) == 10);
        /* subfe of a register from itself gives the carry, whatever the register holds. */
        return computes(rd, operation == 136 && ra == rb ? 0 : ra | (is_unary ? 0 : rb), carries || word & 1);
    }
    switch (operation) {
    case 19:
    case 339: return (Effect){.writes = rd};
    case 144:
    case 467: return (Effect){.reads = rd};
    case 534:
    case 790: return computes(rd, base(word >> 16) | rb, false);
    case 662:
    case 918: return (Effect){.reads = rd | base(word >> 16) | rb};
    case 983: return (Effect){.reads = real(word >> 21) | base(word >> 16) | rb};
    default: return (Effect){.reads = ra | rb};
    }
}

static Effect floating(uint32_t word) {
    Registers fd = real(word >> 21), fa = real(word >> 16), fb = real(word >> 11), fc = real(word >> 6);
    uint32_t operation = word >> 1 & 31;
    if (operation == 0)
        return (Effect){.reads = fa | fb};
    if (operation == 6 || operation == 7)
        return (word >> 1 & 1023) == 583 ? (Effect){.writes = fd} : (Effect){0};
    if (operation == 25)
        return computes(fd, fa | fc, false);
    if (operation == 23 || operation >= 28)
        return computes(fd, fa | fb | fc, false);
    return computes(fd, fb | (operation >= 18 && operation <= 21 ? fa : 0), false);
}

static Effect rotation(uint32_t word) {
    Registers rs = integer(word >> 21), ra = integer(word >> 16);
    uint32_t count = word >> 11 & 31, first = word >> 6 & 31, last = word >> 1 & 31;
    uint32_t mask = first <= last ? (UINT32_MAX >> first) & (UINT32_MAX << (31 - last)) : UINT32_MAX;
    Effect effect =
        narrows(ra, rs, width_under_mask(count ? mask >> count | mask << (32 - count) : mask), word & 1);
    effect.reads = word >> 26 == 20 ? ra : 0;
    return effect;
}

static Effect add_immediate(uint32_t word) {
    Effect effect = computes(integer(word >> 21), base(word >> 16), false);
    int32_t amount = (int32_t)sign_extended(word, 16);
    if (effect.reads == integer(SP) && effect.writes == integer(SP))
        effect.stack_change = amount;
    else if (effect.reads == integer(SP))
        effect.access = (Access){ACCESS_ADDRESS, .on_stack = true, .offset = amount};
    return effect;
}

Effect ppc_effect(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4), opcode = word >> 26;
    Registers rd = integer(word >> 21), ra = integer(word >> 16);
    if (word == SET_FLOAT_FLAG || word == CLEAR_FLOAT_FLAG)
        return computes(FLAGS, 0, word == CLEAR_FLOAT_FLAG);
    if (opcode >= 32 && opcode < 56)
        return memory(word, opcode - 32, false);
    if (opcode >= 24 && opcode < 30)
        return narrows(ra, rd, opcode == 28 ? width_under_mask(word & 0xffff) : 0, opcode >= 28);
    switch (opcode) {
    case 7:
    case 8:
    case 12:
    case 13: return computes(rd, ra, opcode != 7);
    case 10:
    case 11: return (Effect){.reads = ra};
    case 14:
    case 15: return add_immediate(word);
    case 16:
    case 18: return (Effect){.is_call = word & 1};
    case 19: return (Effect){.is_call = (word & 0x3ff) == 33, .is_return = (word & 0x7ff) == 32};
    case 20:
    case 21: return rotation(word);
    case 23: return computes(ra, rd | integer(word >> 11), word & 1);
    case 31: return extended(word);
    case 59:
    case 63: return floating(word);
    default: return (Effect){0};
    }
}
