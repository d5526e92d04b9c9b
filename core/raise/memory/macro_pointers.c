/* A macro that writes a row of device registers has a pointer of its own, set at each use. The compiler keeps
 * one register for them all, and moves it out of a loop. */
#include "ir/bits.h"
#include "ir/lift.h"

const Variation macro_pointer = {
    "macro-pointer", "a constant address was set anew for each run of accesses through it, or only once", 30};

static bool is_base_of(const Use *use) {
    return !use->param && (use->user->op == OP_LOAD || use->user->op == OP_STORE) &&
           use->slot == &ARG(use->user, 0);
}

static bool starts_run(const Use *use, const Use *previous) {
    return !previous || previous->user->block != use->user->block ||
           (use->user->op == OP_STORE && use->user->imm <= previous->user->imm);
}

static void set_at_each_run(Lift *lift, Function *function, const Value *address) {
    bool is_displaced = false, is_hoisted = false;
    int runs = 0;
    const Use *previous = NULL;
    EACH_USE (use, address) {
        if (!is_base_of(use))
            return;
        is_displaced |= use->user->imm != 0;
        is_hoisted |= use->user->block->loop && use->user->block->loop != address->block->loop;
        runs += starts_run(use, previous);
        previous = use;
    }
    if (!is_displaced || (runs < 2 && !is_hoisted) ||
        is_hoisted == choose_for(lift, &macro_pointer, address, 2))
        return;
    Value *own = NULL;
    previous = NULL;
    EACH_USE (use, address) {
        if (starts_run(use, previous)) {
            Value *place = use->user;
            while (place->previous && !op_is(place->previous->op, WRITES) &&
                   place->previous->use_count == 1 && place->previous->uses->user->block == place->block &&
                   place->previous->uses->user->position <= use->user->position)
                place = place->previous;
            own = ir_insert_before(place, ir_clone(function, address));
        }
        *use->slot = own;
        previous = use;
    }
}

static void set_macro_pointers(Lift *lift, Function *function) {
    for (int i = 0; i < function->blocks.count && behaves(lift, BEHAVIOUR_NEVER_SCHEDULES); i++)
        EACH_OP (value, function->blocks.items[i])
            if (value->op == OP_CONST && value->use_count > 1)
                set_at_each_run(lift, function, value);
}

const Pass macro_pointers_pass = {
    "macro-pointers", "sets a constant address where each run of accesses starts", set_macro_pointers};
