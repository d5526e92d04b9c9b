/* The Thumb decoder against objdump, over every halfword. */
#include "isa/thumb/decode.h"
#include "lib/assemble.h"
#include "object/format.h"

#include <endian.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

/* Each halfword is followed by nops, which end an `it` block and complete a longer instruction. */
enum { HALFWORDS = 65536, SPACING = 10, NOP = 0x46c0, ARMV4T_HALFWORDS = 56062 };

static const char *const names[] = {
    [THUMB_MOV] = "mov",       [THUMB_MVN] = "mvn",     [THUMB_NEG] = "neg", [THUMB_ADD] = "add",
    [THUMB_SUB] = "sub",       [THUMB_ADC] = "adc",     [THUMB_SBC] = "sbc", [THUMB_MUL] = "mul",
    [THUMB_AND] = "and",       [THUMB_ORR] = "orr",     [THUMB_EOR] = "eor", [THUMB_BIC] = "bic",
    [THUMB_LSL] = "lsl",       [THUMB_LSR] = "lsr",     [THUMB_ASR] = "asr", [THUMB_ROR] = "ror",
    [THUMB_CMP] = "cmp",       [THUMB_CMN] = "cmn",     [THUMB_TST] = "tst", [THUMB_LOAD] = "ldr",
    [THUMB_STORE] = "str",     [THUMB_LITERAL] = "ldr", [THUMB_ADR] = "add", [THUMB_LDM] = "ldmia",
    [THUMB_STM] = "stmia",     [THUMB_B] = "b",         [THUMB_BL] = "bl",   [THUMB_BX] = "bx",
    [THUMB_UNMODELLED] = "svc"};

static void add_operand(Text *text, Operand operand) {
    if (operand.kind != OPERAND_NONE)
        text_format(text, operand.kind == OPERAND_REGISTER ? " r%d" : " #%d", operand.value);
}

static const char *spell(Arena *arena, const ThumbInsn *insn) {
    static const char *const conditions[] = {"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                             "hi", "ls", "ge", "lt", "gt", "le", ""};
    static const char *const widths[] = {"", "b", "h", "", ""};
    Text text = {.arena = arena};
    bool shows_flags = insn->sets_flags && insn->op < THUMB_CMP;
    bool is_stacked = insn->writes_back && insn->a.value == SP;
    const char *name = !is_stacked ? names[insn->op] : insn->descends ? "push" : "pop";
    text_format(&text, "%s%s%s%s", name, shows_flags || insn->is_signed ? "s" : "", widths[insn->width],
                conditions[insn->condition]);
    add_operand(&text, insn->to == NO_REGISTER ? NO_OPERAND : REG(insn->to));
    add_operand(&text, is_stacked ? NO_OPERAND : insn->a);
    add_operand(&text, insn->b);
    for (int i = 0; i <= PC; i++)
        add_operand(&text, insn->list >> i & 1 ? REG(i) : NO_OPERAND);
    if (insn->op == THUMB_LITERAL || insn->op == THUMB_ADR)
        text_format(&text, " r15 #%u", insn->target - ((insn->at + 4) & ~3U));
    if (insn->op == THUMB_B)
        text_format(&text, " 0x%x", insn->target);
    return text_string(&text);
}

static const char *by_number(const char *word) {
    return !strcmp(word, "sp") ? "r13" : !strcmp(word, "lr") ? "r14" : !strcmp(word, "pc") ? "r15" : word;
}

/* objdump's line in the same form: no punctuation, and a destination that is also a source given twice. */
static const char *normalise(Arena *arena, char *listed) {
    static const char separators[] = " \t\n,[]{}!";
    VEC(const char *) words = {0};
    Text text = {.arena = arena};
    listed[strcspn(listed, "@;")] = 0;
    for (char *rest, *word = strtok_r(listed, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        PUSH(arena, words, word);
    if (!words.count)
        return "";
    const char *name = arena_format(arena, "%.*s", (int)strcspn(words.items[0], "."), words.items[0]);
    if (strcmp(name, "nop") == 0)
        return "mov r8 r8";
    bool repeats = words.count == 3 && strstr("add sub adc sbc mul and orr eor bic lsl lsr asr ror",
                                              arena_format(arena, "%.3s", name));
    text_add(&text, name);
    for (int i = repeats ? 0 : 1; i < words.count; i++)
        text_format(&text, strcmp(name, "svc") == 0 ? " #%s" : " %s", by_number(words.items[MAX(i, 1)]));
    return text_string(&text);
}

static LbFunction every_halfword(Arena *arena) {
    uint16_t *halves = NEW_ARRAY(arena, uint16_t, HALFWORDS * SPACING / 2);
    LbFunction function = {
        .isa = lb_isa_find("thumb"), .bytes = (uint8_t *)halves, .size = HALFWORDS * SPACING};
    for (int i = 0; i < HALFWORDS * SPACING / 2; i++)
        halves[i] = htole16((uint16_t)(i % (SPACING / 2) ? NOP : i / (SPACING / 2)));
    for (uint32_t offset = 0; offset < function.size; offset += SPACING) {
        PUSH(arena, function.insns, (Insn){.offset = offset});
        function.isa->format->describe(&function, &LAST(function.insns));
    }
    return function;
}

/* What objdump knows from later architectures, the halves of a long instruction, and empty register lists. */
static bool is_foreign_to_armv4t(uint32_t half, const char *listed) {
    static const char *const later[] = {"cb",  "sxt", "uxt", "rev",   "it", "blx", "bkpt", "cps", "set",
                                        "hlt", "udf", "nop", "yield", "wf", "sev", "bxns", "\t"};
    for (int i = 0; i < COUNT(later); i++)
        if (strncmp(listed, later[i], strlen(later[i])) == 0)
            return true;
    bool has_stray_bits = (half & 0xff80) == 0x4700 && half & 7;
    return half >= 0xe800 || has_stray_bits || strstr(listed, "{}");
}

static void every_halfword_agrees(void **state) {
    Arena *arena = lb_arena_new();
    LbFunction function = every_halfword(arena);
    const ThumbInsn *insns = thumb_decode(arena, &function);
    FILE *listing =
        run_on_bytes(arena, "arm-linux-gnueabi-objdump -D -z -b binary -m arm -M force-thumb,reg-names-raw",
                     function.bytes, function.size);
    char line[256];
    int seen = 0, modelled = 0, differing = 0;
    (void)state;
    while (fgets(line, sizeof line, listing)) {
        char *bytes = strchr(line, '\t'), *listed = bytes ? strchr(bytes + 1, '\t') : NULL;
        uint32_t offset = (uint32_t)strtoul(line, NULL, 16), half = offset / SPACING;
        if (!listed || offset % SPACING)
            continue;
        bool is_modelled = insns[half].op != THUMB_UNDEFINED;
        const char *ours = is_modelled ? spell(arena, &insns[half]) : "undefined";
        bool agrees = is_modelled ? strcmp(ours, normalise(arena, arena_string(arena, listed))) == 0
                                  : is_foreign_to_armv4t(half, listed + 1);
        seen++;
        modelled += is_modelled;
        if (!agrees && differing++ < 20)
            printf("# %04x is %s, but objdump says %s", half, ours, listed + 1);
    }
    assert_int_equal(pclose(listing), 0);
    assert_int_equal(differing, 0);
    assert_int_equal(seen, HALFWORDS);
    assert_int_equal(modelled, ARMV4T_HALFWORDS);
    lb_arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_halfword_agrees)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
