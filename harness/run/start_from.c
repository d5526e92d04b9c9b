#include "run/start_from.h"

#include "store/run.h"
#include "util/digest.h"
#include "util/message.h"

#include <stdlib.h>

/* Each run of a chain has its own seed, so that it does not try again what the one before tried. */
void start_from_run(Arena *arena, Plan *plan) {
    const Run *earlier = run_open(arena, plan->options.start_from);
    uint32_t seed = (uint32_t)strtoul(settings_get(earlier->settings, "option.seed"), NULL, 10) + 1;
    Digest winners = {0};
    int shared = 0;
    EACH (index, earlier->rows) {
        digest_add_text(&winners, earlier->rows.items[index].id);
        digest_add_text(&winners, earlier->rows.items[index].variations);
    }
    EACH (index, plan->jobs) {
        Job *job = &plan->jobs.items[index];
        const Row *row = run_find(earlier, job->id);
        shared += row != NULL;
        if (!row || !row_is_scored(row))
            continue;
        job->choices = row->variations;
        job->seed = seed;
    }
    if (!shared)
        fail("--start-from: %s has none of these rows", plan->options.start_from);
    settings_set(arena, &plan->settings, "option.start-from", digest_hex(arena, winners));
    settings_set(arena, &plan->settings, "option.seed", arena_format(arena, "%u", seed));
}
