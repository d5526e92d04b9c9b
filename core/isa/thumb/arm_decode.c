/* ARM mode, whose few formats are read from their fields. */
#include "isa/thumb/decode.h"

static int field(uint32_t word, int lowest) {
    return (int)(word >> lowest & 15);
}

static bool bit(uint32_t word, int number) {
    return word >> number & 1;
}

static void unmodelled(ThumbInsn *insn, const char *name) {
    insn->op = THUMB_UNMODELLED;
    insn->name = name;
}

/* A count of 0 stands for 32 in a right shift, and for a rotation through the carry. */
static void read_shifted_register(ThumbInsn *insn, uint32_t word) {
    static const ThumbOp shifts[] = {THUMB_LSL, THUMB_LSR, THUMB_ASR, THUMB_ROR};
    ThumbOp shift = shifts[word >> 5 & 3];
    uint32_t count = word >> 7 & 31;
    insn->b = REG(field(word, 0));
    if (!bit(word, 4) && !count && shift == THUMB_LSL)
        return;
    insn->shift = !bit(word, 4) && !count && shift == THUMB_ROR ? THUMB_RRX : shift;
    insn->count = bit(word, 4) ? REG(field(word, 8)) : IMM(count ? count : 32);
}

/* A move is the operation that its operand shows. */
static void simplify_move(ThumbInsn *insn) {
    if (insn->op == THUMB_MVN && insn->b.kind == OPERAND_IMMEDIATE) {
        insn->op = THUMB_MOV;
        insn->b.value = ~insn->b.value;
    }
    if (insn->op == THUMB_MVN && insn->shift)
        return;
    insn->a = insn->b;
    insn->b = insn->shift ? insn->count : NO_OPERAND;
    insn->op = insn->shift ? insn->shift : insn->op;
    insn->shift = NO_SHIFT;
}

static void read_arithmetic(ThumbInsn *insn, uint32_t word) {
    static const ThumbOp operations[] = {THUMB_AND, THUMB_EOR, THUMB_SUB, THUMB_SUB, THUMB_ADD, THUMB_ADC,
                                         THUMB_SBC, THUMB_SBC, THUMB_TST, THUMB_TEQ, THUMB_CMP, THUMB_CMN,
                                         THUMB_ORR, THUMB_MOV, THUMB_BIC, THUMB_MVN};
    int operation = field(word, 21);
    bool only_tests = operation >> 2 == 2;
    insn->op = operations[operation];
    insn->is_reversed = operation == 3 || operation == 7;
    insn->sets_flags = bit(word, 20);
    insn->to = only_tests ? NO_REGISTER : field(word, 12);
    insn->a = insn->op == THUMB_MOV || insn->op == THUMB_MVN ? NO_OPERAND : REG(field(word, 16));
    if (bit(word, 25))
        insn->b = IMM(arm_immediate(word));
    else
        read_shifted_register(insn, word);
    if (only_tests && !insn->sets_flags)
        unmodelled(insn, bit(word, 21) ? "msr" : "mrs");
    else if (insn->to == PC && insn->sets_flags)
        unmodelled(insn, "return from an exception");
    else if (insn->op == THUMB_MOV || insn->op == THUMB_MVN)
        simplify_move(insn);
}

static void read_multiplication(ThumbInsn *insn, uint32_t word) {
    bool is_long = bit(word, 23);
    insn->op = is_long ? THUMB_MULL : THUMB_MUL;
    insn->sets_flags = bit(word, 20);
    insn->is_signed = bit(word, 22);
    insn->to = field(word, is_long ? 12 : 16);
    insn->high = is_long ? field(word, 16) : NO_REGISTER;
    /* Compilers write the factors of a plain product the other way round. */
    insn->a = REG(field(word, is_long ? 0 : 8));
    insn->b = REG(field(word, is_long ? 8 : 0));
    insn->addend = bit(word, 21) ? REG(field(word, 12)) : NO_OPERAND;
    if (bit(word, 24))
        unmodelled(insn, "swp");
}

static void read_addressing(ThumbInsn *insn, uint32_t word) {
    insn->a = REG(field(word, 16));
    insn->descends = !bit(word, 23);
    insn->steps_after = !bit(word, 24);
    insn->writes_back = bit(word, 21);
}

static void read_access(ThumbInsn *insn, uint32_t word, bool is_half) {
    read_addressing(insn, word);
    insn->op = bit(word, 20) ? THUMB_LOAD : THUMB_STORE;
    insn->to = field(word, 12);
    insn->is_signed = is_half && bit(word, 6);
    insn->width = is_half ? (bit(word, 5) ? 2 : 1) : bit(word, 22) ? 1 : 4;
    if (is_half)
        insn->b = bit(word, 22) ? IMM((word >> 4 & 0xf0) | (word & 15)) : REG(field(word, 0));
    else if (bit(word, 25))
        read_shifted_register(insn, word);
    else
        insn->b = IMM(word & 0xfff);
    if (insn->steps_after && insn->writes_back)
        unmodelled(insn, "access as the user");
    else if (insn->is_signed && insn->op == THUMB_STORE)
        insn->op = THUMB_UNDEFINED;
    insn->writes_back |= insn->steps_after;
}

static void read_block(ThumbInsn *insn, uint32_t word) {
    read_addressing(insn, word);
    insn->op = !(word & 0xffff) ? THUMB_UNDEFINED : bit(word, 20) ? THUMB_LDM : THUMB_STM;
    insn->list = (uint16_t)word;
    if (bit(word, 22))
        unmodelled(insn, "access as the user");
}

static void read_word(ThumbInsn *insn, uint32_t word) {
    uint32_t format = word >> 25 & 7;
    if (word >> 28 == 15 || (format == 3 && bit(word, 4))) {
        insn->op = THUMB_UNDEFINED;
    } else if ((word & 0x0ffffff0) == 0x012fff10) {
        insn->op = THUMB_BX;
        insn->a = REG(field(word, 0));
    } else if (format == 0 && (word & 0xf0) == 0x90) {
        read_multiplication(insn, word);
    } else if ((format == 0 && (word & 0x90) == 0x90) || format == 2 || format == 3) {
        read_access(insn, word, format == 0);
    } else if (format < 2) {
        read_arithmetic(insn, word);
    } else if (format == 4) {
        read_block(insn, word);
    } else if (format == 5) {
        insn->op = bit(word, 24) ? THUMB_BL : THUMB_B;
    } else {
        unmodelled(insn, field(word, 24) == 15 ? "swi" : "coprocessor");
    }
}

void arm_decode_row(const LbFunction *function, const Insn *row, ThumbInsn *insn) {
    uint32_t word = function_read(function, row->offset, 4);
    insn->condition = (ThumbCondition)MIN(word >> 28, COND_ALWAYS);
    insn->high = NO_REGISTER;
    read_word(insn, word);
    if (row->reach == REACH_POOL) {
        insn->op = insn->op == THUMB_LOAD ? THUMB_LITERAL : THUMB_ADR;
        insn->a = insn->b = NO_OPERAND;
    }
}
