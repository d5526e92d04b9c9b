/* Laying out the stack objects. An address that is passed on or indexed starts an object, unless the code
 * shows that it lies inside another, and an object runs up to the next one. Whatever is in doubt stays in
 * memory, which is always right. */
#include "ssa/draft.h"

enum { LOCALS_UNIT = 16 };

typedef struct {
    Lift *lift;
    Arena *arena;
    const Escapes *escapes;
    const Flow *flow;
    Layout *layout;
    bool *starts_object; /* by escape */
    bool is_orderly;     /* objects lie in order under the spills, and addresses point into them */
    bool makes_calls;
} Planner;

static bool is_save(const Flow *flow, int32_t offset) {
    const StackWord *word = flow_word(flow, offset);
    return word && word->is_save;
}

/* Under o32 a callee may keep its register parameters in its caller's frame. A variadic one keeps all. */
static void add_parameter_home(Planner *planner, int32_t offset) {
    const Flow *flow = planner->flow;
    int32_t end = flow->convention->stack_arguments;
    const StackWord *last = flow_word(flow, end - 4), *own = flow_word(flow, offset);
    if (offset >= end)
        decline(planner->lift, "address of a stack parameter");
    if (!own || !own->stored || (last && last->stored && !last->loaded))
        decline(planner->lift, "variadic function");
    if (!planner->layout->objects.count || LAST(planner->layout->objects).to < end)
        PUSH(planner->arena, planner->layout->objects, (Extent){offset & ~3, end});
}

static bool is_inside_another(const Planner *planner, const Escape *escape) {
    const Escapes *escapes = planner->escapes;
    EACH (i, escapes->wholes)
        if (escape->offset > escapes->wholes.items[i].from && escape->offset < escapes->wholes.items[i].to)
            return true;
    EACH (i, escapes->found) {
        const Escape *other = &escapes->found.items[i];
        int32_t stride = MAX(other->kind == ESCAPE_INDEXED ? 2 * other->stride : 0, escape->stride);
        if (other->kind >= ESCAPE_INDEXED && !planner->is_orderly)
            return true;
        if (other->offset < escape->offset && escape->offset < other->offset + stride)
            return true;
    }
    return false;
}

/* The lowest offset above another at which an object starts, or 0. */
static int32_t next_start(const Planner *planner, int32_t above) {
    int32_t start = 0;
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        if (planner->starts_object[i] && escape->offset > above && escape->offset < start)
            start = escape->offset;
    }
    return start;
}

static int32_t end_of_outgoing(const Planner *planner) {
    const Flow *flow = planner->flow;
    int32_t offset = flow->bottom;
    if (!planner->escapes->has_stack_arguments)
        return offset;
    offset += flow->convention->stack_arguments;
    for (const StackWord *word;
         (word = flow_word(flow, offset)) && word->stored && !word->loaded && !word->is_save;)
        offset += 4;
    return offset;
}

/* A pointer that walks may walk down; and a word that is read but never written is written through one. */
static int32_t lowest_start(const Planner *planner, int32_t lowest, bool walks) {
    const Flow *flow = planner->flow;
    int32_t start = MAX(lowest, flow->bottom) & ~3, floor = end_of_outgoing(planner);
    while (start < 0 && is_save(flow, start) && !walks)
        start += 4;
    for (int32_t offset = start - 4; offset >= floor && !is_save(flow, offset); offset -= 4) {
        const StackWord *word = flow_word(flow, offset);
        if (word->stored && (!word->is_ragged || planner->is_orderly) && !walks)
            break;
        if (walks || word->loaded || word->stored || planner->is_orderly)
            start = offset;
    }
    while (start < 0 && is_save(flow, start))
        start += 4;
    return start;
}

static bool may_be_spill(const Flow *flow, const StackWord *word) {
    bool is_kept = flow->may_keep && word->holder != NO_REGISTER && !flow->is_preserved[word->holder];
    return word->stored == 15 && word->loaded && !word->is_ragged && !word->is_member &&
           (flow->may_spill || is_kept);
}

static bool looks_like_spill(const Planner *planner, int32_t offset) {
    return may_be_spill(planner->flow, flow_word(planner->flow, offset)) &&
           flow_word_is_self_contained(planner->flow, planner->lift->arena, offset);
}

static int count_spills(const Planner *planner, Extent last) {
    int32_t reach = last.from;
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        if (escape->offset < last.to)
            reach = MAX(reach, escape->offset + (escape->kind == ESCAPE_INDEXED ? escape->stride : 0));
    }
    int count = 0;
    for (int32_t offset = last.to - 4; offset > reach && looks_like_spill(planner, offset); offset -= 4)
        count++;
    return count;
}

/* Where the locals end, given where the saved registers begin. */
static int32_t without_padding(const Planner *planner, int32_t end) {
    const Flow *flow = planner->flow;
    int32_t rounded = end - ((end - flow->bottom - flow->convention->stack_arguments) & (LOCALS_UNIT - 1));
    if (!behaves(planner->lift, BEHAVIOUR_ROUNDS_LOCALS))
        return end;
    EACH (i, planner->escapes->found)
        if (planner->escapes->found.items[i].offset >= rounded &&
            planner->escapes->found.items[i].offset < end)
            return end;
    for (int32_t offset = rounded; offset < end; offset += 4) {
        const StackWord *word = flow_word(flow, offset);
        if (word && (word->loaded || word->stored))
            return end;
    }
    return rounded;
}

static void add_escaping(Planner *planner, int32_t lowest, bool walks, LayoutChoice choice) {
    Layout *layout = planner->layout;
    int32_t start = lowest_start(planner, lowest, walks), end = start;
    while (end < 0 && !is_save(planner->flow, end))
        end += 4;
    if (end == start)
        decline(planner->lift, "address of saved registers");
    int32_t unpadded = without_padding(planner, end);
    end = unpadded > start ? unpadded : end;
    do {
        int32_t next = MIN(next_start(planner, MAX(lowest, start)), end);
        layout->can_merge |= next < end;
        next = choice.merges ? end : next;
        PUSH(planner->arena, layout->objects, (Extent){start, next});
        start = next;
    } while (start < end);
    if (planner->is_orderly) {
        layout->spills = count_spills(planner, LAST(layout->objects));
        LAST(layout->objects).to -= 4 * MAX(layout->spills - choice.spills_absorbed, 0);
    }
}

static bool needs_memory(const Planner *planner, int32_t offset) {
    const StackWord *word = flow_word(planner->flow, offset);
    bool is_incoming = offset >= planner->flow->convention->stack_arguments;
    unsigned lowest_byte = planner->flow->machine->function->big_endian ? 8 : 1;
    if (word->is_save)
        return false;
    if (is_incoming && (word->is_ragged || (word->stored && !(word->stored & lowest_byte))))
        decline(planner->lift, "store to part of a stack parameter");
    bool is_local = planner->is_orderly && offset < 0 && word->stored && offset < planner->flow->lowest_save;
    bool is_outgoing = word->stored == 15 && !word->loaded && planner->makes_calls;
    return word->is_ragged || (word->is_member && word->loaded && offset < 0) ||
           (is_local && !is_outgoing && !may_be_spill(planner->flow, word));
}

/* Other words become objects too if they cannot be variables, or if the compiler would not have spilled them.
 */
static void add_ragged(Planner *planner) {
    Layout *layout = planner->layout, escaping = *layout;
    int next = 0;
    layout->objects.items = NULL;
    layout->objects.count = layout->objects.capacity = 0;
    for (int32_t offset = planner->flow->bottom, run_end = INT32_MIN; offset < planner->flow->top;) {
        if (next < escaping.objects.count && escaping.objects.items[next].from <= offset) {
            PUSH(planner->arena, layout->objects, escaping.objects.items[next]);
            offset = escaping.objects.items[next++].to;
            continue;
        }
        if (needs_memory(planner, offset)) {
            if (run_end != offset)
                PUSH(planner->arena, layout->objects, (Extent){offset, offset});
            run_end = LAST(layout->objects).to = offset + 4;
        }
        offset += 4;
    }
}

static bool is_outgoing_struct(const Planner *planner, Extent object) {
    const Flow *flow = planner->flow;
    bool is_filled = false;
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        if (escape->offset < object.to && escape->kind != ESCAPE_FILLED)
            return false;
        is_filled |= escape->offset < object.to;
    }
    for (int32_t offset = object.from; offset < object.to; offset += 4)
        if (flow_word(flow, offset) && flow_word(flow, offset)->loaded)
            return false;
    return is_filled && object.from == flow->bottom + flow->convention->stack_arguments;
}

static bool makes_calls(const Flow *flow) {
    EACH (i, flow->machine->steps)
        if (flow->machine->steps.items[i].kind == STEP_CALL)
            return true;
    return false;
}

const Layout *frame_lay_out(Lift *lift, Arena *arena, const Escapes *escapes, LayoutChoice choice) {
    const Flow *flow = escapes->flow;
    Planner planner = {lift,
                       arena,
                       escapes,
                       flow,
                       NEW(arena, Layout),
                       NEW_ARRAY(lift->arena, bool, escapes->found.count),
                       behaves(lift, BEHAVIOUR_ORDERLY_FRAME),
                       makes_calls(flow)};
    int32_t lowest = INT32_MAX, lowest_incoming = INT32_MAX;
    bool walks = false;
    EACH (i, escapes->found) {
        const Escape *escape = &escapes->found.items[i];
        planner.starts_object[i] = (escape->kind == ESCAPE_PASSED || escape->kind == ESCAPE_INDEXED) &&
                                   !is_inside_another(&planner, escape);
        bool may_be_end = escape->kind == ESCAPE_WALKED && escape->offset == 0 && flow->bottom < 0;
        if (escape->offset >= 0 && !may_be_end) {
            lowest_incoming = MIN(lowest_incoming, escape->offset);
            continue;
        }
        if (!flow->convention->stack_arguments && escape->offset > flow->lowest_save && !may_be_end)
            decline(lift, "variadic function, or address of a struct parameter");
        if (escape->offset < lowest || (escape->offset == lowest && escape->kind != ESCAPE_WALKED))
            walks = escape->kind == ESCAPE_WALKED;
        lowest = MIN(lowest, escape->offset);
    }
    if (lowest != INT32_MAX)
        add_escaping(&planner, lowest, walks, choice);
    if (lowest_incoming != INT32_MAX)
        add_parameter_home(&planner, lowest_incoming);
    add_ragged(&planner);
    if (planner.layout->objects.count)
        planner.layout->first_is_outgoing = is_outgoing_struct(&planner, planner.layout->objects.items[0]);
    return planner.layout;
}
