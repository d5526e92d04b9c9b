/* A ruling is written "table@offset" if it admits the site, and "table/gate@offset" if it refuses it. */
#include "store/steps.h"

#include <stdlib.h>

const char *stage_order(Arena *arena) {
    return arena_format(arena, "ssa %s print", names_join(arena, catalogue_names(arena, LB_PASSES), " "));
}

static const char *rulings_text(Arena *arena, const LbStage *stage) {
    Text text = {.arena = arena};
    for (size_t index = 0; index < stage->ruling_count; index++) {
        LbRuling ruling = stage->rulings[index];
        text_format(&text, "%s%s%s%s@%x", index ? " " : "", ruling.table, ruling.gate ? "/" : "",
                    ruling.gate ? ruling.gate : "", ruling.offset);
    }
    return text_string(&text);
}

size_t steps_of_search(Arena *arena, const LbSearch *search, const Step **steps) {
    const LbStage *stages;
    VEC(Step) kept = {0};
    for (size_t index = 0, count = lb_search_stages(search, &stages); index < count; index++) {
        const LbStage *stage = &stages[index];
        bool changes = !index || stage->fingerprint != stage[-1].fingerprint;
        const char *print =
            changes ? arena_format(arena, "%08x", (uint32_t)(stage->fingerprint ^ stage->fingerprint >> 32))
                    : "";
        if (changes || stage->ruling_count)
            PUSH(arena, kept, (Step){stage->name, print, rulings_text(arena, stage)});
    }
    *steps = kept.items;
    return (size_t)kept.count;
}

bool steps_are_equal(const Result *left, const Result *right) {
    bool are_equal = left->step_count == right->step_count;
    for (size_t index = 0; are_equal && index < left->step_count; index++)
        are_equal = !strcmp(left->steps[index].fingerprint, right->steps[index].fingerprint) &&
                    !strcmp(left->steps[index].rulings, right->steps[index].rulings);
    return are_equal;
}

bool steps_end_alike(const Result *left, const Result *right) {
    return left->step_count && right->step_count &&
           !strcmp(left->steps[left->step_count - 1].fingerprint,
                   right->steps[right->step_count - 1].fingerprint);
}

bool decision_next(Arena *arena, const char **rulings, Decision *decision) {
    const char *start = *rulings + strspn(*rulings, " "), *sign = strchr(start, '@');
    if (!sign)
        return false;
    int length = (int)(sign - start), table = (int)strcspn(start, "/@");
    char *end;
    *decision = (Decision){arena_format(arena, "%.*s", table, start),
                           table < length ? arena_format(arena, "%.*s", length, start) : NULL,
                           (uint32_t)strtoul(sign + 1, &end, 16)};
    *rulings = end;
    return true;
}
