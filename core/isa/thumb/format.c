/* ARM objects: their relocations, and the shape of each ARMv4T instruction as the scorer sees it.
 * A `bl` is one row, with its first halfword on top. */
#include "object/format.h"
#include "isa/thumb/decode.h"

enum { THUMB_NOP = 0x46c0, BL_FIELD = 0x07ff07ff, ARM_BRANCH_FIELD = 0x00ffffff };

static const RelocationType relocation_types[] = {
    {R_ARM_ABS32, LB_PART_WORD, ~0U, false},
    {R_ARM_THM_PC22, LB_PART_CALL, BL_FIELD, false},
    {R_ARM_THM_PC11, LB_PART_CALL, 0x07ff, false},
    {R_ARM_THM_PC9, LB_PART_CALL, 0x00ff, false},
    {R_ARM_PC24, LB_PART_CALL, ARM_BRANCH_FIELD, false},
    {R_ARM_CALL, LB_PART_CALL, ARM_BRANCH_FIELD, false},
    {R_ARM_JUMP24, LB_PART_CALL, ARM_BRANCH_FIELD, false},
    {R_ARM_TARGET1, LB_PART_WORD, ~0U, false},
    {R_ARM_V4BX, LB_PART_WORD, 0, false},
    {R_ARM_NONE, LB_PART_WORD, 0, false},
};

/* Each is from the instruction's own address. */
static int32_t bl_displacement(uint32_t halves) {
    return sign_extend_field((halves >> 16 & 0x7ff) << 11 | (halves & 0x7ff), 22) * 2 + 4;
}

static int32_t short_displacement(uint32_t half, int bits) {
    return sign_extend_field(half, bits) * 2 + 4;
}

static int32_t arm_displacement(uint32_t word) {
    return sign_extend_field(word, 24) * 4 + 8;
}

static int32_t addend_in_place(const uint8_t *at, bool big_endian, uint32_t field) {
    uint32_t half = read_unsigned(at, 2, big_endian);
    switch (field) {
    case 0x00ff: return short_displacement(half, 8);
    case 0x07ff: return short_displacement(half, 11);
    case BL_FIELD: return bl_displacement(half << 16 | read_unsigned(at + 2, 2, big_endian));
    case ARM_BRANCH_FIELD: return arm_displacement(read_unsigned(at, 4, big_endian));
    default: return (int32_t)read_unsigned(at, 4, big_endian);
    }
}

static void read_addends(const LbObject *object, Section *section) {
    EACH (i, section->relocations) {
        Relocation *relocation = &section->relocations.items[i];
        if (relocation->type)
            relocation->addend = addend_in_place(section->bytes + relocation->offset, object->big_endian,
                                                 relocation->type->field);
    }
}

/* A mnemonic goes by one of its encodings. */
enum { LSL = 0x0000, LSR = 0x0800, ASR = 0x1000, MOV = 0x2000, CMP = 0x2800, ADD = 0x3000, SUB = 0x3800 };
enum { STR = 0x5000, STRH = 0x5200, STRB = 0x5400, LOADS = 0x0800, BRANCH = 0xe000 };

static const Encoding thumb_encodings[] = {
    {0xffc0, 0x1c00, ADD, 0, 0x003f, 0}, /* with #0, which is how a low register is copied */
    {0xfe00, 0x1800, ADD, 0, 0x01ff, 0},
    {0xfe00, 0x1a00, SUB, 0, 0x01ff, 0},
    {0xfe00, 0x1c00, ADD, 0, 0x003f, 0x01c0},
    {0xfe00, 0x1e00, SUB, 0, 0x003f, 0x01c0},
    {0xffc0, 0x0000, MOV, 0, 0x003f, 0}, /* lsl #0 */
    {0xe000, 0x0000, LSL, 0x1800, 0x003f, 0x07c0},
    {0xe000, 0x2000, MOV, 0x1800, 0x0700, 0x00ff}, /* mov, cmp, add, sub */
    {0xffc0, 0x4080, LSL, 0, 0x003f, 0},
    {0xffc0, 0x40c0, LSR, 0, 0x003f, 0},
    {0xffc0, 0x4100, ASR, 0, 0x003f, 0},
    {0xffc0, 0x4280, CMP, 0, 0x003f, 0},
    {0xfc00, 0x4000, 0x4000, 0x03c0, 0x003f, 0}, /* other arithmetic */
    {0xff00, 0x4400, ADD, 0, 0x00ff, 0},         /* high registers */
    {0xff00, 0x4500, CMP, 0, 0x00ff, 0},
    {0xff00, 0x4600, MOV, 0, 0x00ff, 0},
    {0xff00, 0x4700, 0x4700, 0, 0x00ff, 0},       /* bx */
    {0xf800, 0x4800, STR | LOADS, 0, 0x0700, 0},  /* from the pool */
    {0xf000, 0x5000, STR, 0x0e00, 0x01ff, 0},     /* a register offset */
    {0xf000, 0x6000, STR, LOADS, 0x003f, 0x07c0}, /* an immediate offset */
    {0xf000, 0x7000, STRB, LOADS, 0x003f, 0x07c0},
    {0xf000, 0x8000, STRH, LOADS, 0x003f, 0x07c0},
    {0xf000, 0x9000, STR, LOADS, 0x0700, 0x00ff}, /* the stack */
    {0xf000, 0xa000, ADD, 0, 0x0700, 0x00ff},     /* to pc or sp */
    {0xff80, 0xb000, ADD, 0, 0, 0x007f},          /* of sp */
    {0xff80, 0xb080, SUB, 0, 0, 0x007f},
    {0xf600, 0xb400, 0xb400, LOADS, 0x01ff, 0}, /* push, pop */
    {0xf000, 0xc000, 0xc000, LOADS, 0x07ff, 0}, /* stmia, ldmia */
    {0xff00, 0xdf00, 0xdf00, 0, 0, 0x00ff},     /* swi */
    {0xf000, 0xd000, BRANCH, 0, 0, 0},
    {0, 0, 0, 0xf800, 0, 0},
};

/* The condition is no part of a mnemonic, so that `movne` is aligned with `moveq`. */
static const Encoding arm_encodings[] = {
    {0x0e000000, 0x0a000000, 0x0a000000, 0x01000000, 0, 0},                   /* b, bl */
    {0x0ffffff0, 0x012fff10, 0x012fff10, 0, 0x0000000f, 0},                   /* bx */
    {0x0e0000f0, 0x00000090, 0x00000090, 0x01e00000, 0x000fff0f, 0},          /* products */
    {0x0e400090, 0x00400090, 0x04000090, 0x00100060, 0x000ff000, 0x00800f0f}, /* halfwords and signed bytes */
    {0x0e400090, 0x00000090, 0x04000090, 0x00100060, 0x000ff00f, 0},          /* with an index */
    {0x0e000000, 0x02000000, 0, 0x01e00000, 0x000ff000, 0x00000fff},          /* arithmetic: an immediate */
    {0x0fe00ff0, 0x01a00000, 0x01a00000, 0, 0x0000f00f, 0},                   /* a copy */
    {0x0fe00010, 0x01a00000, 0x01a00001, 0x00000060, 0x0000f00f, 0x00000f80}, /* a shift */
    {0x0fe00010, 0x01a00010, 0x01a00001, 0x00000060, 0x0000ff0f, 0},          /* by a register */
    {0x0e000010, 0x00000000, 0, 0x01e00000, 0x000ff00f, 0x00000f80}, /* arithmetic: a shifted register */
    {0x0e000010, 0x00000010, 0, 0x01e00000, 0x000fff0f, 0},
    {0x0e000000, 0x04000000, 0x04000000, 0x00500000, 0x000ff000, 0x00800fff}, /* words and bytes */
    {0x0e000000, 0x06000000, 0x04000000, 0x00500000, 0x000ff00f, 0x00000f80}, /* with an index */
    {0x0e000000, 0x08000000, 0x08000000, 0x00100000, 0x000fffff, 0},          /* ldm, stm */
    {0, 0, 0, 0x0f000000, 0, 0x00ffffff},
};

static void reach(Insn *insn, Reach kind, int32_t target, uint32_t field) {
    insn->reach = (uint8_t)kind;
    insn->target = target;
    insn->bits &= ~field;
}

static void describe_arm(const LbFunction *function, Insn *insn) {
    uint32_t word = insn->bits = function_read(function, insn->offset, 4);
    int32_t here = (int32_t)insn->offset, distance = (int32_t)(word & 0xfff);
    insn->size = 4;
    describe_encoding(arm_encodings, insn);
    insn->opcode |= 1U << 31;
    if ((word & 0x0e000000) == 0x0a000000)
        reach(insn, word & 0x01000000 ? REACH_CALL : REACH_BRANCH, here + arm_displacement(word),
              ARM_BRANCH_FIELD);
    else if ((word & 0x0f7f0000) == 0x051f0000)
        reach(insn, REACH_POOL, here + 8 + (word & 0x00800000 ? distance : -distance), 0x00800fff);
    else if ((word & 0x0fff0000) == 0x028f0000) /* adr */
        reach(insn, REACH_POOL, here + 8 + (int32_t)arm_immediate(word), 0x00000fff);
}

static bool describe_bl(const LbFunction *function, Insn *insn) {
    if ((insn->bits & 0xf800) != 0xf000 || function->size - insn->offset < 4)
        return false;
    uint32_t second = function_read(function, insn->offset + 2, 2);
    if ((second & 0xf800) != 0xf800)
        return false;
    insn->size = 4;
    insn->bits = insn->bits << 16 | second;
    reach(insn, REACH_CALL, (int32_t)insn->offset + bl_displacement(insn->bits), BL_FIELD);
    return true;
}

static void describe(const LbFunction *function, Insn *insn) {
    if (insn->is_foreign) {
        describe_arm(function, insn);
        return;
    }
    uint32_t half = insn->bits = function_read(function, insn->offset, 2);
    int32_t here = (int32_t)insn->offset;
    insn->size = 2;
    describe_encoding(thumb_encodings, insn);
    if (describe_bl(function, insn))
        return;
    uint32_t pool = ((function->address + insn->offset + 4) & ~3U) - function->address + (half & 0xff) * 4;
    if ((half & 0xf800) == 0x4800 || (half & 0xf800) == 0xa000)
        reach(insn, REACH_POOL, (int32_t)pool, 0x00ff);
    else if ((half & 0xf000) == 0xd000 && half < 0xde00)
        reach(insn, REACH_BRANCH, here + short_displacement(half, 8), 0x00ff);
    else if ((half & 0xf800) == 0xe000)
        reach(insn, REACH_BRANCH, here + short_displacement(half, 11), 0x07ff);
}

static bool is_padding(const LbFunction *function, const Insn *last) {
    (void)function;
    return last->size <= 2 && (last->bits == 0 || last->bits == THUMB_NOP);
}

static Effect effect_of(uint32_t half) {
    if ((half & 0xfe00) == 0xb400 || (half & 0xff80) == 0xb080) /* push, sub sp */
        return EFFECT_OPENS;
    if ((half & 0xff00) == 0xbc00 || (half & 0xff80) == 0xb000) /* pop, add sp */
        return EFFECT_CLOSES;
    if ((half & 0xff00) == 0xbd00)
        return EFFECT_RETURNS_BY_POP;
    if ((half & 0xff80) == 0x4700 || half == 0x46f7) /* bx, mov pc, lr */
        return EFFECT_LEAVES;
    if ((half & 0xff87) == 0x4687)
        return EFFECT_SWITCHES;
    return (half & 0xf800) == 0xf000 ? EFFECT_CALLS : (half & 0xf800) == 0xe000 ? EFFECT_JUMPS : EFFECT_NONE;
}

extern const Syntax thumb_syntax;

const Format thumb_format = {
    .machine = EM_ARM,
    .unit = 2,
    .mode_bit = 1,
    .native_mark = 't',
    .foreign_mark = 'a',
    .foreign_mode = "ARM mode",
    .relocation_types = relocation_types,
    .relocation_type_count = COUNT(relocation_types),
    .syntax = &thumb_syntax,
    .read_addends = read_addends,
    .describe = describe,
    .effect_of = effect_of,
    .is_padding = is_padding,
};
