/* The assembler macros that span branches: checked division, and conversion of a float to an integer. */
#include "steps/mips/mips.h"

enum {
    BREAK_OVERFLOW = 6,
    BREAK_ZERO_DIVISOR = 7,
    CONVERSION_SPAN = 8, /* instructions from a conversion to the test of its flags */
    CONVERSION_FLAGS = 0x78
};

const MipsInsn mips_nop = {MIPS_NOP, "nop", .d = MIPS_NONE, .a = MIPS_NONE, .b = MIPS_NONE};

static bool is_division_trap(const Mips *mips, int index) {
    uint32_t word = mips->risc->words[index], code = word >> 16 ? word >> 16 : word >> 6;
    if (mips->insns[index].kind == MIPS_TRAP_IF)
        return (word >> 6 & 0x3ff) == BREAK_ZERO_DIVISOR;
    return mips->insns[index].kind == MIPS_BREAK && (code == BREAK_OVERFLOW || code == BREAK_ZERO_DIVISOR);
}

/* The branch is replaced by its taken path: the other one can only trap. */
static void skip_trap(Mips *mips, int branch, int trap) {
    bool falls_there = mips->places[branch].target == trap + 1;
    if (!falls_there) {
        mips->insns[branch] = mips_nop;
        mips->insns[branch].kind = MIPS_JUMP;
        return;
    }
    mips->insns[branch].kind = MIPS_IDLE_TEST;
    mips->places[branch].target = NO_NODE;
    mips->places[branch + 1].is_slot = false;
    mips->insns[trap] = mips_nop;
}

static bool is_branch(const Mips *mips, int index) {
    return index >= 0 && mips->insns[index].kind == MIPS_BRANCH && mips->places[index].target != NO_NODE;
}

/* The test for overflow is two branches to one place. The second's slot holds nothing, or a copy. */
static void drop_trap(Mips *mips, int trap) {
    if (is_branch(mips, trap - 4) && mips->places[trap - 4].target == mips->places[trap - 2].target &&
        mips->insns[trap - 1].kind == MIPS_NOP && mips->risc->words[trap] >> 16 == BREAK_OVERFLOW) {
        skip_trap(mips, trap - 2, trap);
        skip_trap(mips, trap - 4, trap);
    } else {
        skip_trap(mips, trap - 2, trap);
    }
}

void mips_drop_division_traps(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        if (!is_division_trap(mips, i))
            continue;
        if (mips->insns[i].kind == MIPS_TRAP_IF)
            mips->insns[i] = mips_nop;
        else if (is_branch(mips, i - 2))
            drop_trap(mips, i);
    }
}

/* The nearest instruction of a kind in one direction, or NO_NODE. */
static int nearest(const Mips *mips, int from, int step, MipsKind kind) {
    for (int i = from + step; i >= 0 && i < mips->risc->count && (i - from) * step <= CONVERSION_SPAN;
         i += step)
        if (mips->insns[i].kind == kind)
            return i;
    return NO_NODE;
}

static const MipsInsn *computed_by(Mips *mips, int node, int number, Opcode op, int32_t imm) {
    int writer = graph_writer(mips->risc->graph, node, number);
    const MipsInsn *insn = writer == NO_NODE ? &mips_nop : &mips->insns[writer];
    return insn->kind == MIPS_COMPUTE && insn->op == op && insn->b == MIPS_NONE && insn->imm == imm ? insn
                                                                                                    : NULL;
}

/* Where each jump stands for a statement, those of a macro must go with the code that a branch skips. */
static void erase_skipped(Mips *mips, int branch) {
    for (int i = branch, end = mips->places[branch].target; i < end; i++) {
        mips->insns[i] = i == branch + 1 ? mips->insns[i] : mips_nop;
        mips->places[i].target = NO_NODE;
        mips->places[i].is_slot = false;
    }
}

/* To unsigned, IDO converts and tests the flags; it tries again with 2^31 taken off, and gives -1 for a
 * negative result. The first attempt stands for all of that. */
static bool keep_first_attempt(Mips *mips, int conversion) {
    int test = nearest(mips, conversion, 1, MIPS_BRANCH);
    if (!is_branch(mips, test) || mips->insns[test].op != OP_EQ ||
        !computed_by(mips, mips_entry(mips, test), mips->insns[test].a, OP_AND, CONVERSION_FLAGS))
        return false;
    int sign = nearest(mips, mips->places[test].target - 1, 1, MIPS_BRANCH);
    if (sign == NO_NODE || mips->insns[sign].op != OP_LT || mips->insns[sign].is_likely)
        return false;
    mips->insns[test] = mips->insns[sign] = mips_nop;
    if (behaves(mips->risc->machine->lift, BEHAVIOUR_KEEPS_JUMPS))
        erase_skipped(mips, test);
    else
        mips->insns[test].kind = MIPS_JUMP;
    mips->places[sign].target = NO_NODE;
    mips->places[sign + 1].is_slot = false;
    return true;
}

/* cvt.w is C's conversion only while the rounding mode is toward zero. */
static bool read_conversion(Mips *mips, int index) {
    int control = nearest(mips, index, -1, MIPS_WRITE_CONTROL);
    if (control == NO_NODE)
        return false;
    const MipsInsn *mode = computed_by(mips, control, mips->insns[control].a, OP_ADD, 1);
    bool is_signed = computed_by(mips, control, mips->insns[control].a, OP_XOR, 2);
    if (!is_signed && !(mode && mode->a == MIPS_ZERO && keep_first_attempt(mips, index)))
        return false;
    mips->insns[index].kind = MIPS_TRUNCATE;
    mips->insns[index].is_signed = is_signed;
    return true;
}

void mips_read_conversions(Mips *mips) {
    bool found = false;
    for (int i = 0; i < mips->risc->count; i++) {
        MipsInsn *insn = &mips->insns[i];
        insn->is_signed |= insn->kind == MIPS_TRUNCATE || insn->kind == MIPS_CONVERT;
        if (insn->kind == MIPS_CONVERT && insn->result == CLASS_I32)
            found |= read_conversion(mips, i);
    }
    for (int i = 0; found && i < mips->risc->count; i++)
        if (mips->insns[i].kind == MIPS_WRITE_CONTROL)
            mips->insns[i] = mips_nop;
}
