/* The stages from steps to SSA, in order. The draft is made again only for a candidate that lays the frame
 * out differently or does without the map. */
#include "ssa/lifter.h"

#include "ir/caution.h"
#include "ssa/draft.h"
#include "ssa/tidy/tidy.h"

const Variation frame_objects_variation = {
    "frame-objects", "neighbouring stack objects, and the words above them, may be one struct or array", 30,
    GUESS};

const Variation object_cut = {"object-cut",
                              "the words at the top of a stack object are variables of their own", 70, GUESS};

enum { MOST_WORDS_CUT = 6, MOST_SPILLS_ABSORBED = 4 };

typedef struct {
    const char *isa;
    const Machine *(*steps)(Lift *lift, const LbFunction *function, Arena *keep);
    void (*tidy)(Lift *lift, const Machine *machine, Function *function);
    LbBehaviours behaviours;
    uint8_t count_mask; /* as in a Function */
    /* By home, for a compiler that allocates the two apart. */
    uint64_t variable_registers, expression_registers;
    Registers rings[2]; /* the latter, integers and floats, in the order in which they take turns */
} Lifter;

static const Lifter lifters[] = {
    {.isa = "thumb", .steps = thumb_steps, .tidy = arm_tidy, .count_mask = 255},
    {.isa = "mips",
     .steps = mips_steps,
     .tidy = mips_tidy,
     .count_mask = 31,
     .behaviours = {{[BEHAVIOUR_LATE_FLOATS_IN_WORDS] = true}},
     .variable_registers = 0x00ff00fc, /* v0 to a3, s0 to s7 */
     .rings = {REGISTERS(14, 15, 24, 25, 8, 9, 10, 11, 12, 13), REGISTERS(36, 38, 40, 42, 48, 50)},
     .expression_registers = 0x000505500300ff02}, /* at, t0 to t9, f4 to f10, f16, f18 */
    {.isa = "ppc",
     .steps = ppc_steps,
     .tidy = ppc_tidy,
     .count_mask = 63,
     .behaviours = {{[BEHAVIOUR_NO_REMAINDER] = true, [BEHAVIOUR_STRUCTS_BY_ADDRESS] = true}}},
};

static const Lifter *lifter_of(const LbIsa *isa) {
    const Lifter *lifter = lifters;
    while (strcmp(lifter->isa, lb_isa_name(isa)) != 0)
        lifter++;
    return lifter;
}

const LbBehaviours *isa_behaviours(const LbIsa *isa) {
    return &lifter_of(isa)->behaviours;
}

RegisterUse register_use(const Lift *lift, int home) {
    const LbFunction *function = lift->request->function;
    if (!behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS) || !function || home < 0 || home >= 64)
        return HOLDS_EITHER;
    const Lifter *lifter = lifter_of(function->isa);
    if (lifter->expression_registers >> home & 1)
        return HOLDS_EXPRESSIONS;
    return lifter->variable_registers >> home & 1 ? HOLDS_VARIABLES : HOLDS_EITHER;
}

bool is_allocated_before(const Lift *lift, int first, int second) {
    const LbFunction *function = lift->request->function;
    for (int i = 0; function && i < 2; i++) {
        const Registers *ring = &lifter_of(function->isa)->rings[i];
        int a = registers_find(ring, first), b = registers_find(ring, second);
        if (a >= 0 && b >= 0 && a != b)
            return 2 * ((b - a + ring->count) % ring->count) < ring->count;
    }
    return false;
}

const Decoded *ssa_decode(Lift *lift, const LbFunction *function, Arena *keep) {
    const Machine *machine = lifter_of(function->isa)->steps(lift, function, keep);
    Flow *flow = flow_find_blocks(machine);
    flow_link_flags(flow);
    flow_follow_stack(flow);
    Decoded *decoded = NEW(keep, Decoded);
    if (behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME)) {
        decoded->draft = draft_build(lift, keep, flow, frame_keep_whole(lift, keep, flow));
        return decoded;
    }
    const Draft *first = flow->takes_addresses ? draft_build(lift, lift->arena, flow, NULL) : NULL;
    decoded->escapes = frame_find_escapes(keep, flow, first);
    const Layout *layout = frame_lay_out(lift, keep, decoded->escapes, (LayoutChoice){0});
    decoded->draft = draft_build(lift, keep, flow, layout);
    return decoded;
}

static LayoutChoice choose_layout(Lift *lift, const Draft *draft) {
    Site site = site_over(&frame_objects_variation, 0, 1 + draft->layout->can_merge, 0,
                          draft->flow->machine->function->size - 1);
    LayoutChoice choice = {.merges = choose(lift, site)};
    site.part = 1;
    site.options = MIN(draft->layout->spills, MOST_SPILLS_ABSORBED) + 1;
    choice.spills_absorbed = choose(lift, site);
    if (choose_caution(lift) == CAUTION_VOLATILE) {
        choice.merges = draft->layout->can_merge;
        choice.spills_absorbed = draft->layout->spills;
    }
    site.part = 2;
    site.options = 1 + draft->layout->has_volatile;
    choice.no_volatile = choose(lift, site);
    site.variation = &parameter_object_variation;
    site.part = SITE_OF_PARAMETER;
    site.options = 1 + draft->layout->arrivals.has_choice;
    choice.other_parameters = choose(lift, site);
    site.variation = &object_cut;
    site.part = 0;
    for (int i = 0; i < draft->layout->objects.count && site.part < MOST_CUT_OBJECTS; i++) {
        const Extent *object = &draft->layout->objects.items[i];
        site.options = 1 + MIN(object->tail_words, MOST_WORDS_CUT);
        if (object->escapes)
            choice.cuts[site.part] = choose(lift, site);
        site.part += object->escapes;
    }
    return choice;
}

static bool is_default(const LayoutChoice *choice) {
    for (int i = 0; i < MOST_CUT_OBJECTS; i++)
        if (choice->cuts[i])
            return false;
    return !choice->merges && !choice->spills_absorbed && !choice->no_volatile && !choice->other_parameters;
}

/* Stack objects take in all that lies above them, so there is only room left over under the lowest. */
static uint32_t count_idle_bytes(const Draft *draft) {
    const Flow *flow = draft->flow;
    const Extent *lowest = draft->layout->objects.count ? draft->layout->objects.items : NULL;
    int32_t top = lowest ? MIN(lowest->from & ~3, flow->lowest_save) : flow->lowest_save, offset = top;
    int32_t floor = flow->bottom + (flow->makes_calls ? flow->convention->stack_arguments : 0);
    while (offset > floor && !(flow_word(flow, offset - 4)->stored | flow_word(flow, offset - 4)->loaded))
        offset -= 4;
    return (uint32_t)(top - offset) & ~7U;
}

Function *ssa_lift(Lift *lift, const Decoded *decoded) {
    const Draft *draft = decoded->draft;
    LayoutChoice choice = choose_layout(lift, draft);
    if (!is_default(&choice) || lift->map != draft->map)
        draft = draft_build(lift, lift->arena, draft->flow,
                            decoded->escapes ? frame_lay_out(lift, lift->arena, decoded->escapes, choice)
                                             : draft->layout);
    Function *function = draft_instantiate(lift, draft);
    function->idle_bytes = count_idle_bytes(draft);
    function->held_registers = draft->flow->saved_registers;
    if (behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        list_written_jumps(draft->flow, function);
    const Lifter *lifter = lifter_of(draft->flow->machine->function->isa);
    function->count_mask = lifter->count_mask;
    lifter->tidy(lift, draft->flow->machine, function);
    return function;
}
