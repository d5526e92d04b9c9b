/* Thumb, for the behaviour check. */
#include "verify/machines/emulation.h"

#include <unicorn/unicorn.h>

static int reg(uint32_t number) {
    static const int last[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    return number < 13 ? UC_ARM_REG_R0 + (int)number : last[number - 13];
}

static Probe probe_arithmetic(uint32_t half) {
    int first = reg(half & 7), second = reg(half >> 3 & 7);
    switch (half >> 6 & 15) {
    case 2:
    case 3:
    case 4: return (Probe){.kind = PROBE_SHIFT, .first = second};
    case 10: return (Probe){.kind = PROBE_COMPARE, .first = first, .second = second};
    case 11: return (Probe){.kind = PROBE_COMPARE, .first = first, .second = second, .negates = true};
    default: return (Probe){0};
    }
}

static Probe probe_high_registers(uint32_t half) {
    uint32_t first = (half & 7) | (half >> 4 & 8), operation = half >> 8 & 3;
    int second = reg(half >> 3 & 15);
    if (operation == 1)
        return (Probe){.kind = PROBE_COMPARE, .first = reg(first), .second = second};
    if (operation == 3 || (operation == 2 && first == 15))
        return (Probe){.kind = PROBE_INDIRECT, .first = second, .flow = FLOW_AWAY};
    return (Probe){0};
}

static Probe probe(const LbCode *code, uint32_t offset) {
    uint32_t half = code_read(code, offset, 2);
    if (half == 0 || half == 0x46c0)
        return (Probe){.kind = PROBE_PADDING};
    if (half >> 11 == 5)
        return (Probe){.kind = PROBE_COMPARE, .first = reg(half >> 8 & 7), .constant = half & 255};
    if (half >> 10 == 0x10)
        return probe_arithmetic(half);
    if (half >> 10 == 0x11)
        return probe_high_registers(half);
    if (half >> 8 == 0xb5) /* GCC pushes argument registers in place of lowering sp */
        return (Probe){.kind = PROBE_RESERVE, .constant = (uint32_t)__builtin_popcount(half & 15)};
    if (half >> 8 == 0xbd)
        return (Probe){.flow = FLOW_AWAY};
    if (half >> 12 == 13 && half >> 8 < 0xde)
        return (Probe){.flow = FLOW_BRANCH};
    if (half >> 11 == 0x1c)
        return (Probe){.flow = FLOW_AWAY};
    return (Probe){0};
}

static uint32_t relocate(uint32_t word, const LbLink *link, uint32_t place, uint32_t value) {
    if (link->part != LB_PART_CALL)
        return value;
    uint32_t distance = (value - (place + 4)) >> 1;
    if ((word & 0xf800) == 0xe000)
        return (word & 0xfffff800) | (distance & 0x7ff);
    return 0xf800f000 | (distance >> 11 & 0x7ff) | (distance & 0x7ff) << 16;
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static int calls_through(const char *name) {
    static const char *const names[] = {"r0", "r1", "r2", "r3", "r4", "r5",  "r6",  "r7",
                                        "r8", "r9", "sl", "fp", "ip", "r10", "r11", "r12"};
    const char *suffix = after(name, "_call_via_");
    for (uint32_t i = 0; suffix && i < COUNT(names); i++)
        if (strcmp(suffix, names[i]) == 0)
            return (int)(i < 13 ? i : i - 3);
    return -1;
}

static Quirk quirk(const char *name) {
    const char *form = after(name, "__gnu_thumb1_case_");
    return form && strlen(form) >= 2 ? QUIRK_SWITCHES : QUIRK_NONE;
}

/* A case helper finds its table at the return address, and returns to the case that r0 picks. */
static void run_helper(Cpu *cpu, const char *name) {
    const char *form = after(name, "__gnu_thumb1_case_");
    uint32_t size = form[1] == 'q' ? 1 : form[1] == 'h' ? 2 : 4;
    uint32_t table = cpu->get(cpu->run, UC_ARM_REG_LR) & ~1U;
    if (size == 4)
        table = (table + 2) & ~3U;
    uint32_t entry = cpu->load(cpu->run, table + size * cpu->get(cpu->run, UC_ARM_REG_R0), (int)size);
    if (form[0] == 's')
        entry = sign_extended(entry, (int)size * 8);
    cpu->set(cpu->run, UC_ARM_REG_LR, (table + (size == 4 ? entry : 2 * entry)) | 1);
}

static const uint32_t bx_lr[] = {0x47704770};

const Emulation thumb_emulation = {
    .encoding = "thumb",
    ARM_CONVENTION,
    .mode = UC_MODE_THUMB,
    .code_bit = 1,
    .gate = SNIPPET(bx_lr, 0),
    .exit = SNIPPET(bx_lr, 0),
    .probe = probe,
    .effect = thumb_effect,
    .register_numbered = reg,
    .relocate = relocate,
    .calls_through = calls_through,
    .quirk = quirk,
    .run_helper = run_helper,
};
