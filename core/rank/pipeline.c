#include "rank/pipeline.h"

#include "conform/conform.h"
#include "rank/registry.h"

static bool wants(const Pipeline *pipeline, const char *stage) {
    return pipeline->stage && strcmp(pipeline->stage, stage) == 0;
}

void pipeline_record(Lift *lift, Pipeline *pipeline, uint64_t fingerprint) {
    PUSH(lift->arena, pipeline->stages,
         (LbStage){pipeline->running, fingerprint, lift->rulings.items, (size_t)lift->rulings.count});
    memset(&lift->rulings, 0, sizeof lift->rulings);
}

static void settle(Lift *lift, Pipeline *pipeline, Function *function, uint64_t before) {
    ir_analyse_if_changed(function);
    bool is_changed = function->analysed != before;
    pipeline->work += (uint64_t)function->value_count;
    if (wants(pipeline, pipeline->running))
        pipeline->dump = ir_print(function);
    const char *fault = pipeline->verifies && is_changed ? ir_verify(function) : NULL;
    if (fault)
        broken(lift, "invalid IR after %s: %s", pipeline->running, fault);
    if (lift->counts_gates)
        pipeline_record(lift, pipeline,
                        is_changed || !pipeline->stages.count ? ir_fingerprint(function)
                                                              : LAST(pipeline->stages).fingerprint);
}

void pipeline_pass(Lift *lift, Pipeline *pipeline, const Pass *pass, Function *function) {
    uint64_t before = function->analysed;
    pipeline->running = pass->name;
    pass->run(lift, function);
    settle(lift, pipeline, function, before);
}

void pipeline_raise(Lift *lift, Pipeline *pipeline, Function *function) {
    pipeline->running = "ssa";
    settle(lift, pipeline, function, 0);
    for (const Pass *const *pass = registered_passes; *pass; pass++)
        if (!is_disabled(lift, (*pass)->name))
            pipeline_pass(lift, pipeline, *pass, function);
}

static void settle_tree(Lift *lift, Pipeline *pipeline, const Unit *unit, const char *dump_name) {
    if (wants(pipeline, dump_name))
        pipeline->dump = print_unit(lift, unit).text;
    if (lift->counts_gates)
        pipeline_record(lift, pipeline, unit_fingerprint(unit));
}

void pipeline_spell(Lift *lift, Pipeline *pipeline, const Function *function) {
    pipeline->running = "structure";
    Unit *unit = structure(lift, function);
    settle_tree(lift, pipeline, unit, "tree");
    for (const Respelling *const *pass = registered_respellings; *pass; pass++) {
        if (is_disabled(lift, (*pass)->name))
            continue;
        pipeline->running = (*pass)->name;
        (*pass)->run(lift, unit);
        settle_tree(lift, pipeline, unit, (*pass)->name);
    }
    pipeline->running = "print";
    conform(lift, unit);
    pipeline->function = function;
    pipeline->unit = unit;
    pipeline->printed = print_unit(lift, unit);
    if (lift->counts_gates)
        pipeline_record(lift, pipeline, fingerprint_text(0, pipeline->printed.text));
    if (wants(pipeline, "why"))
        pipeline->dump = pipeline->printed.why;
}
