/* The tables of a run, and the reading of their columns by name. */
#ifndef STORE_TABLE_H
#define STORE_TABLE_H

#include "store/csv_reader.h"

/* After the rows, in the order of the WITH_ bits. */
typedef enum {
    TABLE_ROWS,
    TABLE_SOURCES,
    TABLE_GATES,
    TABLE_ALIGNED,
    TABLE_CANDIDATES,
    TABLE_TIMINGS,
    TABLE_STAGES,
    TABLE_COUNT
} TableId;

/* Decompressed bytes: all of the rows table; in any other, one row's lines and their average. */
enum { ROWS_TABLE_LIMIT = 256 << 20, ROW_DETAIL_LIMIT = 32 << 20, ROW_AVERAGE_LIMIT = 1 << 20 };

typedef struct {
    const char *file;
    const char *header;
    int required_columns; /* the first so many; a reader takes the others as empty when absent */
    bool optional;        /* an absent file reads as an empty one */
} TableSpec;

extern const TableSpec table_specs[TABLE_COUNT];

typedef struct {
    CsvReader *csv; /* NULL for an absent table */
    Names columns;
    int *positions; /* of each column in the file, or -1 */
    int width;
    Names fields;
    int next_column;
} Table;

/* Reads the header of any CSV file, which must have the first so many of the columns. */
Table table_start(Arena *arena, CsvReader *csv, const char *columns, int required);
Table table_open(Arena *arena, const char *folder, TableId id);
/* Fails on a table that is missing, cut short or not as it was written. Parses nothing. */
void table_check(Arena *arena, const char *folder, TableId id, size_t row_count);
bool table_next(Table *table);
void table_close(Table *table);

/* Each takes the current line's next column, in the order of the spec's header. */
const char *table_text(Table *table);
const char *table_peek(const Table *table);                         /* takes nothing */
_Noreturn void table_refuse(const Table *table, const char *value); /* of the column last taken */

#endif
