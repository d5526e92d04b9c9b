/* The PowerPC lifter: the System V convention, and the steps of branches. */
#include "steps/ppc/ppc.h"

#define F(number) (PPC_F0 + (number))
#define FIELD(number) PPC_CR + 4 * (number), PPC_CR + 4 * (number) + 1, PPC_CR + 4 * (number) + 2

enum { FRAME_TOP_REGISTER = 11 }; /* for the save helpers */

static const Convention system_v = {
    .stack_pointer = PPC_SP,
    .return_address = PPC_LR,
    .arguments = REGISTERS(3, 4, 5, 6, 7, 8, 9, 10),
    .float_arguments = REGISTERS(F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8)),
    .results = REGISTERS(3, 4),
    .float_results = REGISTERS(F(1)),
    .preserved =
        REGISTERS(14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, F(14), F(15), F(16),
                  F(17), F(18), F(19), F(20), F(21), F(22), F(23), F(24), F(25), F(26), F(27), F(28), F(29),
                  F(30), F(31), PPC_CALLERS_CONDITIONS, FIELD(2), FIELD(3), FIELD(4)),
    .keeps_only_after = REGISTERS(14),
    .stack_arguments = 8,
    .aligns_pairs = true,
};

/* `crxor` and `creqv` of one bit with itself clear and set it. */
static CallMark mark_of_call(Ppc *ppc, int index) {
    int writer = graph_writer(ppc->risc->graph, index, PPC_FLOATS_PASSED);
    const PpcInsn *insn = writer == NO_NODE ? NULL : &ppc->insns[writer];
    if (!insn || insn->kind != PPC_BIT_LOGIC || insn->op != OP_XOR || insn->a != insn->b)
        return UNMARKED;
    return insn->reverses ? MARKED_FLOATS : MARKED_NO_FLOATS;
}

static void emit_call(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    if (insn->a != PPC_NONE)
        machine_call(ppc->risc->machine, NULL, REG(insn->a));
    else
        risc_call(ppc->risc, index);
    LAST(ppc->risc->machine->steps).mark = mark_of_call(ppc, index);
}

/* What a branch does once it is taken. */
static void emit_taken(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    SaveHelper helper = ppc_save_helper(ppc, index);
    if (helper == RESTORES_AND_RETURNS)
        machine_move(machine, PPC_SP, REG(FRAME_TOP_REGISTER));
    if (ppc_target(ppc, index) != NO_NODE) {
        machine_jump(machine, (Label)ppc_target(ppc, index) * 4);
    } else if (ppc->risc->tables[index]) {
        risc_switch(ppc->risc, index, REG(PPC_CTR));
    } else if (insn->a != PPC_NONE && !insn->links) {
        machine_leave(machine, REG(insn->a));
        LAST(machine->steps).mark = mark_of_call(ppc, index);
    } else {
        if (!helper)
            emit_call(ppc, index);
        if (!insn->links)
            machine_return(machine);
    }
}

static Operand condition_of(Ppc *ppc, int index, bool taken) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    if (!insn->counts)
        return ppc_test_bit(ppc, index, insn->bit, insn->if_set == taken);
    machine_op(machine, OP_ADD, PPC_CTR, REG(PPC_CTR), IMM(-1));
    Operand count = machine_compute(machine, insn->if_zero == taken ? OP_EQ : OP_NE, REG(PPC_CTR), IMM(0));
    if (insn->bit == PPC_NONE)
        return count;
    return machine_compute(machine, taken ? OP_AND : OP_OR, count,
                           ppc_test_bit(ppc, index, insn->bit, insn->if_set == taken));
}

/* A variadic function skips saving the float registers if its caller passed none. Saving them does no harm.
 */
static bool skips_float_saves(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    const int *writers;
    int target = ppc_target(ppc, index);
    if (insn->bit != PPC_FLOATS_PASSED || insn->if_set || target <= index ||
        graph_writers(ppc->risc->graph, index, insn->bit, &writers) != 1 || writers[0] != NO_NODE)
        return false;
    while (++index < target)
        if (ppc->insns[index].kind != PPC_STORE || ppc->insns[index].a != PPC_SP)
            return false;
    return true;
}

/* Conditional returns share one block after the last instruction. */
static void emit_branch(Ppc *ppc, int index, Label exit) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    int target = ppc_target(ppc, index);
    if (skips_float_saves(ppc, index))
        return;
    if (!insn->counts && insn->bit == PPC_NONE) {
        emit_taken(ppc, index);
    } else if (target != NO_NODE || (insn->a == PPC_LR && !insn->links)) {
        machine_branch(machine, condition_of(ppc, index, true), target == NO_NODE ? exit : (Label)target * 4);
    } else {
        Label not_taken = machine_new_label(machine);
        machine_branch(machine, condition_of(ppc, index, false), not_taken);
        emit_taken(ppc, index);
        machine_place(machine, not_taken);
    }
}

const Machine *ppc_steps(Lift *lift, const LbFunction *function, Arena *keep) {
    Risc *risc = risc_new(lift, function, &system_v, keep);
    Ppc ppc = {risc, ppc_decode(keep, risc->words, risc->count)};
    if (!ppc.insns)
        broken(lift, "Capstone was built without PowerPC");
    ppc_build_graph(&ppc);
    Label exit = machine_new_label(risc->machine);
    for (int i = 0; i < risc->count; i++) {
        risc->names[i] = ppc.insns[i].name;
        machine_begin(risc->machine, (uint32_t)i * 4);
        if (ppc.insns[i].kind == PPC_BRANCH)
            emit_branch(&ppc, i, exit);
        else
            ppc_emit(&ppc, i);
    }
    machine_data(risc->machine);
    machine_place(risc->machine, exit);
    machine_leave(risc->machine, REG(PPC_LR));
    return risc_finish(risc);
}
