/* The frame of a compiler that gives every local a slot. All of it stays in memory, as one object for the
 * locals and one for the parameters in the caller's frame. The pass `locals` cuts them into variables. */
#include "ssa/builder.h"

/* Arguments are stored through the stack pointer, and locals through the frame pointer. */
static int32_t end_of_arguments(const Flow *flow) {
    int32_t end = flow->bottom + (flow->makes_calls ? flow->convention->stack_arguments : 0);
    EACH (i, flow->machine->steps) {
        const Step *step = &flow->machine->steps.items[i];
        const StepFacts *facts = &flow->facts[i];
        if (facts->role == ROLE_ACCESS && step->op == OP_STORE && facts->offset < flow->lowest_save &&
            is_stack_pointer(flow, step->args[0]) && !flow_word(flow, facts->offset)->loaded)
            end = MAX(end, (facts->offset + step->width + 3) & ~3);
    }
    return end;
}

static Extent extent_of_locals(const Lift *lift, const Flow *flow) {
    if (!behaves(lift, BEHAVIOUR_SAVES_UNDER_LOCALS))
        return (Extent){.from = end_of_arguments(flow), .to = flow->lowest_save, .holds = HOLDS_LOCAL};
    Extent locals = {.holds = HOLDS_LOCAL};
    while (locals.from > flow->bottom && !flow_word(flow, locals.from - 4)->is_save)
        locals.from -= 4;
    return locals;
}

static int find_frame_pointer(const Flow *flow) {
    EACH (i, flow->machine->steps) {
        int to = flow->machine->steps.items[i].to;
        if (flow->facts[i].role == ROLE_ADDRESS && to < FIRST_HIDDEN && flow->is_preserved[to])
            return to;
    }
    return NO_REGISTER;
}

/* va_start stores an address among the arguments at once. IDO first takes that of the last named one. */
static bool starts_va_list(const Lift *lift, const Flow *flow, int index) {
    const Step *step = &flow->machine->steps.items[index];
    int next = 1;
    while (index + next < flow->machine->steps.count && step[next].kind == STEP_FLAGS)
        next++;
    if (flow->facts[index].role != ROLE_ADDRESS || index + next == flow->machine->steps.count ||
        flow->facts[index + next].role != ROLE_ACCESS || step[next].op != OP_STORE ||
        step[next].args[1].value != step->to)
        return false;
    return flow->facts[index].offset > 0 &&
           !(behaves(lift, BEHAVIOUR_HOMES_PARAMETERS) && is_stack_pointer(flow, step->args[0]));
}

static Arrivals find_arrivals(const Lift *lift, Arena *arena, const Flow *flow) {
    Escapes escapes = {.arena = arena, .flow = flow};
    EACH (i, flow->machine->steps)
        if (starts_va_list(lift, flow, i))
            PUSH(arena, escapes.found, (Escape){.offset = flow->facts[i].offset, .holder = -1});
    Arrivals arrivals = frame_find_arrivals(lift, arena, &escapes, false);
    return arrivals.is_variadic && (escapes.found.count || arrivals.start)
               ? arrivals
               : (Arrivals){.start = arrivals.start};
}

static bool takes_address_under_saves(const Flow *flow) {
    EACH (i, flow->machine->steps)
        if (flow->facts[i].role == ROLE_ADDRESS && flow->facts[i].offset < flow->lowest_save)
            return flow->lowest_save < 0;
    return false;
}

const Layout *frame_keep_whole(Lift *lift, Arena *arena, const Flow *flow) {
    Layout *layout = NEW(arena, Layout);
    Extent locals = extent_of_locals(lift, flow);
    layout->is_whole = true;
    layout->frame_pointer =
        behaves(lift, BEHAVIOUR_SAVES_UNDER_LOCALS) ? NO_REGISTER : find_frame_pointer(flow);
    /* Even with no locals, the frame pointer needs an object to point at. */
    PUSH(arena, layout->objects,
         (Extent){.from = MIN(locals.from, locals.to), .to = locals.to, .holds = HOLDS_LOCAL});
    layout->arrivals = find_arrivals(lift, arena, flow);
    bool is_variadic = layout->arrivals.is_variadic;
    PUSH(arena, layout->objects,
         (Extent){.from = layout->arrivals.start,
                  .to = is_variadic ? LAST(layout->arrivals.objects).from : flow->top,
                  .holds = HOLDS_LOCAL});
    if (is_variadic)
        PUSH(arena, layout->objects, LAST(layout->arrivals.objects));
    if (behaves(lift, BEHAVIOUR_SAVES_UNDER_LOCALS) &&
        (takes_address_under_saves(flow) || frame_find_pieces(flow).to > flow->bottom))
        PUSH(arena, layout->objects,
             (Extent){.from = flow->bottom, .to = flow->lowest_save, .holds = HOLDS_OUTGOING});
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

/* A sum with the address of a local, unlike one with the frame's own, stays inside that local. */
bool adds_to_local(Builder *builder) {
    const Step *step = builder->step;
    const Layout *layout = builder->draft->layout;
    if (step->op != OP_ADD || step->is_by_product || step->args[0].kind != OPERAND_REGISTER)
        return false;
    const Value *base = read_operand(builder, step->args[0]);
    if (base->op != OP_FRAME || base->object != builder->function->objects.items[0])
        return false;
    return base->imm || layout->frame_pointer == NO_REGISTER;
}
