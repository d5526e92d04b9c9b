/* A whole run. */
#include "run/execute.h"

#include "run/pool.h"
#include "util/escape.h"
#include "util/message.h"

#include <stdlib.h>

void run_execute(Arena *arena, RunOptions options) {
    Plan plan = plan_make(arena, options);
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

void rerun(Arena *arena, const Run *base, Names row_ids, const char *disable, int jobs,
           const char *out_folder) {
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
