/* A whole run. */
#include "run/execute.h"

#include "run/pool.h"
#include "util/escape.h"
#include "util/grid.h"
#include "util/message.h"

#include <stdlib.h>

void run_execute(Arena *arena, RunOptions options) {
    Plan plan = plan_make(arena, options);
    RunWriter *writer = writer_open(arena, options.out, plan.settings, options.write_mode);
    if (!writer) {
        note("%s is complete already", options.out);
        return;
    }
    if (pool_run(arena, &plan, writer)) {
        writer_finish(writer);
        stop_if_asked();
        return;
    }
    writer_abandon(writer);
    if (!options.is_quiet)
        note("stopped; the finished rows are kept, and the same command with --resume --out %s goes on",
             shell_word(arena, options.out));
    stop_if_asked();
    exit(EXIT_TROUBLE);
}

void rerun(Arena *arena, const Run *base, Names row_ids, const char *disable, int jobs, const char *out_folder) {
    RunOptions options = run_options_recall(arena, base->settings);
    if (!options.corpora.count)
        fail("%s does not record where its corpora are, so its rows cannot be run again", base->folder);
    Names sorted = {0};
    EACH (index, row_ids)
        PUSH(arena, sorted, row_ids.items[index]);
    names_sort(sorted);
    options.row_ids = &sorted;
    if (disable)
        PUSH(arena, options.disabled, disable);
    options.jobs = jobs > 0 ? MIN(jobs, MAX_JOBS) : options.jobs;
    options.out = out_folder;
    options.write_mode = WRITE_REPLACE;
    options.is_quiet = true;
    run_execute(arena, options);
}

typedef struct {
    const char *project, *target;
    long rows, outcomes[OUTCOME_COUNT], verified[VERIFIED_COUNT];
} Tally;

static void tally_add(Tally *tally, const Row *row) {
    tally->rows++;
    tally->outcomes[row->outcome]++;
    tally->verified[row->verified]++;
}

static int compare_tallies(const void *left_pointer, const void *right_pointer) {
    const Tally *left = left_pointer, *right = right_pointer;
    int order = strcmp(left->project, right->project);
    return order ? order : strcmp(left->target, right->target);
}

static void add_line(Grid *grid, const Tally *tally, bool only_lifts, bool verifies) {
    long best = tally->outcomes[only_lifts ? OUTCOME_LIFTED : OUTCOME_MATCH];
    grid_text(grid, tally->project);
    grid_text(grid, tally->target);
    grid_number(grid, tally->rows);
    grid_number(grid, best);
    grid_percent(grid, best, tally->rows);
    for (Outcome outcome = OUTCOME_NONMATCH; outcome <= OUTCOME_FAILED; outcome++) {
        if (only_lifts && (outcome == OUTCOME_NONMATCH || outcome == OUTCOME_NONCOMPILE))
            continue;
        grid_number(grid, tally->outcomes[outcome]);
        grid_colour(grid, outcome >= OUTCOME_NONCOMPILE && tally->outcomes[outcome] ? RED : PLAIN);
    }
    if (!verifies)
        return;
    grid_number(grid, tally->verified[VERIFIED_DIFFERS]);
    grid_colour(grid, tally->verified[VERIFIED_DIFFERS] ? RED : PLAIN);
    grid_number(grid, tally->verified[VERIFIED_UNKNOWN]);
}

void run_print_summary(const Run *run) {
    VEC(Tally) tallies = {0};
    Tally all = {.project = "all", .target = ""};
    EACH (index, run->rows) {
        const Row *row = &run->rows.items[index];
        Tally fresh = {.project = row->project, .target = row->target};
        int position = tallies.count - 1;
        while (position >= 0 && compare_tallies(&tallies.items[position], &fresh) != 0)
            position--;
        if (position < 0)
            PUSH(run->arena, tallies, fresh);
        tally_add(position < 0 ? &LAST(tallies) : &tallies.items[position], row);
        tally_add(&all, row);
    }
    if (tallies.count)
        qsort(tallies.items, (size_t)tallies.count, sizeof(Tally), compare_tallies);
    bool only_lifts = !strcmp(settings_get(run->settings, "option.mode"), "lift");
    bool verifies = all.verified[VERIFIED_NOT_ASKED] < all.rows;
    Grid grid = grid_new(run->arena,
                         arena_format(run->arena, "project,target,>rows,%s,>failed%s",
                                      only_lifts ? ">lifted,>rate,>declined" : ">match,>rate,>nonmatch,>declined,>noncompile",
                                      verifies ? ",>differs,>unknown" : ""));
    EACH (index, tallies)
        add_line(&grid, &tallies.items[index], only_lifts, verifies);
    if (tallies.count != 1)
        add_line(&grid, &all, only_lifts, verifies);
    grid_print(&grid, FORMAT_TEXT);
}
