/* The frame of a compiler that gives every local a slot. All of it stays in memory, as one object for the
 * locals and one for the parameters in the caller's frame. The pass `locals` cuts them into variables. */
#include "ssa/builder.h"

static bool is_save(const Flow *flow, int32_t offset) {
    return flow_word(flow, offset) && flow_word(flow, offset)->is_save;
}

/* Arguments are stored through the stack pointer, and locals through the frame pointer. */
static int32_t end_of_arguments(const Flow *flow) {
    int32_t end = flow->bottom;
    EACH (i, flow->machine->steps) {
        const Step *step = &flow->machine->steps.items[i];
        const StepFacts *facts = &flow->facts[i];
        if (step->kind == STEP_CALL)
            end = MAX(end, flow->bottom + flow->convention->stack_arguments);
        if (facts->role == ROLE_ACCESS && step->op == OP_STORE && facts->offset < flow->lowest_save &&
            is_stack_pointer(flow, step->args[0]) && !flow_word(flow, facts->offset)->loaded)
            end = MAX(end, (facts->offset + step->width + 3) & ~3);
    }
    return end;
}

static Extent extent_of_locals(const Lift *lift, const Flow *flow) {
    if (!behaves(lift, BEHAVIOUR_SAVES_UNDER_LOCALS))
        return (Extent){end_of_arguments(flow), flow->lowest_save};
    Extent locals = {0, 0};
    while (locals.from > flow->bottom && !is_save(flow, locals.from - 4))
        locals.from -= 4;
    return locals;
}

const Layout *frame_keep_whole(Lift *lift, Arena *arena, const Flow *flow) {
    Layout *layout = NEW(arena, Layout);
    Extent locals = extent_of_locals(lift, flow);
    layout->is_whole = true;
    /* Even with no locals, the frame pointer needs an object to point at. */
    PUSH(arena, layout->objects, (Extent){MIN(locals.from, locals.to), locals.to});
    PUSH(arena, layout->objects, (Extent){0, flow->top});
    return layout;
}

/* A parameter that arrives on the stack is stored where it already is, to look like any other. */
void store_stack_parameters(Builder *builder) {
    const Flow *flow = builder->flow;
    for (int32_t offset = builder->convention->stack_arguments; offset < flow->top; offset += 4) {
        Value *param = ir_param(builder->function, builder->block, CLASS_I32);
        param->home = HOME_STACK + offset - flow->bottom;
        build(builder, OP_STORE, CLASS_NONE, build_address(builder, offset), param)->width = 4;
    }
}
