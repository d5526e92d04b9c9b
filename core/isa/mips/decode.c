/* Capstone says which instruction a word is. Its aliases hide operands and its float ids hide the
 * format and the condition, so every field comes from the word. */
#include "isa/mips/decode.h"

#include <capstone.h>
#include <endian.h>

/* Where the operands stand in the word. */
typedef enum {
    NO_OPERANDS,
    THREE_REGISTERS,
    SIGNED_IMMEDIATE,
    UNSIGNED_IMMEDIATE,
    UPPER_IMMEDIATE,
    ONE_SOURCE,
    SHIFT_BY_CONSTANT,
    SHIFT_BY_REGISTER,
    TWO_SOURCES,
    HI_OR_LO,
    MEMORY,
    FLOAT_MEMORY,
    TO_OR_FROM_FLOAT,
    CONTROL,
    FLOAT_UNARY,
    FLOAT_BINARY,
    RELATIVE,
    RELATIVE_TO_ZERO,
    RELATIVE_ON_CONDITION,
    THROUGH_REGISTER
} Layout;

typedef struct {
    const char *name;
    MipsKind kind;
    Layout layout;
    Opcode op;
    Class cls;
    uint8_t width;
    bool is_signed, is_likely;
} Form;

#define FORM(id, text, what, ...) [MIPS_INS_##id] = {text, MIPS_##what, .layout = __VA_ARGS__}
#define ACCESS(id, text, what, layout, class, size, sign)                                                    \
    FORM(id, text, what, layout, .cls = class, .width = size, .is_signed = sign)
#define BRANCHES(id, text, layout, comparison)                                                               \
    FORM(id, text, BRANCH, layout, comparison),                                                              \
        FORM(id##L, text "l", BRANCH, layout, comparison, .is_likely = true)

static const Form forms[MIPS_INS_ENDING] = {
    FORM(ADDU, "addu", COMPUTE, THREE_REGISTERS, OP_ADD),
    FORM(SUBU, "subu", COMPUTE, THREE_REGISTERS, OP_SUB),
    FORM(AND, "and", COMPUTE, THREE_REGISTERS, OP_AND),
    FORM(OR, "or", COMPUTE, THREE_REGISTERS, OP_OR),
    FORM(XOR, "xor", COMPUTE, THREE_REGISTERS, OP_XOR),
    FORM(NOR, "nor", NOR, THREE_REGISTERS),
    FORM(SLT, "slt", COMPUTE, THREE_REGISTERS, OP_LT),
    FORM(SLTU, "sltu", COMPUTE, THREE_REGISTERS, OP_LTU),
    FORM(MOVZ, "movz", MOVE_IF, THREE_REGISTERS, OP_EQ),
    FORM(MOVN, "movn", MOVE_IF, THREE_REGISTERS, OP_NE),
    FORM(ADDIU, "addiu", COMPUTE, SIGNED_IMMEDIATE, OP_ADD),
    FORM(SLTI, "slti", COMPUTE, SIGNED_IMMEDIATE, OP_LT),
    FORM(SLTIU, "sltiu", COMPUTE, SIGNED_IMMEDIATE, OP_LTU),
    FORM(ANDI, "andi", COMPUTE, UNSIGNED_IMMEDIATE, OP_AND),
    FORM(ORI, "ori", COMPUTE, UNSIGNED_IMMEDIATE, OP_OR),
    FORM(XORI, "xori", COMPUTE, UNSIGNED_IMMEDIATE, OP_XOR),
    FORM(LUI, "lui", UPPER, UPPER_IMMEDIATE),
    FORM(SLL, "sll", COMPUTE, SHIFT_BY_CONSTANT, OP_SHL),
    FORM(SRL, "srl", COMPUTE, SHIFT_BY_CONSTANT, OP_SHR),
    FORM(SRA, "sra", COMPUTE, SHIFT_BY_CONSTANT, OP_SAR),
    FORM(SLLV, "sllv", COMPUTE, SHIFT_BY_REGISTER, OP_SHL),
    FORM(SRLV, "srlv", COMPUTE, SHIFT_BY_REGISTER, OP_SHR),
    FORM(SRAV, "srav", COMPUTE, SHIFT_BY_REGISTER, OP_SAR),
    FORM(SEB, "seb", EXTEND, ONE_SOURCE, .width = 1),
    FORM(SEH, "seh", EXTEND, ONE_SOURCE, .width = 2),
    FORM(MULT, "mult", MULTIPLY, TWO_SOURCES, .is_signed = true),
    FORM(MULTU, "multu", MULTIPLY, TWO_SOURCES),
    FORM(DIV, "div", DIVIDE, TWO_SOURCES, .is_signed = true),
    FORM(DIVU, "divu", DIVIDE, TWO_SOURCES),
    FORM(MFHI, "mfhi", MOVE, HI_OR_LO),
    FORM(MFLO, "mflo", MOVE, HI_OR_LO),
    FORM(MTHI, "mthi", MOVE, HI_OR_LO),
    FORM(MTLO, "mtlo", MOVE, HI_OR_LO),
    ACCESS(LB, "lb", LOAD, MEMORY, CLASS_I32, 1, true),
    ACCESS(LBU, "lbu", LOAD, MEMORY, CLASS_I32, 1, false),
    ACCESS(LH, "lh", LOAD, MEMORY, CLASS_I32, 2, true),
    ACCESS(LHU, "lhu", LOAD, MEMORY, CLASS_I32, 2, false),
    ACCESS(LW, "lw", LOAD, MEMORY, CLASS_I32, 4, false),
    ACCESS(LWL, "lwl", LOAD_LEFT, MEMORY, CLASS_I32, 4, false),
    ACCESS(LWR, "lwr", LOAD_RIGHT, MEMORY, CLASS_I32, 4, false),
    ACCESS(SB, "sb", STORE, MEMORY, CLASS_I32, 1, false),
    ACCESS(SH, "sh", STORE, MEMORY, CLASS_I32, 2, false),
    ACCESS(SW, "sw", STORE, MEMORY, CLASS_I32, 4, false),
    ACCESS(SWL, "swl", STORE_LEFT, MEMORY, CLASS_I32, 4, false),
    ACCESS(SWR, "swr", STORE_RIGHT, MEMORY, CLASS_I32, 4, false),
    ACCESS(LWC1, "lwc1", LOAD, FLOAT_MEMORY, CLASS_F32, 4, false),
    ACCESS(LDC1, "ldc1", LOAD, FLOAT_MEMORY, CLASS_F64, 8, false),
    ACCESS(SWC1, "swc1", STORE, FLOAT_MEMORY, CLASS_F32, 4, false),
    ACCESS(SDC1, "sdc1", STORE, FLOAT_MEMORY, CLASS_F64, 8, false),
    FORM(MFC1, "mfc1", MOVE, TO_OR_FROM_FLOAT),
    FORM(MTC1, "mtc1", MOVE, TO_OR_FROM_FLOAT),
    FORM(CFC1, "cfc1", READ_CONTROL, CONTROL),
    FORM(CTC1, "ctc1", WRITE_CONTROL, CONTROL),
    FORM(BREAK, "break", BREAK, NO_OPERANDS),
    FORM(TEQ, "teq", TRAP_IF, TWO_SOURCES, OP_EQ),
    BRANCHES(BEQ, "beq", RELATIVE, OP_EQ),
    BRANCHES(BNE, "bne", RELATIVE, OP_NE),
    BRANCHES(BLEZ, "blez", RELATIVE_TO_ZERO, OP_LE),
    BRANCHES(BGTZ, "bgtz", RELATIVE_TO_ZERO, OP_GT),
    BRANCHES(BLTZ, "bltz", RELATIVE_TO_ZERO, OP_LT),
    BRANCHES(BGEZ, "bgez", RELATIVE_TO_ZERO, OP_GE),
    BRANCHES(BC1T, "bc1t", RELATIVE_ON_CONDITION, OP_NE),
    BRANCHES(BC1F, "bc1f", RELATIVE_ON_CONDITION, OP_EQ),
    FORM(J, "j", JUMP, NO_OPERANDS),
    FORM(JAL, "jal", CALL, NO_OPERANDS),
    FORM(JR, "jr", JUMP_REGISTER, THROUGH_REGISTER),
    FORM(JALR, "jalr", CALL_REGISTER, THROUGH_REGISTER),
};

#define FLOAT_FORM(function, text, what, ...) [function] = {text, MIPS_##what, .layout = __VA_ARGS__}

/* By the function field. For a conversion, cls is the result's. */
static const Form float_forms[64] = {
    FLOAT_FORM(0, "add", FLOAT, FLOAT_BINARY, OP_ADD),
    FLOAT_FORM(1, "sub", FLOAT, FLOAT_BINARY, OP_SUB),
    FLOAT_FORM(2, "mul", FLOAT, FLOAT_BINARY, OP_MUL),
    FLOAT_FORM(3, "div", FLOAT, FLOAT_BINARY, OP_DIV),
    FLOAT_FORM(4, "sqrt", FLOAT, FLOAT_UNARY, OP_SQRT),
    FLOAT_FORM(5, "abs", FLOAT, FLOAT_UNARY, OP_ABS),
    FLOAT_FORM(6, "mov", FLOAT, FLOAT_UNARY, OP_COPY),
    FLOAT_FORM(7, "neg", FLOAT, FLOAT_UNARY, OP_NEG),
    FLOAT_FORM(13, "trunc.w", TRUNCATE, FLOAT_UNARY, .cls = CLASS_I32),
    FLOAT_FORM(32, "cvt.s", CONVERT, FLOAT_UNARY, .cls = CLASS_F32),
    FLOAT_FORM(33, "cvt.d", CONVERT, FLOAT_UNARY, .cls = CLASS_F64),
    FLOAT_FORM(36, "cvt.w", CONVERT, FLOAT_UNARY, .cls = CLASS_I32),
    FLOAT_FORM(50, "c.eq", FLOAT_COMPARE, FLOAT_BINARY, OP_EQ),
    FLOAT_FORM(52, "c.olt", FLOAT_COMPARE, FLOAT_BINARY, OP_LT),
    FLOAT_FORM(53, "c.ult", FLOAT_COMPARE, FLOAT_BINARY, OP_LTU),
    FLOAT_FORM(55, "c.ule", FLOAT_COMPARE, FLOAT_BINARY, OP_LEU),
    FLOAT_FORM(54, "c.ole", FLOAT_COMPARE, FLOAT_BINARY, OP_LE),
    FLOAT_FORM(60, "c.lt", FLOAT_COMPARE, FLOAT_BINARY, OP_LT),
    FLOAT_FORM(62, "c.le", FLOAT_COMPARE, FLOAT_BINARY, OP_LE),
};

enum { COPROCESSOR_1 = 17, FORMAT_SINGLE = 16, FORMAT_DOUBLE = 17, FORMAT_WORD = 20, FUNCTION_OR = 37 };

static int field(uint32_t word, int shift) {
    return (int)(word >> shift & 31);
}

static unsigned without_alias(unsigned id, uint32_t word) {
    switch (id) {
    case MIPS_INS_NOP: return MIPS_INS_SLL;
    case MIPS_INS_MOVE: return (word & 63) == FUNCTION_OR ? MIPS_INS_OR : MIPS_INS_ADDU;
    case MIPS_INS_NEGU: return MIPS_INS_SUBU;
    case MIPS_INS_NOT: return MIPS_INS_NOR;
    case MIPS_INS_B:
    case MIPS_INS_BEQZ: return word >> 26 == 4 ? MIPS_INS_BEQ : MIPS_INS_BEQL;
    case MIPS_INS_BNEZ: return word >> 26 == 5 ? MIPS_INS_BNE : MIPS_INS_BNEL;
    default: return id;
    }
}

static void set(MipsInsn *insn, int d, int a, int b, int32_t imm) {
    insn->d = d;
    insn->a = a;
    insn->b = b;
    insn->imm = imm;
}

static void read_operands(MipsInsn *insn, Layout layout, uint32_t word) {
    int rs = field(word, 21), rt = field(word, 16), rd = field(word, 11), sa = field(word, 6);
    int none = MIPS_NONE, hi_or_lo = word & 2 ? MIPS_LO : MIPS_HI,
        data = layout == MEMORY ? rt : MIPS_F0 + rt;
    int32_t offset = (int16_t)word;
    bool stores = word >> 29 & 1, to_float = rs & 4;
    switch (layout) {
    case NO_OPERANDS: set(insn, none, none, none, 0); break;
    case THREE_REGISTERS: set(insn, rd, rs, rt, 0); break;
    case SIGNED_IMMEDIATE: set(insn, rt, rs, none, offset); break;
    case UNSIGNED_IMMEDIATE: set(insn, rt, rs, none, (uint16_t)word); break;
    case UPPER_IMMEDIATE: set(insn, rt, none, none, (int32_t)(word << 16)); break;
    case ONE_SOURCE: set(insn, rd, rt, none, 0); break;
    case SHIFT_BY_CONSTANT: set(insn, rd, rt, none, sa); break;
    case SHIFT_BY_REGISTER: set(insn, rd, rt, rs, 0); break;
    case TWO_SOURCES: set(insn, none, rs, rt, 0); break;
    case HI_OR_LO: set(insn, word & 1 ? hi_or_lo : rd, word & 1 ? rs : hi_or_lo, none, 0); break;
    case MEMORY:
    case FLOAT_MEMORY: set(insn, stores ? none : data, rs, stores ? data : none, offset); break;
    case TO_OR_FROM_FLOAT:
        set(insn, to_float ? MIPS_F0 + rd : rt, to_float ? rt : MIPS_F0 + rd, none, 0);
        break;
    case CONTROL: set(insn, to_float ? none : rt, to_float ? rt : none, none, rd); break;
    case FLOAT_UNARY: set(insn, MIPS_F0 + sa, MIPS_F0 + rd, none, 0); break;
    case FLOAT_BINARY: set(insn, MIPS_F0 + sa, MIPS_F0 + rd, MIPS_F0 + rt, 0); break;
    case RELATIVE: set(insn, none, rs, rt, 0); break;
    case RELATIVE_TO_ZERO: set(insn, none, rs, MIPS_ZERO, 0); break;
    case RELATIVE_ON_CONDITION: set(insn, none, MIPS_CONDITION, MIPS_ZERO, 0); break;
    case THROUGH_REGISTER: set(insn, word & 1 ? rd : none, rs, none, 0); break;
    }
}

static Class float_format(uint32_t word) {
    switch (field(word, 21)) {
    case FORMAT_SINGLE: return CLASS_F32;
    case FORMAT_DOUBLE: return CLASS_F64;
    case FORMAT_WORD: return CLASS_I32;
    default: return CLASS_NONE;
    }
}

static bool is_float_operation(uint32_t word) {
    return word >> 26 == COPROCESSOR_1 && field(word, 21) >= FORMAT_SINGLE;
}

/* Later revisions reuse ids, and put accumulators and further condition bits in fields that were 0. */
static bool is_later_revision(const Form *form, uint32_t word) {
    uint32_t primary = word >> 26;
    if (is_float_operation(word))
        return !float_format(word) || (form->kind == MIPS_FLOAT_COMPARE && field(word, 6));
    switch (form->layout) {
    case THREE_REGISTERS:
    case SHIFT_BY_CONSTANT: return primary != 0;
    case TWO_SOURCES: return primary != 0 || (form->kind != MIPS_TRAP_IF && (word & 0xffc0));
    case HI_OR_LO: return field(word, word & 1 ? 11 : 21) != 0;
    case RELATIVE_ON_CONDITION: return field(word, 16) > 3;
    case THROUGH_REGISTER: return word & 1 && form->kind == MIPS_JUMP_REGISTER;
    default: return false;
    }
}

static MipsInsn interpret(Arena *arena, const cs_insn *decoded, uint32_t word, uint32_t offset) {
    const Form *form =
        is_float_operation(word) ? &float_forms[word & 63] : &forms[without_alias(decoded->id, word)];
    if (!form->name || is_later_revision(form, word))
        return (MipsInsn){.name = arena_string(arena, decoded->mnemonic)};
    MipsInsn insn = {form->kind,
                     form->name,
                     form->op,
                     .cls = form->cls,
                     .width = form->width,
                     .is_signed = form->is_signed,
                     .is_likely = form->is_likely};
    read_operands(&insn, form->layout, word);
    if (is_float_operation(word)) {
        insn.cls = float_format(word);
        insn.result = form->cls ? form->cls : insn.cls;
    }
    if (insn.kind == MIPS_FLOAT_COMPARE)
        insn.d = MIPS_CONDITION;
    if (insn.kind == MIPS_BRANCH)
        insn.target = offset + 4 + (uint32_t)((int16_t)word * 4);
    if (word == 0)
        insn.kind = MIPS_NOP;
    return insn;
}

/* MIPS III's, by major opcode and by function: ld, sd, daddu, dsll and their kin. */
static bool is_doubleword(uint32_t word) {
    uint64_t majors = UINT64_C(0x909030800f000000), functions = UINT64_C(0xdd00f000f0d00000);
    return (word >> 26 ? majors >> (word >> 26) : functions >> (word & 63)) & 1;
}

enum { OP_LW = 0x23, OP_SW = 0x2b, OP_LD = 0x37, OP_SD = 0x3f, FUNCTION_ADDU = 0x21, FUNCTION_DADDU = 0x2d };

/* Whether an sd or an ld saves or restores a register that the function must keep. */
static bool is_wide_save(const uint32_t *words, int count, uint32_t word) {
    uint32_t kept = 0xd0ff0000, other = word ^ (uint32_t)(OP_LD ^ OP_SD) << 26;
    if ((word >> 26 != OP_LD && word >> 26 != OP_SD) || field(word, 21) != MIPS_SP ||
        !(kept >> field(word, 16) & 1))
        return false;
    for (int i = 0; i < count; i++)
        if (words[i] == other)
            return true;
    return false;
}

/* A compiler for 64-bit registers moves and saves them whole, even where it computes in words. */
static uint32_t as_word_instruction(const uint32_t *words, int count, uint32_t word) {
    if (is_wide_save(words, count, word))
        return (uint32_t)(word >> 26 == OP_LD ? OP_LW : OP_SW) << 26 | ((word & 0x03ffffff) + 4);
    bool is_move = (word & 0xfc0007ff) == FUNCTION_DADDU && (!field(word, 21) || !field(word, 16));
    return is_move ? word - FUNCTION_DADDU + FUNCTION_ADDU : word;
}

MipsInsn *mips_decode(Arena *arena, const uint32_t *words, int count) {
    csh capstone;
    if (cs_open(CS_ARCH_MIPS, (cs_mode)(CS_MODE_MIPS32 | CS_MODE_BIG_ENDIAN), &capstone) != CS_ERR_OK)
        return NULL;
    MipsInsn *insns = NEW_ARRAY(arena, MipsInsn, count);
    cs_insn *decoded = cs_malloc(capstone);
    for (int i = 0; i < count; i++) {
        uint32_t plain = as_word_instruction(words, count, words[i]), word = htobe32(plain);
        const uint8_t *bytes = (const uint8_t *)&word;
        if (cs_disasm_iter(capstone, &bytes, &(size_t){4}, &(uint64_t){0}, decoded))
            insns[i] = interpret(arena, decoded, plain, (uint32_t)i * 4);
        else if (is_doubleword(words[i]))
            insns[i].name = "a 64-bit one";
    }
    cs_free(decoded, 1);
    cs_close(&capstone);
    return insns;
}
