/* liftbench summary */
#include "analysis/summary.h"
#include "util/message.h"
#include "view/format.h"

static Grouping read_grouping(Arena *arena, const char *list) {
    Names known = {0}, seen = {0}, asked = names_split(arena, list, ", ");
    for (int key = 0; key < BY_COUNT; key++)
        PUSH(arena, known, group_key_names[key]);
    Grouping grouping = {0};
    EACH (index, asked) {
        int key = names_require(arena, known, asked.items[index], "summary: cannot group by");
        grouping.keys[names_intern(arena, &seen, asked.items[index])] = (GroupKey)key;
    }
    grouping.count = seen.count;
    return grouping;
}

static int run_summary(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    Grouping grouping = read_grouping(arena, option_text(arguments, "by", "project,target"));
    const Run *run = run_open(arena, arguments->operands.items[0]);
    Grid grid = summary_grid(arena, rows_selected(arguments, run), grouping);
    grid_print(&grid, format_chosen(arguments));
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "by",
     .value = "KEYS",
     .help = "any of project, target, size, loops and unit, joined by commas (default: project,target)"},
    FORMAT_OPTION,
    FILTER_OPTIONS,
    {0},
};

const Command summary_command = {
    .name = "summary",
    .operands = "RUN",
    .summary = "count a run's outcomes by project, target, size or loops",
    .details = "The rate is the share of functions that match, and code is their share of the bytes. The "
               "goto column is the share of matches whose C has a goto.",
    .example = "liftbench summary reports/latest --by project,size",
    .options = options,
    .run = run_summary,
};
