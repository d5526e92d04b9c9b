/* A run records where its corpora are. */
#include "run/recall.h"

#include "util/message.h"

#include <stdlib.h>

static int compare_jobs(const void *left, const void *right) {
    return strcmp(((const Job *)left)->id, ((const Job *)right)->id);
}

RunOptions options_for_rows(const Run *run, Names ids) {
    RunOptions options = run_options_recall(run->arena, run->settings);
    if (!options.corpora.count)
        fail("%s does not record where its corpora are, so its rows cannot be run again", run->folder);
    options.row_ids = ids;
    options.is_quiet = true;
    return options;
}

Plan plan_recall(const Run *run, Names ids, bool with_contexts) {
    RunOptions options = options_for_rows(run, ids);
    options.lifter = NULL;
    options.mode = MODE_LIFT; /* which asks for no compiler */
    if (!with_contexts) {
        options.context = (ContextSource){0};
        options.maps = (Names){0};
        options.uses_map = false;
    }
    Plan plan = plan_make(run->arena, options);
    SORT_BY(plan.jobs, compare_jobs);
    return plan;
}

static bool is_code_of(const Routine *routine, const Row *row) {
    Arena *scratch = lb_arena_new();
    const char *error;
    const LbFunction *function = routine_load(scratch, routine, &error);
    Digest digest = {0};
    if (function)
        lb_function_digest(function, digest.bytes);
    bool is_same = function && !strcmp(digest_hex(scratch, digest), row->reference_hash);
    lb_arena_free(scratch);
    return is_same;
}

const Routine *recalled_routine(const Run *run, const Plan *plan, const Row *row) {
    const Job *job =
        bsearch(&(Job){.id = row->id}, plan->jobs.items, (size_t)plan->jobs.count, sizeof(Job), compare_jobs);
    /* A function's digest can change with the scorer, and that of its corpus cannot. */
    const char *corpus = arena_format(run->arena, "corpus.%s", row->project);
    bool is_same_corpus = !strcmp(settings_get(plan->settings, corpus), settings_get(run->settings, corpus));
    if (!job || (!is_same_corpus && !is_code_of(job->routine, row)))
        fail("the corpus no longer holds the code of %s as %s knew it; run it again", row->id, run->folder);
    return job->routine;
}
