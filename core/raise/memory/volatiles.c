/* Marks the accesses that must have been volatile, so that none of them is moved, merged or repeated. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/caution.h"
#include "ir/slots.h"
#include "raise/memory/declared_accesses.h"

const Variation volatile_access = {"volatile", "the accesses to a place were volatile, or were not", 18,
                                   GUESS};

const Variation member_read = {
    "member-read", "an unused read ahead of a store is the compiler's own, for a volatile member", 80, GUESS};

enum { LOOK_BACK = 40 };

/* A compiler would have reused the first read, or the value just stored. */
static bool repeats_access(const Value *load) {
    int distance = 0;
    for (const Value *earlier = load->previous; earlier && distance < LOOK_BACK;
         earlier = earlier->previous, distance++) {
        if (ir_is_access(earlier) && ir_same_place(earlier, load))
            return load->width == 4 || (earlier->op == OP_LOAD && earlier->is_signed == load->is_signed &&
                                        earlier->use_count && ARG(load, 0)->op == OP_CONST);
        if (op_is(earlier->op, WRITES))
            return false;
    }
    return false;
}

/* A loop that writes nothing waits for something else to change what it reads. */
static bool is_polled(const Value *load) {
    const Loop *loop = load->block->loop;
    const Value *base = ir_place(load).base;
    if (!loop || loop->header->params.count || (base && !ir_is_invariant(loop, base)))
        return false;
    EACH (i, loop->blocks)
        EACH_OP (value, loop->blocks.items[i])
            if (op_is(value->op, WRITES))
                return false;
    return true;
}

/* A stack object whose address goes to a hardware register is read where the compiler cannot see. */
static bool feeds_device(const Function *function, const Value *access) {
    const Value *object = ir_object_of(ARG(access, 0));
    if (access->op != OP_STORE || !object || object->op != OP_FRAME)
        return false;
    EACH_OPERATION (store, function)
        if (store->op == OP_STORE && ARG(store, 1)->op == OP_FRAME &&
            ARG(store, 1)->object == object->object && !ir_place(store).base)
            return true;
    return false;
}

/* An absolute address, or a variable that is only ever given such. */
static bool is_absolute(const Value *base) {
    if (!base || base->op != OP_PARAM || base->block->index == 0)
        return !base;
    EACH (i, base->block->preds)
        if (ir_source(ir_incoming(base, base->block->preds.items[i]))->op != OP_CONST)
            return false;
    return true;
}

/* Under the rules of aliasing by type, only bytes overlap what has another width. */
static bool may_overlap(const Lift *lift, const Value *a, const Value *b) {
    if (!op_is(a->op, READS | WRITES))
        return false;
    if (!ir_is_access(a))
        return true;
    bool is_typed = behaves(lift, BEHAVIOUR_ALIASES_BY_TYPE) || behaves(lift, BEHAVIOUR_ALIASES_BY_WIDTH);
    if (is_typed && a->width != b->width && a->width > 1 && b->width > 1 &&
        !places_share_base(ir_place(a), ir_place(b)))
        return false;
    Value store = *a;
    store.op = OP_STORE;
    return ir_may_clobber(&store, b);
}

/* The operation before this one on the only way to it, or NULL. */
static const Value *before(const Value *value) {
    const Blocks *preds = &value->block->preds;
    return value->previous ? value->previous : preds->count == 1 ? preds->items[0]->last : NULL;
}

/* An older compiler reads a place again for many reasons, but not twice alike for one expression. */
static bool is_needless_read(const Lift *lift, const Value *earlier, const Value *load) {
    if (behaves(lift, BEHAVIOUR_REUSES_MEMORY))
        return true;
    return earlier->op == OP_LOAD && earlier->is_signed == load->is_signed && earlier->use_count == 1 &&
           load->use_count == 1 && earlier->uses->user == load->uses->user && !load->uses->param &&
           load->uses->user->op != OP_CALL;
}

/* It also leaves many a store that another overwrites, but not one constant after another. */
static bool is_needless_store(const Lift *lift, const Value *earlier, const Value *store) {
    return earlier->block == store->block &&
           (behaves(lift, BEHAVIOUR_REUSES_MEMORY) ||
            (ARG(earlier, 1)->op == OP_CONST && ARG(store, 1)->op == OP_CONST));
}

/* A read of what is known already, a store of what is there, or a store over one that nothing has read. */
static bool is_redundant(const Lift *lift, const Value *access) {
    bool is_thorough = behaves(lift, BEHAVIOUR_REUSES_MEMORY);
    const Value *earlier = before(access);
    for (int distance = 0; earlier && distance < LOOK_BACK; earlier = before(earlier), distance++) {
        if (ir_is_access(earlier) && ir_same_place(earlier, access))
            return access->op == OP_LOAD     ? is_needless_read(lift, earlier, access)
                   : earlier->op == OP_STORE ? is_needless_store(lift, earlier, access)
                                             : ARG(access, 1) == earlier && is_thorough;
        bool matters =
            access->op == OP_STORE ? op_is(earlier->op, READS | WRITES) : op_is(earlier->op, WRITES);
        bool is_named = ir_place(access).base->op == OP_SYMBOL && earlier->op == OP_STORE;
        if (matters && (may_overlap(lift, earlier, access) || !(is_thorough || is_named)))
            return false;
    }
    return false;
}

/* Every trip makes it, and nothing else in the loop can change or see the place. */
static bool is_kept_in_loop(const Lift *lift, const Value *access) {
    const Loop *loop = access->block->loop;
    if (!loop || !ir_is_invariant(loop, ir_place(access).base) || !ir_is_on_every_trip(loop, access->block) ||
        (!behaves(lift, BEHAVIOUR_REUSES_MEMORY) && loop->blocks.count > 1))
        return false;
    bool is_written = false, is_seen = false;
    EACH (i, loop->blocks)
        EACH_OP (value, loop->blocks.items[i]) {
            if (ir_is_access(value) && ir_same_place(value, access))
                is_written |= value->op == OP_STORE;
            /* In a loop, an older compiler takes any store for one that may reach the place. */
            else if (op_is(value->op, WRITES) &&
                     (may_overlap(lift, value, access) || behaves(lift, BEHAVIOUR_ALIASES_BY_WIDTH)))
                return false;
            else
                is_seen |= may_overlap(lift, value, access);
        }
    return !is_written || !is_seen;
}

/* An optimiser that is sure to take an access out, and has not, was told not to. */
GATES(plain_access_table, "plain-access", Value, access) {
    SITE_AT(access->at);
    const Value *base = lift ? ir_place(access).base : NULL;
    bool is_optimised = base && !behaves(lift, BEHAVIOUR_REPEATS_READS);
    GATE("in-an-object", "an absolute address is a device's", is_absolute(base));
    GATE("not-polled", "a loop waits for something else to change it",
         is_optimised && access->op == OP_LOAD && is_polled(access));
    GATE("not-read-again", "a global is read although its value is at hand",
         is_optimised && access->op == OP_LOAD && base->op == OP_SYMBOL && repeats_access(access));
    GATE("not-redundant", "the optimiser would have dropped it",
         is_optimised && !access->bit_size && is_redundant(lift, access));
    GATE("not-kept-in-a-loop", "the optimiser would have moved it out of its loop",
         is_optimised && !access->bit_size && is_kept_in_loop(lift, access));
}

typedef struct {
    Values accesses;
    bool is_volatile, is_required;
} Group;

typedef VEC(Group *) Groups;

static Group *group_of(Arena *arena, Groups *groups, HashTable *by_place, Place place) {
    uintptr_t key[] = {(uintptr_t)place_identity(place), (uintptr_t)place.offset};
    void **group = hash_slot(arena, by_place, key, sizeof key);
    if (!*group)
        PUSH(arena, *groups, *group = NEW(arena, Group));
    return *group;
}

/* Whether the search may turn the default round. */
GATES(volatile_choice_table, "volatile-choice", Group, group) {
    SITE_AT(group->accesses.items[0]->at);
    const Value *base = lift ? ir_place(group->accesses.items[0]).base : NULL;
    SOUND_GATE("not-required", "the map, a poll or a device needs it to be volatile", group->is_required);
    GATE("optimised", "unoptimised code makes every access anyway", behaves(lift, BEHAVIOUR_REPEATS_READS));
    GATE("could-show", "a lone access through a pointer gives the same code either way",
         base && !ir_is_object(base) && group->accesses.count == 1 && !group->is_volatile);
}

static void mark_group(Lift *lift, const Group *group) {
    const Value *first = group->accesses.items[0], *base = ir_place(first).base;
    int options = refuses(lift, &volatile_choice_table, group) ? 1 : 2;
    Site site = site_over(&volatile_access, first->at, options, first->at, LAST(group->accesses)->at);
    bool is_volatile = group->is_volatile != choose(lift, site);
    if (!base || (base->op != OP_FRAME && !(base->op == OP_SYMBOL && base->symbol->data)))
        is_volatile |= choose_caution(lift) == CAUTION_VOLATILE;
    EACH (i, group->accesses)
        group->accesses.items[i]->is_volatile = is_volatile;
}

static void drop_member_reads(Lift *lift, const Group *group) {
    EACH (i, group->accesses) {
        Value *read = read_made_by_store(lift, group->accesses.items[i]);
        if (read && (varies(lift, &member_read, read->at) || choose_caution(lift) == CAUTION_OWN_READS))
            ir_remove(read);
    }
}

static void mark_volatiles(Lift *lift, Function *function) {
    Groups groups = {0};
    HashTable by_place = {0};
    EACH_OPERATION (access, function) {
        if (!ir_is_access(access) || is_private_access(access))
            continue;
        Group *group = group_of(lift->arena, &groups, &by_place, ir_place(access));
        PUSH(lift->arena, group->accesses, access);
        access->is_volatile |= feeds_device(function, access);
        group->is_volatile |= access->is_volatile || refuses(lift, &plain_access_table, access);
        group->is_required |= access->is_volatile || (access->op == OP_LOAD && is_polled(access));
    }
    EACH (i, groups)
        mark_group(lift, groups.items[i]);
    EACH (i, groups)
        drop_member_reads(lift, groups.items[i]);
}

const Pass volatiles_pass = {"volatiles", "marks hardware registers and polled flags", mark_volatiles};
