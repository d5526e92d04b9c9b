/* The list that --rows takes: a CSV file with a `row` or a `symbol` column, as people save it. */
#ifndef STORE_ROW_LIST_H
#define STORE_ROW_LIST_H

#include "util/names.h"

typedef struct RowList RowList;

RowList *row_list_read(Arena *arena, const char *path);
/* Ask about every row on offer, whatever other filters say, and then call row_list_check. */
bool row_list_selects(RowList *list, const char *id, const char *symbol);
/* Fails on entries that named no row, each with its line and the nearest valid name. */
void row_list_check(const RowList *list);

#endif
