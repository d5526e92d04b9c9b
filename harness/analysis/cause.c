/* The two primaries are followed stage by stage to where they part. That stage had the same input in both
 * runs, so if it asked about the same sites until a gate answered otherwise, the gate is the cause. */
#include "analysis/cause.h"

/* The next step from *index on that changed the function, or NULL. */
static const Step *next_change(const Result *result, size_t *index) {
    while (*index < result->step_count)
        if (*result->steps[(*index)++].fingerprint)
            return &result->steps[*index - 1];
    return NULL;
}

/* "structure" lies between the passes and the respellings, and changes every function. So when the other
 * run changed something else instead, that came first. */
static const char *earlier_stage(Arena *arena, const Run *base, const char *old, const Run *run,
                                 const char *new) {
    if (!strcmp(old, "structure") || !strcmp(new, "structure"))
        return strcmp(old, "structure") ? old : new;
    const Run *runs[] = {run, base};
    for (int index = 0; index < COUNT(runs); index++) {
        Names order = names_split(arena, settings_get(runs[index]->settings, STAGES_KEY), " ");
        if (names_find(order, old) >= 0 && names_find(order, new) >= 0)
            return names_find(order, old) < names_find(order, new) ? old : new;
    }
    return new;
}

static const char *parting_stage(Arena *arena, const Run *base, const Result *before, const Run *run,
                                 const Result *after) {
    for (size_t left = 0, right = 0;;) {
        const Step *old = next_change(before, &left), *new = next_change(after, &right);
        if (!old || !new)
            return old ? old->stage : new ? new->stage : "print";
        if (strcmp(old->fingerprint, new->fingerprint) != 0)
            return earlier_stage(arena, base, old->stage, run, new->stage);
    }
}

static const char *rulings_in(const Result *result, const char *stage) {
    for (size_t index = 0; index < result->step_count; index++)
        if (!strcmp(result->steps[index].stage, stage))
            return result->steps[index].rulings;
    return "";
}

static Cause cause_in_stage(Arena *arena, const char *stage, const Result *before, const Result *after) {
    const char *old_rulings = rulings_in(before, stage), *new_rulings = rulings_in(after, stage);
    stage = arena_string(arena, stage);
    Decision old, new;
    while (decision_next(arena, &old_rulings, &old) && decision_next(arena, &new_rulings, &new) &&
           old.offset == new.offset && !strcmp(old.table, new.table)) {
        const char *gate = new.gate ? new.gate : old.gate;
        if (!old.gate != !new.gate)
            return (Cause){arena_format(arena, "gate:%s", gate), stage, gate, new.offset, new.gate != NULL};
    }
    return (Cause){.name = arena_format(arena, "pass:%s", stage), .stage = stage};
}

/* What explains a move that the lifter did not make, or NULL. */
static const char *cause_past_primary(Arena *arena, const Run *base, const Row *before, const Run *run,
                                      const Row *after) {
    const char *compiler = arena_format(arena, "compiler.%s", after->target);
    if (before->outcome == OUTCOME_FAILED || after->outcome == OUTCOME_FAILED)
        return "fault";
    if (strcmp(settings_get(base->settings, compiler), settings_get(run->settings, compiler)) != 0)
        return "compiler";
    if (row_was_refused(before) != row_was_refused(after))
        return "verifier";
    if (*after->source_hash && !strcmp(before->source_hash, after->source_hash))
        return "scorer";
    return NULL;
}

/* A gate may leave the primary as it is, and still open or close a choice to the search. */
static Cause cause_of_search(Arena *arena, const Result *before, const Result *after) {
    for (size_t index = 0; index < after->step_count; index++) {
        Cause cause = cause_in_stage(arena, after->steps[index].stage, before, after);
        if (cause.gate)
            return cause;
    }
    return (Cause){.name = "search"};
}

Cause cause_between(Arena *arena, const Run *base, const Result *before, const Run *run,
                    const Result *after) {
    bool knows_primaries = before->step_count && after->step_count;
    if (!knows_primaries || steps_end_alike(before, after)) {
        const char *other = cause_past_primary(arena, base, &before->row, run, &after->row);
        if (other || !knows_primaries)
            return (Cause){.name = other ? other : "unknown"};
        return cause_of_search(arena, before, after);
    }
    const char *stage = parting_stage(arena, base, before, run, after);
    if (!strcmp(stage, "ssa") && strcmp(before->row.reference_hash, after->row.reference_hash) != 0)
        return (Cause){.name = "reference"};
    return cause_in_stage(arena, stage, before, after);
}
