/* Pairs lwl with lwr, and swl with swr. */
#include "steps/mips/mips.h"

/* How far a scheduler parts the two halves. */
enum { PAIR_SPAN = 32 };

static bool is_half(MipsKind kind) {
    return kind >= MIPS_LOAD_LEFT && kind <= MIPS_STORE_RIGHT;
}

static int32_t displacement_of(const Mips *mips, int index) {
    const Ref *ref = risc_ref(mips->risc, index);
    return ref ? ref->addend : mips->insns[index].imm;
}

/* `moved` is what the base register gains from the left half to the right. */
static bool are_halves(const Mips *mips, int left, int right, int64_t moved) {
    const MipsInsn *a = &mips->insns[left], *b = &mips->insns[right];
    return (a->kind == MIPS_LOAD_LEFT || a->kind == MIPS_STORE_LEFT) && b->kind == a->kind + 1 &&
           a->b == b->b && a->d == b->d &&
           displacement_of(mips, left) + INT64_C(3) == displacement_of(mips, right) + moved;
}

static bool steps_register(const Mips *mips, int index, int number) {
    const MipsInsn *insn = &mips->insns[index];
    return insn->kind == MIPS_COMPUTE && insn->op == OP_ADD && insn->d == number && insn->a == number &&
           insn->b == MIPS_NONE && !risc_ref(mips->risc, index);
}

static int only_writer(const Mips *mips, int index, int number, bool *is_one) {
    const int *writers;
    *is_one &= graph_writers(mips->risc->graph, index, number, &writers) == 1;
    return *is_one ? writers[0] : NO_NODE;
}

/* A half that loads into its own base leaves the other half a copy of that base. */
static bool has_copied_base(const Mips *mips, int first, int second) {
    const MipsInsn *a = &mips->insns[first], *b = &mips->insns[second];
    bool is_one = a->d == a->a && b->a != a->a;
    int move = only_writer(mips, second, b->a, &is_one);
    const MipsInsn *copy = move == NO_NODE ? NULL : &mips->insns[move];
    return copy && copy->kind == MIPS_COMPUTE && (copy->op == OP_OR || copy->op == OP_ADD) &&
           copy->a == a->a && copy->b == 0 &&
           only_writer(mips, move, a->a, &is_one) == only_writer(mips, first, a->a, &is_one) && is_one;
}

/* One half may have the low part of a symbol's address, where the other has a base to which that was added.
 * Sets what that base has gained. */
static bool has_completed_base(const Mips *mips, int relocated, int other, int64_t *gained) {
    const Ref *ref = risc_ref(mips->risc, relocated);
    int base = mips->insns[relocated].a;
    bool is_one = ref && ref->name && !risc_ref(mips->risc, other);
    int sum = only_writer(mips, other, mips->insns[other].a, &is_one);
    const Ref *added = sum == NO_NODE ? NULL : risc_ref(mips->risc, sum);
    if (!added || !added->name || strcmp(added->name, ref->name) != 0 ||
        mips->insns[sum].kind != MIPS_COMPUTE || mips->insns[sum].a != base)
        return false;
    *gained = added->addend;
    return only_writer(mips, sum, base, &is_one) == only_writer(mips, relocated, base, &is_one) && is_one;
}

static bool are_partners(const Mips *mips, int first, int second, int64_t moved) {
    const MipsInsn *a = &mips->insns[first], *b = &mips->insns[second];
    bool shares_base = a->d == a->a ? has_copied_base(mips, first, second) : b->a == a->a;
    if (!shares_base && is_half(b->kind) && has_completed_base(mips, second, first, &moved))
        moved = -moved;
    else if (!shares_base && !(is_half(b->kind) && has_completed_base(mips, first, second, &moved)))
        return false;
    return are_halves(mips, first, second, moved) || are_halves(mips, second, first, -moved);
}

static int find_partner(const Mips *mips, int first) {
    const Graph *graph = mips->risc->graph;
    const MipsInsn *insn = &mips->insns[first];
    int64_t moved = 0;
    for (int index = first, steps = 0; steps < PAIR_SPAN && graph->nodes[index].next.count == 1; steps++) {
        RegisterSet writes = graph->nodes[index].writes;
        if (steps_register(mips, index, insn->a))
            moved += mips->insns[index].imm;
        else if (registers_have(writes, insn->a) && insn->d != insn->a)
            return NO_NODE;
        if (registers_have(writes, insn->b) || (steps && registers_have(writes, insn->d)))
            return NO_NODE;
        index = graph->nodes[index].next.items[0];
        if (graph->nodes[index].previous.count > 1)
            return NO_NODE;
        if (are_partners(mips, first, index, moved))
            return index;
    }
    return NO_NODE;
}

/* The left half holds the word's address, so it becomes the whole access. */
void mips_pair_unaligned(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        int partner = is_half(mips->insns[i].kind) ? find_partner(mips, i) : NO_NODE;
        if (partner == NO_NODE)
            continue;
        int left = mips->insns[i].kind < mips->insns[partner].kind ? i : partner;
        mips->insns[left].kind = mips->insns[left].kind == MIPS_LOAD_LEFT ? MIPS_LOAD : MIPS_STORE;
        mips->insns[i + partner - left] = mips_nop;
        mips->risc->meanings[left] = MEANS_UNALIGNED;
    }
}

/* IDO copies the last three bytes of an aligned object by a lone lwr and a lone swr. */
void mips_find_tails(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        MipsInsn *insn = &mips->insns[i];
        if ((insn->kind != MIPS_LOAD_RIGHT && insn->kind != MIPS_STORE_RIGHT) || (insn->imm & 3) != 2 ||
            risc_ref(mips->risc, i))
            continue;
        insn->kind = insn->kind == MIPS_LOAD_RIGHT ? MIPS_LOAD : MIPS_STORE;
        insn->imm -= 2;
        mips->risc->meanings[i] = MEANS_TAIL;
    }
}
