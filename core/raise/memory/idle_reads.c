/* Removes the reads that an unoptimising compiler makes for nothing, and keeps what they say of the source.
 *
 *     p->n = x      reads p->n first and masks all of it away, which `*p = x` does not
 *     p->n++        works out the address once more than `p->n += 1` does */
#include "ir/alias.h"
#include "ir/bits.h"
#include "ir/lift.h"
#include "ir/liveness.h"
#include "ir/slots.h"

static bool is_cleared_read(const Value *value, const Value *store) {
    int32_t mask = 0;
    return ir_is_op_const(value, OP_AND, &mask) && !mask && ARG(value, 0)->op == OP_LOAD &&
           ARG(value, 0)->width == store->width && ir_same_place(ARG(value, 0), store);
}

static bool is_filled_read(Value *value, const Value *store) {
    int32_t bits = 0;
    return ir_is_op_const(value, OP_OR, &bits) && !(low_mask(8 * store->width) & ~(uint32_t)bits) &&
           ARG(value, 0)->op == OP_LOAD && ir_same_place(ARG(value, 0), store);
}

/* The value is `old & 0` for a 0, and `old | -1` for all ones. */
static void unmask_store(Function *function, Value *store) {
    Value *value = ARG(store, 1);
    if (store->width >= 4)
        return;
    if (is_cleared_read(value, store)) {
        ARG(store, 1) = ir_emit_const(function, store, 0);
    } else if (value->op == OP_OR &&
               (is_cleared_read(ARG(value, 0), store) || is_filled_read(value, store))) {
        ARG(store, 1) = ARG(value, 1);
    } else if (value->op == OP_OR && is_cleared_read(ARG(value, 1), store)) {
        ARG(store, 1) = ARG(value, 0);
    }
    store->form |= ARG(store, 1) != value ? FORM_MEMBER : 0;
}

static bool same_value(const Value *a, const Value *b, int depth) {
    if (a == b)
        return true;
    if (!depth || a->op != b->op || a->op == OP_PARAM || a->op == OP_CALL || a->imm != b->imm ||
        a->width != b->width || a->symbol != b->symbol || a->object != b->object)
        return false;
    EACH (i, a->args)
        if (!same_value(ARG(a, i), ARG(b, i), depth - 1))
            return false;
    return true;
}

/* Whether the statement goes on to read the same place for a purpose. */
static bool is_repeated(const Value *load) {
    for (const Value *later = load->next; later && !op_is(later->op, WRITES); later = later->next)
        if (later->use_count && same_value(load, later, 16))
            return true;
    return false;
}

/* A narrow load extends by itself, unless it is volatile. */
static bool is_extended_again(const Value *load) {
    int32_t up = 0, down = 0;
    const Value *shift = load->use_count == 1 && !load->uses->param ? load->uses->user : NULL;
    return shift && load->width < 4 && ir_is_op_const(shift, OP_SHL, &up) && up == 32 - 8 * load->width &&
           shift->previous && shift->at == load->at + 2 && shift->use_count == 1 &&
           ir_is_shift_down(shift->uses->user, &down) && down == up;
}

/* The slot that a block reads only to compare it with a constant and branch, or to index a table; or NULL. */
static Value *tested_slot(const Block *block) {
    const Value *test = ir_test_of(block);
    Value *load = block->last->op == OP_SWITCH           ? ARG(block->last, 0)
                  : test && ARG(test, 1)->op == OP_CONST ? ir_resolve(ARG(test, 0))
                                                         : NULL;
    return load && load->op == OP_LOAD && is_private_access(load) ? load : NULL;
}

/* Gives the tests of one switch one operand again. */
static void share_operand(const Function *function, const Block *block) {
    Value *load = tested_slot(block), *first = block->preds.count == 1 ? tested_slot(block->idom) : NULL;
    if (load && first && load->block == block && same_value(load, first, 2) &&
        load->is_signed == first->is_signed && !ir_flagged_between(function, first, load, WRITES))
        ir_replace(load, first);
}

static void drop_idle_reads(Lift *lift, Function *function) {
    if (!behaves(lift, BEHAVIOUR_REPEATS_READS))
        return;
    EACH_OPERATION (value, function) {
        if (value->op == OP_STORE && behaves(lift, BEHAVIOUR_MASKS_MEMBER_STORES))
            unmask_store(function, value);
        if (value->op == OP_AND && ir_is_const(ARG(value, 1), -1) &&
            behaves(lift, BEHAVIOUR_MASKS_MEMBER_STORES))
            ir_replace(value, ARG(value, 0));
        if (value->op == OP_LOAD && value->is_volatile && (is_private_access(value) || is_repeated(value)))
            value->is_volatile = false;
        if (value->op == OP_LOAD && behaves(lift, BEHAVIOUR_MASKS_MEMBER_STORES))
            value->is_volatile |= is_extended_again(value);
    }
    for (int i = 1; i < function->rpo.count; i++)
        if (behaves(lift, BEHAVIOUR_DISPATCH_REREADS) || function->rpo.items[i]->last->op == OP_SWITCH)
            share_operand(function, function->rpo.items[i]);
}

const Pass idle_reads_pass = {"idle-reads", "drops the reads that a compiler makes for nothing",
                              drop_idle_reads};
