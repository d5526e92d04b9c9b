/* Cutting the reachable steps into blocks, and linking each condition to the steps that set its flag. */
#include "ssa/flow.h"

typedef struct {
    const Machine *machine;
    bool *is_leader, *is_reached; /* by step */
    int *block_of;                /* by leading step */
    Indices pending;
} Cutter;

int registers_find(const Registers *registers, int number) {
    EACH (i, *registers)
        if (registers->items[i] == number)
            return i;
    return -1;
}

static int step_at(const Machine *machine, Label label) {
    if (label >= (Label)machine->labels.count || !machine->labels.items[label])
        decline(machine->lift, "branch to no instruction of the function");
    return machine->labels.items[label] - 1;
}

static bool is_code(const Machine *machine, int index) {
    return index < machine->steps.count && machine->steps.items[index].kind != STEP_DATA;
}

static bool ends_block(const Machine *machine, int index) {
    StepKind kind = machine->steps.items[index].kind;
    return kind > STEP_CALL || (kind == STEP_CALL && !is_code(machine, index + 1));
}

/* The steps that can follow the last one of a block. */
static Indices successors(const Machine *machine, int index) {
    const Step *step = &machine->steps.items[index];
    Indices next = {0};
    if (step->kind == STEP_JUMP || step->kind == STEP_BRANCH)
        PUSH(machine->arena, next, step_at(machine, step->target));
    for (int i = 0; step->kind == STEP_SWITCH && i < step->imm; i++)
        PUSH(machine->arena, next, step_at(machine, step->cases[i]));
    if (step->kind == STEP_BRANCH || !ends_block(machine, index))
        PUSH(machine->arena, next, index + 1);
    return next;
}

static void reach_from(Cutter *cutter, int index) {
    const Machine *machine = cutter->machine;
    for (;; index++) {
        if (!is_code(machine, index))
            decline(machine->lift, "control runs into data or past the end of the function");
        if (cutter->is_reached[index])
            return;
        cutter->is_reached[index] = true;
        if (machine->steps.items[index].kind == STEP_DECLINE)
            decline(machine->lift, "%s", machine->steps.items[index].reason);
        if (ends_block(machine, index))
            break;
    }
    Indices next = successors(machine, index);
    EACH (i, next) {
        cutter->is_leader[next.items[i]] = true;
        PUSH(machine->arena, cutter->pending, next.items[i]);
    }
}

static void cut(Cutter *cutter, Flow *flow) {
    const Machine *machine = cutter->machine;
    if (cutter->is_leader[0])
        PUSH(machine->arena, flow->blocks, (StepBlock){0});
    EACH (i, machine->steps) {
        if (cutter->is_leader[i] || i == 0) {
            cutter->block_of[i] = flow->blocks.count;
            PUSH(machine->arena, flow->blocks, (StepBlock){.first = i, .at = machine->steps.items[i].at});
        }
        flow->makes_calls |= machine->steps.items[i].kind == STEP_CALL;
        if (cutter->is_reached[i])
            LAST(flow->blocks).end = i + 1;
    }
}

static void link_blocks(const Cutter *cutter, Flow *flow) {
    Arena *arena = flow->machine->arena;
    EACH (i, flow->blocks) {
        StepBlock *block = &flow->blocks.items[i];
        if (block->end)
            block->next = successors(flow->machine, block->end - 1);
        else
            PUSH(arena, block->next, 0);
        EACH (j, block->next) {
            block->next.items[j] = cutter->block_of[block->next.items[j]];
            Indices *previous = &flow->blocks.items[block->next.items[j]].previous;
            if (!previous->count || LAST(*previous) != i)
                PUSH(arena, *previous, i);
        }
    }
}

static void order_blocks(Flow *flow) {
    Arena *arena = flow->machine->arena;
    int count = flow->blocks.count, depth = 1, place = count;
    int *path = NEW_ARRAY(arena, int, count), *followed = NEW_ARRAY(arena, int, count);
    bool *is_seen = NEW_ARRAY(arena, bool, count);
    flow->order = (Indices){NEW_ARRAY(arena, int, count), count, count};
    while (depth) {
        int top = path[depth - 1];
        const Indices *next = &flow->blocks.items[top].next;
        if (followed[top] == next->count) {
            flow->order.items[--place] = path[--depth];
            continue;
        }
        int successor = next->items[followed[top]++];
        if (!is_seen[successor])
            path[depth++] = successor;
        is_seen[successor] = true;
    }
}

Flow *flow_find_blocks(const Machine *machine) {
    Arena *arena = machine->arena;
    int count = machine->steps.count + 1;
    Flow *flow = NEW(arena, Flow);
    flow->machine = machine;
    flow->convention = &machine->convention;
    flow->facts = NEW_ARRAY(arena, StepFacts, count);
    for (int i = FIRST_HIDDEN; i < REGISTER_COUNT; i++)
        flow->is_preserved[i] = true;
    EACH (i, machine->convention.preserved)
        flow->is_preserved[machine->convention.preserved.items[i]] = true;
    flow->is_preserved[machine->convention.stack_pointer] = true;

    Cutter cutter = {machine,
                     NEW_ARRAY(arena, bool, count),
                     NEW_ARRAY(arena, bool, count),
                     NEW_ARRAY(arena, int, count),
                     {0}};
    reach_from(&cutter, 0);
    while (cutter.pending.count)
        reach_from(&cutter, cutter.pending.items[--cutter.pending.count]);
    cut(&cutter, flow);
    link_blocks(&cutter, flow);
    order_blocks(flow);
    return flow;
}

/* Looks back from `end` within a block. False if the block does not set the flag. */
static bool link_setter(Flow *flow, const StepBlock *block, int end, int condition) {
    const Step *steps = flow->machine->steps.items;
    unsigned flag = 1U << steps[condition].imm;
    for (int i = end - 1; i >= block->first; i--) {
        if (steps[i].kind != STEP_FLAGS || !(steps[i].imm & flag))
            continue;
        const Step *other = flow->facts[condition].setter;
        if (steps[i].flags == FLAGS_UNKNOWN)
            decline(flow->machine->lift, "condition on flags that no comparison set");
        if (other && (other->flags != steps[i].flags || other->operand_cls != steps[i].operand_cls))
            decline(flow->machine->lift, "condition on flags set in different ways");
        flow->facts[condition].setter = &steps[i];
        flow->facts[i].flags_read |= flag;
        return true;
    }
    return false;
}

static void link_across_blocks(Flow *flow, int start, int condition) {
    Arena *arena = flow->machine->lift->arena;
    bool *is_seen = NEW_ARRAY(arena, bool, flow->blocks.count);
    Indices pending = {0};
    PUSH(arena, pending, start);
    while (pending.count) {
        const Indices *previous = &flow->blocks.items[pending.items[--pending.count]].previous;
        if (!previous->count)
            decline(flow->machine->lift, "condition on the caller's flags");
        EACH (i, *previous) {
            int index = previous->items[i];
            const StepBlock *block = &flow->blocks.items[index];
            if (!is_seen[index] && !link_setter(flow, block, block->end, condition))
                PUSH(arena, pending, index);
            is_seen[index] = true;
        }
    }
}

void flow_link_flags(Flow *flow) {
    EACH (i, flow->blocks) {
        const StepBlock *block = &flow->blocks.items[i];
        for (int j = block->first; j < block->end; j++)
            if (flow->machine->steps.items[j].kind == STEP_CONDITION && !link_setter(flow, block, j, j))
                link_across_blocks(flow, i, j);
    }
}
