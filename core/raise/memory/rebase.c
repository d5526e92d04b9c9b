/* Gives an address back its base. Where a pointer is an offset plus a region's start, a compiler folds
 * that start into each member's offset, and every access seems to have a base of its own. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

enum { REGION = 0x1000000, FARTHEST_MEMBER = 0x8000 };

static bool is_region_sum(const Value *value, int32_t *address) {
    return ir_is_op_const(value, OP_ADD, address) && *address >= REGION && *address < 16 * REGION &&
           *address % REGION < FARTHEST_MEMBER;
}

/* The sum with the region's start alone, which dominates the value. It is made if the code has none. */
static Value *region_base(Function *function, Value *value, int32_t start, Values *made) {
    Value *offset = ARG(value, 0);
    int32_t address = 0;
    EACH (i, *made)
        if (ARG(made->items[i], 0) == offset && ARG(made->items[i], 1)->imm == start)
            return made->items[i];
    EACH_USE (use, offset) {
        Value *sum = use->user;
        if (!use->param && is_region_sum(sum, &address) && ARG(sum, 0) == offset && address == start &&
            is_available_at(sum, value))
            return sum;
    }
    Value *place = offset->next;
    PUSH(function->arena, *made, emit_with_constant(function, place, OP_ADD, offset, start));
    LAST(*made)->at = offset->at;
    return LAST(*made);
}

static void rebase_sums(Lift *lift, Function *function) {
    Values sums = {0}, made = {0};
    int32_t address = 0;
    EACH_OPERATION (value, function)
        if (is_region_sum(value, &address) && address % REGION && ARG(value, 0)->op == OP_LOAD)
            PUSH(lift->arena, sums, value);
    EACH (i, sums) {
        Value *sum = sums.items[i];
        is_region_sum(sum, &address);
        Value *base = region_base(function, sum, address - address % REGION, &made);
        become_with_constant(function, sum, OP_ADD, base, address % REGION);
    }
}

const Pass rebase_pass = {"rebase", "turns a value plus folded addresses into one pointer plus offsets",
                          rebase_sums};
