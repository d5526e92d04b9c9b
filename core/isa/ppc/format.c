/* PowerPC objects: their relocations, and the shape of each instruction as the scorer sees it.
 * Addends are in the relocation table, never in the code. */
#include "object/format.h"

enum { LONG_FIELD = 0x03fffffc, SHORT_FIELD = 0x0000fffc };
enum { D = 0x03e00000, A = 0x001f0000, B = 0x0000f800, C = 0x000007c0, EXTENDED = 0x000007fe };

static const RelocationType relocation_types[] = {
    {R_PPC_ADDR16_HA, LB_PART_HIGH, 0xffff, false},
    {R_PPC_ADDR16_HI, LB_PART_UPPER, 0xffff, false},
    {R_PPC_ADDR16_LO, LB_PART_LOW, 0xffff, false},
    {R_PPC_REL24, LB_PART_CALL, LONG_FIELD, false},
    {R_PPC_LOCAL24PC, LB_PART_CALL, LONG_FIELD, false},
    {R_PPC_REL14, LB_PART_CALL, SHORT_FIELD, false},
    {R_PPC_ADDR32, LB_PART_WORD, ~0U, false},
    {R_PPC_UADDR32, LB_PART_WORD, ~0U, false},
    {R_PPC_REL32, LB_PART_WORD, ~0U, true},
    /* The linker picks the base register too. */
    {R_PPC_EMB_SDA21, LB_PART_SMALL_DATA, A | 0xffff, false},
    {R_PPC_SDAREL16, LB_PART_SMALL_DATA, 0xffff, false},
    {R_PPC_NONE, LB_PART_WORD, 0, false},
};

#define MAJOR 0xfc000000U
#define OP(number) ((uint32_t)(number) << 26)

static const Encoding encodings[] = {
    {MAJOR, OP(16), 0, MAJOR, 0x001c0000, 0},                        /* bc */
    {MAJOR, OP(18), 0, MAJOR, 0, 0},                                 /* b */
    {0xfc0003fe, OP(19) | 0x20, 0, MAJOR | EXTENDED, 0x001c0000, 0}, /* bclr, bcctr */
    {0xf8000000, OP(20), 0, MAJOR, D | A, 0xfffe},                   /* rlwimi, rlwinm */
    {MAJOR, OP(23), 0, MAJOR, D | A | B, EXTENDED},                  /* rlwnm */
    {0xfc0007fe, OP(31) | 0x670, 0, MAJOR | EXTENDED, D | A, B},     /* srawi */
    {0xfc0006fe, OP(31) | 0x2a6, 0, MAJOR | EXTENDED, D, 0},         /* mfspr, mtspr */
    {MAJOR, OP(19), 0, MAJOR | EXTENDED, D | A | B, 0},
    {MAJOR, OP(31), 0, MAJOR | EXTENDED, D | A | B, 0},
    {0xec000020, OP(59) | 0x20, 0, MAJOR | 0x3e, D | A | B | C, 0}, /* floating arithmetic */
    {0xec000000, OP(59), 0, MAJOR | EXTENDED, D | A | B, 0},
    {MAJOR, OP(4), 0, MAJOR | 0x3e, D | A | B | C, 0}, /* paired singles */
    {0, 0, 0, MAJOR, D | A, 0xffff},
};

static void describe(const LbFunction *function, Insn *insn) {
    uint32_t word = insn->bits = function_read(function, insn->offset, 4);
    insn->size = 4;
    describe_encoding(encodings, insn);
    bool is_long = word >> 26 == 18, is_absolute = word & 2;
    if ((!is_long && word >> 26 != 16) || is_absolute)
        return;
    insn->reach = word & 1 ? REACH_CALL : REACH_BRANCH;
    insn->target = (int32_t)insn->offset + sign_extend_field(word & ~3U, is_long ? 26 : 16);
    insn->bits &= ~(uint32_t)(is_long ? LONG_FIELD : SHORT_FIELD);
}

static bool is_padding(const LbFunction *function, const Insn *last) {
    uint32_t word = function_read(function, last->offset, last->size);
    return word == 0 || word == 0x60000000;
}

static Effect effect_of(uint32_t word) {
    enum {
        STWU_SP = 0x9421,
        ADDI_SP = 0x3821,
        MFLR = 0x7c0802a6,
        RFI = 0x4c000064,
        BLR = 0x4e800020,
        BCTR = 0x4e800420
    };
    if (word >> 16 == STWU_SP || (word & ~(uint32_t)D) == MFLR)
        return EFFECT_OPENS;
    if (word >> 15 == ADDI_SP << 1)
        return EFFECT_CLOSES;
    if (word >> 26 == 18)
        return word & 1 ? EFFECT_CALLS : EFFECT_JUMPS;
    if (word == (BLR | 1) || word == (BCTR | 1))
        return EFFECT_CALLS;
    return word == BLR || word == RFI ? EFFECT_LEAVES : word == BCTR ? EFFECT_SWITCHES : EFFECT_NONE;
}

extern const Syntax ppc_syntax;

const Format ppc_format = {
    .machine = EM_PPC,
    .unit = 4,
    .relocation_types = relocation_types,
    .relocation_type_count = COUNT(relocation_types),
    .syntax = &ppc_syntax,
    .describe = describe,
    .effect_of = effect_of,
    .is_padding = is_padding,
};
