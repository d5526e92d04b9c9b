#include "rank/row.h"

#include "conform/conform.h"
#include "object/function.h"
#include "rank/registry.h"
#include "ssa/lifter.h"

const Variation ignore_map = {"ignore-map", "types come from use alone, as if there were no symbol map", 60,
                              SPELLING};

void row_choose_map(Lift *lift, uint32_t code_size) {
    if (scope_of(lift->map) && !behaves(lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS))
        scope_allow_typeof(scope_of(lift->map));
    if (lift->map && choose(lift, (Site){.variation = &ignore_map, .options = 2, .to = code_size}))
        lift->map = map_of_prototypes(lift);
}

static const Function *raise_afresh(const Row *row, Lift *lift, Pipeline *pipeline) {
    Function *function = ssa_lift(lift, row->decoded);
    pipeline_raise(lift, pipeline, function);
    return function;
}

static bool answers_alike(Lift *lift, const Sites *sites) {
    lift->asked.count = 0;
    EACH (i, *sites)
        if (choose(lift, sites->items[i]) != sites->items[i].option)
            return false;
    return true;
}

/* Most choices come after the passes, so most candidates share their IR with a recent one. */
static const Function *raise_or_recall(Row *row, Lift *lift, Pipeline *pipeline) {
    Arena *arena = lift->arena;
    Sites before = lift->asked;
    int found = 0;
    lift->asked = (Sites){0};
    while (found < KEPT_RAISINGS &&
           !(row->raised[found].function && answers_alike(lift, &row->raised[found].glanced) &&
             answers_alike(lift, &row->raised[found].asked)))
        found++;
    Raised *raised = row->raised, taken = raised[MIN(found, KEPT_RAISINGS - 1)];
    memmove(raised + 1, raised, sizeof *raised * (size_t)MIN(found, KEPT_RAISINGS - 1));
    *raised = found < KEPT_RAISINGS ? taken : (Raised){.arena = taken.arena ? taken.arena : lb_arena_new()};
    if (!raised->function) {
        arena_reset(lift->arena = raised->arena);
        lift->asked = before;
        raised->function = raise_afresh(row, lift, pipeline);
        raised->asked =
            (Sites){arena_copy(lift->arena, lift->asked.items, sizeof(Site) * (size_t)lift->asked.count),
                    lift->asked.count, lift->asked.count};
        raised->glanced = lift->glanced;
        lift->arena = arena;
    }
    Function *function = arena_copy(arena, raised->function, sizeof *function);
    function->arena = arena;
    return function;
}

static void lift_to_text(Row *row, Lift *lift, Pipeline *pipeline) {
    const LbFunction *code = row->request.function;
    row_choose_map(lift, code->size);
    if (!row->decoded)
        row->decoded = ssa_decode(lift, code, row->keep);
    pipeline_spell(lift, pipeline,
                   pipeline->stage ? raise_afresh(row, lift, pipeline)
                                   : raise_or_recall(row, lift, pipeline));
}

static void run_guarded(Row *row, Attempt *attempt) {
    if (!setjmp(attempt->lift.escape))
        lift_to_text(row, &attempt->lift, &attempt->pipeline);
    else if (attempt->lift.counts_gates)
        pipeline_record(&attempt->lift, &attempt->pipeline, fingerprint_text(0, attempt->lift.reason));
}

Attempt *row_attempt(Row *row, Arena *arena, Sites chosen, const char *stage) {
    Attempt *attempt = NEW(arena, Attempt);
    Lift *lift = &attempt->lift;
    lift->arena = arena;
    lift->request = &row->request;
    lift->map = row->request.map;
    lift->behaviours = enabled_behaviours(lift);
    lift->chosen = chosen;
    lift->counts_gates = stage != NULL;
    attempt->pipeline.verifies = lift->counts_gates || row->request.check_ir;
    attempt->pipeline.stage = stage;
    attempt->pipeline.running = "ssa";
    run_guarded(row, attempt);
    if (!stage || !row->work)
        row->work += attempt->pipeline.work;
    return attempt;
}

void row_free(Row *row) {
    for (int i = 0; i < KEPT_RAISINGS; i++)
        lb_arena_free(row->raised[i].arena);
    lb_arena_free(row->keep);
}
