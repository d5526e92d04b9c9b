/* The list that --rows takes. Its header is the first line with a `row` or a `symbol` cell, and
 * that line also gives the separator. */
#include "store/row_list.h"

#include "store/csv_reader.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

enum { LIST_LIMIT = 64 << 20, HEADER_SEARCH_LINES = 100, UNKNOWN_SHOWN = 10 };

#define SEPARATORS ",;\t|"

typedef struct {
    const char *name;
    const char *project, *target; /* narrow a symbol, unless empty */
    long line;
    bool is_id;
    bool settled; /* it named a row, or a diff says that its row was removed */
} Entry;

struct RowList {
    Arena *arena;
    const char *path;
    VEC(Entry) entries; /* by name */
    Names ids, symbols; /* on offer */
};

typedef struct {
    int row, symbol, project, target, change;
} Columns;

/* Spreadsheets and web pages pad with no-break spaces as well. */
static const char *trimmed(Arena *arena, const char *cell, const char *padding) {
    static const char no_break_space[] = "\xc2\xa0";
    while (starts_with(cell, no_break_space) || (*cell && strchr(padding, *cell)))
        cell += *cell == *no_break_space ? 2 : 1;
    char *copy = arena_string(arena, cell);
    for (char *end = copy + strlen(copy); end > copy; *end = '\0') {
        if (strchr(padding, end[-1]))
            end--;
        else if (end - copy >= 2 && !strcmp(end - 2, no_break_space))
            end -= 2;
        else
            break;
    }
    return copy;
}

static int column_named(Arena *arena, Names cells, const char *name) {
    EACH (index, cells)
        if (!strcasecmp(trimmed(arena, cells.items[index], " \t\""), name))
            return index;
    return -1;
}

static Columns find_columns(Arena *arena, Names cells) {
    return (Columns){column_named(arena, cells, "row"), column_named(arena, cells, "symbol"),
                     column_named(arena, cells, "project"), column_named(arena, cells, "target"),
                     column_named(arena, cells, "change")};
}

/* The separator that stands next to a `row` or `symbol` cell in this line, or 0. */
static char header_separator(Arena *arena, const char *line) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Names cells = names_split(arena, line, (char[]){*separator, '\0'});
        Columns columns = find_columns(arena, cells);
        bool is_header = columns.row >= 0 || columns.symbol >= 0;
        if (is_header && (strchr(line, *separator) || !strpbrk(line, SEPARATORS)))
            return *separator;
    }
    return 0;
}

static CsvReader *open_at_header(Arena *arena, const char *path) {
    Bytes file = file_read(arena, path, LIST_LIMIT);
    if (strlen(file.data) != file.size)
        fail("%s is not UTF-8 text (it may be UTF-16 or a workbook); save it as CSV UTF-8", path);
    const char *text = file.data + (starts_with(file.data, "\xef\xbb\xbf") ? 3 : 0);
    for (long line = 1; *text && line <= HEADER_SEARCH_LINES; line++) {
        size_t length = strcspn(text, "\r\n");
        char separator = header_separator(arena, arena_format(arena, "%.*s", (int)MIN(length, 65536U), text));
        if (separator)
            return csv_open_bytes(path, (Bytes){text, strlen(text)}, separator, line);
        text += length + (starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    fail("%s has no header line with a 'row' or a 'symbol' column; separate columns with commas, "
         "semicolons or tabs",
         path);
}

static const char *cell_at(Arena *arena, Names cells, int column) {
    return column >= 0 && column < cells.count ? trimmed(arena, cells.items[column], " \t\r\n") : "";
}

static void add_entry(RowList *list, Columns columns, Names cells, long line) {
    Arena *arena = list->arena;
    const char *id = cell_at(arena, cells, columns.row);
    Entry entry = {.name = *id ? id : cell_at(arena, cells, columns.symbol),
                   .project = cell_at(arena, cells, columns.project),
                   .target = cell_at(arena, cells, columns.target),
                   .line = line,
                   .is_id = *id != '\0',
                   .settled = !strcasecmp(cell_at(arena, cells, columns.change), "removed")};
    /* A repeated header names a row only if one has that name. */
    entry.settled |= !strcasecmp(entry.name, entry.is_id ? "row" : "symbol");
    if (*entry.name)
        PUSH(arena, list->entries, entry);
}

static int compare_by_name(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->name, ((const Entry *)right)->name);
}

static int compare_by_line(const void *left, const void *right) {
    return (int)(((const Entry *)left)->line - ((const Entry *)right)->line);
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
    if (!list->entries.count)
        fail("%s names no rows", path);
    qsort(list->entries.items, (size_t)list->entries.count, sizeof(Entry), compare_by_name);
    return list;
}

static bool is_part_of(const char *id, const char *project, const char *target) {
    size_t length = strlen(id), target_length = strlen(target);
    return (!*project || (starts_with(id, project) && id[strlen(project)] == ':')) &&
           (!*target ||
            (length > target_length && ends_with(id, target) && id[length - target_length - 1] == ':'));
}

static bool settle(RowList *list, const char *name, bool is_id, const char *id) {
    Entry key = {.name = name}, *first = list->entries.items, *end = first + list->entries.count;
    Entry *entry = bsearch(&key, first, (size_t)list->entries.count, sizeof key, compare_by_name);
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
    PUSH(arena, list->ids, arena_string(arena, id));
    PUSH(arena, list->symbols, arena_string(arena, symbol));
    bool selected = settle(list, id, true, id);
    selected |= settle(list, symbol, false, id);
    /* A symbol defined twice answers to `symbol@unit`, and both of them to the bare symbol. */
    const char *first = strchr(id, ':'), *last = strrchr(id, ':');
    if (first != last && strchr(first, '@')) {
        selected |= settle(list, arena_format(arena, "%.*s", (int)(last - first - 1), first + 1), false, id);
        selected |=
            settle(list, arena_format(arena, "%.*s", (int)strcspn(first + 1, "@"), first + 1), false, id);
    }
    return selected;
}

static void report_unknown(const RowList *list, const Entry *entry) {
    Arena *arena = list->arena;
    const char *hint = suggestion(arena, entry->name, entry->is_id ? list->ids : list->symbols);
    if (!entry->is_id && names_find(list->symbols, entry->name) >= 0)
        hint = arena_format(arena, " in project '%s' on target '%s'", entry->project, entry->target);
    note("%s:%ld: %s", list->path, entry->line,
         terminal_text(arena, arena_format(arena, "unknown %s '%.200s'%s", entry->is_id ? "row" : "symbol",
                                           entry->name, hint)));
}

void row_list_check(const RowList *list) {
    VEC(Entry) unknown = {0};
    EACH (index, list->entries)
        if (!list->entries.items[index].settled)
            PUSH(list->arena, unknown, list->entries.items[index]);
    if (!unknown.count)
        return;
    qsort(unknown.items, (size_t)unknown.count, sizeof(Entry), compare_by_line);
    for (int index = 0; index < MIN(unknown.count, UNKNOWN_SHOWN); index++)
        report_unknown(list, &unknown.items[index]);
    fail("%s: %d of %d entries name no row of the selected corpora and targets", list->path, unknown.count,
         list->entries.count);
}
