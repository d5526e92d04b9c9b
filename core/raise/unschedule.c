/* Undoes two moves that an instruction scheduler makes, and that would each cost a temporary. */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/lift.h"

const Variation late_step = {
    "late-step", "a loop's variable is stepped after the accesses that reach back over the step", 35};
const Variation early_store = {"early-store",
                               "a store was written ahead of another that overwrites what it copies", 25};

static bool reaches_back(const Use *use, int32_t stride) {
    const Value *user = use->user;
    return !use->param && (user->op == OP_LOAD || user->op == OP_STORE) && use->slot == user->args.items &&
           (stride > 0 ? user->imm < 0 : user->imm > 0);
}

static bool only_ends_block(const Use *use, const Block *block) {
    const Value *user = use->user;
    return user->block != block || user == block->last ||
           (op_is(user->op, COMPARES) && user->use_count == 1 && user->uses->user == block->last);
}

/* `p++; p[-1] = x;` becomes `*p = x; p++;`. */
static void step_late(Lift *lift, Value *step) {
    Block *block = step->block;
    int32_t stride = 0;
    Value *place = NULL;
    if (!ir_is_op_const(step, OP_ADD, &stride) || ARG(step, 0)->op != OP_PARAM || !block->loop ||
        !ir_feeds_param(step))
        return;
    EACH_USE (use, step) {
        if (use->user->block == block && reaches_back(use, stride))
            place = use->user->next;
        else if (!only_ends_block(use, block))
            return;
    }
    if (!place || varies(lift, &late_step, step->at))
        return;
    uint32_t at = step->at;
    ir_remove(step);
    ir_insert_before(place, step)->at = at;
    EACH_USE (use, step) {
        Value *user = use->user;
        if (user->block == block && reaches_back(use, stride)) {
            *use->slot = ARG(step, 0);
            user->imm += stride;
        } else if (user->block == block && user != block->last) {
            at = user->at;
            ir_remove(user);
            ir_insert_before(block->last, user)->at = at;
        }
    }
}

/* The write that overwrites what a store copies, if the store can go ahead of it. */
static Value *overwriter(const Value *store) {
    const Value *load = ARG(store, 1);
    Value *first = NULL;
    if (load->op != OP_LOAD || load->block != store->block || load->use_count > 1 || store->is_volatile)
        return NULL;
    for (Value *between = load->next; between != store; between = between->next) {
        bool is_access = between->op == OP_LOAD || between->op == OP_STORE;
        first = first || !ir_may_clobber(between, load) ? first : between;
        if (first && (between == ARG(store, 0) || between->is_volatile ||
                      (is_access ? ir_may_clobber(store, between) : op_is(between->op, READS | WRITES))))
            return NULL;
    }
    return first;
}

static void store_early(Lift *lift, Value *store) {
    Value *place = overwriter(store);
    uint32_t at = store->at;
    if (!place || varies(lift, &early_store, at))
        return;
    ir_remove(store);
    ir_insert_before(place, store)->at = at;
}

static void unschedule(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_EVALUATION_ORDER))
        return;
    EACH_BLOCK (block, function) {
        Values values = {0};
        EACH_OP (value, block)
            PUSH(lift->arena, values, value);
        EACH (i, values)
            step_late(lift, values.items[i]);
        EACH (i, values)
            if (values.items[i]->op == OP_STORE)
                store_early(lift, values.items[i]);
    }
}

const Pass unschedule_pass = {"unschedule", "puts steps and stores back where they need no temporary",
                              unschedule};
