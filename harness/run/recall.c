/* A run records where its corpora are. */
#include "run/recall.h"

#include "util/message.h"

Plan plan_recall(const Run *run, const Row *const *rows, int count) {
    Arena *arena = run->arena;
    RunOptions options = run_options_recall(arena, run->settings);
    if (!options.corpora.count)
        fail("%s does not record where its corpora are", run->folder);
    Names *ids = NEW(arena, Names);
    for (int index = 0; index < count; index++)
        PUSH(arena, *ids, rows[index]->id);
    names_sort(*ids);
    options.row_ids = ids;
    options.is_quiet = true;
    options.lifter = NULL;
    return plan_make(arena, options);
}

const Routine *recalled_routine(const Run *run, const Plan *plan, const Row *row) {
    EACH (index, plan->jobs) {
        const Job *job = &plan->jobs.items[index];
        const char *error;
        const LbFunction *function =
            strcmp(job->id, row->id) ? NULL : routine_load(run->arena, job->routine, &error);
        Digest digest = {0};
        if (function)
            lb_function_digest(function, digest.bytes);
        if (function && !strcmp(digest_hex(run->arena, digest), row->reference_hash))
            return job->routine;
    }
    fail("the corpus no longer holds the code of %s as %s knew it; run it again", row->id, run->folder);
}
