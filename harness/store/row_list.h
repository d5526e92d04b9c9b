/* The list that --rows takes: a CSV file with a `row` or a `symbol` column, as people save it. */
#ifndef STORE_ROW_LIST_H
#define STORE_ROW_LIST_H

#include "util/names.h"

typedef struct {
    const char *name;
    const char *project, *target; /* narrow a symbol, unless empty */
    const char *reason;           /* from the column of that name */
    long line;
    bool is_id;
    bool settled; /* it named a row, or a diff says that its row was removed */
} ListedRow;

typedef struct {
    Arena *arena;
    const char *path;
    VEC(ListedRow) entries; /* by name */
    Names ids, symbols;     /* on offer */
} RowList;

RowList *row_list_read(Arena *arena, const char *path);
bool listed_row_names(const ListedRow *entry, const char *id, const char *symbol);
/* Ask about every row on offer, whatever other filters say, and then call row_list_check. */
bool row_list_selects(RowList *list, const char *id, const char *symbol);
/* Fails on an empty list, and on entries that named no row, each with its line and the nearest valid name. */
void row_list_check(const RowList *list);

#endif
