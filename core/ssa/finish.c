/* The machine layer's stages in order. The draft is made again only for a candidate that lays the frame out
 * differently or does without the map. */
#include "ssa/draft.h"
#include "ssa/variations.h"

const Variation frame_objects_variation = {
    "frame-objects", "neighbouring stack objects, and the words above them, may be one struct or array", 30};

enum { MOST_SPILLS_ABSORBED = 4 };

typedef struct {
    const Escapes *escapes;
    const Draft *draft;
} Decoded;

const void *machine_finish(Machine *machine) {
    Lift *lift = machine->lift;
    Flow *flow = flow_find_blocks(machine);
    flow_link_flags(flow);
    flow_follow_stack(flow);
    Decoded *decoded = NEW(machine->arena, Decoded);
    const Draft *first = flow->takes_addresses ? draft_build(lift, lift->arena, flow, NULL) : NULL;
    decoded->escapes = frame_find_escapes(machine->arena, flow, first);
    const Layout *layout = frame_lay_out(lift, machine->arena, decoded->escapes, (LayoutChoice){0});
    decoded->draft = draft_build(lift, machine->arena, flow, layout);
    return decoded;
}

static LayoutChoice choose_layout(Lift *lift, const Draft *draft) {
    Site site = {.variation = &frame_objects_variation,
                 .options = draft->layout->can_merge ? 2 : 1,
                 .to = draft->flow->machine->function->size - 1};
    LayoutChoice choice = {.merges = choose(lift, site)};
    site.part = 1;
    site.options = MIN(draft->layout->spills, MOST_SPILLS_ABSORBED) + 1;
    choice.spills_absorbed = choose(lift, site);
    return choice;
}

Function *machine_lift(Lift *lift, const void *decoded) {
    const Decoded *made = decoded;
    const Draft *draft = made->draft;
    LayoutChoice choice = choose_layout(lift, draft);
    if (choice.merges || choice.spills_absorbed || lift->map != draft->map)
        draft = draft_build(lift, lift->arena, draft->flow,
                            frame_lay_out(lift, lift->arena, made->escapes, choice));
    return draft_instantiate(lift, draft);
}
