/* The list that --rows takes. Its header is the first line with a `row` or a `symbol` cell, and
 * that line also gives the separator. */
#include "store/row_list.h"

#include "store/csv_reader.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"

#include <stdlib.h>

enum { LIST_LIMIT = 64 << 20, UNKNOWN_SHOWN = 10 };

#define SEPARATOR "[,;\t|]"
#define HEADER_CELL "[ \"]*(row|symbol)[ \"]*"

struct RowList {
    Arena *arena;
    const char *path;
    VEC(ListedRow) entries; /* by name */
    Names ids, symbols;     /* on offer */
};

typedef struct {
    int row, symbol, project, target, change, reason;
} Columns;

/* libcsv trims only outside quotes. */
static const char *cell_at(Arena *arena, Names cells, int column) {
    const char *cell = column >= 0 && column < cells.count ? cells.items[column] : "";
    cell += strspn(cell, " \t\r\n");
    int length = (int)strlen(cell);
    while (length && strchr(" \t\r\n", cell[length - 1]))
        length--;
    return arena_format(arena, "%.*s", length, cell);
}

static int column_named(Arena *arena, Names cells, const char *name) {
    EACH (index, cells)
        if (!strcasecmp(cell_at(arena, cells, index), name))
            return index;
    return -1;
}

static Columns find_columns(Arena *arena, Names cells) {
    return (Columns){column_named(arena, cells, "row"),     column_named(arena, cells, "symbol"),
                     column_named(arena, cells, "project"), column_named(arena, cells, "target"),
                     column_named(arena, cells, "change"),  column_named(arena, cells, "reason")};
}

static CsvReader *open_at_header(Arena *arena, const char *path) {
    Bytes file = file_read(arena, path, LIST_LIMIT);
    if (strlen(file.data) != file.size)
        fail("%s is not UTF-8 text (it may be UTF-16 or a workbook); save it as CSV UTF-8", path);
    /* Spreadsheets and web pages add a byte order mark, and pad with no-break spaces. */
    const char *text = text_replace(arena, file.data, "\\A\xef\xbb\xbf|\xc2\xa0", " ");
    Names header = text_find_all(
        arena, text, "(*ANYCRLF)(?im)^(.*" SEPARATOR ")?" HEADER_CELL "(" SEPARATOR "|$)[\\s\\S]*");
    if (!header.count)
        fail("%s has no header line with a 'row' or a 'symbol' column; separate columns with commas, "
             "semicolons or tabs",
             path);
    Bytes table = {header.items[0], strlen(header.items[0])};
    Names beside =
        text_find_all(arena, arena_format(arena, "%.*s", (int)strcspn(table.data, "\r\n"), table.data),
                      "(?i)" SEPARATOR "(?=" HEADER_CELL "($|" SEPARATOR "))|^" HEADER_CELL "\\K" SEPARATOR);
    const char *title = arena_format(arena, "%.*s", (int)(strlen(text) - table.size), text);
    return csv_open_bytes(path, table, *(beside.count ? beside.items[0] : ","),
                          1 + text_find_all(arena, title, "\r\n?|\n").count);
}

static void add_entry(RowList *list, Columns columns, Names cells, long line) {
    Arena *arena = list->arena;
    const char *id = cell_at(arena, cells, columns.row);
    ListedRow entry = {.name = *id ? id : cell_at(arena, cells, columns.symbol),
                       .project = cell_at(arena, cells, columns.project),
                       .target = cell_at(arena, cells, columns.target),
                       .reason = cell_at(arena, cells, columns.reason),
                       .line = line,
                       .is_id = strchr(id, ':') != NULL,
                       .settled = !strcasecmp(cell_at(arena, cells, columns.change), "removed")};
    /* A repeated header names a row only if one has that name. */
    entry.settled |= !strcasecmp(entry.name, *id ? "row" : "symbol");
    if (*entry.name)
        PUSH(arena, list->entries, entry);
}

static int compare_by_name(const void *left, const void *right) {
    return strcmp(((const ListedRow *)left)->name, ((const ListedRow *)right)->name);
}

static int compare_by_line(const void *left, const void *right) {
    return (int)(((const ListedRow *)left)->line - ((const ListedRow *)right)->line);
}

RowList *row_list_read(Arena *arena, const char *path) {
    RowList *list = NEW(arena, RowList);
    *list = (RowList){.arena = arena, .path = path};
    CsvReader *csv = open_at_header(arena, path);
    Names cells;
    csv_next(csv, &cells);
    Columns columns = find_columns(arena, cells);
    while (csv_next(csv, &cells))
        add_entry(list, columns, cells, csv_line(csv));
    csv_close(csv);
    SORT_BY(list->entries, compare_by_name);
    return list;
}

static bool is_part_of(const char *id, const char *project, const char *target) {
    size_t length = strlen(id), target_length = strlen(target);
    return (!*project || (starts_with(id, project) && id[strlen(project)] == ':')) &&
           (!*target ||
            (length > target_length && ends_with(id, target) && id[length - target_length - 1] == ':'));
}

const ListedRow *row_list_at(const RowList *list, int index) {
    return index < list->entries.count ? &list->entries.items[index] : NULL;
}

bool listed_row_names(const ListedRow *entry, const char *id, const char *symbol) {
    return entry->is_id ? !strcmp(entry->name, id)
                        : !strcmp(entry->name, symbol) && is_part_of(id, entry->project, entry->target);
}

static bool settle(RowList *list, const char *name, bool is_id, const char *id) {
    ListedRow key = {.name = name}, *first = list->entries.items, *end = first + list->entries.count;
    ListedRow *entry = bsearch(&key, first, (size_t)list->entries.count, sizeof key, compare_by_name);
    while (entry && entry > first && !compare_by_name(entry - 1, &key))
        entry--;
    bool found = false;
    for (; entry && entry < end && !compare_by_name(entry, &key); entry++)
        if (entry->is_id == is_id && (is_id || is_part_of(id, entry->project, entry->target)))
            found = entry->settled = true;
    return found;
}

bool row_list_selects(RowList *list, const char *id, const char *symbol) {
    Arena *arena = list->arena;
    if (!list->entries.count)
        return false;
    PUSH(arena, list->ids, arena_string(arena, id));
    PUSH(arena, list->symbols, arena_string(arena, symbol));
    bool is_named = settle(list, id, true, id);
    return settle(list, symbol, false, id) || is_named;
}

static void report_unknown(const RowList *list, const ListedRow *entry) {
    Arena *arena = list->arena;
    const char *hint = suggestion(arena, entry->name, entry->is_id ? list->ids : list->symbols);
    if (!entry->is_id && names_find(list->symbols, entry->name) >= 0)
        hint = arena_format(arena, " in project '%s' on target '%s'", entry->project, entry->target);
    note("%s:%ld: %s", list->path, entry->line,
         terminal_text(arena, arena_format(arena, "unknown %s '%.200s'%s", entry->is_id ? "row" : "symbol",
                                           entry->name, hint)));
}

void row_list_check(const RowList *list) {
    if (!list->entries.count)
        fail("%s names no rows", list->path);
    VEC(ListedRow) unknown = {0};
    EACH (index, list->entries)
        if (!list->entries.items[index].settled)
            PUSH(list->arena, unknown, list->entries.items[index]);
    if (!unknown.count)
        return;
    SORT_BY(unknown, compare_by_line);
    for (int index = 0; index < MIN(unknown.count, UNKNOWN_SHOWN); index++)
        report_unknown(list, &unknown.items[index]);
    fail("%s: %d of %d entries name no row of the selected corpora and targets", list->path, unknown.count,
         list->entries.count);
}
