/* The jumps of a compiler that keeps them all. The graph cannot tell a jump to the next instruction from
 * running on, and has no place for one that nothing reaches, but each of them is a statement or an else. */
#include "ssa/draft.h"

/* A compiler puts a literal pool after a jump of the source's, unless there is none in reach. */
enum { LONG_RUN = 600 };

static bool skips_pool(const Machine *machine, int index, uint32_t run_start) {
    const Step *steps = machine->steps.items;
    int next = index + 1;
    while (next < machine->steps.count && steps[next].kind == STEP_DATA)
        next++;
    return next > index + 1 && next < machine->steps.count && steps[next].at == steps[index].target &&
           steps[index].at - run_start > LONG_RUN;
}

/* Looks past the restoring of saved registers. */
static void read_result(const Machine *machine, int index, WrittenJump *jump) {
    for (int i = index - 1; i >= 0 && machine->steps.items[i].kind == STEP_OP; i--) {
        const Step *step = &machine->steps.items[i];
        if (step->to != machine->convention.results.items[0])
            continue;
        jump->has_result = step->op == OP_CONST;
        jump->result = (int32_t)step->imm;
        return;
    }
}

void list_written_jumps(const Flow *flow, Function *function) {
    const Machine *machine = flow->machine;
    uint32_t run_start = 0;
    int block = 0;
    EACH (i, machine->steps) {
        const Step *step = &machine->steps.items[i];
        if (step->kind != STEP_JUMP && step->kind != STEP_LEAVE)
            continue;
        while (block + 1 < flow->blocks.count && flow->blocks.items[block + 1].first <= i)
            block++;
        WrittenJump jump = {.at = step->at,
                            .target = step->kind == STEP_JUMP ? step->target : UINT32_MAX,
                            .is_dead = i >= flow->blocks.items[block].end};
        if (jump.is_dead)
            read_result(machine, i, &jump);
        if (step->kind == STEP_LEAVE || !skips_pool(machine, i, run_start))
            PUSH(function->arena, function->jumps, jump);
        run_start = step->at;
    }
}

bool reaches_last_jump(const Flow *flow) {
    const Step *steps = flow->machine->steps.items;
    int epilogue = LAST(flow->blocks).first;
    return behaves(flow->machine->lift, BEHAVIOUR_JUMPS_TO_EPILOGUE) && flow->blocks.count > 1 &&
           flow->blocks.items[flow->blocks.count - 2].end == epilogue &&
           steps[epilogue - 1].kind == STEP_JUMP;
}
