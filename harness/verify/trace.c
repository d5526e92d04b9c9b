/* Compares traces. */
#include "verify/trace.h"

#include "util/names.h"

static uint32_t counted_bits(const Event *event) {
    return event->is_unstable ? 0 : event->mask;
}

/* The NaNs that machines make, as a float or a double's high word. C does not say which one an
 * operation gives, nor its sign. */
static bool is_plain_nan(uint32_t word) {
    word &= 0x7fffffff;
    return word == 0x7fc00000 || word == 0x7ff80000 || word == 0x7fbfffff || word == 0x7ff7ffff;
}

static bool are_like_nans(uint32_t first, uint32_t second) {
    return (is_plain_nan(first) && is_plain_nan(second)) ||
           ((first ^ second) == 0x80000000 && (first & 0x7fffffff) > 0x7ff00000);
}

static bool agree(const Event *reference, const Event *candidate) {
    uint32_t bits = counted_bits(reference);
    if (reference->kind == EVENT_POINTEE && bits & ~candidate->mask)
        return false;
    if (reference->kind == EVENT_DEVICE && reference->mask != candidate->mask)
        return false;
    return !((reference->value ^ candidate->value) & bits) ||
           (reference->is_float && are_like_nans(reference->value, candidate->value));
}

/* Whether the other trace has nothing for this event. Those of one such kind come in rising order. */
static bool is_alone(const Event *event, const Event *other, EventKind kind) {
    return event->kind == kind && (other->kind != kind || event->where < other->where);
}

/* The reference's event or the candidate's, if the other side lacks it. Pointees come after their store, and
 * accesses after all stores. */
static const Event *lone_event(const Event *ours, const Event *theirs) {
    static const EventKind sorted[] = {EVENT_POINTEE, EVENT_STORE, EVENT_ACCESSES};
    for (int i = 0; i < COUNT(sorted); i++)
        if (is_alone(theirs, ours, sorted[i]) || is_alone(ours, theirs, sorted[i]))
            return is_alone(theirs, ours, sorted[i]) ? theirs : ours;
    return NULL;
}

static bool is_idle(const Event *event) {
    return event->is_unstable || (event->kind == EVENT_STORE && event->value == event->before);
}

static bool is_about_stack(const Event *event) {
    return event->kind == EVENT_POINTEE ||
           (event->kind == EVENT_ARGUMENT && event->value == STACK_POINTER_MARK);
}

Difference trace_compare(const Trace *reference, const Trace *candidate) {
    const Event *ours = reference->items, *theirs = candidate->items, *doubt = NULL, *argument = NULL;
    while (ours->kind != EVENT_END || theirs->kind != EVENT_END) {
        const Event *lone = lone_event(ours, theirs);
        bool is_paired = !lone && ours->kind == theirs->kind && ours->where == theirs->where;
        bool agrees = lone ? is_idle(lone) || (lone == theirs && lone->kind == EVENT_POINTEE)
                           : is_paired && agree(ours, theirs);
        argument = ours->kind == EVENT_POINTEE ? argument : ours;
        if (!agrees && !(ours->is_doubtful && (is_paired || lone == ours)))
            return (Difference){{lone == theirs ? NULL : ours, lone == ours ? NULL : theirs}, doubt, false};
        doubt = doubt || agrees ? doubt : argument;
        if (!agrees && (is_about_stack(ours) || is_about_stack(theirs)))
            return (Difference){.doubt = doubt, .is_moot = true};
        bool has_ours = lone != theirs, has_theirs = lone != ours;
        ours += has_ours, theirs += has_theirs;
    }
    return (Difference){.doubt = doubt};
}

bool trace_mark_unstable(Trace *reference, const Trace *again) {
    if (reference->count != again->count)
        return false;
    EACH (i, *reference) {
        Event *event = &reference->items[i];
        const Event *other = &again->items[i];
        bool changed = (event->value ^ other->value) & counted_bits(event);
        if (event->kind != other->kind || event->where != other->where ||
            (changed && event->kind == EVENT_CALL))
            return false;
        event->is_unstable |= changed;
    }
    return true;
}

static const char *describe_event(const Program *program, const Event *event) {
    Arena *arena = program->arena;
    if (!event)
        return "does not";
    uint32_t bits = event->value & event->mask;
    const char *value = bits == STACK_POINTER_MARK ? "a stack address" : program_describe(program, bits);
    const char *where = program_describe(program, event->where);
    switch (event->kind) {
    case EVENT_STORE: return arena_format(arena, "leaves %s in the word at %s", value, where);
    case EVENT_DEVICE: return arena_format(arena, "writes %s to the device register %s", value, where);
    case EVENT_CALL: return arena_format(arena, "calls %s", value);
    case EVENT_ARGUMENT: return arena_format(arena, "passes %s%s", value, event->label);
    case EVENT_POINTEE: return arena_format(arena, "hands out a stack object with %s at +%s", value, where);
    case EVENT_RESULT:
        return arena_format(arena, "returns %s%s%s", value, event->label,
                            event->where ? " in the high word" : "");
    case EVENT_ACCESSES:
        return arena_format(arena, "makes %u reads and %u writes of the volatile %s", event->before >> 16,
                            event->before & 0xffff, where);
    default: return "returns";
    }
}

static const char may_return[] = "the reference may return a value",
                  may_pass[] = "the reference may pass a value";

const char *doubt_describe(const Program *program, const Event *doubt) {
    bool is_result = doubt->kind == EVENT_RESULT;
    return arena_format(program->arena, "%s%s that the candidate does not", is_result ? may_return : may_pass,
                        is_result ? "" : doubt->label);
}

LbDoubt doubt_described(const char *text) {
    if (starts_with(text, may_pass))
        return strstr(text, "float") ? LB_DOUBT_FLOAT : LB_DOUBT_WORD;
    return starts_with(text, may_return) ? LB_DOUBT_RESULT : LB_NO_DOUBT;
}

const char *difference_describe(const Program *program, const Trace *reference, Difference difference) {
    Text text = {.arena = program->arena};
    const Event *ours = difference.events[REFERENCE], *last_call = NULL;
    int calls = 0;
    for (const Event *event = reference->items; ours && event < ours; event++) {
        if (event->kind == EVENT_CALL) {
            last_call = event;
            calls++;
        }
    }
    if (last_call)
        text_format(&text, "%s call %d, to %s, ", ours->kind == EVENT_ARGUMENT ? "at" : "after", calls,
                    program_describe(program, last_call->value));
    Side first = ours ? REFERENCE : CANDIDATE;
    static const char *const names[] = {"reference", "candidate"};
    text_format(&text, "the %s %s and the %s %s", names[first],
                describe_event(program, difference.events[first]), names[!first],
                describe_event(program, difference.events[!first]));
    return text_string(&text);
}
