/* The MIPS and PowerPC decoders against objdump: on seeded random words, and on all the code that GCC makes
 * of the bundled corpus. An instruction is compared as its name and the numbers among its operands. */
#include "isa/mips/decode.h"
#include "isa/ppc/decode.h"

#include <ctype.h>
#include <endian.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum { RANDOM_WORDS = 60000 };

typedef VEC(uint32_t) Words;

/* Writes the instruction as objdump would. False if the decoder does not model it. */
typedef bool Speller(Text *text, const void *insns, int index, uint32_t word);

static void add_number(Text *text, int64_t number) {
    text_format(text, " %d", (int32_t)number);
}

static void add_registers(Text *text, int a, int b, int c) {
    int numbers[] = {a, b, c};
    for (int i = 0; i < COUNT(numbers); i++)
        if (numbers[i] >= 0 && numbers[i] < 64)
            add_number(text, numbers[i] % 32);
}

static void spell_mips_operands(Text *text, const MipsInsn *insn) {
    bool is_access = insn->kind >= MIPS_LOAD && insn->kind <= MIPS_STORE_RIGHT;
    bool is_control = insn->kind == MIPS_READ_CONTROL || insn->kind == MIPS_WRITE_CONTROL;
    if (is_access) {
        add_registers(text, insn->d, insn->b, -1);
        add_number(text, insn->imm);
        add_number(text, insn->a);
    } else if (insn->kind == MIPS_BRANCH) {
        add_registers(text, insn->a, strpbrk(insn->name, "z1") ? -1 : insn->b, -1);
        add_number(text, insn->target);
    } else if (insn->kind == MIPS_MOVE && insn->d >= MIPS_F0) {
        add_registers(text, insn->a, insn->d, -1);
    } else {
        bool hides_link = insn->kind == MIPS_CALL_REGISTER && insn->d == MIPS_RA;
        add_registers(text, insn->kind == MIPS_DIVIDE ? 0 : hides_link ? -1 : insn->d, insn->a, insn->b);
        if (insn->kind == MIPS_UPPER)
            add_number(text, (uint32_t)insn->imm >> 16);
        else if (is_control || insn->kind == MIPS_NOP || (insn->kind == MIPS_COMPUTE && insn->b == MIPS_NONE))
            add_number(text, insn->imm);
    }
}

static bool spell_mips(Text *text, const void *insns, int index, uint32_t word) {
    const MipsInsn *insn = (const MipsInsn *)insns + index;
    if (insn->kind == MIPS_UNMODELLED)
        return false;
    if (insn->kind == MIPS_COMPUTE && insn->op == OP_SUB && insn->a == MIPS_ZERO) {
        text_format(text, "negu %d %d", insn->d, insn->b);
        return true;
    }
    text_add(text, insn->name);
    if (insn->result)
        text_add(text, insn->cls == CLASS_F32 ? ".s" : insn->cls == CLASS_F64 ? ".d" : ".w");
    spell_mips_operands(text, insn);
    /* The decoder leaves these fields to relocations, and to the code that knows traps. */
    if (insn->kind == MIPS_JUMP || insn->kind == MIPS_CALL)
        add_number(text, (word & 0x3ffffff) * 4);
    if (insn->kind == MIPS_BREAK && word >> 6)
        add_number(text, word >> 16);
    if ((insn->kind == MIPS_BREAK || insn->kind == MIPS_TRAP_IF) && word >> 6 & 0x3ff)
        add_number(text, word >> 6 & 0x3ff);
    return true;
}

static void spell_ppc_branch(Text *text, const PpcInsn *insn, uint32_t word) {
    uint32_t options = word >> 21 & 31;
    assert_true(word >> 26 == 18 || (insn->counts == !(options & 4) && (insn->bit < 0) == (options >= 16)));
    text_add(text, insn->links ? "l" : "");
    if (word >> 26 != 18) {
        add_number(text, (options & 21) | (insn->if_set ? 8 : 0) | (insn->if_zero ? 2 : 0));
        add_number(text, insn->bit < 0 ? (int)(word >> 16 & 31) : insn->bit - PPC_CR);
    }
    add_number(text, insn->a == PPC_NONE ? insn->target : 0);
}

static void spell_ppc_access(Text *text, const PpcInsn *insn) {
    add_registers(text, insn->d, insn->c, -1);
    if (insn->b == PPC_NONE)
        add_number(text, insn->imm);
    add_registers(text, MAX(insn->a, 0), insn->b, -1);
}

static void spell_ppc_mask(Text *text, uint32_t mask, uint32_t word) {
    bool wraps = mask & 1 && mask >> 31;
    if (mask == UINT32_MAX) {
        add_number(text, word >> 6 & 31);
        add_number(text, ((word >> 6) + 31) & 31);
        return;
    }
    add_number(text, wraps ? 32 - __builtin_ctz(~mask) : __builtin_clz(mask));
    add_number(text, wraps ? __builtin_clz(~mask) - 1 : 31 - __builtin_ctz(mask));
}

static void spell_ppc_plain(Text *text, const PpcInsn *insn, uint32_t word) {
    bool is_shifted = strstr(insn->name, "is");
    if (insn->kind == PPC_COMPARE)
        add_number(text, (insn->d - PPC_CR) / 4);
    if (insn->kind == PPC_COMPARE && insn->cls == CLASS_I32)
        add_number(text, 0);
    add_registers(text, insn->d, MAX(insn->a, 0), insn->c);
    add_registers(text, insn->b, -1, -1);
    if (is_shifted)
        add_number(text, insn->op == OP_ADD ? insn->imm >> 16 : (int32_t)((uint32_t)insn->imm >> 16));
    else if (insn->b == PPC_NONE && (word >> 26 < PPC_OPCODE_EXTENDED || insn->op == OP_SAR))
        add_number(text, insn->imm);
    if (insn->kind == PPC_ROTATE || insn->kind == PPC_INSERT)
        spell_ppc_mask(text, insn->mask, word);
}

static bool spell_ppc(Text *text, const void *insns, int index, uint32_t word) {
    const PpcInsn *insn = (const PpcInsn *)insns + index;
    if (insn->kind == PPC_UNMODELLED)
        return false;
    text_format(text, "%s%s", insn->name, insn->records ? "." : "");
    if (insn->kind == PPC_BRANCH)
        spell_ppc_branch(text, insn, word);
    else if (insn->kind >= PPC_LOAD && insn->kind <= PPC_STORE_MULTIPLE)
        spell_ppc_access(text, insn);
    else if (insn->kind == PPC_BIT_LOGIC)
        text_format(text, " %d %d %d", insn->d - PPC_CR, insn->a - PPC_CR, insn->b - PPC_CR);
    else if (insn->kind == PPC_MOVE_FIELD)
        text_format(text, " %d %d", (insn->d - PPC_CR) / 4, (insn->a - PPC_CR) / 4);
    else if (insn->kind == PPC_READ_CONDITIONS)
        text_format(text, " %d -1", insn->d);
    else if (insn->kind == PPC_WRITE_CONDITIONS)
        text_format(text, " %u %d", insn->mask, insn->a);
    else if (strstr(insn->name, "spr"))
        text_format(text, " %d %d", insn->d < PPC_LR ? insn->d : insn->d - PPC_LR + 8,
                    insn->a < PPC_LR ? insn->a : insn->a - PPC_LR + 8);
    else
        spell_ppc_plain(text, insn, word);
    return true;
}

/* objdump spells a condition bit as 4*cr1+eq. Returns where it ends, or NULL. */
static const char *read_condition_bit(Text *text, const char *at) {
    static const char *const names[] = {"lt", "gt", "eq", "so"};
    bool has_field = strncmp(at, "4*cr", 4) == 0;
    const char *name = has_field ? at + 6 : at;
    for (int i = 0; i < COUNT(names); i++)
        if (strncmp(name, names[i], 2) == 0) {
            add_number(text, (has_field ? 4 * (at[4] - '0') : 0) + i);
            return name + 2;
        }
    return NULL;
}

static const char *names_and_numbers(Arena *arena, const char *at) {
    Text text = {.arena = arena};
    text_append(&text, at, strcspn(at, " \t\n+-"));
    for (at += strcspn(at, " \t\n"); *at;) {
        char *end;
        const char *after_bit = read_condition_bit(&text, at);
        if (after_bit) {
            at = after_bit;
        } else if (isdigit((unsigned char)*at) || *at == '-') {
            add_number(&text, (int64_t)strtoull(at, &end, 0));
            at = MAX(end, at + 1);
        } else {
            at++;
        }
    }
    return text_string(&text);
}

static FILE *disassemble(Arena *arena, const char *objdump, const Words *words) {
    FILE *file = tmpfile();
    EACH (i, *words)
        fwrite(&(uint32_t){htobe32(words->items[i])}, 4, 1, file);
    fflush(file);
    FILE *listing =
        // NOLINTNEXTLINE(cert-env33-c): the test's own command
        popen(arena_format(arena, "%s -D -z -b binary -EB /dev/fd/%d", objdump, fileno(file)), "r");
    fclose(file);
    return listing;
}

/* Returns how many words the decoder models. objdump refuses some that have a reserved bit set. */
static int compare(Arena *arena, const char *objdump, const Words *words, const void *insns, Speller *spell) {
    FILE *listing = disassemble(arena, objdump, words);
    char line[256];
    int modelled = 0, differing = 0;
    while (fgets(line, sizeof line, listing)) {
        const char *bytes = strchr(line, '\t'), *listed = bytes ? strchr(bytes + 1, '\t') : NULL;
        int index = (int)strtol(line, NULL, 16) / 4;
        Text ours = {.arena = arena};
        if (!listed || listed[1] == '.' || !spell(&ours, insns, index, words->items[index]))
            continue;
        modelled++;
        if (strcmp(text_string(&ours), names_and_numbers(arena, listed + 1)) != 0 && differing++ < 20)
            printf("# %08x is %s, but objdump says %s", words->items[index], text_string(&ours), listed + 1);
    }
    assert_int_equal(pclose(listing), 0);
    assert_int_equal(differing, 0);
    return modelled;
}

/* Most uniform words are loads and immediates, so half get a crowded opcode and some empty fields. */
static Words random_words(Arena *arena, const uint32_t crowded[4]) {
    unsigned seed = 5;
    Words words = {0};
    for (int i = 0; i < RANDOM_WORDS; i++) {
        uint32_t word = (uint32_t)rand_r(&seed) << 16 ^ (uint32_t)rand_r(&seed);
        for (int shift = 6; i % 2 && shift < 26; shift += 5)
            word &= rand_r(&seed) % 3 ? UINT32_MAX : ~(31U << shift);
        PUSH(arena, words, i % 2 ? (word & 0x3ffffff) | crowded[i / 2 % 4] : word);
    }
    return words;
}

static Words corpus_words(Arena *arena, const char *prefix, const char *flags) {
    const char *command =
        arena_format(arena,
                     "object=$(mktemp) && for file in corpus/synthetic/*.c; do "
                     "%s-gcc -O2 -fno-pic %s -c $file -o $object && "
                     "%s-objcopy -O binary -j .text $object && cat $object; done; rm $object",
                     prefix, flags, prefix);
    // NOLINTNEXTLINE(cert-env33-c): the test's own command
    FILE *code = popen(command, "r");
    Words words = {0};
    for (uint32_t word; fread(&word, 4, 1, code);)
        PUSH(arena, words, be32toh(word));
    assert_int_equal(pclose(code), 0);
    assert_true(words.count > 10000);
    return words;
}

static int compare_mips(Arena *arena, Words words) {
    return compare(arena, "mips-linux-gnu-objdump -m mips:isa32 -M no-aliases,reg-names=numeric", &words,
                   mips_decode(arena, words.items, words.count), spell_mips);
}

static int compare_ppc(Arena *arena, Words words) {
    return compare(arena, "powerpc-linux-gnu-objdump -m powerpc -M ppc,raw", &words,
                   ppc_decode(arena, words.items, words.count), spell_ppc);
}

static void mips_random_words_agree(void **state) {
    Words words = random_words(*state, (uint32_t[]){0, 0, 0x44000000, 0x46000000});
    assert_true(compare_mips(*state, words) > RANDOM_WORDS / 4);
}

static void ppc_random_words_agree(void **state) {
    Words words = random_words(*state, (uint32_t[]){0x7c000000, 0x7c000000, 0x4c000000, 0xfc000000});
    assert_true(compare_ppc(*state, words) > RANDOM_WORDS / 4);
}

static void mips_corpus_is_all_modelled(void **state) {
    Words words = corpus_words(*state, "mips-linux-gnu", "-march=mips2 -mfp32 -mno-abicalls");
    assert_int_equal(compare_mips(*state, words), words.count);
}

static void ppc_corpus_is_all_modelled(void **state) {
    Words words = corpus_words(*state, "powerpc-linux-gnu", "-mcpu=750");
    assert_int_equal(compare_ppc(*state, words), words.count);
}

static void paired_singles_are_named(void **state) {
    const uint32_t words[] = {0x1021102a /* ps_add */, 0xe0230000 /* psq_l */, 0xe4230008 /* psq_lu */,
                              0xf3e30018 /* psq_st */, 0xf4230008 /* psq_stu */};
    const PpcInsn *insns = ppc_decode(*state, words, COUNT(words));
    for (int i = 0; i < COUNT(words); i++) {
        assert_int_equal(insns[i].kind, PPC_UNMODELLED);
        assert_string_equal(insns[i].name, "paired single");
    }
}

static int new_arena(void **state) {
    *state = lb_arena_new();
    return 0;
}

static int free_arena(void **state) {
    lb_arena_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mips_random_words_agree),     cmocka_unit_test(ppc_random_words_agree),
        cmocka_unit_test(mips_corpus_is_all_modelled), cmocka_unit_test(ppc_corpus_is_all_modelled),
        cmocka_unit_test(paired_singles_are_named),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, new_arena, free_arena);
}
