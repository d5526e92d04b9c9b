#include "ir/slots.h"

#include "ir/bits.h"

FrameObject *slot_accessed(const Value *value) {
    return ir_is_access(value) && ARG(value, 0)->op == OP_FRAME ? ARG(value, 0)->object : NULL;
}

bool is_private_access(const Value *value) {
    return slot_accessed(value) && slot_accessed(value)->is_private;
}

bool slot_receives_parameter(const Value *store) {
    if (store->op != OP_STORE || !slot_accessed(store) || store->block->index)
        return false;
    return ARG(store, 1)->op == OP_PARAM && ARG(store, 1)->use_count == 1;
}
