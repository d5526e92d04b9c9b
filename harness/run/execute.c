/* A whole run. */
#include "run/execute.h"

#include "process/scratch.h"
#include "run/pool.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

static void execute(Arena *arena, Plan plan) {
    RunOptions options = plan.options;
    stop_if_asked();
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

void run_execute(Arena *arena, RunOptions options) {
    execute(arena, plan_make(arena, options));
}

Plan rerun_plan(Arena *arena, const Run *base, Names row_ids, int jobs) {
    RunOptions options = run_options_recall(arena, base->settings);
    if (!options.corpora.count)
        fail("%s does not record where its corpora are, so its rows cannot be run again", base->folder);
    options.row_ids = arena_copy(arena, &row_ids, sizeof row_ids);
    options.jobs = jobs;
    if (!options.cache_folder) /* most rows give the same text each time */
        options.cache_folder = scratch_path(arena, "cache");
    options.is_quiet = true;
    return plan_make(arena, options);
}

const Run *rerun(Arena *arena, const Plan *plan, Names row_ids, const char *disable) {
    Plan part = *plan;
    part.jobs = (Jobs){0};
    EACH (index, plan->jobs)
        if (names_hold_sorted(row_ids, plan->jobs.items[index].id))
            PUSH(arena, part.jobs, plan->jobs.items[index]);
    part.options.disabled = names_split(arena, names_join(arena, plan->options.disabled, " "), " ");
    if (disable)
        PUSH(arena, part.options.disabled, disable);
    part.options.out = scratch_path(arena, "rerun");
    execute(arena, part);
    const Run *run = run_open(arena, part.options.out);
    folder_remove(part.options.out);
    return run;
}
