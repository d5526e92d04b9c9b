/* GCC keeps a scalar global in a register across stores to members, and moves their reads past a store to it.
 * Each such value would need a local, unless the globals are taken to be scalars too. */
#include "ir/lift.h"
#include "ir/query.h"

const Variation scalar_globals = {
    "scalar-globals", "no pointer reaches a global whose address is never taken", 100, TIDY_GUESS};

static bool is_named_whole(const Value *symbol) {
    EACH_USE (use, symbol)
        if (!ir_is_access_through(use) || symbol->imm + use->user->imm || use->user->is_volatile)
            return false;
    return true;
}

/* Being a scalar keeps a global apart from pointers, and lets each use of a load read it again. */
static bool would_matter(const Function *function) {
    bool stores = false, follows_pointer = false;
    EACH_OPERATION (access, function) {
        if (!ir_is_access(access))
            continue;
        if (ARG(access, 0)->op == OP_SYMBOL && access->use_count > 1)
            return true;
        stores |= access->op == OP_STORE;
        follows_pointer |= !ir_is_object(ARG(access, 0));
    }
    return stores && follows_pointer;
}

GATES(scalar_globals_table, "scalar-globals", Function, function) {
    SITE_AT(function->blocks.items[0]->at);
    GATE("would-matter", "no store meets a pointer, and no read of a global is shared",
         !would_matter(function));
}

static void mark_scalars(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_MEMBERS_MISS_SCALARS))
        return;
    Values symbols = ir_operations(function, OP_SYMBOL);
    bool has_any = false;
    EACH (i, symbols)
        has_any |= is_named_whole(symbols.items[i]);
    if (!has_any || refuses(lift, &scalar_globals_table, function) ||
        !varies_throughout(lift, &scalar_globals, function))
        return;
    EACH (i, symbols)
        symbols.items[i]->symbol->is_scalar = true;
    EACH (i, symbols)
        symbols.items[i]->symbol->is_scalar &= is_named_whole(symbols.items[i]);
}

const Pass scalar_globals_pass = {"scalar-globals",
                                  "may take the globals that are only named to be no members", mark_scalars};
