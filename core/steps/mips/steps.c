/* The steps of the MIPS instructions that don't transfer control. */
#include "steps/mips/mips.h"

Operand mips_operand(int number) {
    return number == MIPS_ZERO ? IMM(0) : REG(number);
}

static bool is_float_register(int number) {
    return number >= MIPS_F0 && number < MIPS_HI;
}

/* The zero register makes moves, constants, negations and tests for zero out of plain operations. */
static void emit_compute(Machine *machine, const MipsInsn *insn) {
    Operand a = mips_operand(insn->a), b = insn->b == MIPS_NONE ? IMM(insn->imm) : mips_operand(insn->b);
    bool zero_is_neutral = insn->op == OP_ADD || insn->op == OP_OR;
    if (zero_is_neutral && (operand_is(a, IMM(0)) || operand_is(b, IMM(0))))
        machine_move(machine, insn->d, operand_is(a, IMM(0)) ? b : a);
    else if (insn->op == OP_SUB && operand_is(a, IMM(0)))
        machine_op(machine, OP_NEG, insn->d, b, NO_OPERAND);
    else if (insn->op == OP_LTU && operand_is(a, IMM(0)))
        machine_op(machine, OP_NE, insn->d, b, IMM(0));
    else if (insn->op == OP_LTU && insn->b == MIPS_NONE && insn->imm == 1)
        machine_op(machine, OP_EQ, insn->d, a, IMM(0));
    else
        machine_op(machine, insn->op, insn->d, a, b);
}

static void emit_nor(Machine *machine, const MipsInsn *insn) {
    Operand a = mips_operand(insn->a), b = mips_operand(insn->b);
    Operand either = operand_is(a, IMM(0))   ? b
                     : operand_is(b, IMM(0)) ? a
                                             : machine_compute(machine, OP_OR, a, b);
    machine_op(machine, OP_NOT, insn->d, either, NO_OPERAND);
}

static void emit_move_if(Machine *machine, const MipsInsn *insn) {
    Operand moves = machine_compute(machine, insn->op, mips_operand(insn->b), IMM(0));
    machine_op(machine, OP_SELECT, insn->d, moves, mips_operand(insn->a))->args[2] = REG(insn->d);
}

static void emit_hi_and_lo(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    static const Opcode results[2][2][2] = {{{OP_MULHU, OP_MUL}, {OP_MULH, OP_MUL}},
                                            {{OP_REMU, OP_DIVU}, {OP_REM, OP_DIV}}};
    for (int number = MIPS_LO; number >= MIPS_HI; number--)
        if (graph_is_live_after(mips->risc->graph, index, number))
            machine_op(mips->risc->machine,
                       results[insn->kind == MIPS_DIVIDE][insn->is_signed][number - MIPS_HI], number,
                       mips_operand(insn->a), mips_operand(insn->b));
}

static void emit_transfer(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    Machine *machine = mips->risc->machine;
    Operand from = is_float_register(insn->a) ? mips_float_word(mips, index, insn->a) : mips_operand(insn->a);
    int to = is_float_register(insn->d) ? mips_word_target(mips, index) : insn->d;
    Step *step = machine_op(machine, OP_COPY, to, from, NO_OPERAND);
    mips->risc->meanings[index] = MEANS_TRANSFER;
    if (is_float_register(insn->d) && to == insn->d && to % 2 == 0 && !mips->places[index].moves_integer)
        step->cls = step->operand_cls = CLASS_F32;
    if (is_float_register(insn->d))
        mips_settle_word(mips, index);
}

static void emit_load(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    int32_t displacement = insn->imm;
    Operand base = risc_address(mips->risc, index, mips_operand(insn->a), &displacement);
    int to = insn->cls == CLASS_F32 ? mips_word_target(mips, index)
             : insn->d              ? insn->d
                                    : machine_temporary(mips->risc->machine);
    Step *step = machine_load(mips->risc->machine, to, base, displacement, insn->width, insn->is_signed);
    if (to == insn->d && to % 2 == 0 && !mips->places[index].moves_integer)
        step->cls = insn->cls;
    if (insn->cls == CLASS_F32)
        mips_settle_word(mips, index);
}

static void emit_store(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    int32_t displacement = insn->imm;
    Operand value = insn->cls == CLASS_F32 ? mips_float_word(mips, index, insn->b) : mips_operand(insn->b);
    Operand base = risc_address(mips->risc, index, mips_operand(insn->a), &displacement);
    Step *step = machine_store(mips->risc->machine, value, base, displacement, insn->width);
    step->is_unaligned = mips->risc->meanings[index] == MEANS_UNALIGNED;
    if (value.value == insn->b && !mips->places[index].moves_integer)
        step->operand_cls = insn->cls;
}

/* Without this, the operands would look as if they were written for a call or a return. */
static void emit_idle_test(Machine *machine, const MipsInsn *insn) {
    machine_step(machine, STEP_BIND, machine_temporary(machine), mips_operand(insn->a), NO_OPERAND)
        ->is_by_product = true;
    machine_step(machine, STEP_BIND, machine_temporary(machine), mips_operand(insn->b), NO_OPERAND)
        ->is_by_product = true;
}

static void emit_relocated(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    if (insn->kind == MIPS_UPPER && risc_ref(mips->risc, index)->part == LB_PART_HIGH)
        risc_high(mips->risc, index, insn->d, NO_OPERAND);
    else if (insn->kind == MIPS_COMPUTE && insn->op == OP_ADD)
        risc_low(mips->risc, index, insn->d, mips_operand(insn->a));
    else
        machine_decline(mips->risc->machine, "relocation on %s", insn->name);
}

/* No compiler writes the zero register but to read a volatile, or keeps a double in an odd one. */
static bool has_no_proper_register(const MipsInsn *insn) {
    bool is_odd_pair =
        (insn->cls == CLASS_F64 && (is_float_register(insn->a) ? insn->a : 0) % 2) ||
        (insn->cls == CLASS_F64 && (is_float_register(insn->b) ? insn->b : 0) % 2) ||
        ((insn->result ? insn->result : insn->cls) == CLASS_F64 && is_float_register(insn->d) && insn->d % 2);
    return (insn->d == MIPS_ZERO && insn->kind != MIPS_LOAD) || is_odd_pair;
}

void mips_emit(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    Machine *machine = mips->risc->machine;
    machine->at = (uint32_t)index * 4;
    if (insn->kind == MIPS_NOP)
        return;
    if (has_no_proper_register(insn)) {
        risc_decline_word(mips->risc, index);
        return;
    }
    if (risc_ref(mips->risc, index) && insn->kind != MIPS_LOAD && insn->kind != MIPS_STORE) {
        emit_relocated(mips, index);
        return;
    }
    if (is_float_register(insn->d))
        mips_keep_odd_half(mips, index);
    switch (insn->kind) {
    case MIPS_COMPUTE: emit_compute(machine, insn); break;
    case MIPS_NOR: emit_nor(machine, insn); break;
    case MIPS_EXTEND:
        machine_op(machine, OP_SEXT, insn->d, mips_operand(insn->a), NO_OPERAND)->width = insn->width;
        break;
    case MIPS_UPPER:
        mips->risc->meanings[index] = MEANS_UPPER;
        machine_const(machine, insn->d, insn->imm);
        break;
    case MIPS_MOVE: emit_transfer(mips, index); break;
    case MIPS_MOVE_IF: emit_move_if(machine, insn); break;
    case MIPS_MULTIPLY:
    case MIPS_DIVIDE: emit_hi_and_lo(mips, index); break;
    case MIPS_IDLE_TEST: emit_idle_test(machine, insn); break;
    case MIPS_LOAD: emit_load(mips, index); break;
    case MIPS_STORE: emit_store(mips, index); break;
    default: mips_emit_float(mips, index);
    }
}
