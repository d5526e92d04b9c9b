/* The effects of ARM-mode instructions. */
#include "verify/machines/effect.h"

enum { SP = 13, LR = 14, PC = 15, ALWAYS = 14, SETS_RETURN_ADDRESS = 0x01a0e00f };

static Registers named(uint32_t field) {
    return register_bit(field & 15);
}

static bool bit(uint32_t word, int number) {
    return word >> number & 1;
}

static Effect arithmetic(uint32_t word) {
    uint32_t operation = word >> 21 & 15, constant = rotated_byte(word);
    bool is_immediate = bit(word, 25), moves = operation == 13 || operation == 15;
    Registers first = moves ? 0 : named(word >> 16),
              second = is_immediate ? 0 : named(word) | (bit(word, 4) ? named(word >> 8) : 0);
    Registers writes = (operation >> 2 == 2 ? 0 : named(word >> 12)) | (bit(word, 20) ? FLAGS : 0);
    if (operation == 13 && !is_immediate && !(word & 0x70))
        return (Effect){.writes = writes,
                        .operand = second,
                        .width = width_under_shift(word >> 7 & 31),
                        .is_copy = !(word & 0xf80)};
    if (operation == 0 && is_immediate)
        return (Effect){.writes = writes, .operand = first, .width = width_under_mask(constant)};
    Effect effect = {.reads = first | second | (operation >= 5 && operation <= 7 ? FLAGS : 0),
                     .writes = writes};
    int32_t amount = !is_immediate ? LARGE_FRAME : (int32_t)constant;
    if (first == named(SP) && writes == first)
        effect.stack_change = operation == 2 ? -amount : amount;
    else if (first == named(SP))
        effect.access = (Access){ACCESS_ADDRESS, .on_stack = true, .offset = is_immediate ? amount : 0};
    return effect;
}

static Effect multiplication(uint32_t word) {
    Registers operands = named(word) | named(word >> 8), low = named(word >> 12), high = named(word >> 16);
    if (!bit(word, 23))
        return (Effect){.reads = operands | (bit(word, 21) ? low : 0),
                        .writes = high | (bit(word, 20) ? FLAGS : 0)};
    return (Effect){
        .reads = operands | (bit(word, 21) ? low | high : 0), .writes = low | high, .byproducts = low | high};
}

static Effect stepping(Effect effect, Registers base, int32_t amount) {
    effect.byproducts |= base;
    effect.writes |= base;
    if (base == named(SP)) {
        effect.stack_change = amount;
        effect.byproducts = effect.writes;
        effect.access.is_multiple = true;
    }
    return effect;
}

static Effect single_access(uint32_t word, bool is_half) {
    bool is_indexed = is_half ? !bit(word, 22) : bit(word, 25);
    int32_t amount = is_indexed ? 0
                                : (int32_t)(is_half ? (word >> 4 & 0xf0) | (word & 15) : word & 0xfff) *
                                      (bit(word, 23) ? 1 : -1);
    Access access = {.kind = bit(word, 20) ? ACCESS_LOAD : ACCESS_STORE,
                     .size = is_half         ? (bit(word, 5) ? 2 : 1)
                             : bit(word, 22) ? 1
                                             : 4,
                     .is_signed = is_half && bit(word, 6),
                     .on_stack = (word >> 16 & 15) == SP && !is_indexed,
                     .offset = bit(word, 24) ? amount : 0};
    Effect effect =
        effect_of_access(access, named(word >> 12), named(word >> 16) | (is_indexed ? named(word) : 0));
    return bit(word, 21) || !bit(word, 24) ? stepping(effect, named(word >> 16), amount) : effect;
}

static Effect multiple_access(uint32_t word) {
    int32_t size = 4 * __builtin_popcount(word & 0xffff);
    Access access = {.kind = bit(word, 20) ? ACCESS_LOAD : ACCESS_STORE,
                     .size = (uint8_t)size,
                     .is_multiple = bit(word, 21) || (word >> 16 & 15) != SP,
                     .on_stack = (word >> 16 & 15) == SP,
                     .offset = (bit(word, 23) ? 0 : -size) + (bit(word, 23) == bit(word, 24) ? 4 : 0)};
    Effect effect = effect_of_access(access, word & 0xffff, named(word >> 16));
    return bit(word, 21) ? stepping(effect, named(word >> 16), bit(word, 23) ? size : -size) : effect;
}

static Effect unconditional_effect(uint32_t word) {
    uint32_t format = word >> 25 & 7;
    if ((word & 0x0ffffff0) == 0x012fff10)
        return (Effect){.reads = named(word), .writes = named(PC)};
    if (format == 0 && (word & 0x90) == 0x90)
        return word & 0x60 ? single_access(word, true) : multiplication(word);
    switch (format) {
    case 0:
    case 1: return arithmetic(word);
    case 2:
    case 3: return single_access(word, false);
    case 4: return multiple_access(word);
    case 5: return (Effect){.is_call = bit(word, 24)};
    default: return (Effect){.operand = 15, .access = {ACCESS_STORE, .is_multiple = true, .on_stack = true}};
    }
}

Effect arm_effect(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4), previous = offset >= 4 ? code_read(code, offset - 4, 4) : 0;
    Effect effect = unconditional_effect(word);
    effect.is_conditional = word >> 28 != ALWAYS;
    if (effect.writes & named(PC)) {
        effect.is_call = (previous & 0x0fffffff) == SETS_RETURN_ADDRESS;
        effect.is_return =
            !effect.is_call && ((effect.reads | effect.operand) == named(LR) || effect.access.is_multiple);
    }
    return effect;
}
