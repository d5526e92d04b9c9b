/* Streams a run's other tables in step with its rows. */
#include "store/columns.h"
#include "store/run.h"

typedef struct {
    Table table;
    const Row *row; /* that the current line belongs to; NULL at the end */
} Stream;

struct RunCursor {
    const Run *run;
    Arena *arena, *result_arena;
    Stream streams[TABLE_COUNT];
    bool gives_wrong_c;
    Result result;
};

static void advance(const Run *run, Stream *stream) {
    if (!table_next(&stream->table)) {
        stream->row = NULL;
        return;
    }
    const char *id = table_text(&stream->table);
    if (stream->row && !strcmp(stream->row->id, id))
        return;
    const Row *row = run_find(run, id);
    if (!row || (stream->row && row < stream->row))
        csv_fail(stream->table.csv, "the row '%.200s' is %s", id,
                 row ? "out of order" : "not in rows.csv.zst");
    stream->row = row;
    csv_allow(stream->table.csv, ROW_DETAIL_LIMIT, "for one row");
}

RunCursor *cursor_open(const Run *run, unsigned parts) {
    Arena *arena = lb_arena_new();
    RunCursor *cursor = NEW(arena, RunCursor);
    *cursor = (RunCursor){
        .run = run, .arena = arena, .result_arena = lb_arena_new(), .gives_wrong_c = parts & WITH_WRONG_C};
    for (int table = TABLE_SOURCES; table < TABLE_COUNT; table++) {
        if (parts & 1U << (table - TABLE_SOURCES)) {
            cursor->streams[table].table = table_open(arena, run->folder, (TableId)table);
            advance(run, &cursor->streams[table]);
        }
    }
    return cursor;
}

/* The table's records for the row in hand. */
static const void *read_records(RunCursor *cursor, TableId table, const Row *row, size_t *count) {
    const TableColumns *columns = &table_columns[table];
    Stream *stream = &cursor->streams[table];
    TableLine line = {.table = &stream->table, .arena = cursor->result_arena};
    Text records = {.arena = line.arena};
    void *record = arena_alloc(line.arena, columns->record_size);
    for (; stream->row && stream->row <= row; advance(cursor->run, stream)) {
        if (stream->row != row)
            continue;
        columns->transfer(&line, record);
        text_append(&records, record, columns->record_size);
    }
    *count = records.length / columns->record_size;
    return records.chars;
}

const Result *cursor_read(RunCursor *cursor, const Row *row) {
    arena_reset(cursor->result_arena);
    Result *result = &cursor->result;
    *result = (Result){.row = *row, .source = ""};
    size_t count;
    const char *const *source = read_records(cursor, TABLE_SOURCES, row, &count);
    if (count && (cursor->gives_wrong_c || !row_holds_wrong_c(row)))
        result->source = *source;
    result->gates = read_records(cursor, TABLE_GATES, row, &result->gate_count);
    result->aligned = read_records(cursor, TABLE_ALIGNED, row, &result->aligned_count);
    result->tried = read_records(cursor, TABLE_CANDIDATES, row, &result->tried_count);
    const uint64_t *timings = read_records(cursor, TABLE_TIMINGS, row, &count);
    if (count)
        memcpy(result->microseconds, timings, sizeof result->microseconds);
    result->steps = read_records(cursor, TABLE_STAGES, row, &result->step_count);
    return result;
}

void cursor_close(RunCursor *cursor) {
    for (int table = TABLE_SOURCES; table < TABLE_COUNT; table++) {
        while (cursor->streams[table].row)
            advance(cursor->run, &cursor->streams[table]);
        table_close(&cursor->streams[table].table);
    }
    lb_arena_free(cursor->result_arena);
    lb_arena_free(cursor->arena);
}
