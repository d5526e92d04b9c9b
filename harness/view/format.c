/* The --format option, headings, and blocks of lines. */
#include "view/format.h"

#include "util/escape.h"

#include <stdio.h>

Format format_chosen(const Arguments *arguments) {
    return (Format)option_choice(arguments, "format", FORMAT_TEXT);
}

void heading_print(Arena *arena, Format format, Colour colour, const char *heading) {
    if (format == FORMAT_MARKDOWN)
        printf("\n### %s\n\n", markdown_text(arena, heading));
    else
        printf("\n%s\n", coloured(arena, colour, terminal_text(arena, heading)));
}

void fact_print(Arena *arena, const char *label, const char *value) {
    if (*value)
        printf("%-12s%s\n", label, terminal_text(arena, value));
}

void section_print(const Grid *grid, Format format, Cell heading, long left_out) {
    heading_print(grid->arena, format, heading.colour, heading.text);
    grid_print(grid, format);
    if (left_out > 0)
        printf("%sand %ld more\n", format == FORMAT_TEXT ? "  " : "\n", left_out);
}

static Colour diff_colour(const char *line) {
    if (starts_with(line, "--- ") || starts_with(line, "+++ "))
        return BOLD;
    return *line == '+' ? GREEN : *line == '-' ? RED : *line == '@' ? CYAN : PLAIN;
}

void lines_print(Arena *arena, const char *lines, bool is_diff) {
    while (*lines) {
        Colour colour = is_diff ? diff_colour(lines) : PLAIN;
        for (bool line_ended = false; !line_ended;) {
            size_t length = strcspn(lines, "\t\n");
            fputs(coloured(arena, colour,
                           terminal_text(arena, arena_format(arena, "%.*s", (int)length, lines))),
                  stdout);
            line_ended = lines[length] != '\t';
            putchar(line_ended ? '\n' : '\t');
            lines += length + (lines[length] != '\0');
        }
    }
}
