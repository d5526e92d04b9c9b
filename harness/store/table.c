/* The tables of a run, and the reading of their columns by name. */
#include "store/table.h"

#include "util/message.h"

const TableSpec table_specs[TABLE_COUNT] = {
    [TABLE_ROWS] = {"rows.csv.zst",
                    "row,project,symbol,target,outcome,score,max_score,insns,candidates,variations,"
                    "source_hash,verified,reason,verify_reason,reference_hash,loops,gotos,bytes,unit,todo,"
                    "bugs,bug_reason,work",
                    13, false},
    [TABLE_SOURCES] = {"sources.csv.zst", "row,source", 2, false},
    [TABLE_GATES] = {"gates.csv.zst", "row,table,gate,sites,shadowed", 4, false},
    [TABLE_ALIGNED] = {"aligned.csv.zst",
                       "row,kind,reference_offset,reference,candidate_offset,candidate,line", 6, true},
    [TABLE_CANDIDATES] = {"candidates.csv.zst", "row,variations,score,max_score,distance", 4, true},
    [TABLE_TIMINGS] = {"timings.csv.zst", "row,lift_us,compile_us,score_us,verify_us", 1, true},
    [TABLE_STAGES] = {"stages.csv.zst", "row,stage,fingerprint,rulings", 4, true},
};

Table table_start(Arena *arena, CsvReader *csv, const char *columns, int required) {
    Table table = {.csv = csv, .columns = names_split(arena, columns, ",")};
    Names header;
    if (!csv_next(csv, &header))
        csv_fail(csv, "the file is damaged: it has no header line");
    table.width = header.count;
    table.positions = NEW_ARRAY(arena, int, table.columns.count);
    EACH (column, table.columns) {
        table.positions[column] = names_find(header, table.columns.items[column]);
        if (table.positions[column] < 0 && column < required)
            csv_fail(csv, "the column '%s' is missing", table.columns.items[column]);
    }
    return table;
}

Table table_open(Arena *arena, const char *folder, TableId id) {
    const TableSpec *spec = &table_specs[id];
    const char *path = path_join(arena, folder, spec->file);
    if (spec->optional && !path_exists(path))
        return (Table){0};
    CsvReader *csv = csv_open_compressed(path);
    csv_allow(csv, ROW_DETAIL_LIMIT, "before the first row");
    return table_start(arena, csv, spec->header, spec->required_columns);
}

void table_check(Arena *arena, const char *folder, TableId id, size_t row_count) {
    Table table = table_open(arena, folder, id);
    if (table.csv) {
        csv_allow(table.csv, ROW_DETAIL_LIMIT + ROW_AVERAGE_LIMIT * row_count, "for a run of this many rows");
        csv_skip_rest(table.csv);
    }
    table_close(&table);
}

bool table_next(Table *table) {
    if (!table->csv || !csv_next(table->csv, &table->fields))
        return false;
    if (table->fields.count != table->width)
        csv_fail(table->csv, "%d field%s, but the header has %d", table->fields.count,
                 plural(table->fields.count), table->width);
    table->next_column = 0;
    return true;
}

void table_close(Table *table) {
    if (table->csv)
        csv_close(table->csv);
    table->csv = NULL;
}

const char *table_peek(const Table *table) {
    int position = table->positions[table->next_column];
    return position < 0 ? "" : table->fields.items[position];
}

const char *table_text(Table *table) {
    const char *text = table_peek(table);
    table->next_column++;
    return text;
}

void table_refuse(const Table *table, const char *value) {
    csv_fail(table->csv, "'%.80s' is not a valid %s", value, table->columns.items[table->next_column - 1]);
}
