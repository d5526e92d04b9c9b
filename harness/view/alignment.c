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

void alignment_print(Arena *arena, const LbAlignedRow *rows, size_t count) {
    Grid grid = grid_new(arena, ">,reference,>,>,candidate");
    for (const LbAlignedRow *row = rows; row < rows + count; row++) {
        Cell mark = marks[row->kind];
        add_side(&grid, row->reference, row->reference_offset, mark.colour);
        grid_text(&grid, mark.text);
        grid_colour(&grid, mark.colour);
        add_side(&grid, row->candidate, row->candidate_offset, mark.colour);
    }
    grid_print(&grid, FORMAT_TEXT);
}
