/* Undoes store-to-load forwarding: in `p->n++; if (p->n > 3)`, a compiler tests the sum that it stored. */
#include "ir/bits.h"
#include "ssa/lifter.h"

const Variation read_back = {"read-back", "a value that was just stored is read again from its place", 40,
                             SPELLING};

typedef struct {
    Function *function;
    Value *store;
    Value *value; /* what a load would give: the stored one, or its extension */
    Value *load;  /* in no block yet */
    Values early; /* what is computed from the value ahead of the store */
} Forwarding;

static bool is_among(const Values *values, const Value *value) {
    EACH (i, *values)
        if (values->items[i] == value)
            return true;
    return false;
}

/* A scheduler may have put users of the value ahead of the store. */
static void find_early(Forwarding *site) {
    if (site->value->block != site->store->block || site->value->position > site->store->position)
        return;
    for (Value *later = site->value->next; later != site->store; later = later->next)
        EACH (i, later->args)
            if ((ARG(later, i) == site->value || is_among(&site->early, ARG(later, i))) &&
                !is_among(&site->early, later))
                PUSH(site->function->arena, site->early, later);
}

static bool early_use_is_fixed(const Forwarding *site) {
    EACH (i, site->early)
        if (op_is(site->early.items[i]->op, READS | WRITES) || site->early.items[i] == ARG(site->store, 0))
            return true;
    return false;
}

/* As q is in `p = q++`. */
static bool is_stepped(const Value *load) {
    EACH_USE (use, load)
        if (use->user->op == OP_ADD && use->user->uses->user->op == OP_STORE)
            return true;
    return false;
}

GATES(read_back_table, "read-back", Forwarding, site) {
    SITE_AT(site->store->at);
    SOUND_GATE("plain-memory", "a device may not give back what was stored",
               site->store->is_volatile || ARG(site->store, 0)->op == OP_CONST);
    SOUND_GATE("load-gives-the-value", "the store drops bits that later uses read",
               site->store->width < 4 &&
                   !ir_is_extended(site->value, site->store->width, site->load->is_signed));
    SOUND_GATE("early-uses-can-wait", "an access ahead of the store depends on the value",
               early_use_is_fixed(site));
    DOUBT("no-other-name", "a local could hold the value",
          !behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) &&
              register_use(lift, ARG(site->store, 1)->home) != HOLDS_EXPRESSIONS &&
              !(behaves(lift, BEHAVIOUR_SHARES_READS) && ARG(site->store, 0)->op == OP_FRAME));
    DOUBT("not-an-old-value", "it is what a slot held before its step, or what a register holds",
          behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING) && site->value->op == OP_LOAD &&
              (!site->value->at || is_stepped(site->value)));
}

static Value *extension_of(const Value *store) {
    Value *stored = ARG(store, 1);
    EACH_USE (use, stored)
        if (!use->param && ir_is_extension(use->user) && store->width < 4 &&
            use->user->width == store->width && use->user->block == store->block)
            return use->user;
    return stored;
}

static void apply(Forwarding *site) {
    Value *after = site->store->next;
    ir_insert_before(after, site->load)->at = site->store->at;
    EACH (i, site->early)
        ir_move_before(after, site->early.items[i]);
    EACH_USE (use, site->value)
        if (use->user != site->store)
            *use->slot = site->load;
}

static bool follows_store_everywhere(const Forwarding *site) {
    const Value *value = site->value;
    return value->block == site->store->block && !op_is(value->op, LEAF | WRITES) && value->op != OP_PARAM &&
           value->use_count > (value == ARG(site->store, 1));
}

/* The assembler may have moved a sum ahead of the branches before its statement. False if this is none. */
static bool sink_to_store(const Value *store) {
    Value *value = ARG(store, 1);
    if (value->block == store->block || !op_info[value->op].c_operator || op_is(value->op, TRAPS) ||
        value->use_count < 2)
        return false;
    EACH_USE (use, value)
        if (use->user->block != store->block)
            return false;
    ir_move_before(value->uses->user, value);
    return true;
}

static bool has_other_store(const Value *value, const Value *store) {
    EACH_USE (use, value)
        if (use->user != store && use->user->op == OP_STORE)
            return true;
    return false;
}

/* True if the derived fields must be renewed before the next store is looked at. */
static bool undo_forwarding(Lift *lift, Function *function, Value *store) {
    if (register_use(lift, ARG(store, 1)->home) == HOLDS_EXPRESSIONS && sink_to_store(store))
        ir_analyse(function);
    Forwarding site = {function, store, extension_of(store), NULL, {0}};
    if (store->bit_size || ARG(store, 0) == site.value || !follows_store_everywhere(&site))
        return false;
    site.load = ir_value(function, OP_LOAD, site.value->cls, ARG(store, 0), NULL);
    site.load->imm = store->imm;
    site.load->width = store->width;
    site.load->is_signed = store->width < 4 && !ir_is_extended(site.value, store->width, false);
    site.load->home = site.value->home;
    site.load->form = store->form & FORMS_OF_PLACE;
    find_early(&site);
    if (!admits(lift, &read_back_table, &site, site_at(&read_back, store->at)))
        return false;
    apply(&site);
    return site.early.count || has_other_store(site.value, store) || has_other_store(ARG(store, 1), store);
}

static void read_stores_back(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_DESTINATION_FIRST) && !behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return;
    Values stores = ir_operations(function, OP_STORE);
    EACH (i, stores)
        if (undo_forwarding(lift, function, stores.items[i]))
            ir_analyse(function);
}

const Pass read_back_pass = {"read-back", "reads a stored value again where the compiler reused it",
                             read_stores_back};
