/* A result as bytes: its outcome, whether it timed out, then its id and its lines in each table, each ended
 * by a NUL. Workers do the formatting, so all that is left to the driver is to sort and compress. */
#include "store/columns.h"
#include "store/source_shape.h"
#include "store/writer.h"
#include "util/escape.h"

#include <inttypes.h>
#include <xxhash.h>

enum { REASON_LIMIT = 4096 };

static Row row_as_stored(Arena *arena, Row row, const char *source) {
    SourceShape shape = source_shape(arena, source);
    row.loops = shape.loops;
    row.gotos = shape.gotos;
    row.source_hash = *source ? arena_format(arena, "%016" PRIx64, XXH3_64bits(source, strlen(source))) : "";
    const char **reasons[] = {&row.reason, &row.verify_reason, &row.bug_reason};
    for (int index = 0; index < COUNT(reasons); index++)
        *reasons[index] = shortened(arena, *reasons[index] ? *reasons[index] : "", REASON_LIMIT);
    return row;
}

static void add_lines(Text *text, const char *id, TableId table, const void *records, size_t count) {
    const TableColumns *columns = &table_columns[table];
    size_t size = columns->record_size;
    void *copy = arena_alloc(text->arena, size);
    /* The log of a huge search is cut short rather than written past what a reader takes. */
    size_t end = table == TABLE_CANDIDATES ? text->length + ROW_AVERAGE_LIMIT / 2 : SIZE_MAX;
    for (size_t index = 0; index < count && text->length < end; index++) {
        csv_add_field(text, id);
        columns->transfer(&(TableLine){.written = text},
                          memcpy(copy, (const char *)records + index * size, size));
        text_add(text, "\n");
    }
    text_append(text, "", 1);
}

static Bytes pack(Arena *arena, const Result *result) {
    const char *source = result->source ? result->source : "";
    Row row = row_as_stored(arena, result->row, source);
    Text text = {.arena = arena};
    const char head[] = {(char)row.outcome, (char)row_timed_out(&result->row)};
    text_append(&text, head, sizeof head);
    text_append(&text, row.id, strlen(row.id) + 1);
    add_lines(&text, row.id, TABLE_ROWS, &row, 1);
    add_lines(&text, row.id, TABLE_SOURCES, &source, *source ? 1 : 0);
    add_lines(&text, row.id, TABLE_GATES, result->gates, result->gate_count);
    add_lines(&text, row.id, TABLE_ALIGNED, result->aligned, result->aligned_count);
    add_lines(&text, row.id, TABLE_CANDIDATES, result->tried, result->tried_count);
    add_lines(&text, row.id, TABLE_TIMINGS, result->microseconds, 1);
    add_lines(&text, row.id, TABLE_STAGES, result->steps, result->step_count);
    return (Bytes){text.chars, text.length};
}

Bytes result_pack(Arena *arena, const Result *result) {
    if (!result->source || strlen(result->source) < CSV_FIELD_LIMIT) {
        Bytes packed = pack(arena, result);
        if (packed.size < ROW_DETAIL_LIMIT)
            return packed;
    }
    Result failed = {.row = result->row};
    failed.row.outcome = OUTCOME_FAILED;
    failed.row.reason = "the result is too large to store";
    return pack(arena, &failed);
}
