/* A scheduler starts a statement early and may finish it late, so the stores come out of order. A store that
 * uses a read which another may overwrite was written ahead of that one, or else the read would need a local.
 */
#include "ir/alias.h"
#include "ir/lift.h"
#include "ir/query.h"

const Variation early_store = {
    "early-store", "a store was written ahead of another that may overwrite what it uses", 25, SPELLING};

enum { FARTHEST = 48, DEEPEST = 8 };

/* A store, the operation that it would come ahead of, and the work between the two that it needs. */
typedef struct {
    Value *store, *place;
    Values work; /* last first, from the store itself */
} Overtaking;

static bool is_needed(const Values *work, const Value *value) {
    EACH (i, *work)
        EACH (a, work->items[i]->args)
            if (ARG(work->items[i], a) == value)
                return true;
    return false;
}

static bool conflicts(const Value *moved, const Value *passed) {
    if (!op_is(moved->op, READS | WRITES | TRAPS) || !op_is(passed->op, READS | WRITES))
        return false;
    if (!ir_is_access(moved) || !ir_is_access(passed) || moved->is_volatile || passed->is_volatile)
        return true;
    return ir_may_clobber(moved, passed) || ir_may_clobber(passed, moved);
}

static bool passes_an_access(const Overtaking *site) {
    int moved = 0;
    for (const Value *between = site->store; between != site->place->previous; between = between->previous) {
        if (moved < site->work.count && site->work.items[moved] == between) {
            moved++;
            continue;
        }
        for (int i = 0; i < moved; i++)
            if (conflicts(site->work.items[i], between))
                return true;
    }
    return false;
}

GATES(early_store_table, "early-store", Overtaking, site) {
    SITE_AT(site->store->at);
    SOUND_GATE("passes-no-access", "the store would pass a call, or an access that it can reach",
               passes_an_access(site));
}

static bool is_own_work(const Value *operand, const Value *user) {
    return operand->block == user->block && operand->use_count == 1 && operand->op != OP_PARAM &&
           operand->op != OP_CALL;
}

static bool overwrites_a_read(const Value *writer, const Value *value, int depth) {
    if (value->op == OP_LOAD && value->position < writer->position && ir_may_clobber(writer, value))
        return true;
    for (int i = 0; depth && i < value->args.count; i++)
        if (is_own_work(ARG(value, i), value) && overwrites_a_read(writer, ARG(value, i), depth - 1))
            return true;
    return false;
}

/* The earliest write that may overwrite what the store has read, or NULL. */
static Value *first_overwriter(const Value *store) {
    Value *place = NULL, *other = store->previous;
    for (int distance = 0; other && other->op != OP_CALL && distance < FARTHEST;
         other = other->previous, distance++)
        if (op_is(other->op, WRITES) && overwrites_a_read(other, store, DEEPEST))
            place = other;
    return place;
}

static bool store_early(Lift *lift, Value *store) {
    Overtaking site = {store, first_overwriter(store), {0}};
    if (!site.place)
        return false;
    for (Value *between = store; between != site.place; between = between->previous)
        if (between == store || is_needed(&site.work, between))
            PUSH(lift->arena, site.work, between);
    if (refuses(lift, &early_store_table, &site) || varies(lift, &early_store, store->at))
        return false;
    for (int i = site.work.count - 1; i >= 0; i--)
        ir_move_before(site.place, site.work.items[i]);
    return true;
}

/* Only the order within the block has changed. */
static void renumber(const Block *block) {
    int position = INT32_MAX;
    EACH_OP (value, block)
        position = MIN(position, value->position);
    EACH_OP (value, block)
        value->position = position++;
}

static void make_stores_early(Lift *lift, Function *function) {
    Values stores =
        behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ? (Values){0} : ir_operations(function, OP_STORE);
    EACH (i, stores)
        if (store_early(lift, stores.items[i]))
            renumber(stores.items[i]->block);
}

const Pass early_stores_pass = {"early-stores", "puts stores back in the order of their statements",
                                make_stores_early};
