/* A result as bytes: its outcome, whether it timed out, then its id and its lines in each table, each ended
 * by a NUL. Workers do the formatting, so all that is left to the driver is to sort and compress. */
#include "store/source_shape.h"
#include "store/table.h"
#include "store/writer.h"
#include "util/escape.h"

#include <inttypes.h>
#include <xxhash.h>

enum { REASON_LIMIT = 4096 };

static void add_text(Text *text, const char *field) {
    text_add(text, ",");
    csv_add_field(text, field ? field : "");
}

static void add_number(Text *text, bool present, uint64_t number) {
    if (present)
        text_format(text, ",%" PRIu64, number);
    else
        text_add(text, ",");
}

static void add_reason(Text *text, const char *reason) {
    add_text(text, shortened(text->arena, reason ? reason : "", REASON_LIMIT));
}

static void add_row(Text *text, const Result *result) {
    const Row *row = &result->row;
    const char *source = result->source ? result->source : "";
    SourceShape shape = source_shape(text->arena, source);
    csv_add_field(text, row->id);
    add_text(text, row->project);
    add_text(text, row->symbol);
    add_text(text, row->target);
    add_text(text, outcome_names[row->outcome]);
    add_number(text, row_is_scored(row), row->score);
    add_number(text, row_is_scored(row), row->max_score);
    add_number(text, true, row->insns);
    add_number(text, true, row->candidates);
    add_text(text, row->variations);
    add_text(text,
             *source ? arena_format(text->arena, "%016" PRIx64, XXH3_64bits(source, strlen(source))) : "");
    add_text(text, verified_names[row->verified]);
    add_reason(text, row->reason);
    add_reason(text, row->verify_reason);
    add_text(text, row->reference_hash);
    add_number(text, *source, shape.loops);
    add_number(text, *source, shape.gotos);
    add_number(text, row->bytes, row->bytes);
    add_text(text, row->unit);
    add_text(text, row->is_todo ? "yes" : "");
    add_number(text, row->bugs, row->bugs);
    add_reason(text, row->bug_reason);
    add_number(text, row->work, row->work);
    text_add(text, "\n");
}

static void add_source(Text *text, const Result *result) {
    if (!result->source || !*result->source)
        return;
    csv_add_field(text, result->row.id);
    add_text(text, result->source);
    text_add(text, "\n");
}

static void add_gates(Text *text, const Result *result) {
    for (size_t index = 0; index < result->gate_count; index++) {
        const LbGateCount *count = &result->gates[index];
        csv_add_field(text, result->row.id);
        add_text(text, count->table);
        add_text(text, count->gate);
        text_format(text, ",%u,%u\n", count->sites, count->shadowed);
    }
}

static void add_aligned(Text *text, const Result *result) {
    for (size_t index = 0; index < result->aligned_count; index++) {
        const LbAlignedRow *line = &result->aligned[index];
        csv_add_field(text, result->row.id);
        add_text(text, aligned_kind_names[line->kind]);
        add_number(text, line->reference, line->reference_offset);
        add_text(text, line->reference);
        add_number(text, line->candidate, line->candidate_offset);
        add_text(text, line->candidate);
        add_number(text, line->line, line->line);
        text_add(text, "\n");
    }
}

/* The log of a huge search is cut short rather than written past what a reader takes. */
static void add_candidates(Text *text, const Result *result) {
    size_t end = text->length + ROW_AVERAGE_LIMIT / 2;
    for (size_t index = 0; index < result->tried_count && text->length < end; index++) {
        LbScore score = result->tried[index].score;
        csv_add_field(text, result->row.id);
        add_text(text, result->tried[index].variations);
        add_number(text, score.compiled, score.score);
        add_number(text, score.compiled, score.max);
        add_number(text, score.compiled, score.distance);
        text_add(text, "\n");
    }
}

static void add_timings(Text *text, const Result *result) {
    csv_add_field(text, result->row.id);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        add_number(text, true, result->microseconds[stage]);
    text_add(text, "\n");
}

static void add_steps(Text *text, const Result *result) {
    for (size_t index = 0; index < result->step_count; index++) {
        csv_add_field(text, result->row.id);
        add_text(text, result->steps[index].stage);
        add_text(text, result->steps[index].fingerprint);
        add_text(text, result->steps[index].rulings);
        text_add(text, "\n");
    }
}

static Result too_large(const Result *result) {
    Result failed = {.row = result->row};
    failed.row.outcome = OUTCOME_FAILED;
    failed.row.reason = "the result is too large to store";
    return failed;
}

static Bytes pack(Arena *arena, const Result *result) {
    static void (*const adders[TABLE_COUNT])(Text *, const Result *) = {
        add_row, add_source, add_gates, add_aligned, add_candidates, add_timings, add_steps};
    Text text = {.arena = arena};
    const char head[] = {(char)result->row.outcome, (char)row_timed_out(&result->row)};
    text_append(&text, head, sizeof head);
    text_append(&text, result->row.id, strlen(result->row.id) + 1);
    for (int table = 0; table < TABLE_COUNT; table++) {
        adders[table](&text, result);
        text_append(&text, "", 1);
    }
    return (Bytes){text.chars, text.length};
}

Bytes result_pack(Arena *arena, const Result *result) {
    if (!result->source || strlen(result->source) < CSV_FIELD_LIMIT) {
        Bytes packed = pack(arena, result);
        if (packed.size < ROW_DETAIL_LIMIT)
            return packed;
    }
    Result failed = too_large(result);
    return pack(arena, &failed);
}
