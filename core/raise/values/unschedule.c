/* Undoes the moves that an instruction scheduler makes, and that would each cost a temporary. */
#include "ir/bits.h"
#include "ir/lift.h"

const Variation late_step = {"late-step",
                             "a loop's variable is stepped after the accesses that reach back over the step",
                             35, SPELLING};

static bool reaches_back(const Use *use, int32_t stride) {
    return ir_is_access_through(use) && (stride > 0 ? use->user->imm < 0 : use->user->imm > 0);
}

static bool only_ends_block(const Use *use, const Block *block) {
    const Value *user = use->user;
    return user->block != block || user == block->last ||
           (op_is(user->op, COMPARES) && user->use_count == 1 && user->uses->user == block->last);
}

static bool is_needed_early(const Value *step) {
    int32_t stride = 0;
    ir_is_op_const(step, OP_ADD, &stride);
    EACH_USE (use, step)
        if (!(use->user->block == step->block && reaches_back(use, stride)) &&
            !only_ends_block(use, step->block))
            return true;
    return false;
}

GATES(late_step_table, "late-step", Value, step) {
    SITE_AT(step->at);
    SOUND_GATE("not-needed-early", "other work needs the stepped pointer, and would move with it",
               is_needed_early(step));
}

/* `p++; p[-1] = x;` becomes `*p = x; p++;`. */
static void step_late(Lift *lift, Value *step) {
    Block *block = step->block;
    int32_t stride = 0;
    Value *place = NULL;
    if (!ir_is_op_const(step, OP_ADD, &stride) || ARG(step, 0)->op != OP_PARAM || !block->loop ||
        !ir_feeds_param(step))
        return;
    EACH_USE (use, step)
        if (use->user->block == block && reaches_back(use, stride))
            place = use->user->next;
    if (!place || refuses(lift, &late_step_table, step) || varies(lift, &late_step, step->at))
        return;
    ir_move_before(place, step);
    EACH_USE (use, step) {
        Value *user = use->user;
        if (user->block == block && reaches_back(use, stride)) {
            *use->slot = ARG(step, 0);
            user->imm += stride;
        } else if (user->block == block && user != block->last) {
            ir_move_before(block->last, user);
        }
    }
}

/* The step, or the extension that completes it; NULL if the value steps no loop's variable. */
static Value *step_result(Value *step) {
    if (!ir_is_op_const(step, OP_ADD, &(int32_t){0}) || ARG(step, 0)->op != OP_PARAM || !step->block->loop ||
        !step->uses)
        return NULL;
    Value *user = step->uses->user;
    Value *result = step->use_count == 1 && ir_is_extension(user) ? user : step;
    return ir_feeds_param(result) ? result : NULL;
}

/* A step that only one branch reads was hoisted from just before that branch. */
static void sink_step(Lift *lift, Value *step) {
    Value *result = step_result(step);
    Block *latch = result ? result->uses->user->block : NULL;
    if (!latch || latch->loop != step->block->loop)
        return;
    EACH_USE (use, result)
        if (use->user->block != latch || !only_ends_block(use, latch))
            return;
    if (choose(lift, (Site){&late_step, step->at, 1, 2, 0, MIN(step->at, latch->last->at), latch->last->at}))
        return;
    ir_move_before(latch->last, step);
    ir_move_before(latch->last, result);
    EACH_USE (use, result)
        if (use->user != latch->last)
            ir_move_before(latch->last, use->user);
}

static void for_each_operation(Lift *lift, Function *function, Opcode op, void (*visit)(Lift *, Value *)) {
    Values values = ir_operations(function, op);
    EACH (i, values)
        visit(lift, values.items[i]);
}

static void unschedule(Lift *lift, Function *function) {
    if (behaves(lift, BEHAVIOUR_NEVER_SCHEDULES))
        return;
    for_each_operation(lift, function, OP_ADD, step_late);
    if (behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER) && function->loops.count) {
        ir_analyse(function);
        for_each_operation(lift, function, OP_ADD, sink_step);
    }
}

const Pass unschedule_pass = {"unschedule", "puts steps back where they need no temporary", unschedule};
