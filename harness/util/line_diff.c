/* The unified diff of two texts, by their longest common run of lines. */
#include "util/line_diff.h"

#include "util/names.h"

/* Past the limit, the part between the common head and tail is shown as replaced whole. */
enum { CONTEXT = 3, CELL_LIMIT = 16 << 20 };

typedef struct {
    const char *text;
    char sign; /* ' ', '-' or '+' */
} Line;

typedef VEC(Line) Lines;

static Names split_lines(Arena *arena, const char *text) {
    Names lines = {0};
    for (char *rest = arena_string(arena, text); rest && *rest;)
        PUSH(arena, lines, strsep(&rest, "\n"));
    return lines;
}

static void add_lines(Arena *arena, Lines *script, Names from, int start, int end, char sign) {
    for (int index = start; index < end; index++)
        PUSH(arena, *script, (Line){from.items[index], sign});
}

/* For each pair of positions from the start on, how many lines the two remainders have in common. */
static uint16_t *common_lengths(Names before, Names after, int start, size_t width) {
    uint16_t *lengths = calloc((size_t)(before.count - start + 1) * width, sizeof *lengths);
    if (!lengths)
        abort();
    for (int old = before.count - 1; old >= start; old--) {
        for (int new = after.count - 1; new >= start; new --) {
            uint16_t *cell = &lengths[(size_t)(old - start) * width + (size_t)(new - start)];
            *cell = !strcmp(before.items[old], after.items[new]) ? (uint16_t)(cell[width + 1] + 1)
                                                                 : MAX(cell[width], cell[1]);
        }
    }
    return lengths;
}

static void add_middle(Arena *arena, Lines *script, Names before, Names after, int start) {
    int old = start, new = start;
    size_t width = (size_t)(after.count - start) + 1;
    bool affordable = (size_t)(before.count - start) * width <= CELL_LIMIT;
    uint16_t *lengths = affordable ? common_lengths(before, after, start, width) : NULL;
    while (lengths && old < before.count && new < after.count) {
        const uint16_t *cell = &lengths[(size_t)(old - start) * width + (size_t)(new - start)];
        bool kept = !strcmp(before.items[old], after.items[new]), dropped = !kept && cell[width] >= cell[1];
        PUSH(arena, *script,
             (Line){dropped ? before.items[old] : after.items[new], kept      ? ' '
                                                                    : dropped ? '-'
                                                                              : '+'});
        old += kept || dropped;
        new += !dropped;
    }
    free(lengths);
    add_lines(arena, script, before, old, before.count, '-');
    add_lines(arena, script, after, new, after.count, '+');
}

static Lines edit_script(Arena *arena, Names before, Names after) {
    int head = 0, whole = before.count;
    while (head < MIN(before.count, after.count) && !strcmp(before.items[head], after.items[head]))
        head++;
    while (head < MIN(before.count, after.count) && !strcmp(LAST(before), LAST(after))) {
        before.count--;
        after.count--;
    }
    Lines script = {0};
    add_lines(arena, &script, before, 0, head, ' ');
    add_middle(arena, &script, before, after, head);
    add_lines(arena, &script, before, before.count, whole, ' ');
    return script;
}

static int hunk_end(Lines script, int first_change) {
    int last_change = first_change;
    for (int index = first_change; index < script.count && index <= last_change + 2 * CONTEXT + 1; index++)
        if (script.items[index].sign != ' ')
            last_change = index;
    return MIN(script.count, last_change + 1 + CONTEXT);
}

static void add_range(Text *text, Lines script, int start, int end, char sign) {
    int earlier = 0, inside = 0;
    for (int index = 0; index < end; index++)
        if (script.items[index].sign == ' ' || script.items[index].sign == sign)
            ++*(index < start ? &earlier : &inside);
    text_format(text, " %c%d,%d", sign, earlier + (inside > 0), inside);
}

const char *line_diff(Arena *arena, const char *before, const char *after) {
    Lines script = edit_script(arena, split_lines(arena, before), split_lines(arena, after));
    Text text = {.arena = arena};
    EACH (index, script) {
        if (script.items[index].sign == ' ')
            continue;
        int start = MAX(0, index - CONTEXT), end = hunk_end(script, index);
        text_add(&text, "@@");
        add_range(&text, script, start, end, '-');
        add_range(&text, script, start, end, '+');
        text_add(&text, " @@\n");
        for (const Line *line = script.items + start; line < script.items + end; line++)
            text_format(&text, "%c%s\n", line->sign, line->text);
        index = end - 1;
    }
    return text_string(&text);
}
