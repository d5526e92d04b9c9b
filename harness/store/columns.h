/* The columns of each table after the row's id, stated once for reading and for writing. */
#ifndef STORE_COLUMNS_H
#define STORE_COLUMNS_H

#include "store/result.h"
#include "store/table.h"

/* One line of a table. It is read if there is a table, and otherwise written. */
typedef struct {
    Table *table;
    Arena *arena; /* for the strings that are read */
    Text *written;
} TableLine;

/* A record is what one line holds, such as a Row or a Step. */
typedef struct {
    size_t record_size;
    void (*transfer)(const TableLine *line, void *record);
} TableColumns;

extern const TableColumns table_columns[TABLE_COUNT];

#endif
