#include "rank/row.h"

#include "conform/conform.h"
#include "object/function.h"
#include "rank/registry.h"
#include "ssa/lifter.h"

const Variation ignore_map = {"ignore-map", "types come from use alone, as if there were no symbol map", 60};

void row_choose_map(Lift *lift, uint32_t code_size) {
    if (scope_of(lift->map) && !behaves(lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS))
        scope_allow_typeof(scope_of(lift->map));
    if (lift->map && choose(lift, (Site){.variation = &ignore_map, .options = 2, .to = code_size}))
        lift->map = map_of_prototypes(lift);
}

static void lift_to_text(Row *row, Lift *lift, Pipeline *pipeline) {
    const LbFunction *code = row->request.function;
    row_choose_map(lift, code->size);
    if (!row->decoded)
        row->decoded = ssa_decode(lift, code, row->keep);
    Function *function = ssa_lift(lift, row->decoded);
    pipeline_raise(lift, pipeline, function);
    pipeline_spell(lift, pipeline, function);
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
