/* The effects of MIPS instructions. A double is a pair of float registers. */
#include "verify/machines/effect.h"

enum { SP = 29, RA = 31, FORMAT_DOUBLE = 17, KEPT_FLOATS = 20 };

static Registers integer(uint32_t field) {
    return register_bit(field & 31) & ~(Registers)1;
}

/* Those that a callee keeps are of no interest. */
static Registers real(uint32_t field, bool is_double) {
    return (field & 31) < KEPT_FLOATS ? (is_double ? 3 : 1) * register_bit(FIRST_FLOAT + (field & 31)) : 0;
}

static Effect on_stack_pointer(Effect effect, uint32_t word) {
    if (effect.writes == integer(SP))
        effect.stack_change = word >> 26 ? (int32_t)sign_extended(word, 16) : -LARGE_FRAME;
    else if ((effect.reads | effect.operand) & integer(SP))
        effect.access = (Access){ACCESS_ADDRESS, .on_stack = true,
                                 .offset = word >> 26 ? (int32_t)sign_extended(word, 16) : 0};
    return effect;
}

static Effect special(uint32_t word) {
    Registers rs = integer(word >> 21), rt = integer(word >> 16), rd = integer(word >> 11);
    uint32_t operation = word & 63;
    if (operation == 0)
        return (Effect){.writes = rd, .operand = rt, .width = width_under_shift(word >> 6 & 31)};
    if (operation == 8 || operation == 9)
        return (Effect){
            .reads = rs, .is_call = operation == 9, .is_return = operation == 8 && rs == integer(RA)};
    if (operation == 12 || operation == 13)
        return (Effect){0};
    if ((operation == 33 || operation == 37) && !(rs && rt))
        return on_stack_pointer((Effect){.writes = rd, .operand = rs | rt, .is_copy = true}, word);
    return on_stack_pointer((Effect){.reads = rs | rt, .writes = operation < 48 || operation > 55 ? rd : 0},
                            word);
}

static Effect coprocessor(uint32_t word) {
    uint32_t format = word >> 21 & 31, operation = word & 63;
    bool is_double = format == FORMAT_DOUBLE;
    Registers rt = integer(word >> 16), fs = real(word >> 11, is_double), ft = real(word >> 16, is_double);
    switch (format) {
    case 0: return (Effect){.reads = fs, .writes = rt};
    case 2: return (Effect){.writes = rt, .byproducts = rt};
    case 4: return (Effect){.reads = rt, .writes = fs};
    case 6: return (Effect){.reads = rt};
    case 8: return (Effect){.is_likely = word >> 17 & 1};
    default: break;
    }
    if (operation >= 48)
        return (Effect){.reads = fs | ft};
    bool gives_double = operation == 33 || (is_double && operation < 8);
    return (Effect){.reads = fs | (operation < 4 ? ft : 0), .writes = real(word >> 6, gives_double)};
}

static Effect memory(uint32_t word) {
    static const uint8_t sizes[] = {1, 2, 4, 4, 1, 2, 4, 4};
    uint32_t opcode = word >> 26;
    bool is_float = opcode >= 48 && opcode & 1, is_double = is_float && opcode & 4;
    Access access = {.kind = opcode & 8 ? ACCESS_STORE : ACCESS_LOAD,
                     .size = is_double      ? 8
                             : opcode >= 48 ? 4
                                            : sizes[opcode & 7],
                     .is_signed = opcode == 32 || opcode == 33,
                     .is_float = is_float,
                     .is_multiple = opcode < 48 && (opcode & 3) == 2, /* half of an unaligned word */
                     .on_stack = (word >> 21 & 31) == SP,
                     .offset = (int32_t)sign_extended(word, 16)};
    Effect effect = effect_of_access(access, is_float ? real(word >> 16, is_double) : integer(word >> 16),
                                     integer(word >> 21));
    /* Not to be taken for a load into $zero. */
    effect.access.is_multiple |= is_float && !real(word >> 16, false);
    effect.reads |= opcode == 38 ? effect.writes : 0;
    return effect;
}

Effect mips_effect(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4), opcode = word >> 26;
    Registers rs = integer(word >> 21), rt = integer(word >> 16);
    if (opcode >= 32)
        return opcode == 47 ? (Effect){.reads = rs} : memory(word);
    if ((opcode & ~0x13U) == 4)
        return (Effect){.reads = rs | rt, .is_likely = opcode & 0x10};
    switch (opcode) {
    case 0: return special(word);
    case 1: return (Effect){.reads = rs, .is_call = word >> 20 & 1, .is_likely = word >> 17 & 1};
    case 2:
    case 3: return (Effect){.is_call = opcode == 3};
    case 12: return (Effect){.writes = rt, .operand = rs, .width = width_under_mask(word & 0xffff)};
    case 16: return word >> 23 & 1 ? (Effect){.reads = rt} : (Effect){.writes = rt};
    case 17: return coprocessor(word);
    default: return on_stack_pointer((Effect){.reads = rs, .writes = rt}, word);
    }
}
