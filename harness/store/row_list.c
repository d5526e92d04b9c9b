/* The list that --rows takes. Its header is the first line with a `row` or a `symbol` cell, and
 * that line also gives the separator. */
#include "store/row_list.h"

#include "store/csv_reader.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/pattern.h"

#include <csv.h>

enum { LIST_LIMIT = 64 << 20, UNKNOWN_SHOWN = 10 };

#define BLANKS " \t\r\n"

/* libcsv trims only outside quotes. */
static const char *trimmed(Arena *arena, const char *cell) {
    cell += strspn(cell, BLANKS);
    const char *end = cell + strlen(cell);
    while (end > cell && strchr(BLANKS, end[-1]))
        end--;
    return arena_slice(arena, cell, end);
}

static bool is_heading(const char *cell, const char *name) {
    cell += strspn(cell, BLANKS);
    return !strncasecmp(cell, name, strlen(name)) &&
           !cell[strlen(name) + strspn(cell + strlen(name), BLANKS)];
}

static void note_key_heading(void *cell, size_t size, void *is_header) {
    *(bool *)is_header |= size && (is_heading(cell, "row") || is_heading(cell, "symbol"));
}

/* The separator under which the line is a header, or 0. A title need not be CSV, so this is not strict. */
static char header_separator(const char *line, size_t length) {
    for (const char *separator = "\t;|,"; *separator; separator++) {
        if (*separator != ',' && !memchr(line, *separator, length))
            continue;
        struct csv_parser parser;
        bool is_header = false;
        csv_init(&parser, CSV_APPEND_NULL);
        csv_set_delim(&parser, (unsigned char)*separator);
        csv_parse(&parser, line, length, note_key_heading, NULL, &is_header);
        csv_fini(&parser, note_key_heading, NULL, &is_header);
        csv_free(&parser);
        if (is_header)
            return *separator;
    }
    return 0;
}

static CsvReader *open_at_header(Arena *arena, const char *path) {
    Bytes file = file_read(arena, path, LIST_LIMIT);
    if (strlen(file.data) != file.size)
        fail("%s is not UTF-8 text (it may be UTF-16 or a workbook); save it as CSV UTF-8", path);
    /* Spreadsheets and web pages add a byte order mark, and pad with no-break spaces. */
    const char *text = text_replace(arena, file.data, "\\A\xef\xbb\xbf|\xc2\xa0", " ");
    for (long line = 1; *text; line++) {
        size_t length = strcspn(text, "\r\n");
        char separator = header_separator(text, length);
        if (separator)
            return csv_open_bytes(path, (Bytes){text, strlen(text)}, separator, line);
        text += length + (starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    fail("%s has no header line with a 'row' or a 'symbol' column; separate columns with commas, "
         "semicolons or tabs",
         path);
}

static const char *cell_under(Arena *arena, Names header, Names cells, const char *name) {
    for (int column = 0; column < MIN(header.count, cells.count); column++)
        if (is_heading(header.items[column], name))
            return trimmed(arena, cells.items[column]);
    return "";
}

static void add_entry(RowList *list, Names header, Names cells, long line) {
    Arena *arena = list->arena;
    const char *id = cell_under(arena, header, cells, "row");
    ListedRow entry = {.name = *id ? id : cell_under(arena, header, cells, "symbol"),
                       .project = cell_under(arena, header, cells, "project"),
                       .target = cell_under(arena, header, cells, "target"),
                       .reason = cell_under(arena, header, cells, "reason"),
                       .line = line,
                       .is_id = strchr(id, ':') != NULL,
                       .settled = !strcasecmp(cell_under(arena, header, cells, "change"), "removed")};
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
    Names cells, header = {0};
    csv_next(csv, &cells);
    EACH (index, cells)
        PUSH(arena, header, arena_string(arena, cells.items[index]));
    while (csv_next(csv, &cells))
        add_entry(list, header, cells, csv_line(csv));
    csv_close(csv);
    SORT_BY(list->entries, compare_by_name);
    return list;
}

bool listed_row_names(const ListedRow *entry, const char *id, const char *symbol) {
    if (entry->is_id)
        return !strcmp(entry->name, id);
    return !strcmp(entry->name, symbol) &&
           (!*entry->project || (starts_with(id, entry->project) && id[strlen(entry->project)] == ':')) &&
           (!*entry->target || (strchr(id, ':') && !strcmp(strrchr(id, ':') + 1, entry->target)));
}

static bool settle(RowList *list, const char *name, const char *id, const char *symbol) {
    ListedRow key = {.name = name}, *first = list->entries.items, *end = first + list->entries.count;
    ListedRow *entry = bsearch(&key, first, (size_t)list->entries.count, sizeof key, compare_by_name);
    while (entry && entry > first && !compare_by_name(entry - 1, &key))
        entry--;
    bool found = false;
    for (; entry && entry < end && !compare_by_name(entry, &key); entry++)
        if (listed_row_names(entry, id, symbol))
            found = entry->settled = true;
    return found;
}

bool row_list_selects(RowList *list, const char *id, const char *symbol) {
    Arena *arena = list->arena;
    if (!list->entries.count)
        return false;
    PUSH(arena, list->ids, arena_string(arena, id));
    PUSH(arena, list->symbols, arena_string(arena, symbol));
    bool is_named = settle(list, id, id, symbol);
    return settle(list, symbol, id, symbol) || is_named;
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
