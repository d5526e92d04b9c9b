/* ARMv4T's Thumb instructions, by their fields. t/thumb_decode.c holds every halfword to objdump. */
#include "isa/thumb/decode.h"

static int field(uint32_t half, int low, int size) {
    return (int)(half >> low & ((1U << size) - 1));
}

/* As `to = a op b`, which leaves out what the operation lacks. */
static void compute(ThumbInsn *insn, ThumbOp op, int to, Operand a, Operand b, bool sets_flags) {
    bool is_unary = op <= THUMB_NEG;
    insn->op = op;
    insn->to = op >= THUMB_CMP ? NO_REGISTER : to;
    insn->a = is_unary ? b : a;
    insn->b = is_unary ? NO_OPERAND : b;
    insn->sets_flags = sets_flags;
}

static void decode_shift_or_sum(ThumbInsn *insn, uint32_t half) {
    int to = field(half, 0, 3), count = field(half, 6, 5), third = field(half, 6, 3);
    Operand from = REG(field(half, 3, 3));
    if (half >= 0x1800)
        compute(insn, half & 0x0200 ? THUMB_SUB : THUMB_ADD, to, from,
                half & 0x0400 ? IMM(third) : REG(third), true);
    else if (half < 0x0040)
        compute(insn, THUMB_MOV, to, NO_OPERAND, from, true);
    else
        compute(insn, (ThumbOp)(THUMB_LSL + field(half, 11, 2)), to, from, IMM(count ? count : 32), true);
}

static void decode_arithmetic(ThumbInsn *insn, uint32_t half) {
    static const ThumbOp on_bytes[] = {THUMB_MOV, THUMB_CMP, THUMB_ADD, THUMB_SUB};
    static const ThumbOp on_low[] = {THUMB_AND, THUMB_EOR, THUMB_LSL, THUMB_LSR, THUMB_ASR, THUMB_ADC,
                                     THUMB_SBC, THUMB_ROR, THUMB_TST, THUMB_NEG, THUMB_CMP, THUMB_CMN,
                                     THUMB_ORR, THUMB_MUL, THUMB_BIC, THUMB_MVN};
    static const ThumbOp on_high[] = {THUMB_ADD, THUMB_CMP, THUMB_MOV};
    int upper = field(half, 8, 3), low = field(half, 0, 3), high = low + 8 * field(half, 7, 1);
    if (half < 0x4000)
        compute(insn, on_bytes[field(half, 11, 2)], upper, REG(upper), IMM(half & 0xff), true);
    else if (half < 0x4400)
        compute(insn, on_low[field(half, 6, 4)], low, REG(low), REG(field(half, 3, 3)), true);
    else
        compute(insn, on_high[upper & 3], high, REG(high), REG(field(half, 3, 4)),
                on_high[upper & 3] == THUMB_CMP);
}

static void decode_access(ThumbInsn *insn, uint32_t half) {
    static const uint8_t indexed_widths[] = {4, 2, 1, 1, 4, 2, 1, 2}, widths[] = {[6] = 4, 1, 2, 4};
    bool is_indexed = half < 0x6000, is_on_stack = half >= 0x9000;
    int form = field(half, 9, 3);
    insn->is_signed = is_indexed && form % 4 == 3;
    insn->op = half & 0x0800 || insn->is_signed ? THUMB_LOAD : THUMB_STORE;
    insn->width = is_indexed ? indexed_widths[form] : widths[half >> 12];
    insn->to = field(half, is_on_stack ? 8 : 0, 3);
    insn->a = REG(is_on_stack ? SP : field(half, 3, 3));
    insn->b = is_indexed ? REG(field(half, 6, 3))
                         : IMM(insn->width * (is_on_stack ? field(half, 0, 8) : field(half, 6, 5)));
}

static void transfer(ThumbInsn *insn, ThumbOp op, int base, int list) {
    insn->op = list ? op : THUMB_UNDEFINED;
    insn->a = REG(base);
    insn->list = (uint16_t)list;
    insn->descends = op == THUMB_STM && base == SP;
    insn->steps_after = !insn->descends;
    insn->writes_back = true;
}

static void decode_control(ThumbInsn *insn, uint32_t half, uint8_t size) {
    if (half < 0xde00)
        insn->condition = (ThumbCondition)field(half, 8, 4);
    if (half < 0xde00 || half >> 11 == 0x1c) {
        insn->op = THUMB_B;
    } else if (size == 4) {
        insn->op = THUMB_BL;
    } else if (half >> 8 == 0xdf) {
        insn->op = THUMB_UNMODELLED;
        insn->name = "swi";
        insn->a = IMM(half & 0xff);
    }
}

static void decode_row(ThumbInsn *insn, uint32_t half, uint8_t size) {
    int upper = field(half, 8, 3), byte = field(half, 0, 8);
    bool loads = half & 0x0800;
    insn->op = THUMB_UNDEFINED;
    if (half < 0x2000) {
        decode_shift_or_sum(insn, half);
    } else if (half < 0x4700) {
        decode_arithmetic(insn, half);
    } else if ((half & 0xff87) == 0x4700) {
        insn->op = THUMB_BX;
        insn->a = REG(field(half, 3, 4));
    } else if (half >> 11 == 0x09 || half >> 11 == 0x14) {
        insn->op = loads ? THUMB_LITERAL : THUMB_ADR;
        insn->width = loads ? 4 : 0;
        insn->to = upper;
    } else if (half >= 0x5000 && half < 0xa000) {
        decode_access(insn, half);
    } else if (half >> 11 == 0x15) {
        compute(insn, THUMB_ADD, upper, REG(SP), IMM(4 * byte), false);
    } else if (half >> 8 == 0xb0) {
        compute(insn, half & 0x80 ? THUMB_SUB : THUMB_ADD, SP, REG(SP), IMM(4 * field(half, 0, 7)), false);
    } else if ((half & 0xf600) == 0xb400) {
        transfer(insn, loads ? THUMB_LDM : THUMB_STM, SP, byte | field(half, 8, 1) << (loads ? PC : LR));
    } else if (half >> 12 == 0xc) {
        transfer(insn, loads ? THUMB_LDM : THUMB_STM, upper, byte);
    } else if (half >= 0xd000) {
        decode_control(insn, half, size);
    }
}

ThumbInsn *thumb_decode(Arena *arena, const LbFunction *function) {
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
            decode_row(&insns[i], function_read(function, row->offset, 2), row->size);
    }
    return insns;
}
