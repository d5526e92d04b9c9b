/* Big-endian MIPS o32, for the behaviour check.
 *
 * Unicorn 2.0 cannot read or write a float register, so the snippets carry $f12 to $f15 in $t0 to
 * $t3, and $f0 and $f1 in $t4 and $t5. */
#include "verify/machines/emulation.h"

#include <unicorn/unicorn.h>

static int reg(uint32_t number) {
    return UC_MIPS_REG_0 + (int)(number & 31);
}

static Probe probe_special(uint32_t word, int rs, int rt) {
    switch (word & 63) {
    case 4:
    case 6:
    case 7: return (Probe){.kind = PROBE_SHIFT, .first = rs};
    case 8: return (Probe){.kind = PROBE_INDIRECT, .first = rs, .flow = FLOW_AWAY};
    case 9: return (Probe){.kind = PROBE_INDIRECT, .first = rs};
    case 13: return (Probe){.kind = PROBE_PADDING}; /* break: only undefined behaviour gets there */
    case 26:
    case 27: return (Probe){.kind = PROBE_DIVIDE, .first = rs, .second = rt};
    case 38: /* xor, before a test for zero */
    case 42:
    case 43: return (Probe){.kind = PROBE_COMPARE, .first = rs, .second = rt};
    default: return (Probe){.kind = word ? PROBE_NONE : PROBE_PADDING};
    }
}

static Probe probe_branch(uint32_t word) {
    uint32_t opcode = word >> 26 & 15;
    Probe found = {.kind = PROBE_COMPARE, .first = reg(word >> 21), .flow = FLOW_BRANCH};
    if (opcode == 4 || opcode == 5)
        found.second = reg(word >> 16);
    if (opcode == 4 && found.first == found.second)
        return (Probe){.flow = FLOW_AWAY};
    return found;
}

static Probe probe_float(uint32_t word) {
    uint32_t format = word >> 21 & 31, operation = word & 63;
    if (format == 8)
        return (Probe){.flow = FLOW_BRANCH};
    return (Probe){.kind =
                       format >= 16 && (operation == 13 || operation == 36) ? PROBE_TRUNCATE : PROBE_NONE};
}

static Probe probe(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4), immediate = sign_extended(word, 16);
    uint32_t opcode = word >> 26;
    if (opcode == 1 || (opcode & ~0x13U) == 4)
        return probe_branch(word);
    switch (opcode) {
    case 0: return probe_special(word, reg(word >> 21), reg(word >> 16));
    case 2: return (Probe){.flow = FLOW_AWAY};
    case 10:
    case 11: return (Probe){.kind = PROBE_COMPARE, .first = reg(word >> 21), .constant = immediate};
    case 14: return (Probe){.kind = PROBE_COMPARE, .first = reg(word >> 21), .constant = word & 0xffff};
    case 17: return probe_float(word);
    default: return (Probe){0};
    }
}

static uint32_t relocate(uint32_t word, const LbLink *link, uint32_t place, uint32_t value) {
    bool is_jump = word >> 27 == 1;
    switch (link->part) {
    case LB_PART_WORD: return value;
    case LB_PART_CALL:
        if (is_jump)
            return (word & 0xfc000000) | (value >> 2 & 0x03ffffff);
        return (word & 0xffff0000) | ((value - place - 4) >> 2 & 0xffff);
    case LB_PART_HIGH: return (word & 0xffff0000) | high_half(value);
    default: return (word & 0xffff0000) | (value & 0xffff);
    }
}

#define FROM_FLOAT(gpr, fpr) (0x44000000U | (gpr) << 16 | (fpr) << 11)
#define TO_FLOAT(gpr, fpr) (0x44800000U | (gpr) << 16 | (fpr) << 11)
#define CLOBBER(fpr) TO_FLOAT(14, fpr), TO_FLOAT(15, (fpr) + 1)
#define RETURN 0x03e00008, 0

/* clang-format off */
static const uint32_t entry[] = {
    TO_FLOAT(8, 12), TO_FLOAT(9, 13), TO_FLOAT(10, 14), TO_FLOAT(11, 15), CLOBBER(0),
    0x44c0f800, /* ctc1 $zero, $31 */
};
static const uint32_t gate[] = {
    FROM_FLOAT(8, 12), FROM_FLOAT(9, 13), FROM_FLOAT(10, 14), FROM_FLOAT(11, 15),
    TO_FLOAT(12, 0), TO_FLOAT(13, 1), CLOBBER(2), CLOBBER(12), CLOBBER(14), RETURN,
};
static const uint32_t leave[] = {
    FROM_FLOAT(12, 0), FROM_FLOAT(13, 1),
    0x444ef800, /* cfc1 $t6, $31 */
    RETURN,
};
/* clang-format on */

static const FloatRegister float_arguments[] = {{UC_MIPS_REG_T0, UC_MIPS_REG_T1, FIRST_FLOAT + 12},
                                                {UC_MIPS_REG_T2, UC_MIPS_REG_T3, FIRST_FLOAT + 14}};

const Emulation mips_emulation = {
    .encoding = "mips",
    .arch = UC_ARCH_MIPS,
    .mode = UC_MODE_MIPS32 | UC_MODE_BIG_ENDIAN,
    .model = UC_CPU_MIPS32_24KF,
    .sp = UC_MIPS_REG_SP,
    .link = UC_MIPS_REG_RA,
    .small_data = UC_MIPS_REG_GP,
    .float_status = UC_MIPS_REG_T6,
    .invalid_bits = 0x40,
    .delay = 4,
    .arguments = {UC_MIPS_REG_A0, UC_MIPS_REG_A3},
    .argument_number = 4,
    .result_number = 2,
    .clobbered = 0x8300fffe | 0xfffffULL << FIRST_FLOAT,
    .stack_arguments = 16,
    .float_arguments = float_arguments,
    .float_argument_count = COUNT(float_arguments),
    .floats_take_words = true,
    .results = {UC_MIPS_REG_V0, UC_MIPS_REG_V1},
    .float_result = {UC_MIPS_REG_T4, UC_MIPS_REG_T5, FIRST_FLOAT},
    .scratch = {{UC_MIPS_REG_AT, UC_MIPS_REG_T7}, {UC_MIPS_REG_T8, UC_MIPS_REG_T9}},
    .saved = {{UC_MIPS_REG_S0, UC_MIPS_REG_S7}, {UC_MIPS_REG_FP, UC_MIPS_REG_FP}},
    .entry = SNIPPET(entry, 0),
    .gate = SNIPPET(gate, 4),
    .exit = SNIPPET(leave, 3),
    .probe = probe,
    .effect = mips_effect,
    .register_numbered = reg,
    .relocate = relocate,
};
