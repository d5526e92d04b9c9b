/* A compiler keeps what it has read of a const global across stores and calls, and reads it ahead of a loop.
 * Each such value would need a local, unless the global is declared const here too. */
#include "ir/alias.h"
#include "ir/lift.h"
#include "ir/liveness.h"
#include "ir/query.h"

const Variation constant_global = {"constant-global", "a global that is read ahead of a write is const", 40,
                                   BLIND_GUESS};

typedef struct {
    const Value *first, *last; /* the first load that a write would hold back, and the last use of any */
    bool is_written;
} Global;

static void note_access(const Function *function, Global *global, const Value *access) {
    global->is_written |= access->op != OP_LOAD || access->is_volatile;
    for (const Use *use = access->op == OP_LOAD ? access->uses : NULL; use; use = use->next)
        if (!use->param && ir_clobbered_between(function, access, use->user, access)) {
            global->first = global->first ? global->first : access;
            global->last = use->user;
        }
}

GATES(constant_global_table, "constant-global", Global, global) {
    SITE_AT(global->first->at);
    SOUND_GATE("only-read", "the function writes it, or reads it as volatile", global->is_written);
    DOUBT("read-only-data", "the object does not show where it lies",
          !ir_object_of(ARG(global->first, 0))->symbol->data);
}

static void mark_constants(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_KEEPS_CONST_READS))
        return;
    Global *globals = NEW_ARRAY(lift->arena, Global, function->symbols.count);
    EACH_OPERATION (access, function) {
        const Value *object =
            ir_is_access(access) || access->op == OP_MOVE ? ir_object_of(ARG(access, 0)) : NULL;
        if (object && object->op == OP_SYMBOL)
            note_access(function, &globals[object->symbol->id], access);
    }
    EACH (i, function->symbols) {
        const Global *global = &globals[i];
        function->symbols.items[i]->is_constant =
            global->first && admits(lift, &constant_global_table, global,
                                    site_over(&constant_global, global->first->at, 2, global->first->at,
                                              MAX(global->first->at, global->last->at)));
    }
}

const Pass constant_globals_pass = {"constant-globals", "finds the globals whose reads no write holds back",
                                    mark_constants};
