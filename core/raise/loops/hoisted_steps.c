/* Puts a loop's step back at its end. A compiler that shares values across joins works out `i + 1` as early
 * as every path needs it, often ahead of an inner loop, and only moves it into i at the end. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

const Variation hoisted_step = {
    "hoisted-step", "a loop's step was written at its end, or where the machine makes it", 40, SPELLING};

typedef struct {
    const Loop *loop;
    const Value *sum;
    bool is_moved; /* into the variable's register, at the end */
} Step;

static bool precedes_inner_loop(const Step *step) {
    EACH (i, step->loop->blocks)
        if (step->loop->blocks.items[i]->loop != step->loop &&
            step->loop->blocks.items[i]->rpo > step->sum->block->rpo)
            return true;
    return false;
}

GATES(hoisted_step_table, "hoisted-step", Step, step) {
    SITE_AT(step->sum->at);
    DOUBT("shows", "the variable itself is stepped, and not just ahead of an inner loop",
          !step->is_moved && !precedes_inner_loop(step));
}

/* The sum stays for its other uses, as when the body also says a[i + 1]. */
static void sink_step(Lift *lift, Function *function, const Loop *loop, Block *latch, int index) {
    Value **slot = &ir_edge_to(latch, loop->header)->args.items[index], *place = latch->last;
    while ((*slot)->block == latch && ((*slot)->op == OP_COPY || ir_is_extension((*slot)))) {
        place = *slot;
        slot = &ARG(place, 0);
    }
    Value *sum = ir_source(*slot);
    if (!ir_is_op_const(sum, OP_ADD, &(int32_t){0}) || sum->block == latch ||
        ARG(sum, 0) != loop->header->params.items[index])
        return;
    Step step = {loop, sum, place != latch->last};
    Site site = {&hoisted_step, sum->at, 0, 2, 0, MIN(sum->at, latch->at), MAX(sum->at, latch->last->at)};
    if (!admits(lift, &hoisted_step_table, &step, site))
        return;
    Value *old = *slot;
    if (!step.is_moved && latch->last->op == OP_BRANCH)
        place = latch->first;
    Value *late = emit_with_constant(function, place, OP_ADD, ARG(sum, 0), ARG(sum, 1)->imm);
    late->home = ARG(sum, 0)->home;
    EACH_USE (use, old)
        if (use->user->block == latch && use->user->position >= place->position)
            *use->slot = late;
    if (place->op == OP_COPY && ARG(place, 0) == late)
        ir_replace(place, late);
}

GATES(repeated_step_table, "repeated-step", Value, next) {
    SITE_AT(next->at);
    DOUBT("converted", "a word may as well have been stepped ahead of its use", !ir_is_extension(next));
    DOUBT("counts", "the loop does not test it",
          !ir_test_of(next->block) || ARG(ir_test_of(next->block), 0) != next);
}

/* As in `for (i = 0; i < n; i++) f(i + 1);`, where one sum serves the call and the step. */
static bool repeat_step(Lift *lift, Function *function, const Loop *loop, Block *latch, int index) {
    Value *next = ir_edge_to(latch, loop->header)->args.items[index], *write = latch->last;
    Value *sum = ir_is_extension(next) ? ARG(next, 0) : next;
    while (write && !op_is(write->op, WRITES))
        write = write->previous;
    if (!write || next->block != latch || next->position > write->position ||
        !ir_is_op_const(sum, OP_ADD, &(int32_t){0}) || ARG(sum, 0) != loop->header->params.items[index] ||
        next->uses->user->position > write->position ||
        !admits(lift, &repeated_step_table, next, site_for(&hoisted_step, next, 2)))
        return false;
    Value *place = write->next;
    Value *late = emit_with_constant(function, place, OP_ADD, ARG(sum, 0), ARG(sum, 1)->imm);
    if (next != sum) {
        late = ir_emit(function, place, next->op, late, NULL);
        late->width = next->width;
    }
    late->home = next->home;
    EACH_USE (use, next)
        if (use->user->block == latch && use->user->position > write->position)
            *use->slot = late;
    return true;
}

static void sink_steps(Lift *lift, Function *function) {
    for (int l = 0; behaves(lift, BEHAVIOUR_SHARES_ACROSS_JOINS) && l < function->loops.count; l++) {
        const Loop *loop = function->loops.items[l];
        Block *entry, *latch;
        for (int i = 0; ir_loop_ends(loop, &entry, &latch) && i < loop->header->params.count; i++)
            if (!repeat_step(lift, function, loop, latch, i))
                sink_step(lift, function, loop, latch, i);
    }
}

const Pass hoisted_steps_pass = {"hoisted-steps", "puts a loop's step back at its end", sink_steps};
