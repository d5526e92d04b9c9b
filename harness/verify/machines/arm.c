/* ARM mode, for the behaviour check. The calling convention is Thumb's. */
#include "verify/machines/emulation.h"

#include <unicorn/unicorn.h>

enum { PC = 15, ALWAYS = 14 };

static int reg(uint32_t number) {
    return thumb_emulation.register_numbered(number & 15);
}

static Probe probe_arithmetic(uint32_t word) {
    uint32_t operation = word >> 21 & 15, constant = rotated_byte(word);
    bool is_immediate = word >> 25 & 1,
         compares = word >> 20 & 1 && (operation == 2 || operation == 10 || operation == 11);
    if (compares && is_immediate)
        return (Probe){.kind = PROBE_COMPARE,
                       .first = reg(word >> 16),
                       .constant = operation == 11 ? -constant : constant};
    if (compares)
        return (Probe){
            .kind = PROBE_COMPARE, .first = reg(word >> 16), .second = reg(word), .negates = operation == 11};
    if (!is_immediate && (word & 0x90) == 0x10)
        return (Probe){.kind = PROBE_SHIFT, .first = reg(word >> 8)};
    return (Probe){.kind = word == 0xe1a00000 ? PROBE_PADDING : PROBE_NONE};
}

static Probe probe(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4), format = word >> 25 & 7;
    Effect effect = arm_effect(code, offset);
    Flow flow = effect.is_call ? FLOW_ONWARD : word >> 28 == ALWAYS ? FLOW_AWAY : FLOW_BRANCH;
    if ((word & 0x0ffffff0) == 0x012fff10 || (word & 0x0ffffff0) == 0x01a0f000)
        return (Probe){.kind = PROBE_INDIRECT, .first = reg(word), .flow = flow};
    if (format == 5 || effect.writes & register_bit(PC))
        return (Probe){.kind = effect.reads & register_bit(PC) ? PROBE_TABLE : PROBE_NONE, .flow = flow};
    if ((word & 0xffff4000) == 0xe92d4000) /* GCC pushes argument registers in place of lowering sp */
        return (Probe){.kind = PROBE_RESERVE, .constant = (uint32_t)__builtin_popcount(word & 15)};
    return format < 2 && (word & 0x02000090) != 0x90 ? probe_arithmetic(word) : (Probe){0};
}

static uint32_t relocate(uint32_t word, const LbLink *link, uint32_t place, uint32_t value) {
    return link->part == LB_PART_CALL ? (word & 0xff000000) | ((value - place - 8) >> 2 & 0x00ffffff) : value;
}

static const uint32_t bx_lr[] = {0xe12fff1e};

const Emulation arm_emulation = {
    .encoding = "ARM mode",
    ARM_CONVENTION,
    .mode = UC_MODE_ARM,
    .gate = SNIPPET(bx_lr, 0),
    .exit = SNIPPET(bx_lr, 0),
    .probe = probe,
    .effect = arm_effect,
    .register_numbered = reg,
    .relocate = relocate,
};
