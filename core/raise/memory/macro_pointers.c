/* A macro that writes a row of device registers has a pointer of its own, set at each use. The compiler keeps
 * one register for them all, and moves it out of a loop. */
#include "ir/lift.h"
#include "ir/query.h"

const Variation macro_pointer = {
    "macro-pointer", "a constant address was set anew for each run of accesses through it, or only once", 30,
    SPELLING};

static bool starts_run(const Use *use, const Use *previous) {
    return !previous || previous->user->block != use->user->block ||
           (use->user->op == OP_STORE && use->user->imm <= previous->user->imm);
}

typedef struct {
    const Value *address;
    int runs;
    bool is_displaced, is_hoisted;
} Pointer;

GATES(macro_pointer_table, "macro-pointer", Pointer, pointer) {
    SITE_AT(pointer->address->at);
    GATE("reaches-a-row", "one register needs no pointer", !pointer->is_displaced);
    GATE("would-move", "it is set ahead of its only run already", pointer->runs < 2 && !pointer->is_hoisted);
    DOUBT("hoisted", "no loop shows that the compiler moved it", !pointer->is_hoisted);
}

static void set_at_each_run(Lift *lift, Function *function, const Value *address) {
    Pointer pointer = {.address = address};
    const Use *previous = NULL;
    EACH_USE (use, address) {
        if (!ir_is_access_through(use))
            return;
        pointer.is_displaced |= use->user->imm != 0;
        pointer.is_hoisted |= use->user->block->loop && use->user->block->loop != address->block->loop;
        pointer.runs += starts_run(use, previous);
        previous = use;
    }
    if (!admits(lift, &macro_pointer_table, &pointer, site_for(&macro_pointer, address, 2)))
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
