/* A whole run. */
#include "run/execute.h"

#include "process/scratch.h"
#include "run/carry.h"
#include "run/pool.h"
#include "run/recall.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

/* Into a scratch folder, which the next run of that name replaces. */
static const Run *run_aside(Arena *arena, Plan plan, const char *name) {
    plan.options.out = scratch_path(arena, name);
    plan.options.write_mode = WRITE_REPLACE;
    plan.options.reuse = plan.options.keep_skipped = NULL;
    plan.options.is_quiet = true;
    plan_execute(arena, plan);
    return run_open(arena, plan.options.out);
}

static const Run *open_earlier(Arena *arena, const char *folder, const char *out) {
    const Run *run = folder ? run_open(arena, folder) : NULL;
    if (run && path_exists(out) && !strcmp(path_absolute(arena, out), path_absolute(arena, folder)))
        fail("--out %s is the run that rows are to be copied from", out);
    return run;
}

void plan_execute(Arena *arena, Plan plan) {
    RunOptions options = plan.options;
    const Run *kept = open_earlier(arena, options.keep_skipped, options.out);
    const Run *reused = open_earlier(arena, options.reuse, options.out);
    if (reused)
        carry_note_reused(arena, &plan, reused);
    Plan probe = reused ? carry_probe(arena, &plan, reused) : plan;
    if (kept)
        carry_note_skipped(arena, &plan, kept);
    stop_if_asked();
    RunWriter *writer = writer_open(arena, options.out, plan.settings, options.write_mode);
    if (!writer) {
        note("%s is complete already", options.out);
        return;
    }
    if (kept)
        carry_skipped(arena, &plan, kept, writer);
    if (reused)
        carry_unchanged(arena, &plan, reused, run_aside(arena, probe, "probe"), writer);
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

Plan rerun_plan(Arena *arena, const Run *base, Names row_ids, int jobs) {
    RunOptions options = options_for_rows(base, row_ids);
    options.jobs = jobs;
    if (!options.cache_folder) /* most rows give the same text each time */
        options.cache_folder = scratch_path(arena, "cache");
    return plan_make(arena, options);
}

static Plan part_of(Arena *arena, const Plan *plan, Names row_ids, const char *disable) {
    Plan part = *plan;
    part.jobs = (Jobs){0};
    EACH (index, plan->jobs)
        if (names_hold_sorted(row_ids, plan->jobs.items[index].id))
            PUSH(arena, part.jobs, plan->jobs.items[index]);
    part.options.disabled = names_split(arena, names_join(arena, plan->options.disabled, " "), " ");
    if (disable)
        PUSH(arena, part.options.disabled, disable);
    return part;
}

const Run *rerun(Arena *arena, const Plan *plan, Names row_ids, const char *disable) {
    return run_aside(arena, part_of(arena, plan, row_ids, disable), disable ? "ablated" : "control");
}

Names rerun_disturbed(Arena *arena, const Plan *plan, const Run *control, Names row_ids,
                      const char *disable) {
    Plan part = part_of(arena, plan, row_ids, disable);
    return carry_disturbed(arena, control, run_aside(arena, carry_probe(arena, &part, control), "probe"));
}

const Run *rerun_winners(Arena *arena, const Plan *plan, const Run *winners, Names row_ids,
                         const char *disable) {
    Plan part = part_of(arena, plan, row_ids, disable);
    part = carry_probe(arena, &part, winners);
    part.options.mode = MODE_PRIMARY;
    return run_aside(arena, part, disable ? "ablated-winners" : "control-winners");
}
