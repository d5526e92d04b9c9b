/* liftbench replay */
#include "analysis/compare.h"
#include "analysis/summary.h"
#include "run/execute.h"
#include "util/message.h"

static void require_own_build(const Run *run, const Plan *plan) {
    Settings differing = settings_differing(run->arena, plan->settings, run->settings);
    EACH (index, differing) {
        const char *key = differing.items[index].key;
        if (!strcmp(key, "build") || (starts_with(key, "compiler.") && *settings_get(plan->settings, key)))
            fail("%s can be replayed only by the program and the compilers that made it: %s", run->folder,
                 settings_contrast(run->arena, run->settings, plan->settings, key));
    }
}

static int run_replay(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    const Run *other = run_open(arena, arguments->operands.items[1]);
    if (*settings_get(run->settings, "option.lifter"))
        fail("%s measured another decompiler, which takes no choices", run->folder);
    Names ids = {0};
    EACH (index, run->rows) {
        const Row *own = &run->rows.items[index], *winner = run_find(other, own->id);
        if (own->outcome == OUTCOME_NONMATCH && winner && winner->outcome == OUTCOME_MATCH)
            PUSH(arena, ids, own->id);
    }
    if (!ids.count)
        return EXIT_FINE;
    long jobs = option_number(arguments, "jobs", run_options_default(arena).jobs, 1, MAX_JOBS);
    Plan plan = rerun_plan(arena, run, ids, (int)jobs);
    require_own_build(run, &plan);
    EACH (index, plan.jobs)
        plan.jobs.items[index].choices = run_find(other, plan.jobs.items[index].id)->variations;
    plan.options.mode = MODE_PRIMARY;
    plan.options.out = path_join(arena, run->folder, REPLAY_FOLDER);
    plan.options.write_mode = WRITE_REPLACE;
    settings_set(arena, &plan.settings, REPLAY_KEY, replay_name(run, other));
    plan_execute(arena, plan);
    long matches = tally_of(rows_all(run_open(arena, plan.options.out))).outcomes[OUTCOME_MATCH];
    note("the build of %s can spell %ld of the %d match%s that only %s found", run->folder, matches,
         ids.count, ids.count == 1 ? "" : "es", other->folder);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "jobs", .letter = 'j', .value = "N", .help = "workers (default: one a processor)"},
    {0},
};

const Command replay_command = {
    .name = "replay",
    .operands = "RUN OTHER",
    .summary = "tell luck from loss: try another run's winners with the build that made RUN",
    .details = "Each row that matches only in OTHER is lifted with its winner's choices. The result is kept "
               "in RUN/replayed, and from then on diff and check report a row that matches there apart from "
               "a real loss or gain. It needs the program, corpora and compilers that made RUN.",
    .example = "liftbench replay reports/latest reports/baseline",
    .options = options,
    .run = run_replay,
};
