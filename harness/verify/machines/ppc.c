/* 32-bit PowerPC under the System V and embedded ABIs, for the behaviour check. */
#include "util/names.h"
#include "verify/machines/emulation.h"

#include <unicorn/unicorn.h>

static int reg(uint32_t number) {
    return UC_PPC_REG_0 + (int)(number & 31);
}

static Probe probe_extended(uint32_t word) {
    int ra = reg(word >> 16), rb = reg(word >> 11);
    switch (word >> 1 & 1023) {
    case 0:
    case 32: return (Probe){.kind = PROBE_COMPARE, .first = ra, .second = rb};
    case 24:
    case 536:
    case 792: return (Probe){.kind = PROBE_SHIFT, .first = rb};
    case 459:
    case 491: return (Probe){.kind = PROBE_DIVIDE, .first = ra, .second = rb};
    default: return (Probe){0};
    }
}

/* bclr and bcctr. */
static Probe probe_indirect(uint32_t word, bool always) {
    uint32_t operation = word >> 1 & 1023;
    if (operation != 16 && operation != 528)
        return (Probe){0};
    Flow flow = word & 1 ? FLOW_ONWARD : always ? FLOW_AWAY : FLOW_BRANCH;
    int target = operation == 16 ? UC_PPC_REG_LR : UC_PPC_REG_CTR;
    return (Probe){.kind = PROBE_INDIRECT, .first = target, .flow = flow};
}

enum { NOP = 0x60000000 };

/* An unscaled psq_st or psq_l, plain or indexed, of f14 to f31 in the frame. Nothing that the emulator can
 * run sees the second single, and the first is saved as a double too. */
static bool saves_paired_single(uint32_t word) {
    bool is_access = (word & 0xec00f000) == 0xe0000000 || (word & 0xfc0007fd) == 0x1000000c;
    return is_access && (word >> 21 & 31) >= 14 && reg(word >> 16) == UC_PPC_REG_1;
}

static Probe probe(const LbCode *code, uint32_t offset) {
    uint32_t word = code_read(code, offset, 4);
    bool always = (word >> 21 & 0x14) == 0x14, links = word & 1;
    int ra = reg(word >> 16);
    if (saves_paired_single(word))
        return (Probe){.kind = PROBE_REPLACED, .constant = NOP};
    switch (word >> 26) {
    case 8: /* subfic and xori begin the comparisons that need no branch */
    case 11: return (Probe){.kind = PROBE_COMPARE, .first = ra, .constant = sign_extended(word, 16)};
    case 10: return (Probe){.kind = PROBE_COMPARE, .first = ra, .constant = word & 0xffff};
    case 26: return (Probe){.kind = PROBE_COMPARE, .first = reg(word >> 21), .constant = word & 0xffff};
    case 27: return (Probe){.kind = PROBE_COMPARE, .first = reg(word >> 21), .constant = word << 16};
    case 16: return (Probe){.flow = always ? FLOW_AWAY : FLOW_BRANCH};
    case 18: return (Probe){.flow = links ? FLOW_ONWARD : FLOW_AWAY};
    case 19: return probe_indirect(word, always);
    case 31: return probe_extended(word);
    case 59:
    case 63:
        return (Probe){.kind = (word >> 1 & 31) >= 28   ? PROBE_FUSED
                               : (word >> 2 & 511) == 7 ? PROBE_TRUNCATE
                                                        : PROBE_NONE};
    default: return (Probe){.kind = word == NOP ? PROBE_PADDING : PROBE_NONE};
    }
}

static uint32_t relocate(uint32_t word, const LbLink *link, uint32_t place, uint32_t value) {
    uint32_t reach = word >> 26 == 18 ? 0x03fffffc : 0xfffc;
    switch (link->part) {
    case LB_PART_WORD: return value;
    case LB_PART_CALL: return (word & ~reach) | ((value - place) & reach);
    case LB_PART_HIGH: return (word & 0xffff0000) | high_half(value);
    case LB_PART_LOW: return (word & 0xffff0000) | (value & 0xffff);
    case LB_PART_UPPER: return (word & 0xffff0000) | value >> 16;
    default: return (word & 0xffe00000) | 13U << 16 | (value & 0xffff);
    }
}

/* _savegpr_N and _restgpr_N keep rN to r31 below r11, and the _x forms also leave the function.
 * The float forms need move nothing, since no stub reads or clobbers what they keep. */
static Quirk quirk(const char *name) {
    bool moves = starts_with(name, "_save") || starts_with(name, "_rest");
    return moves && strlen(name) >= 11 && starts_with(name + 6, "pr_") ? QUIRK_KEEPS : QUIRK_NONE;
}

static void run_helper(Cpu *cpu, const char *name) {
    bool saves = name[1] == 's';
    char *suffix;
    uint32_t top = cpu->get(cpu->run, UC_PPC_REG_11), first = (uint32_t)strtoul(name + 9, &suffix, 10);
    for (uint32_t number = first; name[5] == 'g' && number < 32; number++) {
        uint32_t address = top - 4 * (32 - number);
        if (saves)
            cpu->store(cpu->run, address, 4, cpu->get(cpu->run, reg(number)));
        else
            cpu->set(cpu->run, reg(number), cpu->load(cpu->run, address, 4));
    }
    if (strcmp(suffix, "_x") == 0) {
        cpu->set(cpu->run, UC_PPC_REG_LR, cpu->load(cpu->run, top + 4, 4));
        cpu->set(cpu->run, UC_PPC_REG_1, top);
    }
}

static const uint32_t blr[] = {0x4e800020};

static const FloatRegister float_arguments[] = {
    {UC_PPC_REG_FPR1, 0, FIRST_FLOAT + 1}, {UC_PPC_REG_FPR2, 0, FIRST_FLOAT + 2},
    {UC_PPC_REG_FPR3, 0, FIRST_FLOAT + 3}, {UC_PPC_REG_FPR4, 0, FIRST_FLOAT + 4},
    {UC_PPC_REG_FPR5, 0, FIRST_FLOAT + 5}, {UC_PPC_REG_FPR6, 0, FIRST_FLOAT + 6},
    {UC_PPC_REG_FPR7, 0, FIRST_FLOAT + 7}, {UC_PPC_REG_FPR8, 0, FIRST_FLOAT + 8},
};

const Emulation ppc_emulation = {
    .encoding = "ppc",
    .arch = UC_ARCH_PPC,
    .mode = UC_MODE_PPC32 | UC_MODE_BIG_ENDIAN,
    .model = UC_CPU_PPC32_750_V3_1,
    .control = UC_PPC_REG_MSR,
    .control_bits = 0x2000, /* floats are available */
    .sp = UC_PPC_REG_1,
    .link = UC_PPC_REG_LR,
    .small_data = UC_PPC_REG_13,
    .float_status = UC_PPC_REG_FPSCR,
    .invalid_bits = 0x100,
    .inexact_bits = 0x02000000,
    .arguments = {UC_PPC_REG_3, UC_PPC_REG_10},
    .argument_number = 3,
    .result_number = 3,
    .clobbered = 0x1ff9 | 0x3fffULL << FIRST_FLOAT | 1ULL << FLAGS_NUMBER,
    .structs_by_address = true,
    .float_flag = UC_PPC_REG_CR1,
    .float_flag_bit = 2,
    .stack_arguments = 8,
    .float_arguments = float_arguments,
    .float_argument_count = COUNT(float_arguments),
    .results = {UC_PPC_REG_3, UC_PPC_REG_4},
    .float_result = {UC_PPC_REG_FPR1, 0, FIRST_FLOAT + 1},
    .scratch = {{UC_PPC_REG_0, UC_PPC_REG_0},
                {UC_PPC_REG_3, UC_PPC_REG_12},
                {UC_PPC_REG_CTR, UC_PPC_REG_CTR}},
    .float_scratch = {UC_PPC_REG_FPR0, UC_PPC_REG_FPR13},
    .float_saved = {UC_PPC_REG_FPR14, UC_PPC_REG_FPR31},
    .saved = {{UC_PPC_REG_14, UC_PPC_REG_31}},
    .gate = SNIPPET(blr, 0),
    .exit = SNIPPET(blr, 0),
    .probe = probe,
    .effect = ppc_effect,
    .register_numbered = reg,
    .relocate = relocate,
    .quirk = quirk,
    .run_helper = run_helper,
};
