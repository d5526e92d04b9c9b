/* A compiler works out a dear argument before it moves the others into their registers. But a local that
 * holds a constant, is set in an earlier block and is read once gets its value only where it is read. */
#include "ir/lift.h"
#include "ir/query.h"

static bool is_loaded_last(const Value *constant) {
    const Value *move = constant->previous, *call = constant->use_count == 1 ? constant->uses->user : NULL;
    return constant->op == OP_CONST && constant->cls == CLASS_I32 && call && call->op == OP_CALL && move &&
           move->op == OP_COPY && move->use_count == 1 && move->uses->user == call;
}

GATES(late_constant_table, "late-constant", Value, constant) {
    SITE_AT(constant->at);
    GATE("dear", "a constant that one instruction makes comes last anyway",
         constant->imm >= 0 && constant->imm <= UINT8_MAX);
    GATE("in-a-later-block", "in the first block or in a loop, a local would not get its value here",
         !constant->block->index || constant->block->loop);
}

static void raise_late_constants(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_DEAR_ARGUMENTS_FIRST))
        return;
    Block *entry = function->blocks.items[0];
    EACH_OPERATION (value, function)
        if (is_loaded_last(value) && !refuses(lift, &late_constant_table, value))
            ir_replace(value, ir_insert_before(entry->first, ir_clone(function, value)));
}

const Pass late_constants_pass = {"late-constants", "sets at the start a constant argument that a local held",
                                  raise_late_constants};
