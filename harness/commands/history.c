/* liftbench history */
#include "analysis/compare.h"
#include "analysis/summary.h"
#include "util/files.h"
#include "util/message.h"
#include "view/format.h"

#include <stdlib.h>

enum { BAR_WIDTH = 20, COMMIT_WIDTH = 10, DATE_WIDTH = 10, CLOCK_WIDTH = 8 };

typedef struct {
    const char *name, *folder;
    Settings settings;
} Listed;

typedef VEC(Listed) Listing;

static int compare_by_age(const void *left_item, const void *right_item) {
    const Listed *left = left_item, *right = right_item;
    int order = strcmp(settings_get(left->settings, "id"), settings_get(right->settings, "id"));
    return order ? order : strcmp(left->name, right->name);
}

static Listing list_runs(Arena *arena, const char *parent) {
    Listing listing = {0};
    Names names = folder_list(arena, parent);
    EACH (index, names) {
        const char *folder = path_join(arena, parent, names.items[index]);
        if (!path_exists(path_join(arena, folder, SETTINGS_FILE)))
            continue;
        Settings settings = settings_read(arena, folder);
        if (settings_say_complete(settings))
            PUSH(arena, listing, (Listed){names.items[index], folder, settings});
        else
            note("leaving out %s, which is incomplete", folder);
    }
    if (!listing.count)
        fail("%s holds no finished run; give the folder that the runs are in", parent);
    SORT_BY(listing, compare_by_age);
    return listing;
}

static void add_identity(Grid *grid, const Listed *listed) {
    const char *id = settings_get(listed->settings, "id");
    bool is_dated = strlen(id) > DATE_WIDTH + CLOCK_WIDTH && id[DATE_WIDTH] == 'T';
    grid_text(grid, listed->name);
    grid_text(grid, is_dated ? arena_format(grid->arena, "%.*s %.*s", DATE_WIDTH, id, CLOCK_WIDTH,
                                            id + DATE_WIDTH + 1)
                             : "");
    grid_cell(grid, "%.*s%s", COMMIT_WIDTH, settings_get(listed->settings, "commit"),
              strcmp(settings_get(listed->settings, "dirty"), "yes") ? "" : "+");
}

static void add_totals(Grid *grid, Rows rows, const Run *previous) {
    Tally tally = tally_of(rows);
    long matches = tally.outcomes[OUTCOME_MATCH], changes[CHANGE_COUNT] = {0};
    for (int index = 0; previous && index < rows.count; index++)
        changes[change_between(run_find(previous, rows.items[index]->id), rows.items[index])]++;
    grid_number(grid, rows.count);
    grid_number(grid, matches);
    grid_percent(grid, matches, rows.count);
    grid_percent(grid, tally.outcomes[OUTCOME_LIFTED] ? 0 : tally.good_bytes, tally.bytes);
    grid_count(grid, previous, changes[GAINED], GREEN);
    grid_count(grid, previous, changes[LOST], RED);
    grid_cell(grid, "%.*s", rows.count ? (int)(BAR_WIDTH * matches / rows.count) : 0, "####################");
}

static void add_row(Grid *grid, const Row *row, const Run *previous, const char *id) {
    const Row *before = previous ? run_find(previous, id) : NULL;
    Change change = previous && (row || before) ? change_between(before, row) : UNMOVED;
    grid_text(grid, row ? outcome_names[row->outcome] : "absent");
    grid_text(grid, row && row_is_scored(row) ? row_standing(grid->arena, row) : "");
    grid_text(grid, change == UNMOVED ? "" : change_names[change]);
    grid_text(grid, !row ? "" : *row->reason ? row->reason : row->variations);
}

/* The newest run that has the row says which one is meant; failing that, the newest reports it. */
static const char *resolve_row(Arena *arena, Listing listing, const char *name) {
    for (int index = listing.count - 1;; index--) {
        Arena *scratch = lb_arena_new();
        const Run *run = run_open(scratch, listing.items[index < 0 ? listing.count - 1 : index].folder);
        bool settles = index < 0 || run_find(run, name);
        EACH (row, run->rows)
            settles |= !strcmp(run->rows.items[row].symbol, name);
        const char *id = settles ? arena_string(arena, row_named(run, name)->id) : NULL;
        lb_arena_free(scratch);
        if (id)
            return id;
    }
}

static int run_history(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    Names operands = arguments->operands;
    Listing listing = list_runs(arena, operands.count ? operands.items[0] : "reports");
    const char *id = operands.count > 1 ? resolve_row(arena, listing, operands.items[1]) : NULL;
    Grid grid = grid_new(arena, id ? "run,started,commit,outcome,>score,change,note"
                                   : "run,started,commit,>rows,>match,>rate,>code,>gained,>lost,trend");
    const Run *previous = NULL;
    long counted = 0;
    EACH (index, listing) {
        const Run *run = run_open(lb_arena_new(), listing.items[index].folder);
        Rows rows = rows_filtered(arguments, run);
        counted += rows.count;
        add_identity(&grid, &listing.items[index]);
        if (id)
            add_row(&grid, run_find(run, id), previous, id);
        else
            add_totals(&grid, rows, previous);
        lb_arena_free(previous ? previous->arena : NULL);
        previous = run;
    }
    lb_arena_free(previous ? previous->arena : NULL);
    if (!counted)
        fail("no run has a row that passes the filters");
    grid_print(&grid, format_chosen(arguments));
    return EXIT_FINE;
}

static const Option options[] = {FORMAT_OPTION, FILTER_OPTIONS, {0}};

const Command history_command = {
    .name = "history",
    .operands = "[FOLDER] [ROW]",
    .summary = "show the trend over the runs in a folder",
    .details =
        "Runs come oldest first, with times in UTC; a + marks a commit with changes on top. Gained and lost "
        "are against the run before. With ROW it follows that one row. FOLDER defaults to reports.",
    .example = "liftbench history reports --target gcc-thumb",
    .options = options,
    .run = run_history,
};
