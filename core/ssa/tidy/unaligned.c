/* C reaches an unaligned word by copying a struct, or a byte at a time. */
#include "ir/alias.h"
#include "ssa/tidy/rules.h"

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

/* The store that a load feeds directly, with no write to its place between them, or NULL. */
static Value *copying_store(const Value *load) {
    Value *store = load->op == OP_LOAD && load->width == 4 && load->use_count == 1 ? load->uses->user : NULL;
    if (!store || store->op != OP_STORE || store->width != 4 || store->block != load->block ||
        ARG(store, 1) != load)
        return NULL;
    for (const Value *between = load; between != store; between = between->next)
        if (ir_may_clobber(between, load))
            return NULL;
    return store;
}

static Value *address_of(Function *function, Value *place, const Value *access) {
    if (!access->imm)
        return ARG(access, 0);
    return ir_emit(function, place, OP_ADD, ARG(access, 0), ir_emit_const(function, place, access->imm));
}

static void become_move(Function *function, Value *store, int size) {
    Value *from = address_of(function, store, ARG(store, 1));
    ir_become(function, store, OP_MOVE, address_of(function, store, store), from);
    store->imm = size;
    store->width = 1;
}

static void copy_tail(const Tidy *tidy, Value *value) {
    Value *store = copying_store(value);
    if (!store || tidy_meaning(tidy, store) != MEANS_TAIL)
        decline(tidy->lift, "unmodelled instruction: %s", tidy->risc->names[value->at / 4]);
    become_move(tidy->function, store, 3);
}

void mips_plain_unaligned(const Tidy *tidy, Value *value) {
    if (ir_is_access(value) && tidy_meaning(tidy, value) == MEANS_TAIL)
        copy_tail(tidy, value);
    if (!ir_is_access(value) || tidy_meaning(tidy, value) != MEANS_UNALIGNED)
        return;
    if (value->op == OP_STORE && copying_store(ARG(value, 1)))
        become_move(tidy->function, value, 4);
    else if (value->op == OP_STORE)
        store_bytes(tidy->function, value);
    else if (copying_store(value))
        become_move(tidy->function, copying_store(value), 4);
    else
        load_bytes(tidy->function, value);
}
