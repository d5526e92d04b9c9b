/* Two functions' instructions side by side. */
#include "view/alignment.h"

#include "util/grid.h"

static const Cell marks[] = {
    [LB_ROW_SAME] = {"", PLAIN},        [LB_ROW_REGISTER] = {"r", YELLOW}, [LB_ROW_IMMEDIATE] = {"i", YELLOW},
    [LB_ROW_REFERENCE] = {"s", YELLOW}, [LB_ROW_BRANCH] = {"b", YELLOW},   [LB_ROW_REPLACED] = {"|", CYAN},
    [LB_ROW_INSERTED] = {">", GREEN},   [LB_ROW_DELETED] = {"<", RED}};

static void add_side(Grid *grid, const char *instruction, uint32_t offset, Colour colour) {
    grid_text(grid, instruction ? arena_format(grid->arena, "%x", offset) : "");
    grid_colour(grid, DIM);
    grid_text(grid, instruction ? instruction : "");
    grid_colour(grid, colour);
}

/* NULL past the end. */
static const char *numbered_line(Arena *arena, const char *source, uint32_t number) {
    for (uint32_t line = 1; source && line < number; line++)
        source = strchr(source, '\n') ? strchr(source, '\n') + 1 : NULL;
    source = source ? source + strspn(source, " \t") : NULL;
    return source ? arena_format(arena, "%u: %.*s", number, (int)strcspn(source, "\r\n"), source) : NULL;
}

void alignment_print(Arena *arena, const LbAlignedRow *rows, size_t count, const char *source) {
    bool has_lines = source && count && rows[0].line;
    Grid grid = grid_new(arena, has_lines ? ">,reference,>,>,candidate,C" : ">,reference,>,>,candidate");
    uint32_t shown = 0;
    for (const LbAlignedRow *row = rows; row < rows + count; row++) {
        Cell mark = marks[row->kind];
        add_side(&grid, row->reference, row->reference_offset, mark.colour);
        grid_text(&grid, mark.text);
        grid_colour(&grid, mark.colour);
        add_side(&grid, row->candidate, row->candidate_offset, mark.colour);
        uint32_t line = row->kind == LB_ROW_SAME ? 0 : row->line;
        const char *text = line && line != shown ? numbered_line(arena, source, line) : NULL;
        if (has_lines)
            grid_text(&grid, text ? text : "");
        shown = line;
    }
    grid_print(&grid, FORMAT_TEXT);
}
