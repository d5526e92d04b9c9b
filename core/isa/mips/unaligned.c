/* lwl/lwr and swl/swr. C reaches an unaligned word by copying a struct, or a byte at a time. */
#include "isa/mips/mips.h"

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
           a->a == b->a && a->b == b->b && a->d == b->d &&
           displacement_of(mips, left) + INT64_C(3) == displacement_of(mips, right) + moved;
}

static bool steps_register(const Mips *mips, int index, int number) {
    const MipsInsn *insn = &mips->insns[index];
    return insn->kind == MIPS_COMPUTE && insn->op == OP_ADD && insn->d == number && insn->a == number &&
           insn->b == MIPS_NONE && !risc_ref(mips->risc, index);
}

static int find_partner(const Mips *mips, int first) {
    const Graph *graph = mips->risc->graph;
    const MipsInsn *insn = &mips->insns[first];
    int64_t moved = 0;
    for (int index = first, steps = 0; steps < PAIR_SPAN && graph->nodes[index].next.count == 1; steps++) {
        RegisterSet writes = graph->nodes[index].writes;
        if (steps_register(mips, index, insn->a))
            moved += mips->insns[index].imm;
        else if (registers_have(writes, insn->a))
            return NO_NODE;
        if (registers_have(writes, insn->b) || (steps && registers_have(writes, insn->d)))
            return NO_NODE;
        index = graph->nodes[index].next.items[0];
        if (graph->nodes[index].previous.count > 1)
            return NO_NODE;
        if (are_halves(mips, first, index, moved) || are_halves(mips, index, first, -moved))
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

static Value *access_byte(Function *function, Value *word, int index, Value *stored) {
    Value *access = ir_value(function, word->op, word->cls, ARG(word, 0), stored);
    access->imm = word->imm + index;
    access->width = 1;
    return ir_insert_before(word, access);
}

static Value *shifted(Function *function, Value *place, Opcode op, Value *value, int index) {
    return index == 3 ? value
                      : ir_emit(function, place, op, value, ir_emit_const(function, place, 24 - 8 * index));
}

static void load_bytes(Function *function, Value *load) {
    Value *word = NULL;
    for (int i = 0; i < 4; i++) {
        Value *byte = shifted(function, load, OP_SHL, access_byte(function, load, i, NULL), i);
        word = word ? ir_emit(function, load, OP_OR, word, byte) : byte;
    }
    tidy_replace(load, word);
}

static void store_bytes(Function *function, Value *store) {
    for (int i = 0; i < 4; i++)
        access_byte(function, store, i, shifted(function, store, OP_SHR, ARG(store, 1), i));
    ir_remove(store);
}

/* The store that a load feeds directly, with no write between them, or NULL. */
static Value *copying_store(const Value *load) {
    Value *store = load->op == OP_LOAD && load->width == 4 && load->use_count == 1 ? load->uses->user : NULL;
    if (!store || store->op != OP_STORE || store->width != 4 || store->block != load->block ||
        ARG(store, 1) != load)
        return NULL;
    for (const Value *between = load; between != store; between = between->next)
        if (op_is(between->op, WRITES))
            return NULL;
    return store;
}

static Value *address_of(Function *function, Value *place, const Value *access) {
    if (!access->imm)
        return ARG(access, 0);
    return ir_emit(function, place, OP_ADD, ARG(access, 0), ir_emit_const(function, place, access->imm));
}

static void become_move(Function *function, Value *store) {
    Value *from = address_of(function, store, ARG(store, 1));
    ir_become(function, store, OP_MOVE, address_of(function, store, store), from);
    store->imm = 4;
    store->width = 1;
}

void mips_plain_unaligned(const Tidy *tidy, Value *value) {
    if ((value->op != OP_LOAD && value->op != OP_STORE) || tidy_meaning(tidy, value) != MEANS_UNALIGNED)
        return;
    if (value->op == OP_STORE && copying_store(ARG(value, 1)))
        become_move(tidy->function, value);
    else if (value->op == OP_STORE)
        store_bytes(tidy->function, value);
    else if (copying_store(value))
        become_move(tidy->function, copying_store(value));
    else
        load_bytes(tidy->function, value);
}
