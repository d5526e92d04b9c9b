/* MIPS III as GNU assembly, with the assembler's macros and reordering off. */
#include "object/listing.h"

static const char *operator_for(LbPart part) {
    return part == LB_PART_HIGH ? "%hi" : part == LB_PART_LOW ? "%lo" : "%gp_rel";
}

static void spell_relocated(Text *text, const Spelling *spelling) {
    const char *base = strchr(spelling->operands, '(');
    spell_with_last_operand(text, spelling,
                            arena_format(text->arena, "%s(%s)%s", operator_for(spelling->insn->ref->part),
                                         spelling->address, base ? base : ""));
}

/* Capstone says `move` for three instructions, and the assembler takes it to mean `or`. */
static void spell_move(Text *text, const Spelling *spelling) {
    uint32_t function = spelling->word & 0x3f;
    const char *mnemonic = function == 0x21 ? "addu" : function == 0x2d ? "daddu" : "or";
    text_format(text, "%s %s, $zero", mnemonic, spelling->operands);
}

static void spell(Text *text, const Spelling *spelling) {
    const Insn *insn = spelling->insn;
    if (!spelling->mnemonic)
        text_format(text, ".4byte 0x%08x", spelling->word);
    else if (insn->ref && insn->ref->part != LB_PART_CALL)
        spell_relocated(text, spelling);
    else if (spelling->address)
        spell_with_last_operand(text, spelling, spelling->address);
    else if (strcmp(spelling->mnemonic, "move") == 0)
        spell_move(text, spelling);
    else
        spell_plainly(text, spelling);
}

const Syntax mips_syntax = {
    .arch = CS_ARCH_MIPS,
    .mode = CS_MODE_MIPS64,
    .prelude = "\t.set noat\n\t.set noreorder\n\t.set mips3\n",
    .spell = spell,
};
