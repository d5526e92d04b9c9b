/* The keys are the columns of a run's tables. */
#include "view/result_json.h"

#include "analysis/difference.h"

bool json_is_chosen(const Arguments *arguments) {
    return option_choice(arguments, "format", 0) == 1;
}

static void add_number_if(cJSON *object, const char *key, bool is_present, uint32_t number) {
    cJSON_AddItemToObject(object, key, is_present ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

static void add_row(Arena *arena, cJSON *top, const Row *row) {
    json_add_text(arena, top, "row", row->id);
    json_add_text(arena, top, "symbol", row->symbol);
    json_add_text(arena, top, "target", row->target);
    json_add_text(arena, top, "unit", unless_empty(row->unit));
    cJSON_AddBoolToObject(top, "todo", row->is_todo);
    json_add_text(arena, top, "outcome", outcome_names[row->outcome]);
    add_number_if(top, "score", row_is_scored(row), row->score);
    add_number_if(top, "max_score", row_is_scored(row), row->max_score);
    json_add_text(arena, top, "reason", unless_empty(row->reason));
    cJSON_AddNumberToObject(top, "insns", row->insns);
    cJSON_AddNumberToObject(top, "bytes", row->bytes);
    cJSON_AddNumberToObject(top, "candidates", row->candidates);
    json_add_text(arena, top, "variations", row->variations ? row->variations : "");
    json_add_text(arena, top, "verified", unless_empty(verified_names[row->verified]));
    json_add_text(arena, top, "verify_reason", unless_empty(row->verify_reason));
}

static void add_aligned(Arena *arena, cJSON *array, const LbAlignedRow *row) {
    cJSON *object = json_add_object(array);
    json_add_text(arena, object, "kind", aligned_kind_names[row->kind]);
    json_add_text(arena, object, "reference", row->reference);
    add_number_if(object, "reference_offset", row->reference, row->reference_offset);
    json_add_text(arena, object, "candidate", row->candidate);
    add_number_if(object, "candidate_offset", row->candidate, row->candidate_offset);
    add_number_if(object, "line", row->line, row->line);
}

static void add_gate(Arena *arena, cJSON *array, const LbGateCount *count) {
    cJSON *object = json_add_object(array);
    json_add_text(arena, object, "gate", arena_format(arena, "%s/%s", count->table, count->gate));
    cJSON_AddNumberToObject(object, "sites", count->sites);
    cJSON_AddNumberToObject(object, "shadowed", count->shadowed);
}

static void add_tried(Arena *arena, cJSON *array, const LbCandidate *candidate) {
    cJSON *object = json_add_object(array);
    json_add_text(arena, object, "variations", candidate->variations);
    add_number_if(object, "score", candidate->score.compiled, candidate->score.score);
    add_number_if(object, "max_score", candidate->score.compiled, candidate->score.max);
}

cJSON *result_json(Arena *arena, const Result *result) {
    cJSON *top = cJSON_CreateObject();
    add_row(arena, top, &result->row);
    json_add_text(arena, top, "difference", difference_of(arena, result));
    json_add_text(arena, top, "source", unless_empty(result->source));
    cJSON *aligned = cJSON_AddArrayToObject(top, "aligned"), *gates = cJSON_AddArrayToObject(top, "gates");
    cJSON *tried = cJSON_AddArrayToObject(top, "tried");
    for (size_t index = 0; index < result->aligned_count; index++)
        add_aligned(arena, aligned, &result->aligned[index]);
    for (size_t index = 0; index < result->gate_count; index++)
        add_gate(arena, gates, &result->gates[index]);
    for (size_t index = 0; index < result->tried_count; index++)
        add_tried(arena, tried, &result->tried[index]);
    return top;
}
