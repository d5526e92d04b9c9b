/* liftbench diff */
#include "analysis/census.h"
#include "analysis/cost.h"
#include "analysis/summary.h"
#include "util/escape.h"
#include "util/message.h"
#include "view/format.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MARKDOWN_LIMIT = 10,
    NOTE_WIDTH = 100,
    GROWERS_SHOWN = 5,
    COMMENT_BYTES = 65536,
    LEAST_DIFF_BYTES = 1024
};

typedef struct {
    Arena *arena;
    Comparison comparison;
    Format format;
    long limit;        /* of lines in each section */
    size_t diff_bytes; /* of each row's diff */
    GateChanges census_changes;
} Page;

static const Colour change_colours[CHANGE_COUNT] = {RED,    GREEN,  RED,  GREEN, YELLOW,
                                                    YELLOW, YELLOW, CYAN, CYAN,  PLAIN};
static const char *const change_headings[CHANGE_COUNT] = {
    [CHANGED] = "changed text, same score",
    [MISSED] = "missed by the search, but can still be spelt",
    [FOUND] = "found by the search, but the base can spell it too"};

static void add_csv_side(Grid *grid, const Row *row) {
    grid_text(grid, row ? outcome_names[row->outcome] : "");
    bool is_scored = row && row_is_scored(row);
    grid_number_if(grid, is_scored, is_scored ? row->score : 0);
    grid_number_if(grid, is_scored, is_scored ? row->max_score : 0);
}

static void print_csv(const Page *page, bool with_sources) {
    Grid grid = grid_new(
        page->arena, arena_format(page->arena,
                                  "row,change,base_outcome,base_score,base_max_score,new_outcome,new_score,"
                                  "new_max_score,insns,variations,reason,cause%s",
                                  with_sources ? ",diff" : ""));
    EACH (index, page->comparison.pairs) {
        const Pair *pair = &page->comparison.pairs.items[index];
        if (pair->change == UNMOVED)
            continue;
        grid_text(&grid, pair->latest->id);
        grid_text(&grid, change_names[pair->change]);
        add_csv_side(&grid, pair->before);
        add_csv_side(&grid, pair->after);
        grid_number(&grid, pair->latest->insns);
        grid_text(&grid, pair->latest->variations);
        grid_text(&grid, pair->latest->reason);
        grid_text(&grid, pair->cause.name);
        if (with_sources)
            grid_text(&grid, pair->source_diff);
    }
    grid_print(&grid, FORMAT_CSV);
}

static const char *verdict(const Comparison *comparison) {
    const long *counts = comparison->counts;
    if (counts[LOST])
        return counts[GAINED] ? "Matches lost and gained" : "Matches lost";
    if (counts[GAINED])
        return "Matches gained";
    return comparison->moved ? "No match lost or gained" : "No change";
}

/* Both sides are weighed by one size, so a run that records none can still be compared. */
static const char *code_totals(const Comparison *comparison) {
    long all = 0, before = 0, after = 0;
    EACH (index, comparison->common_after) {
        const Row *was = comparison->common_before.items[index], *now = comparison->common_after.items[index];
        long bytes = now->bytes ? now->bytes : was->bytes;
        all += bytes;
        before += was->outcome == OUTCOME_MATCH ? bytes : 0;
        after += now->outcome == OUTCOME_MATCH ? bytes : 0;
    }
    return all ? arena_format(comparison->run->arena, ": %.1f%% -> %.1f%% of their code (%+ld bytes)",
                              100.0 * (double)before / (double)all, 100.0 * (double)after / (double)all,
                              after - before)
               : "";
}

static void print_totals(const Page *page) {
    const Comparison *comparison = &page->comparison;
    long before = tally_of(comparison->common_before).outcomes[OUTCOME_MATCH];
    long after = tally_of(comparison->common_after).outcomes[OUTCOME_MATCH];
    const char *matches = arena_format(page->arena, "%ld -> %ld (%+ld) of %d common row%s match%s", before,
                                       after, after - before, comparison->common_after.count,
                                       plural(comparison->common_after.count), code_totals(comparison));
    if (page->format == FORMAT_TEXT) {
        printf("%s\n%s\n", coloured(page->arena, BOLD, comparison_totals(comparison)), matches);
        return;
    }
    printf("**%s:** %s. %s.\n", verdict(comparison), comparison_totals(comparison), matches);
    EACH (index, comparison->warnings)
        printf("\n> Warning: %s\n", markdown_text(page->arena, comparison->warnings.items[index]));
}

static const char *note_on(Arena *arena, const Row *row) {
    const char *note = *row->reason ? row->reason : row->variations;
    if (row_differs(row))
        note = arena_format(arena, "BEHAVES DIFFERENTLY %s", note);
    return shortened(arena, note, NOTE_WIDTH);
}

static void print_source_diff(const Page *page, const Pair *pair) {
    Arena *scratch = lb_arena_new();
    const char *id = terminal_text(scratch, pair->latest->id);
    const char *hunks = pair->source_diff;
    if (strlen(hunks) > page->diff_bytes) {
        const char *end = memrchr(hunks, '\n', page->diff_bytes);
        hunks = arena_format(scratch, "%.*s(the rest is cut)\n", end ? (int)(end + 1 - hunks) : 0, hunks);
    }
    const char *diff = arena_format(scratch, "--- base/%s\n+++ new/%s\n%s", id, id, hunks);
    const char *fence = "```"; /* longer than any run of backticks inside it */
    for (const char *run = diff; (run = strstr(run, fence));)
        fence = arena_format(scratch, "%.*s`", (int)strspn(run, "`"), run);
    putchar('\n');
    if (page->format == FORMAT_MARKDOWN)
        printf("%sdiff\n", fence);
    lines_print(scratch, diff, true);
    if (page->format == FORMAT_MARKDOWN)
        puts(fence);
    lb_arena_free(scratch);
}

/* Runs that predate the table of stages can tell little, so they get no column of guesses. */
static bool knows_causes(const Comparison *comparison) {
    return *settings_get(comparison->base->settings, STAGES_KEY) &&
           *settings_get(comparison->run->settings, STAGES_KEY);
}

/* The count is of all its lines, of which the grid holds the first. */
static void print_list(const Page *page, Grid *grid, Colour colour, const char *name, long count) {
    grid->indent = 2;
    if (count && page->limit)
        section_print(grid, page->format, (Cell){arena_format(page->arena, "%s (%ld)", name, count), colour},
                      count - page->limit);
}

typedef struct {
    const char *name;
    Rows rows;
    long changes[CHANGE_COUNT];
} CauseGroup;

static int compare_groups(const void *left_item, const void *right_item) {
    const CauseGroup *left = left_item, *right = right_item;
    return left->rows.count != right->rows.count ? right->rows.count - left->rows.count
                                                 : strcmp(left->name, right->name);
}

static void print_causes(const Page *page) {
    Arena *arena = page->arena;
    Names names = {0};
    VEC(CauseGroup) groups = {0};
    EACH (index, page->comparison.pairs) {
        const Pair *pair = &page->comparison.pairs.items[index];
        if (pair->change == UNMOVED)
            continue;
        int group = names_intern(arena, &names, pair->cause.name);
        if (group == groups.count)
            PUSH(arena, groups, (CauseGroup){.name = pair->cause.name});
        PUSH(arena, groups.items[group].rows, pair->latest);
        groups.items[group].changes[pair->change]++;
    }
    SORT_BY(groups, compare_groups);
    Grid grid = grid_new(arena, "cause,>rows,>lost,>gained,smallest example");
    for (int index = 0; index < MIN(groups.count, page->limit); index++) {
        const CauseGroup *group = &groups.items[index];
        grid_text(&grid, group->name);
        grid_number(&grid, group->rows.count);
        grid_number(&grid, group->changes[LOST]);
        grid_number(&grid, group->changes[GAINED]);
        grid_text(&grid, example_ids(arena, group->rows, 1));
    }
    print_list(page, &grid, BOLD, "causes", groups.count);
}

static void print_cost(const Page *page, CostKind kind) {
    Arena *arena = page->arena;
    Cost cost = cost_total(&page->comparison, kind);
    if (!cost.rows_moved || !page->limit)
        return;
    heading_print(arena, page->format, BOLD,
                  arena_format(arena, "%s: %s, moved in %ld row%s", cost_names[kind],
                               cost_text(arena, cost.before, cost.after), cost.rows_moved,
                               plural(cost.rows_moved)));
    Pairs growers = cost_growers(&page->comparison, kind, MIN(page->limit, GROWERS_SHOWN));
    Grid grid = grid_new(arena, "grew most,>insns,>base,>new");
    grid.indent = 2;
    EACH (index, growers) {
        grid_text(&grid, growers.items[index]->after->id);
        grid_number(&grid, growers.items[index]->after->insns);
        grid_number(&grid, row_cost(growers.items[index]->before, kind));
        grid_number(&grid, row_cost(growers.items[index]->after, kind));
    }
    if (growers.count)
        grid_print(&grid, page->format);
}

static void print_section(const Page *page, Change change) {
    Arena *arena = page->arena;
    Pairs shown = {0};
    EACH (index, page->comparison.pairs)
        if (page->comparison.pairs.items[index].change == change && shown.count < page->limit)
            PUSH(arena, shown, &page->comparison.pairs.items[index]);
    bool has_causes = knows_causes(&page->comparison);
    Grid grid = grid_new(arena, arena_format(arena, "row,>insns,>base,>new,%svariations or reason",
                                             has_causes ? "cause," : ""));
    EACH (index, shown) {
        const Pair *pair = shown.items[index];
        grid_text(&grid, pair->latest->id);
        grid_number(&grid, pair->latest->insns);
        grid_text(&grid, pair->before ? row_standing(arena, pair->before) : "");
        grid_text(&grid, pair->after ? row_standing(arena, pair->after) : "");
        if (has_causes)
            grid_text(&grid, pair->cause.name);
        grid_text(&grid, note_on(arena, pair->latest));
    }
    print_list(page, &grid, change_colours[change],
               change_headings[change] ? change_headings[change] : change_names[change],
               page->comparison.counts[change]);
    EACH (index, shown)
        if (*shown.items[index]->source_diff)
            print_source_diff(page, shown.items[index]);
}

static void print_census_changes(const Page *page) {
    Grid grid = grid_new(page->arena, "gate,>sites,>change,>rows");
    long count = page->census_changes.count;
    for (int index = 0; index < MIN(count, page->limit); index++) {
        const GateTotal *before = page->census_changes.items[index].before,
                        *after = page->census_changes.items[index].after;
        grid_cell(&grid, "%s/%s", after->table, after->gate);
        grid_cell(&grid, "%ld -> %ld", before->sites, after->sites);
        grid_cell(&grid, "%+ld", after->sites - before->sites);
        grid_cell(&grid, "%d -> %d", before->rows.count, after->rows.count);
    }
    print_list(page, &grid, BOLD, "census changes", count);
}

static void print_page(const Page *page) {
    print_totals(page);
    if (knows_causes(&page->comparison))
        print_causes(page);
    for (int change = 0; change < UNMOVED; change++)
        print_section(page, (Change)change);
    for (int kind = 0; kind < COST_COUNT; kind++)
        print_cost(page, (CostKind)kind);
    print_census_changes(page);
}

static size_t page_bytes(const Page *page) {
    FILE *real = stdout;
    char *text = NULL;
    size_t size = 0;
    stdout = open_memstream(&text, &size);
    if (!stdout)
        abort();
    print_page(page);
    (void)fclose(stdout);
    stdout = real;
    free(text);
    return size;
}

/* Long diffs are cut first, and then the lists. */
static void fit_a_comment(Page *page) {
    for (page->diff_bytes = COMMENT_BYTES; page->limit && page_bytes(page) > COMMENT_BYTES;)
        if (page->diff_bytes > LEAST_DIFF_BYTES)
            page->diff_bytes /= 2;
        else
            page->limit = MIN(page->limit, page->comparison.moved) * 3 / 4;
}

static int run_diff(const Arguments *arguments) {
    Page page = {.arena = arguments->arena, .format = format_chosen(arguments), .diff_bytes = SIZE_MAX};
    page.limit = option_number(arguments, "limit", page.format == FORMAT_MARKDOWN ? MARKDOWN_LIMIT : INT_MAX,
                               0, INT_MAX);
    const Run *base = run_open(page.arena, arguments->operands.items[0]);
    page.comparison = compare_filtered(arguments, base, run_open(page.arena, arguments->operands.items[1]));
    comparison_explain(&page.comparison, option_given(arguments, "unified"));
    if (page.format == FORMAT_CSV) {
        print_csv(&page, option_given(arguments, "unified"));
    } else {
        /* Over the common rows only, so that a change is the lifter's and not the corpus's. */
        page.census_changes = census_changes(page.arena, census_take(base, page.comparison.common_before),
                                             census_take(page.comparison.run, page.comparison.common_after));
        if (page.format == FORMAT_MARKDOWN && option_given(arguments, "unified"))
            fit_a_comment(&page);
        print_page(&page);
    }
    return page.comparison.moved ? EXIT_NO : EXIT_FINE;
}

static const Option options[] = {
    FORMAT_OPTION,
    {.name = "unified", .letter = 'u', .help = "show the unified diff of each moved row's C"},
    {.name = "limit",
     .value = "N",
     .help = "lines in each section (default: 10 in Markdown, otherwise all); CSV is never cut"},
    FILTER_OPTIONS,
    {0},
};

const Command diff_command = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "show which rows moved between two runs",
    .details = "Totals come first, then the causes, the moved rows by their change, the cost, and the gates "
               "whose census changed. Exits 1 if any row moved. The Markdown is a pull-request comment, and "
               "the CSV can be given to 'run --rows'.",
    .example = "liftbench diff reports/baseline reports/latest --unified",
    .options = options,
    .run = run_diff,
};
