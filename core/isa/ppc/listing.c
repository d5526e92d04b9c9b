/* 32-bit PowerPC as GNU assembly with register names, which the assembler takes under -mregnames. */
#include "object/listing.h"

enum { OP_PAIRED = 4, OP_BC = 16, OP_B = 18, OP_CONDITION = 19, OP_FLOAT = 63 };

static uint32_t field(uint32_t word, int shift) {
    return word >> shift & 31;
}

/* Capstone drops cr0 and misreads the rarer conditions, so conditional branches are spelled here. */
static void spell_conditional(Text *text, uint32_t word, const char *via, const char *address) {
    static const char *const conditions[2][4] = {{"ge", "le", "ne", "ns"}, {"lt", "gt", "eq", "so"}};
    uint32_t options = field(word, 21), bit = field(word, 16), kind = options & ~1U;
    const char *link = word & 1 ? "l" : "", *comma = address ? ", " : "";
    bool is_backward = address && word & 0x8000;
    const char *hint = !(options & 1) ? "" : is_backward ? "-" : "+";
    if (kind == 4 || kind == 12) {
        text_format(text, "b%s%s%s%s", conditions[kind == 12][bit & 3], via, link, hint);
        if (bit >= 4)
            text_format(text, " cr%u%s", bit / 4, comma);
        else if (address)
            text_add(text, " ");
    } else if ((kind == 16 || kind == 18) && !bit && strcmp(via, "ctr") != 0) {
        text_format(text, "%s%s%s%s%s", kind == 16 ? "bdnz" : "bdz", via, link, hint, address ? " " : "");
    } else if (options == 20 && !bit && !address) {
        text_format(text, "b%s%s", via, link);
    } else {
        text_format(text, "bc%s%s %u, %u%s", via, link, options, bit, comma);
    }
    text_add(text, address ? address : "");
}

static bool spell_condition_logic(Text *text, uint32_t word) {
    static const struct {
        uint32_t extended;
        const char *mnemonic;
    } operations[] = {{33, "crnor"},  {129, "crandc"}, {193, "crxor"}, {225, "crnand"},
                      {257, "crand"}, {289, "creqv"},  {417, "crorc"}, {449, "cror"}};
    for (int i = 0; i < COUNT(operations); i++)
        if ((word & 0x7ff) == operations[i].extended << 1) {
            text_format(text, "%s %u, %u, %u", operations[i].mnemonic, field(word, 21), field(word, 16),
                        field(word, 11));
            return true;
        }
    return false;
}

static void spell_relocated(Text *text, const Spelling *spelling) {
    LbPart part = spelling->insn->ref->part;
    uint32_t word = spelling->word, major = word >> 26;
    /* sda21 leaves the base register to the linker, and so out of the row's bits. */
    bool is_sda21 = !(spelling->insn->bits & 0x001f0000);
    const char *suffix = part == LB_PART_HIGH    ? "ha"
                         : part == LB_PART_UPPER ? "h"
                         : part == LB_PART_LOW   ? "l"
                         : is_sda21              ? "sda21"
                                                 : "sdarel";
    const char *operand = arena_format(text->arena, "%s@%s", spelling->address, suffix);
    if (major >= 32)
        operand = arena_format(text->arena, "%s(r%u)", operand, field(word, 16));
    spell_with_last_operand(text, spelling, operand);
}

/* Capstone 4 does not extend the sign of these. */
static bool has_signed_immediate(uint32_t major) {
    return major == 7 || major == 8 || (major >= 11 && major <= 15);
}

static bool spell_branch(Text *text, const Spelling *spelling) {
    uint32_t word = spelling->word, major = word >> 26;
    if (major == OP_B && spelling->address)
        text_format(text, "%s %s", word & 1 ? "bl" : "b", spelling->address);
    else if (major == OP_BC && spelling->address)
        spell_conditional(text, word, "", spelling->address);
    else if (major == OP_CONDITION && (word & 0xfbfe) == 0x20)
        spell_conditional(text, word, word & 0x400 ? "ctr" : "lr", NULL);
    else
        return false;
    return true;
}

static void spell(Text *text, const Spelling *spelling) {
    uint32_t word = spelling->word, major = word >> 26;
    /* Capstone reads paired singles as vector instructions. */
    bool is_paired = major == OP_PAIRED || (major >= 56 && major <= 61 && major != 59);
    if (spell_branch(text, spelling) || (major == OP_CONDITION && spell_condition_logic(text, word)))
        return;
    if (major == OP_FLOAT && (word & 0x006007bf) == 0)
        text_format(text, "%s cr%u, f%u, f%u", word & 0x40 ? "fcmpo" : "fcmpu", field(word, 21) / 4,
                    field(word, 16), field(word, 11));
    else if (!spelling->mnemonic || is_paired || major == OP_B || major == OP_BC)
        text_format(text, ".4byte 0x%08x", word);
    else if ((word & 0xfc00fffe) == 0x7c000034)
        text_format(text, "cntlzw%s %s", word & 1 ? "." : "", spelling->operands);
    else if (spelling->address)
        spell_relocated(text, spelling);
    else if (has_signed_immediate(major))
        spell_with_last_operand(text, spelling, arena_format(text->arena, "%d", sign_extend_field(word, 16)));
    else
        spell_plainly(text, spelling);
}

const Syntax ppc_syntax = {
    .arch = CS_ARCH_PPC,
    .mode = CS_MODE_32,
    .prelude = "",
    .spell = spell,
};
