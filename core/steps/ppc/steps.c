/* The steps of PowerPC's integer arithmetic. The carry is a register that holds 0 or 1. */
#include "steps/ppc/ppc.h"

Operand ppc_first(const PpcInsn *insn) {
    return insn->a == PPC_NONE ? IMM(0) : REG(insn->a);
}

Operand ppc_second(const PpcInsn *insn) {
    return insn->b == PPC_NONE ? IMM(insn->imm) : REG(insn->b);
}

static bool carry_is_read(const Ppc *ppc, int index) {
    return graph_is_live_after(ppc->risc->graph, index, PPC_CARRY);
}

/* The carry of an arithmetic shift says that a negative number lost bits. */
static void emit_shift_carry(Machine *machine, Operand value, Operand count) {
    Operand mask =
        count.kind == OPERAND_IMMEDIATE
            ? IMM(low_mask(count.value))
            : machine_compute(machine, OP_NOT, machine_compute(machine, OP_SHL, IMM(-1), count), NO_OPERAND);
    Operand is_negative = machine_compute(machine, OP_LT, value, IMM(0));
    Operand lost = machine_compute(machine, OP_NE, machine_compute(machine, OP_AND, value, mask), IMM(0));
    machine_op(machine, OP_AND, PPC_CARRY, is_negative, lost);
}

static void emit_with_carry_out(Machine *machine, const PpcInsn *insn) {
    Operand a = machine_hold(machine, ppc_first(insn));
    if (insn->op == OP_SAR)
        emit_shift_carry(machine, a, ppc_second(insn));
    machine_op(machine, insn->op, insn->d, a, ppc_second(insn))->is_by_product = insn->op == OP_SAR;
    if (insn->op == OP_ADD)
        machine_op(machine, OP_LTU, PPC_CARRY, REG(insn->d), a);
}

static bool is_move(const PpcInsn *insn) {
    bool adds_nothing = insn->b == PPC_NONE && !insn->imm && (insn->op == OP_ADD || insn->op == OP_OR);
    return insn->op == OP_COPY || adds_nothing || (insn->op == OP_OR && insn->a == insn->b);
}

static bool holds_upper_half(const PpcInsn *insn) {
    return insn->b == PPC_NONE && insn->imm && !(insn->imm & 0xffff);
}

static void emit_compute(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    if (holds_upper_half(insn))
        ppc->risc->meanings[index] = MEANS_UPPER;
    if (insn->sets_carry && carry_is_read(ppc, index))
        emit_with_carry_out(machine, insn);
    else if (insn->a == PPC_NONE)
        machine_const(machine, insn->d, insn->imm);
    else if (!is_move(insn))
        machine_op(machine, insn->op, insn->d, REG(insn->a),
                   op_info[insn->op].operands == 1 ? NO_OPERAND : ppc_second(insn))
            ->width = insn->width;
    else if (insn->d != insn->a)
        machine_move(machine, insn->d, REG(insn->a));
}

/* Whether the next use of the carry subtracts two words, so that this difference is a low word. */
static bool borrows_high_word(const Ppc *ppc, int index) {
    while (++index < ppc->risc->count)
        if (registers_have(ppc->risc->graph->nodes[index].reads, PPC_CARRY))
            return ppc->insns[index].kind == PPC_SUBTRACT_CARRY && ppc->insns[index].a != ppc->insns[index].b;
    return false;
}

static void emit_subtract_from(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    bool gives_carry = insn->sets_carry && carry_is_read(ppc, index);
    if (gives_carry)
        machine_op(machine, OP_GEU, PPC_CARRY, ppc_second(insn), REG(insn->a));
    machine_op(machine, OP_SUB, insn->d, ppc_second(insn), REG(insn->a))->is_by_product =
        gives_carry && !borrows_high_word(ppc, index);
}

/* A chain of carries out of additions that take one in is MWCC's way to compare 64-bit integers. */
static Operand chained_carry(Machine *machine, const PpcInsn *insn) {
    Operand a = REG(insn->a), b = ppc_second(insn);
    if (insn->kind == PPC_ADD_CARRY)
        a = machine_compute(machine, OP_NOT, a, NO_OPERAND);
    Operand ties = machine_compute(machine, OP_AND, machine_compute(machine, OP_EQ, b, a), REG(PPC_CARRY));
    return machine_compute(machine, OP_OR, machine_compute(machine, OP_GTU, b, a), ties);
}

static void emit_extended(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    Operand a = REG(insn->a), b = ppc_second(insn), carry = REG(PPC_CARRY);
    Operand carry_out = carry_is_read(ppc, index) ? chained_carry(machine, insn) : NO_OPERAND;
    if (insn->kind == PPC_ADD_CARRY)
        machine_op(machine, OP_ADD, insn->d,
                   insn->b == PPC_NONE && !insn->imm ? a : machine_compute(machine, OP_ADD, a, b), carry);
    else if (insn->a == insn->b)
        machine_op(machine, OP_NEG, insn->d, machine_compute(machine, OP_EQ, carry, IMM(0)), NO_OPERAND);
    else {
        Operand difference = machine_compute(machine, OP_SUB, b, a);
        machine_op(machine, OP_SUB, insn->d, difference, machine_compute(machine, OP_EQ, carry, IMM(0)));
    }
    if (carry_out.kind != OPERAND_NONE)
        machine_step(machine, STEP_BIND, PPC_CARRY, carry_out, NO_OPERAND);
}

static void emit_complement(Machine *machine, const PpcInsn *insn) {
    bool is_not = insn->a == insn->b && insn->op != OP_XOR;
    Operand value = is_not ? REG(insn->a) : machine_compute(machine, insn->op, REG(insn->a), REG(insn->b));
    machine_op(machine, OP_NOT, insn->d, value, NO_OPERAND);
}

static void emit_relocated(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Operand base = insn->a == PPC_NONE ? NO_OPERAND : REG(insn->a);
    LbPart part = risc_ref(ppc->risc, index)->part;
    bool is_ored = insn->op == OP_OR && part == LB_PART_LOW;
    if (is_ored)
        ppc->risc->meanings[index] = MEANS_ORED;
    if (insn->kind != PPC_COMPUTE || (insn->op != OP_ADD && !is_ored) || insn->b != PPC_NONE)
        machine_decline(ppc->risc->machine, "relocation on %s", insn->name);
    else if (part == LB_PART_HIGH || part == LB_PART_UPPER)
        risc_high(ppc->risc, index, insn->d, base);
    else
        risc_low(ppc->risc, index, insn->d, base);
}

static void emit_by_kind(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    switch (insn->kind) {
    case PPC_UNMODELLED: risc_decline_word(ppc->risc, index); break;
    case PPC_SAVE_PAIR: break;
    case PPC_COMPUTE: emit_compute(ppc, index); break;
    case PPC_COMPLEMENT: emit_complement(machine, insn); break;
    case PPC_WITH_INVERSE:
        machine_op(machine, insn->op, insn->d, REG(insn->a),
                   machine_compute(machine, OP_NOT, REG(insn->b), NO_OPERAND));
        break;
    case PPC_SUBTRACT_FROM: emit_subtract_from(ppc, index); break;
    case PPC_ADD_CARRY:
    case PPC_SUBTRACT_CARRY: emit_extended(ppc, index); break;
    case PPC_COUNT_ZEROS:
        /* Compilers count leading zeros to test for 0. Only a rotation knows what to make of this stand-in.
         */
        ppc->risc->meanings[index] = MEANS_OPAQUE;
        machine_op(machine, OP_NOT, insn->d, REG(insn->a), NO_OPERAND);
        break;
    case PPC_ROTATE:
    case PPC_INSERT: ppc_emit_rotate(ppc, index); break;
    case PPC_FLOAT:
    case PPC_MULTIPLY_ADD:
    case PPC_ROUND_TO_SINGLE:
    case PPC_TRUNCATE: ppc_emit_float(ppc, index); break;
    default: ppc_emit_condition(ppc, index);
    }
}

void ppc_emit(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    if (insn->kind >= PPC_LOAD && insn->kind <= PPC_STORE_MULTIPLE)
        ppc_emit_access(ppc, index);
    else if (risc_ref(ppc->risc, index) && insn->kind != PPC_UNMODELLED)
        emit_relocated(ppc, index);
    else
        emit_by_kind(ppc, index);
    if (insn->records)
        machine_flags(ppc->risc->machine, 1, FLAGS_COMPARE, REG(insn->d), IMM(0));
}
