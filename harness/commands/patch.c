/* liftbench patch */
#include "analysis/filter.h"
#include "corpus/manifest.h"
#include "patch/place.h"
#include "run/recall.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

/* Unit by unit, and within one in the order of its code. */
static int compare_matches(const void *left_item, const void *right_item) {
    const Routine *left = ((const Match *)left_item)->routine, *right = ((const Match *)right_item)->routine;
    int order = strcmp(left->unit->name, right->unit->name);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

static Rows matched_rows(const Arguments *arguments, const Run *run) {
    Rows selected = rows_selected(arguments, run), rows = {0};
    EACH (index, selected) {
        if (strcmp(selected.items[index]->project, selected.items[0]->project) != 0)
            fail("%s holds several projects; choose one with --project", run->folder);
        if (selected.items[index]->outcome == OUTCOME_MATCH)
            PUSH(arguments->arena, rows, selected.items[index]);
    }
    return rows;
}

static Matches read_matches(const Run *run, Rows rows, const Plan *plan) {
    Matches matches = {0};
    RunCursor *cursor = cursor_open(run, WITH_SOURCE);
    EACH (index, rows) {
        const Row *row = rows.items[index];
        PUSH(run->arena, matches,
             (Match){.row = row,
                     .routine = recalled_routine(run, plan, row),
                     .text = arena_string(run->arena, cursor_read(cursor, row)->source)});
    }
    cursor_close(cursor);
    SORT_BY(matches, compare_matches);
    return matches;
}

static int report(Arena *arena, Matches matches) {
    long placed = 0, bytes = 0, left = 0;
    EACH (index, matches) {
        const Match *match = &matches.items[index];
        placed += match->is_placed;
        bytes += match->is_placed ? match->row->bytes : 0;
        left += match->refusal != NULL;
        if (match->refusal)
            note("%s", terminal_text(arena,
                                     arena_format(arena, "%s is not placed: %s. It belongs %s",
                                                  match->routine->symbol.name, match->refusal, match->home)));
    }
    note("the patch moves %ld function%s (%ld bytes) to C; %ld not placed, %ld C already", placed,
         plural(placed), bytes, left, matches.count - placed - left);
    return placed ? EXIT_FINE : EXIT_NO;
}

static Builder open_builder(Sandbox *sandbox, const Run *run, const char *project) {
    Arena *arena = run->arena;
    const char *corpus = settings_get(run->settings, arena_format(arena, "local.corpus.%s", project));
    if (!path_exists(path_join(arena, corpus, MANIFEST_NAME)))
        fail("%s is no imported project, so it has no stubs to replace; `liftbench export` writes its C",
             project);
    Manifest manifest = manifest_read(arena, corpus);
    ContextSource context = run_options_recall(arena, run->settings).context;
    return builder_open(sandbox, manifest.recipes,
                        context.options.count
                            ? tree_rooted_options(sandbox->original, context.options, context.folder)
                            : manifest.preprocessor_flags);
}

static int run_patch(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *root = option_text(arguments, "root", NULL);
    if (!is_folder(root))
        fail("--root: %s is no folder", root);
    const Run *run = run_open(arena, arguments->operands.items[0]);
    Rows rows = matched_rows(arguments, run);
    if (!rows.count) {
        note("%s has no match to place", run->folder);
        return EXIT_NO;
    }
    Plan plan = plan_recall(run, row_ids(arena, rows), false);
    Matches matches = read_matches(run, rows, &plan);
    Sandbox sandbox = sandbox_open(tree_open(arena, root));
    Patcher patcher = {.arena = arena,
                       .sandbox = &sandbox,
                       .builder = open_builder(&sandbox, run, rows.items[0]->project),
                       .headers = headers_read(sandbox.original),
                       .usage = usage_read(sandbox.original),
                       .options = plan.options};
    place_matches(&patcher, matches);
    sandbox_print_diff(&sandbox);
    if (patcher.style_problem)
        warn_user("the C is not laid out in the project's style, since clang-format failed: %s",
                  patcher.style_problem);
    return report(arena, matches);
}

static const Option options[] = {
    {.name = "root", "DIR", "the project's folder, which is only read", .required = true},
    FILTER_OPTIONS,
    {0},
};

const Command patch_command = {
    .name = "patch",
    .operands = "RUN",
    .summary = "print a diff that puts a run's matches into their project",
    .details = "Each function is built in a copy of the project, and is left out unless its whole unit keeps "
               "its code and data. The exit status is 1 if the diff is empty.",
    .example = "liftbench patch reports/todo --root ~/game >todo.patch",
    .options = options,
    .run = run_patch,
};
