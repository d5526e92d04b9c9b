/* The --format option, and the pieces of a page that are the same in each format. */
#ifndef VIEW_FORMAT_H
#define VIEW_FORMAT_H

#include "cli/command.h"
#include "util/grid.h"

// clang-format off
#define FORMAT_OPTION {.name = "format", .value = FORMAT_CHOICES, .help = "how to print (default: text)"}
// clang-format on

Format format_chosen(const Arguments *arguments);
/* After a blank line, in text or Markdown. */
void heading_print(Arena *arena, Format format, Colour colour, const char *heading);
/* A label and its value on one line. Nothing if the value is empty. */
void fact_print(Arena *arena, const char *label, const char *value);
/* A heading and its table, and then how many lines were left out of that, if any. */
void section_print(const Grid *grid, Format format, Cell heading, long left_out);
/* Lines of C or of a diff, with control characters made visible. */
void lines_print(Arena *arena, const char *lines, bool is_diff);

#endif
