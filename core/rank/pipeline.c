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

static LbSlot slot_of(const Type *type) {
    return (LbSlot){(uint8_t)type->size, type->is_signed, type->kind == TYPE_FLOAT,
                    type->kind == TYPE_POINTER};
}

typedef struct {
    Arena *arena;
    Pipeline *pipeline;
} CallList;

static Expr *list_call(Expr *expr, void *context) {
    const CallList *list = context;
    if (expr->kind != EXPR_CALL)
        return expr;
    const Expr *callee = expr->a;
    const Type *type = callee->type->kind == TYPE_POINTER ? callee->type->target : callee->type;
    LbSlot *params = NEW_ARRAY(list->arena, LbSlot, expr->args.count);
    EACH (i, expr->args) {
        const Expr *argument = expr->args.items[i];
        params[i] = i < type->params.count      ? slot_of(type->params.items[i])
                    : expr_is_pointer(argument) ? (LbSlot){.size = 4, .is_pointer = true}
                                                : slot_of(expr_promoted(argument));
    }
    while (callee->kind == EXPR_CAST || callee->kind == EXPR_ADDRESS)
        callee = callee->a;
    bool is_direct = callee->kind == EXPR_NAME && callee->type->kind == TYPE_FUNCTION;
    PUSH(list->arena, list->pipeline->calls,
         (LbCall){expr->at, is_direct ? callee->name->text : NULL, slot_of(expr->type),
                  (size_t)expr->args.count, params});
    return expr;
}

static void list_calls(Pipeline *pipeline, const Unit *unit) {
    stmts_rewrite(unit->arena, unit->body, list_call, &(CallList){unit->arena, pipeline});
    LbSlot *params = NEW_ARRAY(unit->arena, LbSlot, unit->params.count);
    EACH (i, unit->params)
        params[i] = slot_of(unit->params.items[i]->type);
    PUSH(unit->arena, pipeline->calls,
         (LbCall){0, unit->name, slot_of(unit->result), (size_t)unit->params.count, params});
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
    if (lift->counts_gates)
        list_calls(pipeline, unit);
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
    pipeline->unit = unit;
    pipeline->printed = print_unit(lift, unit);
    if (lift->counts_gates)
        pipeline_record(lift, pipeline, fingerprint_text(0, pipeline->printed.text));
    if (wants(pipeline, "why"))
        pipeline->dump = pipeline->printed.why;
}
