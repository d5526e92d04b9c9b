/* Tables for standard output: aligned text, CSV or Markdown. */
#ifndef UTIL_GRID_H
#define UTIL_GRID_H

#include "util/names.h"

/* In the order of FORMAT_CHOICES, which is the value of a --format option. */
typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_MARKDOWN } Format;
#define FORMAT_CHOICES "text|csv|markdown"

typedef enum { PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN } Colour;

typedef struct {
    const char *text;
    Colour colour;
} Cell;

typedef struct {
    Arena *arena;
    Names headings;
    VEC(Cell) cells;
    int indent;   /* of aligned text */
    bool is_bare; /* aligned text has no headings */
} Grid;

/* Headings are joined by commas. One that starts with '>' has its column aligned right. */
Grid grid_new(Arena *arena, const char *headings);
/* Cells fill the table line by line. They are escaped when printed. */
void grid_text(Grid *grid, const char *text);
#define grid_cell(grid, ...) grid_text(grid, arena_format((grid)->arena, __VA_ARGS__))
void grid_number(Grid *grid, long number);
void grid_number_if(Grid *grid, bool present, long number);           /* or else empty */
void grid_count(Grid *grid, bool present, long count, Colour if_any); /* likewise, in colour unless it is 0 */
/* Such as "41.5%"; empty when the whole is 0. */
void grid_percent(Grid *grid, long part, long whole);
/* Colours the last cell. */
void grid_colour(Grid *grid, Colour colour);
void grid_print(const Grid *grid, Format format);

/* The text in colour if standard output is a terminal and NO_COLOR is unset or empty. */
const char *coloured(Arena *arena, Colour colour, const char *text);

#endif
