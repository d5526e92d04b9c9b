/* A compiler works out a dear argument before it moves the others into their registers. But a local that
 * holds a constant, is set in an earlier block and is read once gets its value only where it is read. */
#include "ir/bits.h"
#include "ir/lift.h"

static bool is_moved_argument(const Value *value, const Value *call) {
    return value && value->op == OP_COPY && value->use_count == 1 && value->uses->user == call;
}

static bool is_loaded_last(const Value *constant) {
    return constant->op == OP_CONST && constant->cls == CLASS_I32 && constant->use_count == 1 &&
           (constant->imm < 0 || constant->imm > UINT8_MAX) && constant->uses->user->op == OP_CALL &&
           is_moved_argument(constant->previous, constant->uses->user);
}

static void raise_late_constants(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_DEAR_ARGUMENTS_FIRST))
        return;
    Block *entry = function->blocks.items[0];
    EACH_BLOCK (block, function)
        EACH_OP (value, block)
            if (block != entry && !block->loop && is_loaded_last(value))
                ir_replace(value, ir_insert_before(entry->first, ir_clone(function, value)));
}

const Pass late_constants_pass = {"late-constants", "sets at the start a constant argument that a local held",
                                  raise_late_constants};
