/* Capstone says which instruction a word is. Its aliases hide operands, it doesn't extend signed
 * immediates and it reads condition bits as registers, so every field comes from the word. Branches,
 * fcmpo and paired singles, which it splits into many ids, refuses or misreads, never reach it. */
#include "isa/ppc/decode.h"

#include <capstone.h>
#include <endian.h>

/* Where the operands stand in the word. Logical instructions write the second register field. */
typedef enum {
    ARITHMETIC,
    ARITHMETIC_UNARY,
    ARITHMETIC_IMMEDIATE,
    ADDRESS_IMMEDIATE, /* r0 as the first operand means 0 */
    LOGICAL,
    LOGICAL_UNARY,
    LOGICAL_IMMEDIATE,
    LOGICAL_SHIFT,
    COMPARISON,
    DISPLACED,
    INDEXED,
    FLOAT_SUM,
    FLOAT_PRODUCT,
    FLOAT_FUSED,
    FLOAT_UNARY,
    CONDITION_BITS,
    CONDITION_FIELDS,
    CONDITION_REGISTER,
    SPECIAL_REGISTER
} Layout;

typedef struct {
    Layout layout;
    PpcInsn insn;
} Form;

enum { SHIFTED = 16, OPCODE_ADDIC_RECORD = 13, SPR_LR = 8, SPR_CTR = 9, FIRST_PRESERVED = 14 };

#define FORM(id, text, layout, ...) [PPC_INS_##id] = {layout, {.name = text, .kind = __VA_ARGS__}}
#define COMPUTE(id, text, layout, ...) FORM(id, text, layout, PPC_COMPUTE, .op = __VA_ARGS__)
#define ACCESS(id, text, layout, what, class, size, ...)                                                     \
    FORM(id, text, layout, what, .cls = class, .width = size, __VA_ARGS__)
#define ACCESSES(id, text, what, class, size, sign)                                                          \
    ACCESS(id, text, DISPLACED, what, class, size, .is_signed = sign),                                       \
        ACCESS(id##U, text "u", DISPLACED, what, class, size, .is_signed = sign, .updates = true),           \
        ACCESS(id##X, text "x", INDEXED, what, class, size, .is_signed = sign),                              \
        ACCESS(id##UX, text "ux", INDEXED, what, class, size, .is_signed = sign, .updates = true)
#define FLOATS(id, text, layout, ...)                                                                        \
    FORM(id, text, layout, __VA_ARGS__, .cls = CLASS_F64),                                                   \
        FORM(id##S, text "s", layout, __VA_ARGS__, .cls = CLASS_F32)

/* An imm of SHIFTED moves the immediate into the upper half. */
static const Form forms[PPC_INS_ENDING] = {
    COMPUTE(ADD, "add", ARITHMETIC, OP_ADD),
    COMPUTE(ADDC, "addc", ARITHMETIC, OP_ADD, .sets_carry = true),
    COMPUTE(ADDI, "addi", ADDRESS_IMMEDIATE, OP_ADD),
    COMPUTE(ADDIS, "addis", ADDRESS_IMMEDIATE, OP_ADD, .imm = SHIFTED),
    COMPUTE(ADDIC, "addic", ARITHMETIC_IMMEDIATE, OP_ADD, .sets_carry = true),
    FORM(ADDE, "adde", ARITHMETIC, PPC_ADD_CARRY),
    FORM(ADDZE, "addze", ARITHMETIC_UNARY, PPC_ADD_CARRY),
    FORM(ADDME, "addme", ARITHMETIC_UNARY, PPC_ADD_CARRY, .imm = -1),
    FORM(SUBF, "subf", ARITHMETIC, PPC_SUBTRACT_FROM),
    FORM(SUBFC, "subfc", ARITHMETIC, PPC_SUBTRACT_FROM, .sets_carry = true),
    FORM(SUBFIC, "subfic", ARITHMETIC_IMMEDIATE, PPC_SUBTRACT_FROM, .sets_carry = true),
    FORM(SUBFE, "subfe", ARITHMETIC, PPC_SUBTRACT_CARRY),
    FORM(SUBFZE, "subfze", ARITHMETIC_UNARY, PPC_SUBTRACT_CARRY),
    FORM(SUBFME, "subfme", ARITHMETIC_UNARY, PPC_SUBTRACT_CARRY, .imm = -1),
    COMPUTE(NEG, "neg", ARITHMETIC_UNARY, OP_NEG),
    COMPUTE(MULLW, "mullw", ARITHMETIC, OP_MUL),
    COMPUTE(MULLI, "mulli", ARITHMETIC_IMMEDIATE, OP_MUL),
    COMPUTE(MULHW, "mulhw", ARITHMETIC, OP_MULH),
    COMPUTE(MULHWU, "mulhwu", ARITHMETIC, OP_MULHU),
    COMPUTE(DIVW, "divw", ARITHMETIC, OP_DIV),
    COMPUTE(DIVWU, "divwu", ARITHMETIC, OP_DIVU),
    COMPUTE(AND, "and", LOGICAL, OP_AND),
    COMPUTE(OR, "or", LOGICAL, OP_OR),
    COMPUTE(XOR, "xor", LOGICAL, OP_XOR),
    FORM(NAND, "nand", LOGICAL, PPC_COMPLEMENT, .op = OP_AND),
    FORM(NOR, "nor", LOGICAL, PPC_COMPLEMENT, .op = OP_OR),
    FORM(EQV, "eqv", LOGICAL, PPC_COMPLEMENT, .op = OP_XOR),
    FORM(ANDC, "andc", LOGICAL, PPC_WITH_INVERSE, .op = OP_AND),
    FORM(ORC, "orc", LOGICAL, PPC_WITH_INVERSE, .op = OP_OR),
    COMPUTE(ANDI, "andi", LOGICAL_IMMEDIATE, OP_AND, .records = true),
    COMPUTE(ANDIS, "andis", LOGICAL_IMMEDIATE, OP_AND, .records = true, .imm = SHIFTED),
    COMPUTE(ORI, "ori", LOGICAL_IMMEDIATE, OP_OR),
    COMPUTE(ORIS, "oris", LOGICAL_IMMEDIATE, OP_OR, .imm = SHIFTED),
    COMPUTE(XORI, "xori", LOGICAL_IMMEDIATE, OP_XOR),
    COMPUTE(XORIS, "xoris", LOGICAL_IMMEDIATE, OP_XOR, .imm = SHIFTED),
    COMPUTE(SLW, "slw", LOGICAL, OP_SHL),
    COMPUTE(SRW, "srw", LOGICAL, OP_SHR),
    COMPUTE(SRAW, "sraw", LOGICAL, OP_SAR, .sets_carry = true),
    COMPUTE(SRAWI, "srawi", LOGICAL_SHIFT, OP_SAR, .sets_carry = true),
    COMPUTE(EXTSB, "extsb", LOGICAL_UNARY, OP_SEXT, .width = 1),
    COMPUTE(EXTSH, "extsh", LOGICAL_UNARY, OP_SEXT, .width = 2),
    FORM(CNTLZW, "cntlzw", LOGICAL_UNARY, PPC_COUNT_ZEROS),
    FORM(RLWINM, "rlwinm", LOGICAL_SHIFT, PPC_ROTATE),
    FORM(RLWNM, "rlwnm", LOGICAL, PPC_ROTATE),
    FORM(RLWIMI, "rlwimi", LOGICAL_SHIFT, PPC_INSERT),
    FORM(CMPW, "cmp", COMPARISON, PPC_COMPARE, .cls = CLASS_I32, .is_signed = true),
    FORM(CMPWI, "cmpi", COMPARISON, PPC_COMPARE, .cls = CLASS_I32, .is_signed = true),
    FORM(CMPLW, "cmpl", COMPARISON, PPC_COMPARE, .cls = CLASS_I32),
    FORM(CMPLWI, "cmpli", COMPARISON, PPC_COMPARE, .cls = CLASS_I32),
    FORM(FCMPU, "fcmpu", COMPARISON, PPC_COMPARE, .cls = CLASS_F64, .is_signed = true),
    ACCESSES(LBZ, "lbz", PPC_LOAD, CLASS_I32, 1, false),
    ACCESSES(LHZ, "lhz", PPC_LOAD, CLASS_I32, 2, false),
    ACCESSES(LHA, "lha", PPC_LOAD, CLASS_I32, 2, true),
    ACCESSES(LWZ, "lwz", PPC_LOAD, CLASS_I32, 4, false),
    ACCESSES(LFS, "lfs", PPC_LOAD, CLASS_F32, 4, false),
    ACCESSES(LFD, "lfd", PPC_LOAD, CLASS_F64, 8, false),
    ACCESSES(STB, "stb", PPC_STORE, CLASS_I32, 1, false),
    ACCESSES(STH, "sth", PPC_STORE, CLASS_I32, 2, false),
    ACCESSES(STW, "stw", PPC_STORE, CLASS_I32, 4, false),
    ACCESSES(STFS, "stfs", PPC_STORE, CLASS_F32, 4, false),
    ACCESSES(STFD, "stfd", PPC_STORE, CLASS_F64, 8, false),
    ACCESS(STFIWX, "stfiwx", INDEXED, PPC_STORE, CLASS_F64, 4, .reverses = false),
    ACCESS(LHBRX, "lhbrx", INDEXED, PPC_LOAD, CLASS_I32, 2, .reverses = true),
    ACCESS(LWBRX, "lwbrx", INDEXED, PPC_LOAD, CLASS_I32, 4, .reverses = true),
    ACCESS(STHBRX, "sthbrx", INDEXED, PPC_STORE, CLASS_I32, 2, .reverses = true),
    ACCESS(STWBRX, "stwbrx", INDEXED, PPC_STORE, CLASS_I32, 4, .reverses = true),
    FORM(LMW, "lmw", DISPLACED, PPC_LOAD_MULTIPLE, .cls = CLASS_I32, .width = 4),
    FORM(STMW, "stmw", DISPLACED, PPC_STORE_MULTIPLE, .cls = CLASS_I32, .width = 4),
    FLOATS(FADD, "fadd", FLOAT_SUM, PPC_FLOAT, .op = OP_ADD),
    FLOATS(FSUB, "fsub", FLOAT_SUM, PPC_FLOAT, .op = OP_SUB),
    FLOATS(FDIV, "fdiv", FLOAT_SUM, PPC_FLOAT, .op = OP_DIV),
    FLOATS(FMUL, "fmul", FLOAT_PRODUCT, PPC_FLOAT, .op = OP_MUL),
    FLOATS(FMADD, "fmadd", FLOAT_FUSED, PPC_MULTIPLY_ADD, .op = OP_ADD),
    FLOATS(FMSUB, "fmsub", FLOAT_FUSED, PPC_MULTIPLY_ADD, .op = OP_SUB),
    FLOATS(FNMADD, "fnmadd", FLOAT_FUSED, PPC_MULTIPLY_ADD, .op = OP_ADD, .reverses = true),
    FLOATS(FNMSUB, "fnmsub", FLOAT_FUSED, PPC_MULTIPLY_ADD, .op = OP_SUB, .reverses = true),
    FORM(FMR, "fmr", FLOAT_UNARY, PPC_FLOAT, .op = OP_COPY),
    FORM(FNEG, "fneg", FLOAT_UNARY, PPC_FLOAT, .op = OP_NEG),
    FORM(FABS, "fabs", FLOAT_UNARY, PPC_FLOAT, .op = OP_ABS),
    FORM(FRSP, "frsp", FLOAT_UNARY, PPC_ROUND_TO_SINGLE),
    FORM(FCTIWZ, "fctiwz", FLOAT_UNARY, PPC_TRUNCATE),
    FORM(CRAND, "crand", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_AND),
    FORM(CROR, "cror", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_OR),
    FORM(CRXOR, "crxor", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_XOR),
    FORM(CRNAND, "crnand", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_AND, .reverses = true),
    FORM(CRNOR, "crnor", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_OR, .reverses = true),
    FORM(CREQV, "creqv", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_XOR, .reverses = true),
    FORM(CRANDC, "crandc", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_AND, .inverts_b = true),
    FORM(CRORC, "crorc", CONDITION_BITS, PPC_BIT_LOGIC, .op = OP_OR, .inverts_b = true),
    FORM(MCRF, "mcrf", CONDITION_FIELDS, PPC_MOVE_FIELD),
    FORM(MFCR, "mfcr", CONDITION_REGISTER, PPC_READ_CONDITIONS),
    FORM(MTCRF, "mtcrf", CONDITION_REGISTER, PPC_WRITE_CONDITIONS),
    COMPUTE(MFLR, "mfspr", SPECIAL_REGISTER, OP_COPY),
    COMPUTE(MFCTR, "mfspr", SPECIAL_REGISTER, OP_COPY),
    COMPUTE(MTLR, "mtspr", SPECIAL_REGISTER, OP_COPY),
    COMPUTE(MTCTR, "mtspr", SPECIAL_REGISTER, OP_COPY),
};

static unsigned without_alias(unsigned id) {
    switch (id) {
    case PPC_INS_LI: return PPC_INS_ADDI;
    case PPC_INS_LIS: return PPC_INS_ADDIS;
    case PPC_INS_SUB: return PPC_INS_SUBF;
    case PPC_INS_SUBC: return PPC_INS_SUBFC;
    case PPC_INS_MR: return PPC_INS_OR;
    case PPC_INS_NOT: return PPC_INS_NOR;
    case PPC_INS_NOP: return PPC_INS_ORI;
    case PPC_INS_SLWI:
    case PPC_INS_SRWI:
    case PPC_INS_CLRLWI:
    case PPC_INS_ROTLWI: return PPC_INS_RLWINM;
    case PPC_INS_ROTLW: return PPC_INS_RLWNM;
    case PPC_INS_CRCLR: return PPC_INS_CRXOR;
    case PPC_INS_CRSET: return PPC_INS_CREQV;
    case PPC_INS_CRNOT: return PPC_INS_CRNOR;
    case PPC_INS_CRMOVE: return PPC_INS_CROR;
    case PPC_INS_MTCR: return PPC_INS_MTCRF;
    default: return id;
    }
}

static int field(uint32_t word, int shift) {
    return (int)(word >> shift & 31);
}

static void set(PpcInsn *insn, int d, int a, int b, int32_t imm) {
    insn->d = d;
    insn->a = a;
    insn->b = b;
    insn->imm = imm;
}

static void read_access(PpcInsn *insn, Layout layout, uint32_t word) {
    int data = field(word, 21) + (class_is_float(insn->cls) ? PPC_F0 : 0), base = field(word, 16);
    bool stores = insn->kind == PPC_STORE || insn->kind == PPC_STORE_MULTIPLE;
    set(insn, stores ? PPC_NONE : data, base ? base : PPC_NONE,
        layout == INDEXED ? field(word, 11) : PPC_NONE, layout == INDEXED ? 0 : (int16_t)word);
    insn->c = stores ? data : PPC_NONE;
    if (insn->updates && (!base || base == insn->d))
        insn->kind = PPC_UNMODELLED;
}

static void read_comparison(PpcInsn *insn, uint32_t word) {
    int bank = class_is_float(insn->cls) ? PPC_F0 : 0, d = PPC_CR + (field(word, 21) & ~3);
    if (word >> 26 < PPC_OPCODE_EXTENDED)
        set(insn, d, field(word, 16), PPC_NONE, insn->is_signed ? (int16_t)word : (uint16_t)word);
    else
        set(insn, d, bank + field(word, 16), bank + field(word, 11), 0);
}

static void read_operands(PpcInsn *insn, Layout layout, uint32_t word) {
    int t = field(word, 21), a = field(word, 16), b = field(word, 11), c = field(word, 6), none = PPC_NONE;
    int special = a == SPR_LR ? PPC_LR : PPC_CTR, shift = insn->imm == SHIFTED ? SHIFTED : 0;
    bool moves_to = word & 0x100;
    switch (layout) {
    case ARITHMETIC: set(insn, t, a, b, 0); break;
    case ARITHMETIC_UNARY: set(insn, t, a, none, insn->imm); break;
    case ARITHMETIC_IMMEDIATE: set(insn, t, a, none, (int16_t)word); break;
    case ADDRESS_IMMEDIATE: set(insn, t, a ? a : none, none, (int16_t)word * (1 << shift)); break;
    case LOGICAL: set(insn, a, t, b, 0); break;
    case LOGICAL_UNARY: set(insn, a, t, none, 0); break;
    case LOGICAL_IMMEDIATE: set(insn, a, t, none, (int32_t)((word & 0xffff) << shift)); break;
    case LOGICAL_SHIFT: set(insn, a, t, none, b); break;
    case COMPARISON: read_comparison(insn, word); break;
    case DISPLACED:
    case INDEXED: read_access(insn, layout, word); break;
    case FLOAT_FUSED: insn->c = PPC_F0 + c; /* fall through */
    case FLOAT_SUM: set(insn, PPC_F0 + t, PPC_F0 + a, PPC_F0 + b, 0); break;
    case FLOAT_PRODUCT: set(insn, PPC_F0 + t, PPC_F0 + a, PPC_F0 + c, 0); break;
    case FLOAT_UNARY: set(insn, PPC_F0 + t, PPC_F0 + b, none, 0); break;
    case CONDITION_BITS: set(insn, PPC_CR + t, PPC_CR + a, PPC_CR + b, 0); break;
    case CONDITION_FIELDS: set(insn, PPC_CR + t, PPC_CR + a, none, 0); break;
    case CONDITION_REGISTER: set(insn, moves_to ? none : t, moves_to ? t : none, none, 0); break;
    case SPECIAL_REGISTER: set(insn, moves_to ? special : t, moves_to ? t : special, none, 0); break;
    }
}

/* From bit `first` to bit `last`, counted from the most significant, wrapping around. */
static uint32_t rotate_mask(int first, int last) {
    uint32_t from = UINT32_MAX >> first, to = UINT32_MAX << (31 - last);
    return first <= last ? from & to : from | to;
}

static bool has_record_bit(Layout layout) {
    return layout == ARITHMETIC || layout == ARITHMETIC_UNARY || layout == LOGICAL ||
           layout == LOGICAL_UNARY || layout == LOGICAL_SHIFT;
}

static PpcInsn interpret(const Form *form, uint32_t word) {
    PpcInsn insn = form->insn;
    insn.c = PPC_NONE;
    read_operands(&insn, form->layout, word);
    insn.records |= has_record_bit(form->layout) ? word & 1 : word >> 26 == OPCODE_ADDIC_RECORD;
    if (insn.kind == PPC_ROTATE || insn.kind == PPC_INSERT)
        insn.mask = rotate_mask(field(word, 6), field(word, 1));
    if (insn.kind == PPC_WRITE_CONDITIONS)
        insn.mask = word >> 12 & 0xff;
    /* A float record form copies the exception flags, which C cannot ask for. */
    if (form->layout >= FLOAT_SUM && form->layout <= FLOAT_UNARY && word & 1)
        insn.kind = PPC_UNMODELLED;
    return insn;
}

/* False if the word is no branch. */
static bool decode_branch(PpcInsn *insn, uint32_t word, uint32_t offset) {
    uint32_t primary = word >> 26, through = word & 0xfc00fffe;
    int options = primary == 18 ? 20 : field(word, 21);
    PpcInsn branch = {PPC_BRANCH,    .d = PPC_NONE, .a = PPC_NONE,
                      .b = PPC_NONE, .c = PPC_NONE, .links = word & 1};
    if (primary == 18 || primary == 16) {
        branch.name = primary == 18 ? "b" : "bc";
        int32_t distance = primary == 18 ? (int32_t)(word << 6) >> 6 : (int16_t)word;
        branch.target = offset + ((uint32_t)distance & ~3U);
    } else if (through == 0x4c000020 || through == 0x4c000420) {
        branch.name = word & 0x400 ? "bcctr" : "bclr";
        branch.a = word & 0x400 ? PPC_CTR : PPC_LR;
    } else {
        return false;
    }
    branch.bit = options & 16 ? PPC_NONE : PPC_CR + field(word, 16);
    branch.if_set = options & 8;
    branch.counts = !(options & 4);
    branch.if_zero = options & 2;
    if (word & 2 || (branch.counts && branch.a == PPC_CTR))
        branch = (PpcInsn){.name = word & 2 ? "absolute branch" : NULL};
    *insn = branch;
    return true;
}

static bool is_paired_single(uint32_t word) {
    uint32_t primary = word >> 26;
    return primary == 4 || primary == 56 || primary == 57 || primary == 60 || primary == 61;
}

/* psq_st and psq_l of a preserved register in the frame, unscaled, and their indexed forms. The same
 * register is saved as a double too. */
static bool saves_pair(uint32_t word) {
    bool is_indexed = (word & 0xfc0007fd) == 0x1000000c;
    bool is_displaced = (word & 0xec00f000) == 0xe0000000;
    return (is_indexed || is_displaced) && field(word, 21) >= FIRST_PRESERVED && field(word, 16) == PPC_SP;
}

static PpcInsn decode_word(Arena *arena, csh capstone, cs_insn *decoded, uint32_t word, uint32_t offset) {
    PpcInsn insn = {0};
    uint32_t stored = htobe32(word);
    const uint8_t *bytes = (const uint8_t *)&stored;
    if (decode_branch(&insn, word, offset))
        return insn;
    if (saves_pair(word))
        return (PpcInsn){PPC_SAVE_PAIR, "paired single", .d = PPC_NONE,
                         .a = PPC_NONE, .b = PPC_NONE,   .c = PPC_NONE};
    if (is_paired_single(word))
        return (PpcInsn){.name = "paired single"};
    if ((word & 0xfc6007ff) == 0xfc000040) {
        insn = interpret(&forms[PPC_INS_FCMPU], word);
        insn.name = "fcmpo";
    } else if (cs_disasm_iter(capstone, &bytes, &(size_t){4}, &(uint64_t){0}, decoded)) {
        const Form *form = &forms[without_alias(decoded->id)];
        insn = form->insn.name ? interpret(form, word)
                               : (PpcInsn){.name = arena_string(arena, decoded->mnemonic)};
    }
    return insn;
}

PpcInsn *ppc_decode(Arena *arena, const uint32_t *words, int count) {
    csh capstone;
    if (cs_open(CS_ARCH_PPC, (cs_mode)(CS_MODE_32 | CS_MODE_BIG_ENDIAN), &capstone) != CS_ERR_OK)
        return NULL;
    PpcInsn *insns = NEW_ARRAY(arena, PpcInsn, count);
    cs_insn *decoded = cs_malloc(capstone);
    for (int i = 0; i < count; i++)
        insns[i] = decode_word(arena, capstone, decoded, words[i], (uint32_t)i * 4);
    cs_free(decoded, 1);
    cs_close(&capstone);
    return insns;
}
