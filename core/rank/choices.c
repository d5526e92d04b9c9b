#include "rank/choices.h"

#include "rank/registry.h"

#include <ctype.h>
#include <stdlib.h>

static int by_site_then_option(const void *left, const void *right) {
    int order = site_compare(left, right);
    return order ? order : ((const Site *)right)->option - ((const Site *)left)->option;
}

Sites sites_sorted(Arena *arena, const Sites *asked) {
    if (!asked->count)
        return (Sites){0};
    Sites sorted = {arena_copy(arena, asked->items, sizeof(Site) * (size_t)asked->count), 1, asked->count};
    qsort(sorted.items, (size_t)asked->count, sizeof(Site), by_site_then_option);
    for (int i = 1; i < asked->count; i++) {
        Site *last = &LAST(sorted), next = sorted.items[i];
        if (site_compare(last, &next)) {
            sorted.items[sorted.count++] = next;
            continue;
        }
        last->options = MAX(last->options, next.options);
        last->from = MIN(last->from, next.from);
        last->to = MAX(last->to, next.to);
    }
    return sorted;
}

Sites sites_taken(Arena *arena, const Sites *sites) {
    Sites taken = {0};
    EACH (i, *sites)
        if (sites->items[i].option)
            choices_set(arena, &taken, sites->items[i]);
    return taken;
}

void choices_set(Arena *arena, Sites *chosen, Site site) {
    Site *known = site_find(chosen, &site);
    if (known) {
        *known = site;
        return;
    }
    PUSH(arena, *chosen, site);
    int place = chosen->count - 1;
    for (; place && site_compare(&chosen->items[place - 1], &site) > 0; place--)
        chosen->items[place] = chosen->items[place - 1];
    chosen->items[place] = site;
}

/* Operations go by name, so that a stored choice outlives a change to the opcode table. */
static void name_part(Text *text, uint32_t part) {
    if (part >= SITE_OF_PARAMETER)
        text_format(text, ".in%u", part - SITE_OF_PARAMETER);
    else if (part >= SITE_OF_OPERATION)
        text_format(text, ".%s", op_info[part - SITE_OF_OPERATION].text);
    else if (part)
        text_format(text, ".%u", part);
}

const char *choices_name(Arena *arena, const Sites *chosen) {
    Text text = {.arena = arena};
    EACH (i, *chosen) {
        const Site *site = &chosen->items[i];
        text_format(&text, "%s%s@%x", text.length ? " " : "", site->variation->name, site->at);
        name_part(&text, site->part);
        if (site->option > 1)
            text_format(&text, ":%d", site->option);
    }
    return text_string(&text);
}

static bool read_number(const char *digits, int base, uint32_t limit, uint32_t *number) {
    char *end = NULL;
    unsigned long value = strtoul(digits, &end, base);
    *number = (uint32_t)value;
    return isxdigit((unsigned char)*digits) && !*end && value < limit;
}

static bool read_part(const char *word, uint32_t *part) {
    for (uint32_t op = 0; op < OP_COUNT; op++)
        if (strcmp(word, op_info[op].text) == 0) {
            *part = SITE_OF_OPERATION + op;
            return true;
        }
    bool is_parameter = strncmp(word, "in", 2) == 0;
    /* A local with no home has the largest part of all. */
    uint32_t limit = is_parameter ? UINT32_MAX - SITE_OF_PARAMETER + 1 : SITE_OF_OPERATION;
    bool is_read = read_number(word + (is_parameter ? 2 : 0), 10, limit, part);
    *part += is_parameter ? SITE_OF_PARAMETER : 0;
    return is_read;
}

/* Ends the word at the mark, and returns what followed it, or NULL. */
static char *cut_at(char *word, char mark) {
    char *found = strchr(word, mark);
    if (!found)
        return NULL;
    *found = 0;
    return found + 1;
}

static const char *read_choice(Arena *arena, const char *text, Sites *chosen) {
    char *word = arena_string(arena, text);
    const char *option = cut_at(word, ':'), *part = cut_at(word, '.'), *at = cut_at(word, '@');
    Site site = {.variation = variation_named(word)};
    uint32_t number = 1;
    if (!at || !read_number(at, 16, UINT32_MAX, &site.at) || (part && !read_part(part, &site.part)) ||
        (option && !read_number(option, 10, INT32_MAX, &number)))
        return arena_format(arena, "'%.80s' is not a choice such as flip-join@1c", text);
    if (!site.variation)
        return arena_format(arena, "there is no variation '%.80s'", word);
    if (site_find(chosen, &site))
        return arena_format(arena, "the site of '%.80s' is named twice", text);
    site.option = (int)number;
    if (number)
        choices_set(arena, chosen, site);
    return NULL;
}

const char *choices_read(Arena *arena, const char *name, Sites *chosen) {
    static const char separators[] = " \t\r\n,";
    const char *first_fault = NULL;
    char *rest = arena_string(arena, name);
    for (char *word = rest; *word; word++)
        *word = (char)tolower((unsigned char)*word);
    for (const char *word; (word = strtok_r(rest, separators, &rest));) {
        const char *fault = read_choice(arena, word, chosen);
        first_fault = first_fault ? first_fault : fault;
    }
    return first_fault;
}
