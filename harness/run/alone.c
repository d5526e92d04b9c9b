/* No worker and no cache. */
#include "run/alone.h"

void attempt_finish(Workshop *workshop, Attempt *attempt) {
    for (attempt_advance(workshop, attempt); attempt->stage != ATTEMPT_OVER;
         attempt_advance(workshop, attempt)) {
        workshop_compile(workshop, &attempt, 1);
        workshop_end_round(workshop);
    }
}

Lifted lift_again(Arena *arena, RunOptions options, const Routine *routine, Target *target, Context *context,
                  const char *choices) {
    Plan plan = {.options = options};
    plan.options.mode = MODE_RANKED;
    plan.options.verification = VERIFY_NONE;
    /* The unit is changed in place, since a project knows its statics by their unit. */
    Unit *unit = routine->unit, own = *unit;
    unit->target = target;
    unit->context = context;
    target_missing(arena, target);
    Job job = job_new(arena, routine);
    job.choices = choices;
    Workshop workshop = workshop_open(&plan);
    Attempt *attempt = attempt_start(&workshop, &job);
    attempt_finish(&workshop, attempt);
    const Result *result = &attempt->result;
    const char *reason = result->row.reason;
    Lifted lifted = {result->row.outcome, result->source ? arena_string(arena, result->source) : NULL,
                     reason && *reason ? arena_string(arena, reason) : NULL};
    attempt_free(attempt);
    workshop_close(&workshop);
    *unit = own;
    return lifted;
}
