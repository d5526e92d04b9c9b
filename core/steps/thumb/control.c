/* What Thumb's branches, calls and returns do. */
#include "steps/thumb/thumb.h"

typedef struct {
    int flag;
    Opcode comparison;
} Test;

static const Test tests[] = {
    [COND_EQ] = {FLAG_ZERO, OP_EQ},   [COND_NE] = {FLAG_ZERO, OP_NE},   [COND_CS] = {FLAG_CARRY, OP_GEU},
    [COND_CC] = {FLAG_CARRY, OP_LTU}, [COND_MI] = {FLAG_SIGN, OP_LT},   [COND_PL] = {FLAG_SIGN, OP_GE},
    [COND_HI] = {FLAG_ORDER, OP_GTU}, [COND_LS] = {FLAG_ORDER, OP_LEU}, [COND_GE] = {FLAG_ORDER, OP_GE},
    [COND_LT] = {FLAG_ORDER, OP_LT},  [COND_GT] = {FLAG_ORDER, OP_GT},  [COND_LE] = {FLAG_ORDER, OP_LE},
};

static Label label_of(const ThumbInsn *insn) {
    return insn->ref ? (Label)insn->ref->addend & ~1U : insn->target;
}

Operand thumb_condition(Machine *machine, ThumbCondition condition) {
    if (condition == COND_VS || condition == COND_VC)
        machine_decline(machine, "unmodelled instruction: branch on overflow");
    return machine_condition(machine, tests[condition].flag, tests[condition].comparison);
}

/* In ARM mode, the condition has been tested by now. */
void thumb_branch(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    bool leaves = insn->ref && insn->ref->kind != REF_LABEL;
    bool is_taken = insn->condition == COND_ALWAYS || thumb->function->foreign_mode;
    if (leaves && is_taken) {
        machine_call(machine, insn->ref, NO_OPERAND);
        machine_return(machine);
    } else if (leaves) {
        machine_decline(machine, "conditional branch out of the function");
    } else if (is_taken) {
        machine_jump(machine, label_of(insn));
    } else {
        machine_branch(machine, thumb_condition(machine, insn->condition), label_of(insn));
    }
}

/* ARMv4T has no blx, so a call through a register is a call of a `bx`: libgcc's, or one in the function. */
static int register_called(const Thumb *thumb, const Ref *callee) {
    static const char prefix[] = "_call_via_";
    static const char *const names[] = {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7",
                                        "r8", "r9", "sl", "fp", "ip", "sp", "lr"};
    if (callee->kind == REF_LABEL) {
        int row = function_row_at(thumb->function, (uint32_t)callee->addend);
        bool is_stub = row >= 0 && thumb->insns[row].op == THUMB_BX && thumb->insns[row].a.value < SP;
        return is_stub ? thumb->insns[row].a.value : NO_REGISTER;
    }
    if (callee->kind != REF_SYMBOL || strncmp(callee->name, prefix, sizeof prefix - 1) != 0)
        return NO_REGISTER;
    for (int i = 0; i < SP; i++)
        if (strcmp(callee->name + sizeof prefix - 1, names[i]) == 0)
            return i;
    return NO_REGISTER;
}

static void switch_on(const Thumb *thumb, int index, Operand value) {
    const Note *note = &thumb->notes[index];
    if (note->cases.count)
        machine_switch(thumb->machine, value, note->cases.items, note->cases.count);
    else
        machine_decline(thumb->machine, "jump table of unknown form");
}

void thumb_call(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    int through = register_called(thumb, insn->ref);
    if (thumb->notes[index].part == PART_CASE_HELPER) {
        switch_on(thumb, index, REG(0));
    } else if (through == NO_REGISTER && insn->ref->kind == REF_LABEL) {
        machine_jump(machine, label_of(insn));
    } else {
        machine_forget_flags(machine, ~0U);
        machine_call(machine, through == NO_REGISTER ? insn->ref : NULL,
                     through == NO_REGISTER ? NO_OPERAND : REG(through));
    }
}

static void read_epilogue(const Thumb *thumb, int index) {
    static const LbReturns shown[] = {LB_RETURNS_NOTHING, LB_RETURNS_WORD, LB_RETURNS_PAIR};
    const ThumbInsn *insn = &thumb->insns[index];
    int through = insn->a.value;
    if (index > 0 && through < COUNT(shown) && insn[-1].op == THUMB_LDM && insn[-1].a.value == SP &&
        insn[-1].list == 1U << through && behaves(thumb->machine->lift, BEHAVIOUR_EPILOGUE_SHOWS_VOID))
        thumb->machine->returns = shown[through];
    else if (through == LR && thumb_leaves_idle_high_word(thumb, index))
        thumb->machine->returns = LB_RETURNS_PAIR;
}

/* `bx` and `mov pc`. */
void thumb_jump_through(const Thumb *thumb, int index) {
    const ThumbInsn *insn = &thumb->insns[index];
    if (insn->op == THUMB_MOV && insn->a.value != LR) {
        switch_on(thumb, index, REG(SWITCH_INDEX));
        return;
    }
    read_epilogue(thumb, index);
    machine_leave(thumb->machine, insn->a);
}
