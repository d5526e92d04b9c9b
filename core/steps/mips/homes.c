/* IDO stores a register parameter in its home in the caller's frame if it is narrow or unused, and then
 * never reads the word back. */
#include "steps/mips/mips.h"

enum { REGISTER_PARAMETERS = 4 };

static bool is_stack_word(const MipsInsn *insn, MipsKind kind) {
    return insn->kind == kind && insn->a == MIPS_SP && insn->width == 4;
}

static bool is_read_back(const Mips *mips, int32_t offset) {
    for (int i = 0; i < mips->risc->count; i++)
        if (is_stack_word(&mips->insns[i], MIPS_LOAD) && mips->insns[i].imm == offset)
            return true;
    return false;
}

unsigned mips_find_idle_homes(Mips *mips) {
    unsigned homes = 0;
    int32_t depth = 0;
    for (int i = 0; i < mips->risc->count; i++) {
        const MipsInsn *insn = &mips->insns[i];
        const int *writers;
        int word = insn->b - MIPS_A0;
        if (insn->kind == MIPS_COMPUTE && insn->d == MIPS_SP && insn->imm < 0)
            depth = -insn->imm;
        if (is_stack_word(insn, MIPS_STORE) && word >= 0 && word < REGISTER_PARAMETERS &&
            insn->imm == depth + 4 * word && graph_writers(mips->risc->graph, i, insn->b, &writers) == 1 &&
            writers[0] == NO_NODE && !is_read_back(mips, insn->imm))
            homes |= 1U << word;
    }
    return homes;
}
