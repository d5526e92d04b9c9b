/* Binary search over the lines of a context's index. */
#include "base/context_index.h"

#include <stdio.h>

enum { MAX_KEY = 1024 };

static const char *line_end(const char *at, const char *end) {
    const char *line_break = memchr(at, '\n', (size_t)(end - at));
    return line_break ? line_break : end;
}

static const char *next_line(const char *at, const char *end) {
    at = line_end(at, end);
    return at + (at < end);
}

static int compare_start(const char *line, const char *end, const char *key) {
    size_t length = strlen(key), room = (size_t)(end - line);
    int order = memcmp(line, key, MIN(length, room));
    return order ? order : -(room < length);
}

Index index_find(Index index, const char *kind, const char *name) {
    char key[MAX_KEY];
    if (snprintf(key, sizeof key, "%s%s%s\t", kind, name ? " " : "", name ? name : "") >= MAX_KEY)
        return (Index){index.end, index.end};
    const char *low = index.start, *high = index.end;
    while (low < high) {
        const char *line_break = memrchr(low, '\n', (size_t)(high - low) / 2);
        const char *middle = line_break ? line_break + 1 : low;
        if (compare_start(middle, index.end, key) < 0)
            low = next_line(middle, index.end);
        else
            high = middle;
    }
    for (high = low; high < index.end && !compare_start(high, index.end, key);)
        high = next_line(high, index.end);
    return (Index){low, high};
}

static Fields take_field(Fields *fields) {
    const char *tab =
        fields_left(fields) ? memchr(fields->at, '\t', (size_t)(fields->end - fields->at)) : NULL;
    Fields field = {fields->at, tab ? tab : fields->end};
    fields->at = tab ? tab + 1 : fields->end;
    return field;
}

bool index_next(Index *lines, Fields *fields) {
    *fields = (Fields){lines->start, lines->start};
    if (lines->start == lines->end)
        return false;
    fields->end = line_end(lines->start, lines->end);
    lines->start = next_line(lines->start, lines->end);
    take_field(fields);
    return true;
}

bool index_has(Index index, const char *kind, const char *name) {
    Index lines = index_find(index, kind, name);
    return lines.start != lines.end;
}

bool fields_left(const Fields *fields) {
    return fields->at < fields->end;
}

static const char *copy_of(Arena *arena, Fields span) {
    size_t length = (size_t)(span.end - span.at);
    return memcpy(arena_alloc(arena, length + 1), span.at, length);
}

const char *field_text(Arena *arena, Fields *fields) {
    return copy_of(arena, take_field(fields));
}

int64_t field_number(Fields *fields) {
    Fields field = take_field(fields);
    bool is_negative = fields_left(&field) && *field.at == '-';
    uint64_t number = 0;
    for (const char *digit = field.at + is_negative; digit < field.end; digit++)
        number = 10 * number + (uint64_t)(*digit - '0');
    return (int64_t)(is_negative ? -number : number);
}

PasteSite index_site(Index index, const char *function) {
    Index lines = index_find(index, "site", function);
    Fields fields;
    PasteSite site = {0};
    if (index_next(&lines, &fields)) {
        site.start = field_number(&fields);
        site.end = field_number(&fields);
        site.is_stub = field_number(&fields);
        return site;
    }
    lines = index_find(index, "size", NULL);
    index_next(&lines, &fields);
    site.start = site.end = field_number(&fields);
    return site;
}

const char *index_macro(Arena *arena, Index index, const char *name, int64_t offset) {
    Index lines = index_find(index, "macro", name);
    Fields fields, latest = {0};
    for (int64_t latest_offset = -1; index_next(&lines, &fields);) {
        int64_t from = field_number(&fields);
        if (from <= offset && from > latest_offset) {
            latest_offset = from;
            latest = fields;
        }
    }
    return fields_left(&latest) ? copy_of(arena, latest) : NULL;
}
