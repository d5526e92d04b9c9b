/* A small struct on the stack is written a word at a time. Where two halfword members are set in a row, the
 * compiler merges the stores into `word = high << 16 | low`. This parts them again. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/lift.h"
#include "ir/liveness.h"

const Variation stack_halves = {"stack-halves",
                                "a word of a stack object that is put together from halves was two members",
                                30, SPELLING};

enum { HALF = 16, LARGEST_STRUCT = 8 };

typedef struct {
    Value *store, *high, *low;
} Halves;

static bool find_halves(Halves *halves) {
    const Value *word = ARG(halves->store, 1);
    int32_t count = 0;
    for (int side = 0; side < 2 && word->op == OP_OR && word->use_count == 1; side++)
        if (ir_is_op_const(ARG(word, side), OP_SHL, &count) && count == HALF &&
            !(ir_possible_bits(ARG(word, !side)) >> HALF)) {
            halves->high = ARG(ARG(word, side), 0);
            halves->low = ARG(word, !side);
            return true;
        }
    return false;
}

GATES(stack_halves_table, "stack-halves", Halves, halves) {
    SITE_AT(halves->store->at);
    SOUND_GATE("plain-memory", "a device would notice a narrower access", halves->store->is_volatile);
    DOUBT("small", "the members of a larger struct are stored one by one",
          ir_place(halves->store).base->object->size > LARGEST_STRUCT);
    DOUBT("no-constant", "an initialiser gives such a word too", halves->low->op == OP_CONST);
}

static void store_half(Function *function, Value *store, Value *half, int offset) {
    Value *field = ir_insert_before(store, ir_clone(function, store));
    field->bit_offset = (uint8_t)offset;
    field->bit_size = HALF;
    ARG(field, 1) = half;
}

/* Whether the low half is only what the word held already. */
static bool keeps_low_half(const Function *function, const Halves *halves) {
    const Value *low = halves->low;
    Place written = ir_place(halves->store);
    return low->op == OP_LOAD && low->width == 2 && !low->is_volatile && !function->big_endian &&
           places_share_base(ir_place(low), written) && ir_place(low).offset == written.offset &&
           !ir_clobbered_between(function, low, halves->store, low);
}

static void part_halves(Lift *lift, Function *function) {
    Values stores =
        behaves(lift, BEHAVIOUR_WIDE_BITFIELD_MASKS) ? ir_operations(function, OP_STORE) : (Values){0};
    EACH (i, stores) {
        Halves halves = {.store = stores.items[i]};
        const Value *base = ir_place(halves.store).base;
        if (!base || base->op != OP_FRAME || halves.store->width != 4 || halves.store->bit_size ||
            !find_halves(&halves) ||
            !admits(lift, &stack_halves_table, &halves, site_at(&stack_halves, halves.store->at)))
            continue;
        if (!keeps_low_half(function, &halves))
            store_half(function, halves.store, halves.low, 0);
        store_half(function, halves.store, halves.high, HALF);
        ir_remove(halves.store);
    }
}

const Pass stack_halves_pass = {"stack-halves", "parts a word of a small stack object into two members",
                                part_halves};
