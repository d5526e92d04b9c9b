/* Lists of strings, and the nearest of them to a misspelt one. */
#include "util/names.h"

#include "util/message.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

enum { COMPARED_LENGTH = 200 };

int names_find(Names names, const char *name) {
    EACH (index, names)
        if (!strcmp(names.items[index], name))
            return index;
    return -1;
}

int names_intern(Arena *arena, Names *names, const char *name) {
    int index = names_find(*names, name);
    if (index >= 0)
        return index;
    PUSH(arena, *names, arena_string(arena, name));
    return names->count - 1;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void names_intern_all(Arena *arena, Names *names, Names more) {
    EACH (index, more)
        names_intern(arena, names, more.items[index]);
}

void names_sort(Names names) {
    SORT_BY(names, compare_names);
}

bool names_hold_sorted(Names sorted, const char *name) {
    return sorted.count && bsearch(&name, sorted.items, (size_t)sorted.count, sizeof name, compare_names);
}

Names names_split(Arena *arena, const char *text, const char *separators) {
    Names pieces = {0};
    char *rest = NULL;
    for (char *piece = strtok_r(arena_string(arena, text), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest))
        PUSH(arena, pieces, piece);
    return pieces;
}

const char *names_join(Arena *arena, Names names, const char *separator) {
    Text text = {.arena = arena};
    EACH (index, names)
        text_format(&text, "%s%s", index ? separator : "", names.items[index]);
    return text_string(&text);
}

Names catalogue_names(Arena *arena, LbCatalogue catalogue) {
    const LbEntry *entries;
    Names names = {0};
    for (size_t index = 0, count = lb_catalogue(arena, catalogue, &entries); index < count; index++)
        PUSH(arena, names, entries[index].name);
    return names;
}

/* Levenshtein distance, blind to letter case. */
static int edit_distance(const char *left, const char *right) {
    int costs[COMPARED_LENGTH + 1];
    int width = (int)strnlen(right, COMPARED_LENGTH);
    for (int column = 0; column <= width; column++)
        costs[column] = column;
    for (int line = 0; left[line] && line < COMPARED_LENGTH; line++) {
        int diagonal = costs[0]++;
        for (int column = 1; column <= width; column++) {
            int replace =
                diagonal + (tolower((unsigned char)left[line]) != tolower((unsigned char)right[column - 1]));
            diagonal = costs[column];
            costs[column] = MIN(replace, MIN(diagonal, costs[column - 1]) + 1);
        }
    }
    return costs[width];
}

const char *suggestion(Arena *arena, const char *unknown, Names known) {
    const char *nearest = NULL;
    int least = INT_MAX;
    EACH (index, known) {
        /* A name that holds the whole of what was typed ranks just after one slip of the finger. */
        int distance = 2 * edit_distance(unknown, known.items[index]);
        if (strlen(unknown) > 2 && strcasestr(known.items[index], unknown))
            distance = MIN(distance, 3);
        if (distance < least) {
            least = distance;
            nearest = known.items[index];
        }
    }
    return nearest ? arena_format(arena, "; did you mean '%s'?", nearest) : "";
}

int names_require(Arena *arena, Names known, const char *name, const char *complaint) {
    int index = names_find(known, name);
    if (index < 0)
        fail("%s '%s'%s", complaint, name, suggestion(arena, name, known));
    return index;
}

const char *replace_plain(Arena *arena, const char *text, const char *old, const char *new) {
    Text result = {.arena = arena};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        text_append(&result, text, (size_t)(found - text));
        text_add(&result, new);
    }
    text_add(&result, text);
    return result.chars;
}

size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return length;
}

size_t line_start(const char *text, size_t offset) {
    const char *end = memrchr(text, '\n', offset);
    return end ? (size_t)(end + 1 - text) : 0;
}

bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}

const char *shortened(Arena *arena, const char *text, int length) {
    if (strlen(text) <= (size_t)length)
        return text;
    length -= (int)strlen("...");
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return arena_format(arena, "%.*s...", length, text);
}
