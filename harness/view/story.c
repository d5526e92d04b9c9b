#include "view/story.h"

#include "view/alignment.h"
#include "view/format.h"
#include "view/result_json.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const Result *result; /* NULL if the run lacks the row */
} Side;

static const char *gate_reason(Arena *arena, const char *gate) {
    const LbEntry *gates;
    for (size_t index = 0, count = lb_catalogue(arena, LB_GATES, &gates); index < count; index++)
        if (!strcmp(gates[index].name, gate))
            return gates[index].why;
    return "";
}

static const char *instruction_at(const Result *result, uint32_t offset) {
    for (size_t index = 0; index < result->aligned_count; index++)
        if (result->aligned[index].reference && result->aligned[index].reference_offset == offset)
            return result->aligned[index].reference;
    return "";
}

static void print_cause(Arena *arena, const Pair *pair, const Side sides[2]) {
    Cause cause = pair->cause;
    fact_print(arena, "cause", cause.name);
    fact_print(arena, "stage", cause.stage ? cause.stage : "");
    if (!cause.gate)
        return;
    const char *instruction = instruction_at(sides[0].result, cause.offset);
    fact_print(arena, "site",
               arena_format(arena, "%x  %s", cause.offset,
                            *instruction ? instruction : instruction_at(sides[1].result, cause.offset)));
    fact_print(arena, "gate",
               arena_format(arena, "%s %s", cause.gate,
                            cause.now_refuses ? "refuses the site, which the base admitted"
                                              : "refused the site in the base, and now it is admitted"));
    fact_print(arena, "its reason", gate_reason(arena, cause.gate));
}

static void print_text(Arena *arena, const Pair *pair, const Side sides[2]) {
    fact_print(arena, "row", pair->latest->id);
    fact_print(arena, "change", change_names[pair->change]);
    for (int index = 0; index < 2; index++) {
        const Row *row = sides[index].result ? &sides[index].result->row : NULL;
        fact_print(arena, sides[index].name,
                   row ? arena_format(arena, "%s%s%s", row_standing(arena, row),
                                      *row->reason || *row->variations ? "  " : "",
                                      *row->reason ? row->reason : row->variations)
                       : "absent");
    }
    print_cause(arena, pair, sides);
    if (*pair->source_diff) {
        heading_print(arena, FORMAT_TEXT, BOLD, "The C, from base to new");
        lines_print(arena, pair->source_diff, true);
    }
    for (int index = 0; index < 2; index++) {
        const Result *result = sides[index].result;
        if (!result || !result->aligned_count)
            continue;
        heading_print(arena, FORMAT_TEXT, BOLD,
                      arena_format(arena, "The reference beside %s", sides[index].name));
        const Result *other = sides[!index].result;
        if (result->row.outcome == OUTCOME_MATCH && other && other->row.score && other->aligned_count)
            puts("Every instruction is the same.");
        else
            alignment_print(arena, result->aligned, result->aligned_count, result->source);
    }
}

static void print_json(Arena *arena, const Pair *pair, const Side sides[2]) {
    cJSON *top = cJSON_CreateObject();
    json_add_text(arena, top, "row", pair->latest->id);
    json_add_text(arena, top, "change", change_names[pair->change]);
    json_add_text(arena, top, "cause", pair->cause.name);
    json_add_text(arena, top, "stage", pair->cause.stage);
    json_add_text(arena, top, "gate", pair->cause.gate);
    cJSON_AddItemToObject(top, "site",
                          pair->cause.gate ? cJSON_CreateNumber(pair->cause.offset) : cJSON_CreateNull());
    for (int index = 0; index < 2; index++) {
        const Result *result = sides[index].result;
        cJSON_AddItemToObject(top, sides[index].name,
                              result ? result_json(arena, result) : cJSON_CreateNull());
    }
    json_print(top);
}

void story_print(const Run *base, const Run *run, const char *id, bool as_json) {
    Comparison comparison = compare_row(base, run, id);
    comparison_explain(&comparison, true);
    const Pair *pair = comparison.pairs.items;
    RunCursor *before = cursor_open(base, WITH_SOURCE | WITH_ALIGNED | WITH_GATES),
              *after = cursor_open(run, WITH_SOURCE | WITH_ALIGNED | WITH_GATES);
    const Side sides[] = {{"base", pair->before ? cursor_read(before, pair->before) : NULL},
                          {"new", pair->after ? cursor_read(after, pair->after) : NULL}};
    (as_json ? print_json : print_text)(run->arena, pair, sides);
    cursor_close(before);
    cursor_close(after);
}
