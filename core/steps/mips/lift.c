/* The MIPS lifter: the o32 convention, and the order in which branches and their slots become steps. */
#include "steps/mips/mips.h"

#define F(number) (MIPS_F0 + (number))

static const Convention o32 = {
    .stack_pointer = MIPS_SP,
    .return_address = MIPS_RA,
    .arguments = REGISTERS(4, 5, 6, 7),
    .float_arguments = REGISTERS(F(12), F(14)),
    .results = REGISTERS(MIPS_V0, MIPS_V1),
    .float_results = REGISTERS(F(0)),
    .preserved =
        REGISTERS(16, 17, 18, 19, 20, 21, 22, 23, MIPS_GP, MIPS_FP, F(20), F(22), F(24), F(26), F(28), F(30)),
    .keeps_only_after = REGISTERS(16, 17, 18, 19, 20, 21, 22, 23),
    .stack_arguments = 16,
    .aligns_pairs = true,
    .floats_take_words = true,
};

static Label label_of(int index) {
    return (Label)index * 4;
}

static void emit_slot(Mips *mips, int branch) {
    mips_emit(mips, branch + 1);
    if (mips->places[branch + 1].is_left_over)
        LAST(mips->risc->machine->steps).is_by_product = true;
    mips->risc->machine->at = label_of(branch);
}

static void emit_jump(Mips *mips, int index) {
    Machine *machine = mips->risc->machine;
    int target = mips->places[index].target;
    if (target == NO_NODE) {
        risc_call(mips->risc, index);
        machine_return(machine);
    } else if (mips->places[target].is_slot) {
        machine_decline(machine, "branch into a delay slot");
    } else {
        machine_jump(machine, label_of(target));
    }
}

static Operand condition_of(Mips *mips, int index, bool taken) {
    const MipsInsn *insn = &mips->insns[index];
    Operand a = mips_operand(insn->a), b = mips_operand(insn->b);
    bool swaps = insn->a == MIPS_ZERO && op_is(insn->op, COMMUTES);
    return machine_compute(mips->risc->machine, taken ? insn->op : op_negated(insn->op), swaps ? b : a,
                           swaps ? a : b);
}

static void emit_branch(Mips *mips, int index) {
    Machine *machine = mips->risc->machine;
    const MipsPlace *place = &mips->places[index];
    bool is_direct = place->path == SLOT_TAKEN
                         ? place[1].label
                         : place->target != NO_NODE && !mips->places[place->target].is_slot;
    Operand condition = condition_of(mips, index, is_direct);
    if (place->path == SLOT_BOTH)
        emit_slot(mips, index);
    if (is_direct) {
        machine_branch(machine, condition,
                       place->path == SLOT_TAKEN ? place[1].label : label_of(place->target));
    } else {
        Label not_taken = machine_new_label(machine);
        machine_branch(machine, condition, not_taken);
        if (place->path == SLOT_TAKEN)
            emit_slot(mips, index);
        emit_jump(mips, index);
        machine_place(machine, not_taken);
    }
    if (place->path == SLOT_NOT_TAKEN && !place->shares_slot)
        emit_slot(mips, index);
}

static void emit_transfer(Mips *mips, int index) {
    Machine *machine = mips->risc->machine;
    const MipsInsn *insn = &mips->insns[index];
    Operand address = insn->a == MIPS_NONE ? NO_OPERAND : machine_hold(machine, mips_operand(insn->a));
    emit_slot(mips, index);
    if (insn->kind == MIPS_JUMP)
        emit_jump(mips, index);
    else if (insn->kind == MIPS_CALL)
        risc_call(mips->risc, index);
    else if (insn->kind == MIPS_CALL_REGISTER && insn->d == MIPS_RA)
        machine_call(machine, NULL, address);
    else if (insn->kind == MIPS_CALL_REGISTER)
        risc_decline_word(mips->risc, index);
    else if (mips->risc->tables[index])
        risc_switch(mips->risc, index, address);
    else
        machine_leave(machine, address);
}

/* The slots that branches took from this instruction's path go back in front of it. */
static void emit_waiting_slots(Mips *mips, int index) {
    Machine *machine = mips->risc->machine;
    for (int slot = mips->places[index].waiting; slot; slot = mips->places[slot].sibling) {
        machine_jump(machine, label_of(index));
        machine_place(machine, mips->places[slot].label);
        mips_emit(mips, slot);
    }
}

static void emit_instructions(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        const MipsInsn *insn = &mips->insns[i];
        if (mips->places[i].is_slot)
            continue;
        emit_waiting_slots(mips, i);
        machine_begin(mips->risc->machine, label_of(i));
        if (insn->kind == MIPS_BRANCH)
            emit_branch(mips, i);
        else if (mips_has_slot(insn))
            emit_transfer(mips, i);
        else
            mips_emit(mips, i);
    }
}

const Machine *mips_steps(Lift *lift, const LbFunction *function, Arena *keep) {
    Risc *risc = risc_new(lift, function, &o32, keep);
    Mips mips = {risc, mips_decode(keep, risc->words, risc->count), NEW_ARRAY(keep, MipsPlace, risc->count)};
    if (!mips.insns)
        broken(lift, "Capstone was built without MIPS");
    for (int i = 0; i < risc->count; i++)
        risc->names[i] = mips.insns[i].name;
    mips_find_slots(&mips);
    mips_build_graph(&mips);
    if (!behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        mips_undo_copied_slots(&mips);
    mips_drop_division_traps(&mips);
    mips_build_graph(&mips);
    mips_read_conversions(&mips);
    mips_pair_unaligned(&mips);
    mips_find_tails(&mips);
    mips_build_graph(&mips);
    mips_place_slots(&mips);
    risc->idle_homes = behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) ? 0 : mips_find_idle_homes(&mips);
    mips_find_integers(&mips);
    emit_instructions(&mips);
    return risc_finish(risc);
}
