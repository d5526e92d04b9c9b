/* The effects of Thumb instructions. */
#include "verify/machines/effect.h"

enum { SP = 13, LR = 14, PC = 15 };

static Registers low(uint32_t field) {
    return register_bit(field & 7);
}

static Effect computes(Registers result, Registers operands) {
    return (Effect){.reads = operands, .writes = result | FLAGS};
}

static Effect shift_or_sum(uint32_t half) {
    Registers result = low(half), source = low(half >> 3);
    if ((half & 0xffc0) == 0 || (half & 0xffc0) == 0x1c00)
        return (Effect){.writes = result | FLAGS, .operand = source, .is_copy = true};
    if (half >> 11 == 0)
        return (Effect){
            .writes = result | FLAGS, .operand = source, .width = width_under_shift(half >> 6 & 31)};
    return computes(result, source | (half >> 10 == 6 ? low(half >> 6) : 0));
}

static Effect arithmetic(uint32_t half) {
    Registers first = low(half), second = low(half >> 3);
    switch (half >> 6 & 15) {
    case 5:
    case 6: return computes(first, first | second | FLAGS);
    case 8:
    case 10:
    case 11: return computes(0, first | second);
    case 9:
    case 15: return computes(first, second);
    default: return computes(first, first | second);
    }
}

/* A compiler pops the return address into the lowest register that holds no result. */
static Effect exchange(uint32_t target, uint32_t previous) {
    bool is_popped = target < 8 && previous == (0xbc00 | 1U << target);
    bool follows_drop = target == 3 && (previous & 0xff80) == 0xb000;
    return (Effect){.reads = register_bit(target),
                    .is_return = target == LR || is_popped || follows_drop,
                    .shows_result = is_popped && target < 3,
                    .result_words = (uint8_t)target};
}

static Effect high_registers(uint32_t half, uint32_t previous) {
    uint32_t first = (half & 7) | (half >> 4 & 8), second = half >> 3 & 15, operation = half >> 8 & 3;
    if (operation == 3 || (operation == 2 && first == PC))
        return exchange(second, previous);
    if (operation == 1)
        return computes(0, register_bit(first) | register_bit(second));
    Effect effect = {
        .writes = register_bit(first), .operand = register_bit(second), .is_copy = operation == 2};
    effect.reads = operation == 0 ? effect.writes : 0;
    if (second == SP)
        effect.access = (Access){.kind = ACCESS_ADDRESS, .on_stack = true};
    if (first == SP && operation == 0)
        effect.stack_change = -LARGE_FRAME;
    return effect;
}

static Effect single_access(uint32_t half) {
    static const uint8_t indexed_sizes[] = {4, 2, 1, 1, 4, 2, 1, 2};
    Access access = {.kind = half & 0x800 ? ACCESS_LOAD : ACCESS_STORE, .size = 4};
    if (half >> 12 == 9) {
        access.on_stack = true;
        access.offset = (int32_t)(4 * (half & 255));
        return effect_of_access(access, low(half >> 8), 0);
    }
    if (half >> 12 != 5) {
        access.size = half >> 12 == 6 ? 4 : half >> 12 == 7 ? 1 : 2;
        return effect_of_access(access, low(half), low(half >> 3));
    }
    uint32_t form = half >> 9 & 7;
    access = (Access){.kind = form < 3 ? ACCESS_STORE : ACCESS_LOAD,
                      .size = indexed_sizes[form],
                      .is_signed = form % 4 == 3};
    return effect_of_access(access, low(half), low(half >> 3) | low(half >> 6));
}

static Effect push_or_pop(uint32_t half) {
    Registers list = half & 255;
    int32_t size = 4 * __builtin_popcount(half & 0x1ff);
    if (half & 0x800)
        return (Effect){.writes = list, .byproducts = list, .stack_change = size, .is_return = half & 0x100};
    Access access = {ACCESS_STORE, (uint8_t)size, .is_multiple = true, .on_stack = true, .offset = -size};
    return (Effect){.operand = list, .access = access, .stack_change = -size};
}

static Effect multiple_access(uint32_t half) {
    Access access = {half & 0x800 ? ACCESS_LOAD : ACCESS_STORE, 4, .is_multiple = true};
    Effect effect = effect_of_access(access, half & 255, low(half >> 8));
    effect.byproducts = effect.reads & ~effect.writes;
    effect.writes |= effect.reads;
    return effect;
}

static Effect address_or_stack(uint32_t half) {
    if (half >> 8 == 0xb0)
        return (Effect){.stack_change = (int32_t)(half & 127) * (half & 128 ? -4 : 4)};
    if (half >> 12 == 11)
        return (half & 0x600) == 0x400 ? push_or_pop(half) : (Effect){0};
    Access access = {ACCESS_ADDRESS, .on_stack = true, .offset = (int32_t)(4 * (half & 255))};
    return (Effect){.writes = low(half >> 8), .access = half & 0x800 ? access : (Access){0}};
}

Effect thumb_effect(const LbCode *code, uint32_t offset) {
    static const Registers system_registers = 15;
    uint32_t half = code_read(code, offset, 2), previous = offset >= 2 ? code_read(code, offset - 2, 2) : 0;
    switch (half >> 12) {
    case 0:
    case 1: return shift_or_sum(half);
    case 2:
    case 3: return computes(half >> 11 == 5 ? 0 : low(half >> 8), half >> 11 == 4 ? 0 : low(half >> 8));
    case 4:
        if (half & 0x800)
            return (Effect){.writes = low(half >> 8)};
        return half & 0x400 ? high_registers(half, previous) : arithmetic(half);
    case 10:
    case 11: return address_or_stack(half);
    case 12: return multiple_access(half);
    case 13:
        /* Which registers a system call reads is the system's own affair, as with a push. */
        if (half >> 8 == 0xdf)
            return (Effect){.operand = system_registers,
                            .access = {ACCESS_STORE, .is_multiple = true, .on_stack = true}};
        return (Effect){.reads = FLAGS};
    case 14: return (Effect){0};
    case 15: return (Effect){.is_call = true};
    default: return single_access(half);
    }
}
