/* ARMv4T in unified syntax. An encoding that the assembler would never choose is written as .inst. */
#include "object/listing.h"

static const char *const registers[16] = {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7",
                                          "r8", "sb", "sl", "fp", "ip", "sp", "lr", "pc"};

/* Capstone accepts later architectures' instructions, and the assembler prefers the 8-bit form of
 * `adds r0, r0, #1` and refuses what is unpredictable. */
static bool has_spelling(uint32_t half) {
    bool same_registers = (half & 7) == (half >> 3 & 7), low_registers = !(half & 0xc0);
    if ((half & 0xfc00) == 0x1c00)
        return !same_registers;
    if ((half & 0xff00) == 0x4700)
        return !(half & 0x87);
    if ((half & 0xfc00) == 0x4400)
        return !low_registers && (half & 0xffed) != 0x46ed && (half & 0xff87) != 0x4587 &&
               (half & 0xff78) != 0x4578;
    if ((half & 0xffc0) == 0x4340)
        return !same_registers;
    if ((half & 0xff00) == 0xb000)
        return half != 0xb080;
    if ((half & 0xf000) == 0xb000)
        return (half & 0x0600) == 0x0400 && half & 0x1ff;
    if ((half & 0xf000) == 0xc000)
        return half & 0xff;
    return (half & 0xff00) != 0xde00 && half < 0xe800;
}

static void spell_thumb(Text *text, const Spelling *spelling) {
    uint32_t half = spelling->word;
    if (spelling->insn->size == 4)
        text_format(text, "bl %s", spelling->address);
    else if (half == 0x46c0)
        text_add(text, "nop");
    else if (!spelling->mnemonic || !has_spelling(half))
        text_format(text, ".inst.n 0x%04x", half);
    else if (spelling->insn->reach == REACH_POOL && spelling->address)
        text_format(text, "%s r%u, %s", half < 0xa000 ? "ldr" : "adr", half >> 8 & 7, spelling->address);
    else if (spelling->address)
        spell_with_last_operand(text, spelling, spelling->address);
    else if ((half & 0xf800) == 0xa000)
        text_format(text, "add r%u, pc, #%u", half >> 8 & 7, (half & 0xff) * 4);
    else if ((half & 0xffc0) == 0x4340)
        text_format(text, "muls r%u, r%u", half & 7, half >> 3 & 7);
    else if ((half & 0xff00) == 0x4400)
        text_format(text, "add %s, %s", registers[(half & 7) | (half >> 4 & 8)], registers[half >> 3 & 15]);
    else
        spell_plainly(text, spelling);
}

static void spell_arm(Text *text, const Spelling *spelling) {
    uint32_t word = spelling->word;
    bool moves_one_register = (word & 0x0e000000) == 0x08000000 && __builtin_popcount(word & 0xffff) < 2;
    if (!spelling->mnemonic || (!spelling->address && (word >> 28 == 0xf || moves_one_register)))
        text_format(text, ".inst 0x%08x", word);
    else if (spelling->insn->reach == REACH_POOL && spelling->address)
        text_format(text, "%s%s %s, %s", word & 0x04000000 ? "ldr" : "adr", spelling->mnemonic + 3,
                    registers[word >> 12 & 15], spelling->address);
    else if (spelling->address)
        spell_with_last_operand(text, spelling, spelling->address);
    else
        spell_plainly(text, spelling);
}

static void spell(Text *text, const Spelling *spelling) {
    (spelling->insn->is_foreign ? spell_arm : spell_thumb)(text, spelling);
}

const Syntax thumb_syntax = {
    .arch = CS_ARCH_ARM,
    .mode = CS_MODE_THUMB,
    .foreign_mode = CS_MODE_ARM,
    .prelude = "\t.syntax unified\n",
    .enter_native = ".thumb",
    .enter_foreign = ".arm",
    .native_entry = ".thumb_func",
    .spell = spell,
};
