/* Streams a run's other tables in step with its rows. */
#include "store/run.h"
#include "store/table.h"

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
    VEC(LbGateCount) gates;
    VEC(LbAlignedRow) aligned;
    VEC(LbCandidate) tried;
    VEC(Step) steps;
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

static const char *keep_text(RunCursor *cursor, Table *table) {
    return arena_string(cursor->result_arena, table_text(table));
}

static void read_source(RunCursor *cursor, Table *table) {
    if (cursor->gives_wrong_c || !row_holds_wrong_c(&cursor->result.row))
        cursor->result.source = keep_text(cursor, table);
}

static void read_gate(RunCursor *cursor, Table *table) {
    LbGateCount count;
    count.table = keep_text(cursor, table);
    count.gate = keep_text(cursor, table);
    count.sites = table_count(table);
    count.shadowed = table_count(table);
    PUSH(cursor->result_arena, cursor->gates, count);
}

static void read_aligned(RunCursor *cursor, Table *table) {
    LbAlignedRow line;
    line.kind = (LbRowKind)table_word(table, aligned_kind_names, ALIGNED_KIND_COUNT);
    line.reference_offset = table_count(table);
    line.reference = keep_text(cursor, table);
    line.candidate_offset = table_count(table);
    line.candidate = keep_text(cursor, table);
    line.line = table_count(table);
    if (line.kind == LB_ROW_INSERTED)
        line.reference = NULL;
    if (line.kind == LB_ROW_DELETED)
        line.candidate = NULL;
    PUSH(cursor->result_arena, cursor->aligned, line);
}

static void read_candidate(RunCursor *cursor, Table *table) {
    LbCandidate candidate = {.text = "", .variations = keep_text(cursor, table)};
    candidate.score.compiled = *table_peek(table) != '\0';
    candidate.score.score = table_count(table);
    candidate.score.max = table_count(table);
    candidate.score.distance = table_count(table);
    PUSH(cursor->result_arena, cursor->tried, candidate);
}

static void read_timings(RunCursor *cursor, Table *table) {
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        cursor->result.microseconds[stage] = table_number(table, UINT64_MAX / STAGE_COUNT);
}

static void read_step(RunCursor *cursor, Table *table) {
    Step step;
    step.stage = keep_text(cursor, table);
    step.fingerprint = keep_text(cursor, table);
    step.rulings = keep_text(cursor, table);
    PUSH(cursor->result_arena, cursor->steps, step);
}

const Result *cursor_read(RunCursor *cursor, const Row *row) {
    static void (*const readers[TABLE_COUNT])(RunCursor *, Table *) = {
        NULL, read_source, read_gate, read_aligned, read_candidate, read_timings, read_step};
    arena_reset(cursor->result_arena);
    cursor->result = (Result){.row = *row, .source = ""};
    memset(&cursor->gates, 0, sizeof cursor->gates);
    memset(&cursor->aligned, 0, sizeof cursor->aligned);
    memset(&cursor->tried, 0, sizeof cursor->tried);
    memset(&cursor->steps, 0, sizeof cursor->steps);
    for (int table = TABLE_SOURCES; table < TABLE_COUNT; table++)
        for (Stream *stream = &cursor->streams[table]; stream->row && stream->row <= row;
             advance(cursor->run, stream))
            if (stream->row == row)
                readers[table](cursor, &stream->table);
    cursor->result.gates = cursor->gates.items;
    cursor->result.gate_count = (size_t)cursor->gates.count;
    cursor->result.aligned = cursor->aligned.items;
    cursor->result.aligned_count = (size_t)cursor->aligned.count;
    cursor->result.tried = cursor->tried.items;
    cursor->result.tried_count = (size_t)cursor->tried.count;
    cursor->result.steps = cursor->steps.items;
    cursor->result.step_count = (size_t)cursor->steps.count;
    return &cursor->result;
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
