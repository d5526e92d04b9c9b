/* Stores to neighbouring fields that an optimiser packed into one wider store. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation merged_store = {"merged-store", "a store of two packed halves was two stores, or one", 30,
                                SPELLING};

/* What a store of `width` bytes needs of the value. */
static Value *without_extension(Value *value, int width) {
    return ir_is_extension(value) && value->width >= width ? operand(value, 0) : value;
}

GATES(merged_store_table, "merged-store", Value, store) {
    SITE_AT(store->at);
    SOUND_GATE("plain-memory", "a device would notice two stores in place of one",
               store->is_volatile || operand(store, 0)->op == OP_CONST);
}

static void split_store(Lift *lift, Function *function, Value *store) {
    int half = store->width / 2;
    const Value *packed = without_extension(operand(store, 1), store->width);
    for (int side = 0; side < 2 && packed->op == OP_OR; side++) {
        Value *high = applied_to(operand(packed, side), OP_SHL, 8 * half), *low = operand(packed, !side);
        if (!high || ir_possible_bits(low) > low_mask(8 * half) ||
            refuses(lift, &merged_store_table, store) || !varies(lift, &merged_store, store->at))
            continue;
        Value *first = ir_insert_before(store, ir_clone(function, store));
        first->width = store->width = (uint8_t)half;
        store->imm += half;
        first->args.items[1] = without_extension(function->big_endian ? high : low, half);
        store->args.items[1] = without_extension(function->big_endian ? low : high, half);
        return;
    }
}

static void split_stores(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_MERGES_STORES))
        return;
    EACH_OPERATION (value, function)
        if (value->op == OP_STORE && (value->width == 2 || value->width == 4) && !value->bit_size)
            split_store(lift, function, value);
}

const Pass merged_stores_pass = {"merged-stores", "splits a store of two packed fields", split_stores};
