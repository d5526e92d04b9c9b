/* agbcc counts a struct of two words as a 64-bit result when it picks the register for its return address,
 * though the struct goes to memory. */
#include "ir/edit.h"
#include "ir/struct_result.h"
#include "ssa/tidy/rules.h"

void find_returned_pair(Lift *lift, Function *function) {
    const Type *declared = map_find(lift->map, function->name);
    if (function->returns != CLASS_I64 || !behaves(lift, BEHAVIOUR_EPILOGUE_SHOWS_VOID) ||
        (declared && !(declared->kind == TYPE_FUNCTION && declared->target->record)))
        return;
    ir_analyse(function);
    Function *copy = ir_copy(function);
    EACH_BLOCK (block, copy)
        if (block->last->op == OP_RETURN && ARG(block->last, 0)->op == OP_PAIR)
            ARG(block->last, 0) = ARG(ARG(block->last, 0), 0);
    ir_analyse(copy);
    Values *params = &copy->blocks.items[0]->params;
    if (find_struct_result(lift, copy).size == 8) {
        params->count -= params->count == 2 && !params->items[1]->use_count;
        copy->returns = CLASS_I32;
        copy->gives_struct = true;
        *function = *copy;
    }
    ir_analyse(function);
}
