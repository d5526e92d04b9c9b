/* GCC keeps a scalar global in a register across stores to members, and moves their reads past a store to it.
 * Each such value would need a local, unless the globals are taken to be scalars too. */
#include "ir/lift.h"
#include "ir/query.h"

const Variation scalar_globals = {"scalar-globals",
                                  "no pointer reaches a global whose address is never taken", 100};

static bool is_named_whole(const Value *symbol) {
    EACH_USE (use, symbol)
        if (!ir_is_access_through(use) || symbol->imm + use->user->imm || use->user->is_volatile)
            return false;
    return true;
}

static void mark_scalars(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_MEMBERS_MISS_SCALARS))
        return;
    Values symbols = ir_operations(function, OP_SYMBOL);
    bool has_any = false;
    EACH (i, symbols)
        has_any |= is_named_whole(symbols.items[i]);
    if (!has_any || !varies_throughout(lift, &scalar_globals, function))
        return;
    EACH (i, symbols)
        symbols.items[i]->symbol->is_scalar = true;
    EACH (i, symbols)
        symbols.items[i]->symbol->is_scalar &= is_named_whole(symbols.items[i]);
}

const Pass scalar_globals_pass = {"scalar-globals",
                                  "may take the globals that are only named to be no members", mark_scalars};
