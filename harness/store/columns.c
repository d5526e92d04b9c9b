/* Each function follows the order of its table's header, in table.c. */
#include "store/columns.h"

#include "util/escape.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

static void text_column(const TableLine *line, const char **text) {
    if (line->table) {
        const char *field = table_text(line->table);
        *text = *field ? arena_string(line->arena, field) : "";
        return;
    }
    text_add(line->written, ",");
    csv_add_field(line->written, *text ? *text : "");
}

/* A number that is not present is written as an empty field, which reads as 0. */
static uint64_t number_column(const TableLine *line, uint64_t number, bool is_present, uint64_t most) {
    if (!line->table) {
        text_format(line->written, is_present ? ",%" PRIu64 : ",", number);
        return number;
    }
    const char *field = table_text(line->table);
    char *end = NULL;
    errno = 0;
    number = strtoull(field, &end, 10);
    if (*end || errno || number > most || (*field && !isdigit((unsigned char)*field)))
        table_refuse(line->table, field);
    return number;
}

static void count_column(const TableLine *line, uint32_t *count, bool is_present) {
    *count = (uint32_t)number_column(line, *count, is_present, INT32_MAX);
}

static unsigned word_column(const TableLine *line, unsigned position, const char *const *words,
                            unsigned count) {
    if (!line->table) {
        text_column(line, &(const char *){words[position]});
        return position;
    }
    const char *field = table_text(line->table);
    for (position = 0; position < count; position++)
        if (!strcmp(words[position], field))
            return position;
    table_refuse(line->table, field);
}

static void row_columns(const TableLine *line, void *record) {
    Row *row = record;
    text_column(line, &row->project);
    text_column(line, &row->symbol);
    text_column(line, &row->target);
    row->outcome = word_column(line, row->outcome, outcome_names, OUTCOME_COUNT);
    count_column(line, &row->score, row_is_scored(row));
    count_column(line, &row->max_score, row_is_scored(row));
    count_column(line, &row->insns, true);
    count_column(line, &row->candidates, true);
    text_column(line, &row->variations);
    text_column(line, &row->source_hash);
    row->verified = word_column(line, row->verified, verified_names, VERIFIED_COUNT);
    text_column(line, &row->reason);
    text_column(line, &row->verify_reason);
    text_column(line, &row->reference_hash);
    count_column(line, &row->loops, *row->source_hash);
    count_column(line, &row->gotos, *row->source_hash);
    count_column(line, &row->bytes, row->bytes);
    text_column(line, &row->unit);
    const char *todo = row->is_todo ? "yes" : "";
    text_column(line, &todo);
    row->is_todo = !strcmp(todo, "yes");
    count_column(line, &row->bugs, row->bugs);
    text_column(line, &row->bug_reason);
    row->work = number_column(line, row->work, row->work, (uint64_t)1 << 42);
}

static void source_columns(const TableLine *line, void *record) {
    text_column(line, record);
}

static void gate_columns(const TableLine *line, void *record) {
    LbGateCount *count = record;
    text_column(line, &count->table);
    text_column(line, &count->gate);
    count_column(line, &count->sites, true);
    count_column(line, &count->shadowed, true);
}

static void aligned_columns(const TableLine *line, void *record) {
    LbAlignedRow *pair = record;
    pair->kind = word_column(line, pair->kind, aligned_kind_names, ALIGNED_KIND_COUNT);
    count_column(line, &pair->reference_offset, pair->reference);
    text_column(line, &pair->reference);
    count_column(line, &pair->candidate_offset, pair->candidate);
    text_column(line, &pair->candidate);
    count_column(line, &pair->line, pair->line);
    if (pair->kind == LB_ROW_INSERTED)
        pair->reference = NULL;
    if (pair->kind == LB_ROW_DELETED)
        pair->candidate = NULL;
}

static void candidate_columns(const TableLine *line, void *record) {
    LbCandidate *candidate = record;
    LbScore *score = &candidate->score;
    text_column(line, &candidate->variations);
    if (line->table)
        score->compiled = *table_peek(line->table) != '\0';
    count_column(line, &score->score, score->compiled);
    count_column(line, &score->max, score->compiled);
    count_column(line, &score->distance, score->compiled);
}

static void timing_columns(const TableLine *line, void *record) {
    uint64_t *microseconds = record;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        microseconds[stage] = number_column(line, microseconds[stage], true, UINT64_MAX / STAGE_COUNT);
}

static void step_columns(const TableLine *line, void *record) {
    Step *step = record;
    text_column(line, &step->stage);
    text_column(line, &step->fingerprint);
    text_column(line, &step->rulings);
}

const TableColumns table_columns[TABLE_COUNT] = {
    [TABLE_ROWS] = {sizeof(Row), row_columns},
    [TABLE_SOURCES] = {sizeof(const char *), source_columns},
    [TABLE_GATES] = {sizeof(LbGateCount), gate_columns},
    [TABLE_ALIGNED] = {sizeof(LbAlignedRow), aligned_columns},
    [TABLE_CANDIDATES] = {sizeof(LbCandidate), candidate_columns},
    [TABLE_TIMINGS] = {STAGE_COUNT * sizeof(uint64_t), timing_columns},
    [TABLE_STAGES] = {sizeof(Step), step_columns},
};
