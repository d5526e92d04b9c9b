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
    bool spills_above;
} Planner;

/* Whether no local can lie there. */
static bool is_taken(const Planner *planner, int32_t offset) {
    const Arrivals *arrivals = &planner->layout->arrivals;
    EACH (i, arrivals->objects)
        if (offset >= arrivals->objects.items[i].from && offset < arrivals->objects.items[i].to)
            return true;
    return offset >= arrivals->start || flow_word(planner->flow, offset)->is_save;
}

typedef struct {
    const Escapes *escapes;
    const Escape *escape;
} Start;

static bool is_inside_a_whole(const Start *start) {
    EACH (i, start->escapes->wholes)
        if (start->escape->offset > start->escapes->wholes.items[i].from &&
            start->escape->offset < start->escapes->wholes.items[i].to)
            return true;
    return false;
}

static bool has_varying_address(const Escapes *escapes) {
    EACH (i, escapes->found)
        if (escapes->found.items[i].kind >= ESCAPE_INDEXED)
            return true;
    return false;
}

static bool is_within_a_stride(const Start *start) {
    EACH (i, start->escapes->found) {
        const Escape *other = &start->escapes->found.items[i];
        int32_t stride = MAX(other->kind == ESCAPE_INDEXED ? 2 * other->stride : 0, start->escape->stride);
        if (other->offset < start->escape->offset && start->escape->offset < other->offset + stride)
            return true;
    }
    return false;
}

/* An address that is passed on or indexed. */
GATES(object_start_table, "object-start", Start, start) {
    SOUND_GATE("outside-the-others", "an access or a copy shows that it lies inside another object",
               is_inside_a_whole(start));
    SOUND_GATE("addresses-stay-inside", "this compiler may reach one array from the address of another",
               !behaves(lift, BEHAVIOUR_ADDRESSES_STAY_INSIDE) && has_varying_address(start->escapes));
    SOUND_GATE("past-the-first-elements", "it lies in the first elements of an array",
               is_within_a_stride(start));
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
    for (const StackWord *word; (word = flow_word(flow, offset))->stored && !word->loaded && !word->is_save;)
        offset += 4;
    return offset;
}

/* A pointer that walks may walk down; and a word that is read but never written is written through one. */
static int32_t lowest_start(const Planner *planner, int32_t lowest, bool walks) {
    const Flow *flow = planner->flow;
    int32_t start = MAX(lowest, flow->bottom) & ~3, floor = end_of_outgoing(planner);
    while (start < 0 && is_taken(planner, start) && !walks)
        start += 4;
    for (int32_t offset = start - 4; offset >= floor && !is_taken(planner, offset); offset -= 4) {
        const StackWord *word = flow_word(flow, offset);
        if (word->stored && (!word->is_ragged || planner->spills_above) && !walks)
            break;
        if (walks || word->loaded || word->stored || planner->spills_above)
            start = offset;
    }
    while (start < 0 && is_taken(planner, start))
        start += 4;
    return start;
}

typedef struct {
    const Planner *planner;
    const StackWord *word;
    int32_t offset;
} Scalar;

static bool may_be_kept(const Flow *flow, const StackWord *word) {
    return flow->may_keep && word->holder != NO_REGISTER && !flow->is_preserved[word->holder];
}

GATES(stack_spill_table, "stack-spill", Scalar, site) {
    SITE_AT(site->planner->flow->machine->steps.items[site->word->last_step - 1].at);
    GATE("no-member", "a spill is reached from the stack pointer", site->word->is_member);
    GATE("registers-short", "with a register to spare, the compiler would not have spilled it",
         !site->planner->flow->may_spill && !may_be_kept(site->planner->flow, site->word));
}

static bool may_be_spill(const Planner *planner, int32_t offset) {
    const StackWord *word = flow_word(planner->flow, offset);
    return word->stored == 15 && word->loaded && !word->is_ragged &&
           !refuses(planner->lift, &stack_spill_table, &(Scalar){planner, word, offset});
}

static bool looks_like_spill(const Planner *planner, int32_t offset) {
    return may_be_spill(planner, offset) &&
           flow_word_is_self_contained(planner->flow, planner->lift->arena, offset);
}

/* The highest offset that an address shows to be the object's. */
static int32_t reach_of(const Planner *planner, Extent object) {
    int32_t reach = object.from;
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        if (escape->offset < object.to)
            reach = MAX(reach, escape->offset + (escape->kind == ESCAPE_INDEXED ? escape->stride : 0));
    }
    return reach;
}

/* Where every local has a place, the variables that were declared ahead of an object lie over it. Those that
 * are kept there across a call look like its members. */
static Extent without_variables(const Planner *planner, Extent object, int wanted) {
    const Flow *flow = planner->flow;
    int32_t reach = reach_of(planner, object);
    for (int32_t offset = (object.to & ~3) - 4; offset > reach; offset -= 4) {
        const StackWord *word = flow_word(flow, offset);
        if (!(word->stored | word->loaded) || flow_word(flow, offset - 4)->is_double)
            continue;
        if (!word->loaded || word->is_member ||
            (word->is_ragged ? word->loaded != word->stored
                             : !flow_word_is_self_contained(flow, planner->lift->arena, offset)))
            break;
        if (++object.tail_words == wanted) {
            object.to = offset;
            object.is_cut = true;
        }
    }
    return object;
}

static int count_spills(const Planner *planner, Extent last) {
    int32_t reach = reach_of(planner, last);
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
    for (int32_t offset = rounded; offset < end; offset += 4)
        if (flow_word(flow, offset)->loaded || flow_word(flow, offset)->stored)
            return end;
    return rounded;
}

static void add_escaping(Planner *planner, int32_t lowest, bool walks, LayoutChoice choice) {
    Layout *layout = planner->layout;
    int32_t start = lowest_start(planner, lowest, walks), end = start;
    while (end < 0 && !is_taken(planner, end))
        end += 4;
    if (end == start && !walks && !is_taken(planner, lowest - 1) && lowest > planner->flow->bottom) {
        /* It is the end of what lies under the saved registers. */
        add_escaping(planner, lowest - 1, true, choice);
        return;
    }
    if (end == start)
        decline(planner->lift, "address of saved registers");
    int32_t unpadded = without_padding(planner, end);
    end = unpadded > start ? unpadded : end;
    do {
        int32_t next = MIN(next_start(planner, MAX(lowest, start)), end);
        layout->can_merge |= next < end;
        next = choice.merges ? end : next;
        Extent object = {.from = start, .to = next, .holds = HOLDS_LOCAL, .escapes = true};
        if (behaves(planner->lift, BEHAVIOUR_RESERVES_SLOTS) && layout->objects.count < MOST_CUT_OBJECTS)
            object = without_variables(planner, object, choice.cuts[layout->objects.count]);
        PUSH(planner->arena, layout->objects, object);
        start = next;
    } while (start < end);
    if (planner->spills_above) {
        layout->spills = count_spills(planner, LAST(layout->objects));
        LAST(layout->objects).to -= 4 * MAX(layout->spills - choice.spills_absorbed, 0);
    }
}

static bool needs_memory(const Planner *planner, int32_t offset) {
    const StackWord *word = flow_word(planner->flow, offset);
    bool is_incoming = offset >= planner->flow->convention->stack_arguments;
    unsigned lowest_byte = planner->flow->machine->function->big_endian ? 8 : 1;
    if (word->is_save || (offset >= planner->layout->arrivals.start && offset < 0))
        return word->is_ragged && !word->is_save;
    if (is_incoming && word->stored && !(word->stored & lowest_byte))
        return true;
    bool is_local =
        planner->spills_above && offset < 0 && word->stored && offset < planner->flow->lowest_save;
    bool is_outgoing = word->stored == 15 && !word->loaded && planner->flow->makes_calls;
    return word->is_ragged || (word->is_member && word->loaded && offset < 0) ||
           (is_local && !is_outgoing && !may_be_spill(planner, offset));
}

static bool are_untouched(const Planner *planner, int32_t from, int32_t to) {
    for (; from < to; from += 4)
        if ((flow_word(planner->flow, from)->stored | flow_word(planner->flow, from)->loaded) &&
            !is_taken(planner, from))
            return false;
    return true;
}

/* With registers to spare, a compiler keeps a value on the stack only across a call. */
GATES(stack_volatile_table, "stack-volatile", Scalar, site) {
    const Planner *planner = site->planner;
    SITE_AT(planner->flow->machine->steps.items[site->word->last_step - 1].at);
    SOUND_GATE("no-argument", "a word that is only stored may be for a call",
               !site->word->loaded && planner->flow->makes_calls);
    GATE("registers-to-spare", "with every register in use, it may be a spill", planner->flow->may_keep);
    GATE("stands-alone", "an older compiler keeps small structs and arrays on the stack too",
         !behaves(lift, BEHAVIOUR_REUSES_MEMORY) &&
             (!are_untouched(planner, site->offset - 4, site->offset) ||
              !are_untouched(planner, site->offset + 4, site->offset + 8) ||
              (planner->flow->makes_calls && !planner->spills_above)));
    GATE("needlessly-reloaded", "it is only kept there across a call",
         site->word->loaded && !site->word->is_reloaded && site->word->stored == 15);
}

static bool is_volatile(const Planner *planner, int32_t offset) {
    const StackWord *word = flow_word(planner->flow, offset);
    bool is_scalar = word->stored && !word->is_ragged && !word->is_mixed && word->is_assigned &&
                     word->is_shared && (!word->loaded || word->loaded == word->stored);
    bool is_half_a_double = word->is_double || flow_word(planner->flow, offset - 4)->is_double;
    return is_scalar && !is_half_a_double && !is_taken(planner, offset) &&
           !refuses(planner->lift, &stack_volatile_table, &(Scalar){planner, word, offset});
}

static Extent bytes_stored(const Flow *flow, int32_t offset) {
    unsigned stored = flow_word(flow, offset)->stored;
    offset += __builtin_ctz(stored);
    return (Extent){.from = offset, .to = offset + __builtin_popcount(stored), .holds = HOLDS_VOLATILE};
}

static int by_start(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static bool is_in_object(const Layout *layout, int count, int32_t offset) {
    for (int i = 0; i < count; i++)
        if (offset + 4 > layout->objects.items[i].from && offset < layout->objects.items[i].to)
            return true;
    return false;
}

/* Other words become objects too if they cannot be variables, or if the compiler would not have spilled them.
 */
static void add_unaddressed(Planner *planner, LayoutChoice choice) {
    Layout *layout = planner->layout;
    int count = layout->objects.count;
    for (int32_t offset = planner->flow->bottom, run_end = INT32_MIN; offset < planner->flow->top;
         offset += 4) {
        if (is_in_object(layout, count, offset))
            continue;
        bool seems_volatile = is_volatile(planner, offset);
        layout->has_volatile |= seems_volatile;
        if (seems_volatile && !choice.no_volatile) {
            PUSH(planner->arena, layout->objects, bytes_stored(planner->flow, offset));
        } else if (needs_memory(planner, offset)) {
            if (run_end != offset)
                PUSH(planner->arena, layout->objects,
                     (Extent){.from = offset,
                              .to = offset,
                              .holds = offset < planner->flow->convention->stack_arguments
                                           ? HOLDS_LOCAL
                                           : HOLDS_PARAMETER});
            run_end = LAST(layout->objects).to = offset + 4;
        }
    }
    SORT_BY(layout->objects, by_start);
}

/* The compiler's own va_list is an object of its own, unless it seems to be one member among others. */
static void add_va_list(Planner *planner) {
    Layout *layout = planner->layout;
    int32_t from = layout->arrivals.va_list, to = from + (layout->arrivals.saved ? VA_SIZE : 4);
    EACH (i, layout->objects) {
        Extent *object = &layout->objects.items[i];
        if (from >= object->to || to <= object->from)
            continue;
        if (!are_untouched(planner, to, object->to) || !are_untouched(planner, object->from, from))
            return;
        object->to = from;
        if (object->from >= from)
            REMOVE_AT(layout->objects, i);
        break;
    }
    PUSH(planner->arena, layout->objects, (Extent){.from = from, .to = to, .holds = HOLDS_VA_LIST});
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
        if (flow_word(flow, offset)->loaded)
            return false;
    return is_filled && object.from == flow->bottom + flow->convention->stack_arguments;
}

/* Under o32 a function that calls leaves room for the argument registers. One that only jumps does not. */
static bool has_callee_homes(const Flow *flow) {
    EACH (i, flow->machine->steps)
        if (flow->machine->steps.items[i].kind == STEP_CALL && flow->facts[i].depth)
            return flow->convention->floats_take_words;
    return false;
}

Extent frame_find_pieces(const Flow *flow) {
    Extent area = {.from = flow->bottom, .to = flow->bottom, .holds = HOLDS_OUTGOING};
    bool has_pieces = false;
    for (const StackWord *word; area.to < 0 && !(word = flow_word(flow, area.to))->is_save; area.to += 4) {
        if (area.to >= area.from + flow->convention->stack_arguments && (!word->stored || word->loaded))
            break;
        has_pieces |= word->is_unaligned || (word->stored && word->stored != 15);
    }
    area.to = has_pieces && has_callee_homes(flow) ? area.to : area.from;
    return area;
}

/* Under o32 an index may be added to the stack pointer itself, far under the array that it is for. */
static Escape as_meant(const Flow *flow, Escape escape) {
    bool is_bare = escape.kind == ESCAPE_INDEXED && escape.offset == flow->bottom &&
                   flow->bottom + flow->saves_end < 0 && has_callee_homes(flow);
    return is_bare ? (Escape){ESCAPE_WALKED, flow->bottom + flow->saves_end, 1, 0} : escape;
}

/* Those that lead into a local. */
static const Escapes *local_escapes(Arena *arena, const Escapes *all, const Arrivals *arrivals) {
    Escapes *escapes = arena_copy(arena, all, sizeof *all);
    escapes->found.items = NEW_ARRAY(arena, Escape, all->found.count);
    escapes->found.count = 0;
    EACH (i, all->found)
        if (!escapes_into(arrivals, all->flow, &all->found.items[i]))
            escapes->found.items[escapes->found.count++] = as_meant(all->flow, all->found.items[i]);
    return escapes;
}

/* The lowest from an offset on, or NULL. Of those at one place, one that does not walk. */
static const Escape *lowest_escape(const Planner *planner, int32_t from) {
    const Escape *lowest = NULL;
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        if (escape->offset >= from && (!lowest || escape->offset < lowest->offset ||
                                       (escape->offset == lowest->offset && escape->kind != ESCAPE_WALKED)))
            lowest = escape;
    }
    return lowest;
}

/* Saved registers may lie between one run of locals and the next. */
static void add_locals(Planner *planner, LayoutChoice choice) {
    EACH (i, planner->escapes->found) {
        const Escape *escape = &planner->escapes->found.items[i];
        planner->starts_object[i] =
            (escape->kind == ESCAPE_PASSED || escape->kind == ESCAPE_INDEXED) &&
            !refuses(planner->lift, &object_start_table, &(Start){planner->escapes, escape});
    }
    for (const Escape *lowest = lowest_escape(planner, INT32_MIN); lowest;) {
        add_escaping(planner, lowest->offset, lowest->kind == ESCAPE_WALKED, choice);
        int32_t end = MAX(LAST(planner->layout->objects).to, lowest->offset + 1);
        while (end < 0 && !is_taken(planner, end))
            end++;
        while (end < 0 && is_taken(planner, end))
            end++;
        lowest = end < 0 ? lowest_escape(planner, end) : NULL;
        lowest = lowest && !is_taken(planner, lowest->offset) ? lowest : NULL;
    }
}

static void add_pieces(Planner *planner) {
    Layout *layout = planner->layout;
    Extent area = frame_find_pieces(planner->flow);
    area.to = layout->objects.count ? MIN(area.to, layout->objects.items[0].from) : area.to;
    if (area.to > area.from)
        PUSH(planner->arena, layout->objects, area);
}

const Layout *frame_lay_out(Lift *lift, Arena *arena, const Escapes *escapes, LayoutChoice choice) {
    Layout *layout = NEW(arena, Layout);
    layout->arrivals = frame_find_arrivals(lift, arena, escapes, choice.other_parameters);
    Planner planner = {lift,
                       arena,
                       local_escapes(lift->arena, escapes, &layout->arrivals),
                       escapes->flow,
                       layout,
                       NEW_ARRAY(lift->arena, bool, escapes->found.count),
                       behaves(lift, BEHAVIOUR_SPILLS_ABOVE_OBJECTS)};
    add_locals(&planner, choice);
    add_pieces(&planner);
    if (layout->arrivals.va_list)
        add_va_list(&planner);
    PUSH_ALL(arena, layout->objects, layout->arrivals.objects);
    add_unaddressed(&planner, choice);
    if (layout->objects.count)
        layout->first_is_outgoing = is_outgoing_struct(&planner, layout->objects.items[0]);
    const Flow *flow = escapes->flow;
    if (layout->objects.count && has_callee_homes(flow) &&
        layout->objects.items[0].from < MIN(flow->bottom + flow->convention->stack_arguments, 0))
        layout->objects.items[0].holds = HOLDS_OUTGOING;
    return layout;
}
