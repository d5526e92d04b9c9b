/* Undoes store forwarding: where the source stored a value and read it back, the compiler kept the
 * register. Reading it back again needs no local. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/lift.h"
#include "ir/liveness.h"
#include "ssa/lifter.h"

const Variation reread_stored = {
    "reread-stored", "a value that was just stored is read back from memory, or is kept in a local", 28,
    SPELLING};
const Variation reread_in_block = {"reread-in-block",
                                   "each block that needs a loaded value reads it again, where that is safe",
                                   20, SPELLING};

typedef struct {
    const Function *function;
    const Value *store;
} Forwarding;

static bool needs_more_bytes(const Forwarding *forwarding) {
    const Value *store = forwarding->store, *value = ARG(store, 1);
    if (store->width >= 4 || ir_is_extended(value, store->width, false))
        return false;
    for (const Use *use = value->uses->next; use; use = use->next)
        if (ir_bits_demanded_by(use) & ~low_mask(store->width * 8))
            return true;
    return false;
}

static bool place_may_change(const Forwarding *forwarding) {
    const Value *store = forwarding->store;
    for (const Use *use = ARG(store, 1)->uses->next; use; use = use->next)
        if (!ir_dominates(store->block, use->user->block) || use->user == store ||
            ir_clobbered_between(forwarding->function, store, use->user, store))
            return true;
    return false;
}

static void read_back(const Lift *lift, Function *function, const Value *store) {
    for (const Use *use = ARG(store, 1)->uses->next; use; use = use->next) {
        Value *user = use->user, *load = user;
        bool is_conversion = ir_is_extension(user) && user->width == store->width;
        bool is_signed = is_conversion && user->op == OP_SEXT;
        if (is_conversion && user->cls == CLASS_I32)
            ir_become(function, user, OP_LOAD, ARG(store, 0), NULL);
        else
            load = *use->slot =
                ir_insert_before(user, ir_value(function, OP_LOAD, ARG(store, 1)->cls, ARG(store, 0), NULL));
        load->imm = store->imm;
        load->at = behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) ? store->at : load->at;
        load->width = store->width;
        load->is_signed = is_signed && store->width < 4;
    }
}

/* An assignment fetches its destination first, so a value computed after that had no local. */
static bool destination_comes_first(const Value *store) {
    const Value *value = ARG(store, 1);
    for (const Value *between = value->next; between != store; between = between->next)
        if (between->op == OP_SYMBOL || op_is(between->op, READS | WRITES))
            return false;
    const Value *place = ARG(store, 0);
    if (value->op == OP_CALL)
        return place->op == OP_SYMBOL && place->block == value->block && place->position < value->position;
    return value->op != OP_ZEXT || ir_place(store).base == NULL;
}

/* Only a global that is named twice gets a register for its address. */
static bool keeps_lone_address(const Lift *lift, const Value *store) {
    const Value *address = ARG(store, 0);
    return address->op == OP_SYMBOL && address->use_count == 1 && behaves(lift, BEHAVIOUR_SHARES_READS) &&
           register_use(lift, address->home) == HOLDS_VARIABLES;
}

GATES(reread_table, "reread", Forwarding, forwarding) {
    SITE_AT(forwarding->store->at);
    SOUND_GATE("plain-memory", "a device may not give back what was stored", forwarding->store->is_volatile);
    GATE("not-a-variable", "the value goes on into a variable anyway",
         ir_feeds_param(ARG(forwarding->store, 1)));
    SOUND_GATE("stored-bytes-suffice", "a later use needs bytes that the store dropped",
               needs_more_bytes(forwarding));
    SOUND_GATE("place-is-unchanged", "something may write the place before a later use",
               place_may_change(forwarding));
    DOUBT("shows", "a local would have given the same code",
          !(behaves(lift, BEHAVIOUR_DESTINATION_FIRST) && destination_comes_first(forwarding->store)) &&
              !keeps_lone_address(lift, forwarding->store));
}

static void reread_stores(Lift *lift, Function *function) {
    EACH_BLOCK (block, function)
        for (const Value *store = block->first; store; store = store->next) {
            const Value *value = store->op == OP_STORE ? ARG(store, 1) : NULL;
            if (!value || store->bit_size || value->use_count < 2 || value->uses->user != store ||
                value->block != block || value->op == OP_PARAM || op_is(value->op, LEAF))
                continue;
            if (admits(lift, &reread_table, &(Forwarding){function, store},
                       site_for(&reread_stored, value, 2)))
                read_back(lift, function, store);
        }
}

typedef struct {
    const Function *function;
    const Value *load;
} Spread;

static bool needs_local(const Function *function, const Value *load) {
    EACH_USE (use, load)
        if (use->param || ir_clobbered_between(function, load, use->user, load))
            return true;
    return false;
}

GATES(block_reread_table, "block-reread", Spread, site) {
    SITE_AT(site->load->at);
    GATE("needs-a-local", "where no use needs a local, naming alone decides",
         !needs_local(site->function, site->load));
}

static void reread_load(Lift *lift, Function *function, const Value *load) {
    bool spreads = false;
    EACH_USE (use, load)
        spreads |= use->user->block != load->block;
    if (!spreads || refuses(lift, &block_reread_table, &(Spread){function, load}) ||
        !choose_for(lift, &reread_in_block, load, 2))
        return;
    Value *fresh = NULL;
    EACH_USE (use, load) {
        if (fresh && fresh->block != use->user->block)
            fresh = NULL;
        if (!fresh && use->user->block != load->block &&
            !ir_clobbered_between(function, load, use->user, load))
            fresh = ir_insert_before(use->user, ir_clone(function, load));
        *use->slot = fresh ? fresh : *use->slot;
    }
}

static void reread(Lift *lift, Function *function) {
    reread_stores(lift, function);
    if (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return;
    ir_analyse_if_changed(function);
    int known = function->value_count;
    EACH_OPERATION (value, function)
        if (value->op == OP_LOAD && !value->is_volatile && value->id < known && value->use_count > 1)
            reread_load(lift, function, value);
}

const Pass rereads_pass = {"rereads", "reads back from memory what the compiler kept in a register", reread};
