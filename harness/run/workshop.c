/* Rounds. */
#include "run/workshop.h"

#include "compile/batch.h"
#include "process/watch.h"
#include "util/message.h"

Workshop workshop_open(const Plan *plan) {
    bool verifies = plan->options.verification != VERIFY_NONE;
    return (Workshop){.plan = plan,
                      .verifier = verifies ? verifier_new() : NULL,
                      .arena = lb_arena_new(),
                      .round = lb_arena_new()};
}

void workshop_close(Workshop *workshop) {
    if (workshop->verifier)
        verifier_free(workshop->verifier);
    cache_close(workshop->cache);
    lb_arena_free(workshop->round);
    lb_arena_free(workshop->arena);
}

static bool waits_for(const Attempt *attempt, const Target *target) {
    return attempt->wanted_count && attempt->job->routine->unit->target == target;
}

static size_t text_bytes(const Build *builds, int count) {
    size_t bytes = 0;
    for (int index = 0; index < count; index++)
        bytes += strlen(builds[index].text);
    return bytes;
}

void workshop_build(Workshop *workshop, const Target *target, Build *builds, int count) {
    Compiler compiler = {workshop->round, target, workshop->plan->options.timeout};
    watch_begin(WATCH_BATCH, NULL);
    if (workshop->plan->options.batches)
        compile_together(&compiler, builds, count);
    else
        compile_each(&compiler, builds, count);
}

/* Each row is charged for the batch by its share of the text. */
static void compile_for_target(Workshop *workshop, const Target *target, Attempt *const *attempts,
                               int count) {
    int total = 0;
    for (int index = 0; index < count; index++)
        total += waits_for(attempts[index], target) ? attempts[index]->wanted_count : 0;
    Build *builds = NEW_ARRAY(workshop->round, Build, total), *next = builds;
    for (int index = 0; index < count; index++)
        if (waits_for(attempts[index], target)) {
            attempt_list_builds(attempts[index], next);
            next += attempts[index]->wanted_count;
        }
    uint64_t start = clock_microseconds();
    workshop_build(workshop, target, builds, total);
    uint64_t elapsed = clock_microseconds() - start, all_bytes = MAX(text_bytes(builds, total), 1);
    for (int index = 0; index < count; index++)
        if (waits_for(attempts[index], target)) {
            int own = attempts[index]->wanted_count;
            attempts[index]->result.microseconds[STAGE_COMPILE] +=
                elapsed * text_bytes(builds, own) / all_bytes;
            attempt_take_builds(workshop, attempts[index], builds);
            builds += own;
        }
}

void workshop_compile(Workshop *workshop, Attempt *const *attempts, int count) {
    for (int index = 0; index < count; index++)
        if (attempts[index]->wanted_count)
            compile_for_target(workshop, attempts[index]->job->routine->unit->target, attempts, count);
}

void workshop_end_round(Workshop *workshop) {
    if (workshop->cache) {
        watch_begin(WATCH_CACHE, NULL);
        const char *error = cache_put(workshop->cache, workshop->unsaved.items, workshop->unsaved.count);
        if (error && !workshop->has_warned_of_cache)
            warn_user("some results could not be cached in %s: %s", workshop->plan->options.cache_folder,
                      error);
        workshop->has_warned_of_cache |= error != NULL;
    }
    watch_begin(WATCH_IDLE, NULL);
    memset(&workshop->unsaved, 0, sizeof workshop->unsaved);
    arena_reset(workshop->round);
}
