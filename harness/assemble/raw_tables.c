/* Disassemblers name a label after its address, so a number near such labels can be written as one of them
 * plus a distance. Only a run of words is taken for a table, since any single word may be a constant. */
#include "assemble/raw_tables.h"

#include "util/pattern.h"

#include <stdlib.h>

/* How far a case may lie after the nearest label, and from its table in the same section. */
enum { LABEL_REACH = 0x1000, FUNCTION_REACH = 0x8000 };

/* A label, with the address that ends its name or stands in a comment after it; or a word. */
#define LABEL                                                                                                \
    "[.\\w]*?(?<=[_L])[[:xdigit:]]{7,8}:|\\w+:\\h*@\\h*0x[[:xdigit:]]{7,8}\\b|(?<=label "                    \
    ")[.\\w]*?[_L][[:xdigit:]]{8}\\b"
#define WORD "\\.(?:4byte|word|long)\\h+\\K[.\\w]+(?=\\h*(?:[@#]|/\\*|$))"

typedef struct {
    TextSpan span;
    bool is_label, is_raw, is_entry;
    bool follows_word; /* with nothing but comments in between */
    uint32_t address;
} Item;

typedef VEC(Item) Items;

static uint32_t number_ending(const char *text, TextSpan span) {
    size_t end = span.end - (text[span.end - 1] == ':'), start = end;
    while (start > span.start && end - start < 8 && strchr("0123456789abcdefABCDEF", text[start - 1]))
        start--;
    return (uint32_t)strtoul(text + start, NULL, 16);
}

static Items read_items(Arena *arena, const char *text) {
    Pattern *pattern = pattern_compile("liftbench", "(?m)(?<![.\\w])(?:" LABEL "|" WORD ")");
    Pattern *gap = pattern_compile("liftbench", "\\G(?:\\s|[@#].*|/\\*.*?\\*/)*+\\.\\w+\\h+\\z");
    Items items = {0};
    size_t length = strlen(text);
    for (TextSpan span = {0}; pattern_next(pattern, text, length, &span);) {
        bool is_label = span.start < 6 || text[span.end - 1] == ':' ||
                        memchr(text + span.start, '@', span.end - span.start) ||
                        starts_with(text + span.start - 6, "label ");
        bool follows_word = items.count && !is_label && !LAST(items).is_label &&
                            pattern_next(gap, text, span.start, &(TextSpan){0, LAST(items).span.end});
        PUSH(arena, items,
             (Item){span, is_label, starts_with(text + span.start, "0x"), false, follows_word,
                    number_ending(text, span)});
    }
    pattern_free(pattern);
    pattern_free(gap);
    return items;
}

static int compare_addresses(const void *left, const void *right) {
    uint32_t a = ((const Item *)left)->address, b = ((const Item *)right)->address;
    return (a > b) - (a < b);
}

/* The last at or before the address, if it is near. */
static const Item *label_before(Items labels, uint32_t address) {
    int low = 0;
    for (int high = labels.count; low < high;) {
        int middle = (low + high) / 2;
        if (labels.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address - labels.items[low - 1].address < LABEL_REACH ? &labels.items[low - 1] : NULL;
}

/* Every word of the run must be a case. A table among code may point past the last label, and only at what is
 * near; one in a section of its own must hit labels. */
static void mark_run(Items items, Items labels, int first, int end) {
    uint32_t table = first ? items.items[first - 1].address : 0;
    for (int index = first; index < end; index++) {
        uint32_t address = items.items[index].address;
        const Item *label = label_before(labels, address);
        bool is_near = address - table + FUNCTION_REACH < 2 * FUNCTION_REACH &&
                       address - table >= 4U * (uint32_t)(end - first);
        if (address % 2 || !label || (label->address != address && !is_near))
            return;
    }
    for (int index = first; index < end; index++)
        items.items[index].is_entry = end - first > 1;
}

static void mark_pointers(Arena *arena, Items items) {
    Items tables = {0};
    for (int index = 1; index < items.count; index++)
        if (items.items[index - 1].is_label && items.items[index].is_entry)
            PUSH(arena, tables, items.items[index - 1]);
    if (!tables.count)
        return;
    SORT_BY(tables, compare_addresses);
    EACH (index, items) {
        const Item *table = label_before(tables, items.items[index].address);
        items.items[index].is_entry |= table && table->address == items.items[index].address;
    }
}

const char *label_raw_tables(Arena *arena, const char *text) {
    if (!text_matches(text, "\\bmov\\h+(pc|r15)\\h*,\\h*r\\d|\\bjr\\h+\\$(?!ra|31)|\\bbctr\\b"))
        return text;
    Items items = read_items(arena, text), labels = {0};
    EACH (index, items)
        if (items.items[index].is_label && !starts_with(text + items.items[index].span.start, "jtbl"))
            PUSH(arena, labels, items.items[index]);
    if (!labels.count)
        return text;
    SORT_BY(labels, compare_addresses);
    for (int first = 0, end = 1; end <= items.count; end++)
        if (end == items.count || !items.items[end].follows_word) {
            mark_run(items, labels, first, end);
            first = end;
        }
    mark_pointers(arena, items);
    Text result = {.arena = arena};
    size_t copied = 0;
    EACH (index, items) {
        Item item = items.items[index];
        const Item *label = item.is_entry && item.is_raw ? label_before(labels, item.address) : NULL;
        if (!label)
            continue;
        const char *name = text + label->span.start;
        text_append(&result, text + copied, item.span.start - copied);
        text_format(&result, "%.*s + %u", (int)strcspn(name, ": \t,\n"), name, item.address - label->address);
        copied = item.span.end;
    }
    text_add(&result, text + copied);
    return text_string(&result);
}
