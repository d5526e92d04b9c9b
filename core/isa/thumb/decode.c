/* Thumb through Capstone. All that it gets wrong or leaves out for ARMv4T is put right here. */
#include "isa/thumb/decode.h"

#include <capstone.h>

typedef struct {
    unsigned id;
    ThumbOp op;
    uint8_t width;
    bool is_signed;
} Mnemonic;

/* clang-format off */
static const Mnemonic mnemonics[] = {
    {ARM_INS_MOV, THUMB_MOV, 0, false},    {ARM_INS_ADD, THUMB_ADD, 0, false},
    {ARM_INS_LDR, THUMB_LOAD, 4, false},   {ARM_INS_LSL, THUMB_LSL, 0, false},
    {ARM_INS_B, THUMB_B, 0, false},        {ARM_INS_BL, THUMB_BL, 0, false},
    {ARM_INS_CMP, THUMB_CMP, 0, false},    {ARM_INS_LSR, THUMB_LSR, 0, false},
    {ARM_INS_LDRB, THUMB_LOAD, 1, false},  {ARM_INS_LDRH, THUMB_LOAD, 2, false},
    {ARM_INS_LDRSB, THUMB_LOAD, 1, true},  {ARM_INS_LDRSH, THUMB_LOAD, 2, true},
    {ARM_INS_STR, THUMB_STORE, 4, false},  {ARM_INS_STRB, THUMB_STORE, 1, false},
    {ARM_INS_STRH, THUMB_STORE, 2, false}, {ARM_INS_POP, THUMB_POP, 0, false},
    {ARM_INS_PUSH, THUMB_PUSH, 0, false},  {ARM_INS_BX, THUMB_BX, 0, false},
    {ARM_INS_SUB, THUMB_SUB, 0, false},    {ARM_INS_ASR, THUMB_ASR, 0, false},
    {ARM_INS_AND, THUMB_AND, 0, false},    {ARM_INS_ORR, THUMB_ORR, 0, false},
    {ARM_INS_EOR, THUMB_EOR, 0, false},    {ARM_INS_BIC, THUMB_BIC, 0, false},
    {ARM_INS_RSB, THUMB_NEG, 0, false},    {ARM_INS_MVN, THUMB_MVN, 0, false},
    {ARM_INS_MUL, THUMB_MUL, 0, false},    {ARM_INS_ROR, THUMB_ROR, 0, false},
    {ARM_INS_ADC, THUMB_ADC, 0, false},    {ARM_INS_SBC, THUMB_SBC, 0, false},
    {ARM_INS_CMN, THUMB_CMN, 0, false},    {ARM_INS_TST, THUMB_TST, 0, false},
    {ARM_INS_LDM, THUMB_LDM, 0, false},    {ARM_INS_STM, THUMB_STM, 0, false},
    {ARM_INS_ADR, THUMB_ADR, 0, false},    {ARM_INS_SVC, THUMB_UNMODELLED, 0, false},
#if CS_API_MAJOR >= 5
    {ARM_INS_MOVS, THUMB_MOV, 0, false},
#endif
};
/* clang-format on */

/* Capstone accepts later architectures, and after `it` would read the next instructions differently. */
static bool is_in_armv4t(uint32_t half, uint8_t size) {
    if (half >= 0xe800)
        return size == 4;
    if ((half & 0xf000) == 0xb000)
        return (half & 0xff00) == 0xb000 || ((half & 0x0600) == 0x0400 && (half & 0x01ff));
    if ((half & 0xff00) == 0x4700)
        return (half & 0x0087) == 0;
    if ((half & 0xf000) == 0xc000)
        return (half & 0x00ff) != 0;
    return (half & 0xff00) != 0xde00;
}

static int number_of(int capstone_register) {
    switch (capstone_register) {
    case ARM_REG_SP: return SP;
    case ARM_REG_LR: return LR;
    case ARM_REG_PC: return PC;
    default: return capstone_register - ARM_REG_R0;
    }
}

static Operand operand_of(const cs_arm_op *operand) {
    return operand->type == ARM_OP_REG ? REG(number_of((int)operand->reg)) : IMM(operand->imm);
}

/* The last two operands are the sources, whether or not the destination is listed apart. */
static void read_arithmetic(ThumbInsn *insn, const cs_arm *detail) {
    insn->to = operand_of(&detail->operands[0]).value;
    insn->a = operand_of(&detail->operands[detail->op_count - 2]);
    insn->b = operand_of(&detail->operands[detail->op_count - 1]);
    insn->sets_flags = detail->update_flags || insn->op == THUMB_ADC || insn->op == THUMB_SBC;
    bool lists_destination_last =
        insn->op == THUMB_MUL || (insn->op == THUMB_ADD && detail->op_count == 3 &&
                                  insn->b.kind == OPERAND_REGISTER && insn->a.value == SP);
    if (insn->op == THUMB_MOV || insn->op == THUMB_MVN) {
        insn->a = insn->b;
        insn->b = NO_OPERAND;
    } else if (insn->op == THUMB_NEG) {
        insn->b = NO_OPERAND;
    } else if (lists_destination_last) {
        insn->b = insn->a;
        insn->a = REG(insn->to);
    } else if (insn->op >= THUMB_CMP) {
        insn->to = NO_REGISTER;
    }
}

static void read_access(ThumbInsn *insn, const cs_arm *detail) {
    const arm_op_mem *address = &detail->operands[1].mem;
    insn->to = operand_of(&detail->operands[0]).value;
    if (address->base == ARM_REG_PC) {
        insn->op = THUMB_LITERAL;
        return;
    }
    insn->a = REG(number_of((int)address->base));
    insn->b = address->index ? REG(number_of((int)address->index)) : IMM(address->disp);
}

static void read_list(ThumbInsn *insn, const cs_arm *detail) {
    bool names_base = insn->op == THUMB_LDM || insn->op == THUMB_STM;
    insn->a = names_base ? operand_of(&detail->operands[0]) : REG(SP);
    for (int i = names_base; i < detail->op_count; i++)
        insn->list |= (uint16_t)(1U << operand_of(&detail->operands[i]).value);
}

/* Targets come from the row, since Capstone leaves `adr` and the pool unresolved. */
static void read_operands(ThumbInsn *insn, const cs_arm *detail) {
    if (insn->op <= THUMB_TST)
        read_arithmetic(insn, detail);
    else if (insn->op == THUMB_LOAD || insn->op == THUMB_STORE)
        read_access(insn, detail);
    else if (insn->op == THUMB_ADR)
        insn->to = operand_of(&detail->operands[0]).value;
    else if (insn->op >= THUMB_LDM && insn->op <= THUMB_PUSH)
        read_list(insn, detail);
    else if (insn->op == THUMB_B)
        insn->condition = (ThumbCondition)(detail->cc - ARM_CC_EQ);
    else if (insn->op != THUMB_BL)
        insn->a = operand_of(&detail->operands[0]);
}

static void decode_row(csh handle, cs_insn *scratch, const LbFunction *function, const Insn *row,
                       ThumbInsn *insn) {
    const uint8_t *bytes = function->bytes + row->offset;
    size_t size = row->size;
    uint64_t address = row->offset;
    insn->op = THUMB_UNDEFINED;
    if (!is_in_armv4t(function_read(function, row->offset, 2), row->size) ||
        !cs_disasm_iter(handle, &bytes, &size, &address, scratch))
        return;
    for (const Mnemonic *mnemonic = mnemonics; mnemonic < mnemonics + COUNT(mnemonics); mnemonic++)
        if (mnemonic->id == scratch->id) {
            insn->op = mnemonic->op;
            insn->name = "swi";
            insn->width = mnemonic->width;
            insn->is_signed = mnemonic->is_signed;
            read_operands(insn, &scratch->detail->arm);
            return;
        }
}

ThumbInsn *thumb_decode(Arena *arena, const LbFunction *function) {
    csh handle;
    if (cs_open(CS_ARCH_ARM, function->big_endian ? CS_MODE_THUMB | CS_MODE_BIG_ENDIAN : CS_MODE_THUMB,
                &handle))
        return NULL;
    cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *scratch = cs_malloc(handle);
    ThumbInsn *insns = NEW_ARRAY(arena, ThumbInsn, function->insns.count);
    EACH (i, function->insns) {
        const Insn *row = &function->insns.items[i];
        insns[i] = (ThumbInsn){.at = row->offset,
                               .to = NO_REGISTER,
                               .condition = COND_ALWAYS,
                               .target = (uint32_t)row->target,
                               .ref = row->ref};
        if (row->is_foreign)
            arm_decode_row(function, row, &insns[i]);
        else if (!row->is_data)
            decode_row(handle, scratch, function, row, &insns[i]);
    }
    cs_free(scratch, 1);
    cs_close(&handle);
    return insns;
}
