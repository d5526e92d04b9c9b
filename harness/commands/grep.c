/* liftbench grep */
#include "analysis/filter.h"
#include "run/recall.h"
#include "util/grid.h"
#include "util/message.h"
#include "util/pattern.h"

enum { SHOWN_BYTES = 200 };

typedef struct {
    Pattern *pattern;
    Grid found;
    long rows, matches, bytes, matched_bytes;
} Search;

static void search_text(Search *search, const Row *row, const char *text) {
    size_t length = strlen(text);
    TextSpan first = {0};
    if (!length || !pattern_next(search->pattern, text, length, &first))
        return;
    long count = 1;
    for (TextSpan span = first; span.end && pattern_next(search->pattern, text, length, &span);)
        count++;
    Grid *grid = &search->found;
    const char *shown = span_text(grid->arena, text, first);
    grid_text(grid, row->id);
    grid_text(grid, outcome_names[row->outcome]);
    grid_number(grid, row->insns);
    grid_number(grid, count);
    grid_text(grid,
              shortened(grid->arena, text_replace(grid->arena, shown, "\\s*\\n\\s*", " / "), SHOWN_BYTES));
    search->rows++;
    search->matches += row->outcome == OUTCOME_MATCH;
    search->bytes += row->bytes;
    search->matched_bytes += row->outcome == OUTCOME_MATCH ? row->bytes : 0;
}

static void search_c(Search *search, const Run *run, Rows rows) {
    RunCursor *cursor = cursor_open(run, WITH_SOURCE);
    EACH (index, rows)
        search_text(search, rows.items[index], cursor_read(cursor, rows.items[index])->source);
    cursor_close(cursor);
}

/* One to a line, spelled as `show` spells them. */
static const char *instructions(Arena *arena, const Routine *routine) {
    const char *error;
    const LbFunction *function = routine_load(arena, routine, &error);
    const LbAlignedRow *rows;
    Text text = {.arena = arena};
    for (size_t index = 0, count = function ? lb_align(arena, function, function, &rows) : 0; index < count;
         index++)
        text_format(&text, "%s\n", rows[index].reference);
    return text_string(&text);
}

/* A run keeps the instructions of its nonmatches alone, so they come from its corpora. */
static void search_instructions(Search *search, const Run *run, Rows rows) {
    Plan plan = plan_recall(run, row_ids(run->arena, rows), false);
    Arena *scratch = lb_arena_new();
    EACH (index, rows) {
        const Row *row = rows.items[index];
        if (*row->reference_hash)
            search_text(search, row, instructions(scratch, recalled_routine(run, &plan, row)));
        arena_reset(scratch);
    }
    lb_arena_free(scratch);
}

static int run_grep(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    pattern_free(
        pattern_compile("grep", arguments->operands.items[0])); /* so that an error has its own offset */
    const Run *run = run_open(arena, arguments->operands.items[1]);
    Rows rows = rows_selected(arguments, run);
    Search search = {.pattern =
                         pattern_compile("grep", arena_format(arena, "(?m)%s", arguments->operands.items[0])),
                     .found = grid_new(arena, "row,outcome,insns,count,first")};
    (option_choice(arguments, "in", 0) ? search_c : search_instructions)(&search, run, rows);
    pattern_free(search.pattern);
    grid_print(&search.found, FORMAT_CSV);
    const char *share = search.bytes
                            ? arena_format(arena, ", which are %.1f%% of their code",
                                           100.0 * (double)search.matched_bytes / (double)search.bytes)
                            : "";
    if (search.rows)
        note("found in %ld of %d rows; %ld of those match%s", search.rows, rows.count, search.matches, share);
    else
        note("found in none of %d rows", rows.count);
    return search.rows ? EXIT_FINE : EXIT_NO;
}

static const Option options[] = {
    {.name = "in", "asm|c", "search the reference's instructions (the default), or the lifted C"},
    FILTER_OPTIONS,
    {0},
};

const Command grep_command = {
    .name = "grep",
    .operands = "PATTERN RUN",
    .summary = "list the rows whose instructions or C hold a pattern",
    .details = "PATTERN is PCRE2, and is tried on a whole function, so \\n reaches the next line. The output "
               "is CSV that --rows takes. The exit status is 1 if nothing is found.",
    .example = "liftbench grep 'lsls (r\\d), .*#0x18\\nasrs r\\d, \\1' reports/latest >shape.csv",
    .options = options,
    .run = run_grep,
};
