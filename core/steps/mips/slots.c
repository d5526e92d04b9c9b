/* Undoes the filling of delay slots. A compiler takes a slot's instruction from before the branch, from
 * the path that falls through, or from the target, where it leaves a copy for whatever else arrives. */
#include "steps/mips/mips.h"

static void refuse(Mips *mips, int index, const char *what) {
    mips->insns[index] = (MipsInsn){.name = what};
    mips->risc->names[index] = what;
}

static void find_target(Mips *mips, int index) {
    MipsInsn *insn = &mips->insns[index];
    bool is_relative = insn->kind == MIPS_BRANCH;
    if (is_relative || insn->kind == MIPS_JUMP)
        mips->places[index].target = risc_target(mips->risc, index, is_relative ? insn->target : UINT32_MAX);
    if (is_relative && insn->a == insn->b && (insn->op == OP_EQ || insn->op == OP_GE || insn->op == OP_LE))
        *insn = (MipsInsn){MIPS_JUMP, insn->name, .d = MIPS_NONE, .a = MIPS_NONE, .b = MIPS_NONE};
}

/* After a call or a likely branch, the path that goes on has to pass over the slot. */
static bool can_enter(const Mips *mips, int index) {
    if (!mips->places[index].is_slot)
        return true;
    const MipsInsn *owner = &mips->insns[index - 1];
    return owner->kind == MIPS_JUMP || (owner->kind == MIPS_BRANCH && !owner->is_likely);
}

static void enter(Mips *mips, int index) {
    if (mips->places[index].is_slot)
        mips->places[index - 1].shares_slot = true;
    mips->places[index].is_slot = false;
}

void mips_find_slots(Mips *mips) {
    int count = mips->risc->count;
    for (int i = 0; i < count; i++) {
        mips->places[i].target = NO_NODE;
        if (mips_has_slot(&mips->insns[i]) && (mips->places[i].is_slot || i + 1 == count))
            refuse(mips, i, "branch with no delay slot");
        if (!mips_has_slot(&mips->insns[i]))
            continue;
        mips->places[i + 1].is_slot = true;
        find_target(mips, i);
    }
    for (int i = 0; i < count; i++)
        if (mips->places[i].target != NO_NODE && can_enter(mips, mips->places[i].target))
            enter(mips, mips->places[i].target);
}

static bool are_twins(const Mips *mips, int one, int other) {
    const Ref *a = risc_ref(mips->risc, one), *b = risc_ref(mips->risc, other);
    if (mips->risc->words[one] != mips->risc->words[other] ||
        mips->insns[one].kind != mips->insns[other].kind)
        return false;
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->addend == b->addend && a->data == b->data && a->targets == b->targets &&
           strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0;
}

/* Whether a path that starts at an instruction would notice if the slot had not run. */
static bool matters_at(const Mips *mips, int slot, int index) {
    const MipsInsn *insn = &mips->insns[slot];
    const Graph *graph = mips->risc->graph;
    int entry = mips_entry(mips, index);
    if (entry == NO_NODE || insn->kind == MIPS_UNMODELLED)
        return true;
    RegisterSet writes = graph->nodes[slot].writes, live = graph->nodes[entry].live;
    bool only_has_effects = !writes.words[0] && !writes.words[1];
    return only_has_effects || writes.words[0] & live.words[0] || writes.words[1] & live.words[1];
}

static bool runs_only_if_taken(const Mips *mips, int branch) {
    return mips->insns[branch].kind == MIPS_JUMP || mips->insns[branch].is_likely ||
           !matters_at(mips, branch + 1, branch + 2);
}

/* GCC steps a counter in the slot for the taken path, and steps it back on the other. */
static void undo_stepping_back(Mips *mips, int branch) {
    MipsInsn *insn = &mips->insns[branch], *step = insn + 1, *back = insn + 2;
    if (insn->kind != MIPS_BRANCH || insn->is_likely || branch + 2 >= mips->risc->count ||
        mips->risc->graph->nodes[branch + 2].previous.count != 1 || risc_ref(mips->risc, branch + 1) ||
        risc_ref(mips->risc, branch + 2) || mips->places[branch].target == NO_NODE)
        return;
    bool is_step =
        step->kind == MIPS_COMPUTE && step->op == OP_ADD && step->b == MIPS_NONE && step->d == step->a;
    if (is_step && mips->risc->words[branch + 1] >> 16 == mips->risc->words[branch + 2] >> 16 &&
        step->imm == -back->imm) {
        insn->is_likely = true;
        *back = mips_nop;
    }
}

/* A slot that serves only the path that falls through is that path's first instruction. */
static bool starts_path(const Mips *mips, int index) {
    return !mips->places[index].is_slot ||
           (can_enter(mips, index) && mips->insns[index - 1].kind == MIPS_BRANCH &&
            !matters_at(mips, index, mips->places[index - 1].target));
}

/* Running it a second time changes nothing. */
static bool can_repeat(const MipsInsn *insn) {
    return insn->kind == MIPS_COMPUTE && insn->d != insn->a && insn->d != insn->b;
}

/* Whether an instruction of the run that starts here reads the register. True too if the run has a branch. */
static bool is_read_plainly(const Mips *mips, int index, int number) {
    for (; index < mips->risc->count; index++) {
        const MipsInsn *insn = &mips->insns[index];
        if (insn->a == number || insn->b == number || insn->kind == MIPS_BRANCH || insn->kind == MIPS_JUMP)
            return true;
        if (insn->d == number || (mips->places[index].is_slot && insn[-1].a == MIPS_RA))
            return false;
    }
    return true;
}

static bool starts_extension(const MipsInsn *insn) {
    return can_repeat(insn) && insn->op == OP_SHL && insn->b == MIPS_NONE &&
           (insn->imm == 16 || insn->imm == 24);
}

/* A call or a return may seem to read the register of a copy that closes a loop. The branch can still go back
 * to the original, and leave the copy to the way out. */
static void undo_copy(Mips *mips, int branch) {
    int *target = &mips->places[branch].target;
    MipsInsn *slot = &mips->insns[branch + 1];
    bool closes_loop = *target <= branch && can_repeat(slot);
    bool is_needed = !runs_only_if_taken(mips, branch);
    if (is_needed && !closes_loop)
        return;
    enter(mips, --*target);
    if (!is_needed ||
        (starts_extension(slot) && slot->d == MIPS_V0 && !is_read_plainly(mips, branch + 2, slot->d)))
        *slot = mips_nop;
    mips->places[branch + 1].is_left_over = slot->kind != MIPS_NOP;
}

static bool has_one_way_in(const Mips *mips, int index) {
    return index && mips->risc->graph->nodes[mips_entry(mips, index)].previous.count == 1;
}

/* GCC also lets a branch skip an instruction at its target that the slot just before it has run. */
static void undo_skip(Mips *mips, int branch) {
    int *target = &mips->places[branch].target, slot = branch - 1;
    if (*target > 0 && mips->insns[branch + 1].kind == MIPS_NOP && mips->places[slot].is_left_over &&
        starts_path(mips, *target - 1) && are_twins(mips, slot, *target - 1))
        enter(mips, --*target);
}

/* None of this makes a register live anywhere, so one graph serves for all of it. */
void mips_undo_copied_slots(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        int *target = &mips->places[i].target;
        if (*target == NO_NODE || !mips->risc->graph->nodes[i].is_reached || mips->places[i].shares_slot)
            continue;
        bool follows_slot = has_one_way_in(mips, i);
        undo_stepping_back(mips, i);
        if (*target > 0 && mips->insns[i + 1].kind != MIPS_NOP && starts_path(mips, *target - 1) &&
            are_twins(mips, i + 1, *target - 1))
            undo_copy(mips, i);
        if (follows_slot)
            undo_skip(mips, i);
        mips->insns[i].is_likely &= mips->insns[i + 1].kind != MIPS_NOP;
    }
}

static SlotPath path_of(const Mips *mips, int branch) {
    int target = mips->places[branch].target;
    if (mips->insns[branch].is_likely)
        return SLOT_TAKEN;
    if (behaves(mips->risc->machine->lift, BEHAVIOUR_KEEPS_JUMPS) && !mips->places[branch].shares_slot)
        return SLOT_BOTH;
    if (target == NO_NODE || mips->insns[branch + 1].kind == MIPS_NOP)
        return mips->places[branch].shares_slot && target == NO_NODE ? SLOT_TAKEN : SLOT_BOTH;
    if (!matters_at(mips, branch + 1, target))
        return SLOT_NOT_TAKEN;
    return !mips->places[branch].shares_slot && matters_at(mips, branch + 1, branch + 2) ? SLOT_BOTH
                                                                                         : SLOT_TAKEN;
}

/* Branches that took the same instruction from one target share it again. */
static void wait_at_target(Mips *mips, int slot, int target) {
    int *link = &mips->places[target].waiting;
    for (; *link; link = &mips->places[*link].sibling) {
        if (are_twins(mips, slot, *link)) {
            mips->places[slot].label = mips->places[*link].label;
            return;
        }
    }
    mips->places[slot].label = machine_new_label(mips->risc->machine);
    *link = slot;
}

/* A slot on a backward edge stays with its branch, so that the loop keeps its first block. */
void mips_place_slots(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        if (mips->insns[i].kind != MIPS_BRANCH || !mips->risc->graph->nodes[i].is_reached)
            continue;
        int target = mips->places[i].target;
        mips->places[i].path = path_of(mips, i);
        if (mips->places[i].path != SLOT_TAKEN || target == NO_NODE || mips->places[target].is_slot)
            continue;
        if (target > i || has_one_way_in(mips, target))
            wait_at_target(mips, i + 1, target);
        else if (!mips->insns[i].is_likely && !mips->places[i].shares_slot)
            mips->places[i].path = SLOT_BOTH;
    }
}
