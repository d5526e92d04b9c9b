/* Tables for standard output: aligned text, CSV or Markdown. */
#include "util/grid.h"

#include "util/escape.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { GUTTER = 2 };

const char *coloured(Arena *arena, Colour colour, const char *text) {
    static const int codes[] = {[BOLD] = 1, [DIM] = 2, [RED] = 31, [GREEN] = 32, [YELLOW] = 33, [CYAN] = 36};
    const char *no_colour = getenv("NO_COLOR");
    if (colour == PLAIN || !*text || (no_colour && *no_colour) || !isatty(STDOUT_FILENO))
        return text;
    return arena_format(arena, "\033[%dm%s\033[0m", codes[colour], text);
}

static bool aligns_right(const Grid *grid, int column) {
    return grid->headings.items[column][0] == '>';
}

Grid grid_new(Arena *arena, const char *headings) {
    Grid grid = {.arena = arena, .headings = names_split(arena, headings, ",")};
    EACH (column, grid.headings)
        PUSH(arena, grid.cells, (Cell){grid.headings.items[column] + aligns_right(&grid, column), BOLD});
    return grid;
}

void grid_text(Grid *grid, const char *text) {
    PUSH(grid->arena, grid->cells, (Cell){arena_string(grid->arena, text), PLAIN});
}

void grid_number(Grid *grid, long number) {
    grid_cell(grid, "%ld", number);
}

void grid_number_if(Grid *grid, bool present, long number) {
    grid_text(grid, present ? arena_format(grid->arena, "%ld", number) : "");
}

void grid_count(Grid *grid, bool present, long count, Colour if_any) {
    grid_number_if(grid, present, count);
    grid_colour(grid, count ? if_any : PLAIN);
}

void grid_percent(Grid *grid, long part, long whole) {
    if (whole)
        grid_cell(grid, "%.1f%%", 100.0 * (double)part / (double)whole);
    else
        grid_text(grid, "");
}

void grid_colour(Grid *grid, Colour colour) {
    LAST(grid->cells).colour = colour;
}

static int character_count(const char *utf8) {
    int count = 0;
    for (; *utf8; utf8++)
        count += ((unsigned char)*utf8 & 0xc0) != 0x80;
    return count;
}

static void print_aligned(const Grid *grid) {
    int columns = grid->headings.count;
    int *widths = NEW_ARRAY(grid->arena, int, columns);
    const char **shown = NEW_ARRAY(grid->arena, const char *, grid->cells.count);
    int first = grid->is_bare ? columns : 0;
    for (int index = first; index < grid->cells.count; index++) {
        shown[index] = terminal_text(grid->arena, grid->cells.items[index].text);
        widths[index % columns] = MAX(widths[index % columns], character_count(shown[index]));
    }
    int blanks = 0; /* held back, so that no line ends in them */
    for (int index = first; index < grid->cells.count; index++) {
        int column = index % columns, padding = widths[column] - character_count(shown[index]);
        blanks = column ? blanks + (widths[column] ? GUTTER : 0) : grid->indent;
        blanks += aligns_right(grid, column) ? padding : 0;
        if (*shown[index]) {
            printf("%*s%s", blanks, "", coloured(grid->arena, grid->cells.items[index].colour, shown[index]));
            blanks = 0;
        }
        blanks += aligns_right(grid, column) ? 0 : padding;
        if (column == columns - 1)
            putchar('\n');
    }
}

static void print_csv(const Grid *grid) {
    Text text = {.arena = grid->arena};
    EACH (index, grid->cells) {
        csv_add_field(&text, grid->cells.items[index].text);
        text_add(&text, (index + 1) % grid->headings.count ? "," : "\n");
    }
    fputs(text_string(&text), stdout);
}

static void print_markdown(const Grid *grid) {
    EACH (index, grid->cells) {
        printf("| %s %s", markdown_text(grid->arena, grid->cells.items[index].text),
               (index + 1) % grid->headings.count ? "" : "|\n");
        if (index + 1 != grid->headings.count)
            continue;
        EACH (column, grid->headings)
            fputs(aligns_right(grid, column) ? "| ---: " : "| --- ", stdout);
        puts("|");
    }
}

void grid_print(const Grid *grid, Format format) {
    switch (format) {
    case FORMAT_TEXT: print_aligned(grid); break;
    case FORMAT_CSV: print_csv(grid); break;
    case FORMAT_MARKDOWN: print_markdown(grid); break;
    }
}
