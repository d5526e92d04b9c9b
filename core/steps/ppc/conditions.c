/* The condition register. A field that a comparison set is one of the machine layer's flags; a bit that
 * was computed or copied is a register that holds 0 or 1. */
#include "steps/ppc/ppc.h"

/* A float comparison also sets this much higher flag, for which "less or equal" is C's. */
enum { ORDERED_FLAGS = 8, FIELD_BITS = 4 };

static int field_of(int bit) {
    return (bit - PPC_CR) / FIELD_BITS;
}

static int place_of(int bit) {
    return (bit - PPC_CR) % FIELD_BITS;
}

static bool compares(const PpcInsn *insn) {
    return insn->kind == PPC_COMPARE || insn->records;
}

typedef enum { SET_BY_INTEGERS = 1, SET_BY_FLOATS = 2, SET_AS_BIT = 4, SET_ELSEWHERE = 8 } Setters;

static unsigned setters_of(Ppc *ppc, int index, int bit) {
    const int *writers;
    unsigned setters = 0;
    for (int i = graph_writers(ppc->risc->graph, index, bit, &writers) - 1; i >= 0; i--) {
        const PpcInsn *writer = writers[i] == NO_NODE ? NULL : &ppc->insns[writers[i]];
        if (writer && compares(writer))
            setters |= class_is_float(writer->cls) ? SET_BY_FLOATS : SET_BY_INTEGERS;
        else
            setters |= writer && (writer->kind == PPC_BIT_LOGIC || writer->kind == PPC_MOVE_FIELD)
                           ? SET_AS_BIT
                           : SET_ELSEWHERE;
    }
    return setters;
}

static Operand is_clear(Machine *machine, Operand truth) {
    return machine_compute(machine, OP_EQ, truth, IMM(0));
}

static Operand is_ordered(Machine *machine, int field) {
    Operand at_most = machine_condition(machine, field + ORDERED_FLAGS, OP_LE);
    return machine_compute(machine, OP_OR, at_most, machine_condition(machine, field, OP_GT));
}

Operand ppc_test_bit(Ppc *ppc, int index, int bit, bool is_set) {
    static const Opcode comparisons[] = {OP_LT, OP_GT, OP_EQ};
    Machine *machine = ppc->risc->machine;
    unsigned setters = setters_of(ppc, index, bit);
    int place = place_of(bit);
    if (setters == SET_AS_BIT)
        return machine_compute(machine, is_set ? OP_NE : OP_EQ, REG(bit), IMM(0));
    if (place == PPC_UNORDERED && setters == SET_BY_FLOATS)
        return is_set ? is_clear(machine, is_ordered(machine, field_of(bit)))
                      : is_ordered(machine, field_of(bit));
    if (place != PPC_UNORDERED && (setters == SET_BY_INTEGERS || setters == SET_BY_FLOATS))
        return machine_condition(machine, field_of(bit),
                                 is_set ? comparisons[place] : op_negated(comparisons[place]));
    machine_decline(machine, "condition bit that no comparison set");
    return machine_compute(machine, OP_UNDEF, NO_OPERAND, NO_OPERAND);
}

static void emit_compare(Machine *machine, const PpcInsn *insn) {
    unsigned flag = 1U << field_of(insn->d);
    FlagsKind kind = insn->cls == CLASS_F64 ? FLAGS_FLOAT : insn->is_signed ? FLAGS_COMPARE : FLAGS_UNSIGNED;
    machine_flags(machine, flag, kind, REG(insn->a), ppc_second(insn))->operand_cls = insn->cls;
    if (kind == FLAGS_FLOAT)
        machine_flags(machine, flag << ORDERED_FLAGS, FLAGS_FLOAT_TRUE, REG(insn->a), REG(insn->b))
            ->operand_cls = insn->cls;
}

/* Two outcomes of one float comparison, joined: the comparison, or its opposite, that this is. */
static Operand either_outcome(Machine *machine, int field, unsigned outcomes) {
    enum {
        LESS = 1 << PPC_LESS,
        GREATER = 1 << PPC_GREATER,
        EQUAL = 1 << PPC_EQUAL,
        UNORDERED = 1 << PPC_UNORDERED
    };
    switch (outcomes) {
    case LESS | EQUAL: return machine_condition(machine, field + ORDERED_FLAGS, OP_LE);
    case GREATER | EQUAL: return machine_condition(machine, field + ORDERED_FLAGS, OP_GE);
    case LESS | UNORDERED: return is_clear(machine, machine_condition(machine, field + ORDERED_FLAGS, OP_GE));
    case GREATER | UNORDERED:
        return is_clear(machine, machine_condition(machine, field + ORDERED_FLAGS, OP_LE));
    default: return NO_OPERAND;
    }
}

static Operand combined_bits(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    Operand result = NO_OPERAND;
    if (insn->a == insn->b && !insn->inverts_b)
        return insn->op == OP_XOR ? IMM(0) : ppc_test_bit(ppc, index, insn->a, true);
    if (insn->op == OP_OR && !insn->inverts_b && field_of(insn->a) == field_of(insn->b) &&
        (setters_of(ppc, index, insn->a) | setters_of(ppc, index, insn->b)) == SET_BY_FLOATS)
        result =
            either_outcome(machine, field_of(insn->a), 1U << place_of(insn->a) | 1U << place_of(insn->b));
    if (result.kind != OPERAND_NONE)
        return result;
    Operand a = ppc_test_bit(ppc, index, insn->a, true);
    return machine_compute(machine, insn->op, a, ppc_test_bit(ppc, index, insn->b, !insn->inverts_b));
}

static void emit_bit_logic(Ppc *ppc, int index) {
    Machine *machine = ppc->risc->machine;
    Operand result = combined_bits(ppc, index);
    machine_step(machine, STEP_BIND, ppc->insns[index].d,
                 ppc->insns[index].reverses ? is_clear(machine, result) : result, NO_OPERAND);
}

static void emit_move_field(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    for (int place = 0; place < FIELD_BITS; place++)
        if (graph_is_live_after(ppc->risc->graph, index, insn->d + place))
            machine_step(ppc->risc->machine, STEP_BIND, insn->d + place,
                         ppc_test_bit(ppc, index, insn->a + place, true), NO_OPERAND);
}

static bool is_stored_whole(Ppc *ppc, int index) {
    int number = ppc->insns[index].d;
    for (int i = index + 1; i < ppc->risc->count; i++)
        if (registers_have(ppc->risc->graph->nodes[i].reads, number))
            return ppc->insns[i].kind == PPC_STORE && ppc->insns[i].a == PPC_SP && ppc->insns[i].c == number;
    return false;
}

/* As a whole the register is only saved and restored, or has one bit taken from it by a rotation. */
void ppc_emit_condition(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    if (insn->kind == PPC_COMPARE) {
        emit_compare(ppc->risc->machine, insn);
    } else if (insn->kind == PPC_BIT_LOGIC) {
        emit_bit_logic(ppc, index);
    } else if (insn->kind == PPC_MOVE_FIELD) {
        emit_move_field(ppc, index);
    } else if (insn->kind == PPC_READ_CONDITIONS) {
        ppc->risc->meanings[index] = MEANS_OPAQUE;
        if (is_stored_whole(ppc, index))
            machine_move(ppc->risc->machine, insn->d, REG(PPC_CALLERS_CONDITIONS));
        else
            machine_op(ppc->risc->machine, OP_UNDEF, insn->d, NO_OPERAND, NO_OPERAND);
    }
}
