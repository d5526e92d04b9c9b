/* rlwinm, rlwnm and rlwimi as shifts and masks. */
#include "steps/ppc/ppc.h"

enum { ZERO_COUNT_BIT = 5 }; /* the one that is set in a count of 32 */

static Operand masked(Machine *machine, Operand value, uint32_t mask, uint32_t possible) {
    return possible & ~mask ? machine_compute(machine, OP_AND, value, IMM(mask)) : value;
}

static Operand shifted_left(Machine *machine, Operand value, int count) {
    return count ? machine_compute(machine, OP_SHL, value, IMM(count)) : value;
}

/* A field that starts at the shift count was masked first, as in table[byte]. */
static Operand rotated(Machine *machine, Operand value, int count, uint32_t mask) {
    uint32_t from_right = low_mask(count);
    if (!(mask & from_right) && mask >> count & 1)
        return shifted_left(machine, masked(machine, value, mask >> count, UINT32_MAX >> count), count);
    if (!(mask & from_right))
        return masked(machine, shifted_left(machine, value, count), mask, UINT32_MAX << count);
    if (!(mask & ~from_right))
        return masked(machine, machine_compute(machine, OP_SHR, value, IMM(32 - count)), mask, from_right);
    Operand left = shifted_left(machine, value, count);
    Operand whole =
        machine_compute(machine, OP_OR, left, machine_compute(machine, OP_SHR, value, IMM(32 - count)));
    return masked(machine, whole, mask, UINT32_MAX);
}

static Operand rotated_by_register(Machine *machine, const PpcInsn *insn) {
    Operand count = machine_compute(machine, OP_AND, REG(insn->b), IMM(31));
    Operand left = machine_compute(machine, OP_SHL, REG(insn->a), count);
    Operand rest =
        machine_compute(machine, OP_AND, machine_compute(machine, OP_NEG, count, NO_OPERAND), IMM(31));
    Operand whole =
        machine_compute(machine, OP_OR, left, machine_compute(machine, OP_SHR, REG(insn->a), rest));
    return masked(machine, whole, insn->mask, UINT32_MAX);
}

/* The bits of the source that the mask keeps. */
static uint32_t bits_taken(const PpcInsn *insn) {
    return insn->imm ? insn->mask >> insn->imm | insn->mask << (32 - insn->imm) : insn->mask;
}

/* The stand-in for a count of leading zeros is the complement of what was counted. */
static Operand counted(Machine *machine, int count) {
    return machine_compute(machine, OP_NOT, REG(count), NO_OPERAND);
}

/* One bit of a count of leading zeros, or of the condition register, is a truth value. */
static Operand extracted(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    Graph *graph = ppc->risc->graph;
    uint32_t taken = bits_taken(insn);
    int lowest = __builtin_ctz(taken), bit = PPC_CR + 31 - lowest, place = (lowest + insn->imm) % 32;
    PpcKind source = ppc_writer_kind(ppc, index, insn->a);
    if (source == PPC_COUNT_ZEROS && lowest == ZERO_COUNT_BIT)
        return shifted_left(machine, machine_compute(machine, OP_EQ, counted(machine, insn->a), IMM(0)),
                            place);
    if (source == PPC_READ_CONDITIONS && taken == 1U << lowest &&
        graph_writer(graph, index, bit) != NO_NODE &&
        graph_writer(graph, index, bit) == graph_writer(graph, graph_writer(graph, index, insn->a), bit))
        return shifted_left(machine, ppc_test_bit(ppc, index, bit, true), place);
    return rotated(machine, REG(insn->a), insn->imm, insn->mask);
}

/* A 1 that is rotated by a count of leading zeros comes back to its place if the count is 0 or 32: if what
 * was counted is not positive. */
static bool tests_not_positive(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    int one = graph_writer(ppc->risc->graph, index, insn->a);
    const PpcInsn *load = one == NO_NODE ? NULL : &ppc->insns[one];
    return insn->b != PPC_NONE && insn->mask == 1 &&
           ppc_writer_kind(ppc, index, insn->b) == PPC_COUNT_ZEROS && load && load->kind == PPC_COMPUTE &&
           load->op == OP_ADD && load->a == PPC_NONE && load->imm == 1 && !risc_ref(ppc->risc, one);
}

void ppc_emit_rotate(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    if (tests_not_positive(ppc, index)) {
        machine_op(machine, OP_LE, insn->d, counted(machine, insn->b), IMM(0));
        return;
    }
    Operand kept = insn->kind == PPC_INSERT ? machine_compute(machine, OP_AND, REG(insn->d), IMM(~insn->mask))
                                            : NO_OPERAND;
    Operand bits = insn->b == PPC_NONE ? extracted(ppc, index) : rotated_by_register(machine, insn);
    if (insn->kind == PPC_INSERT) {
        ppc->risc->meanings[index] = MEANS_INSERT;
        machine_op(machine, OP_OR, insn->d, kept, bits);
    } else if (bits.value >= FIRST_TEMPORARY) {
        LAST(machine->steps).to = insn->d;
    } else {
        machine_move(machine, insn->d, bits);
    }
}
