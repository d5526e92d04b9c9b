/* Reading a finished run's settings and rows. */
#include "store/run.h"

#include "store/columns.h"
#include "util/message.h"

#include <stdlib.h>

enum { ROW_LIMIT = 1000000 };

static int compare_rows(const void *left, const void *right) {
    return strcmp(((const Row *)left)->id, ((const Row *)right)->id);
}

static void read_rows(Run *run) {
    Table table = table_open(run->arena, run->folder, TABLE_ROWS);
    csv_allow(table.csv, ROWS_TABLE_LIMIT, "in the table");
    while (table_next(&table)) {
        Row row = {.id = arena_string(run->arena, table_text(&table))};
        table_columns[TABLE_ROWS].transfer(&(TableLine){.table = &table, .arena = run->arena}, &row);
        if (run->rows.count == ROW_LIMIT)
            csv_fail(table.csv, "more than the limit of %d rows", ROW_LIMIT);
        if (run->rows.count && compare_rows(&LAST(run->rows), &row) >= 0)
            csv_fail(table.csv, "the row '%.200s' is repeated or out of order", row.id);
        PUSH(run->arena, run->rows, row);
    }
    table_close(&table);
}

const Run *run_open(Arena *arena, const char *folder) {
    Run *run = NEW(arena, Run);
    *run = (Run){.arena = arena, .folder = folder, .settings = settings_read(arena, folder)};
    if (!settings_say_complete(run->settings))
        fail("%s is an incomplete run; finish it with 'liftbench run --resume' and the same options", folder);
    read_rows(run);
    for (int table = TABLE_ROWS + 1; table < TABLE_COUNT; table++)
        table_check(arena, folder, (TableId)table, (size_t)run->rows.count);
    return run;
}

const Row *run_find(const Run *run, const char *id) {
    Row key = {.id = id};
    return run->rows.count ? bsearch(&key, run->rows.items, (size_t)run->rows.count, sizeof key, compare_rows)
                           : NULL;
}

bool run_matches(const Run *run, const char *id) {
    const Row *row = run ? run_find(run, id) : NULL;
    return row && row->outcome == OUTCOME_MATCH;
}
