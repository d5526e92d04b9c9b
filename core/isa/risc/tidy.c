/* Runs the rules that finish a candidate's SSA. */
#include "isa/risc/risc.h"

Meaning tidy_meaning(const Tidy *tidy, const Value *value) {
    uint32_t index = value->at / 4;
    return value->op != OP_PARAM && index < (uint32_t)tidy->risc->count ? tidy->risc->meanings[index]
                                                                        : MEANS_PLAIN;
}

void tidy_replace(Value *value, Value *replacement) {
    if (replacement->home == HOME_NONE)
        replacement->home = value->home;
    ir_replace(value, replacement);
}

static void tidy_apply(const Tidy *tidy, TidyRule *rule) {
    EACH (b, tidy->function->rpo)
        EACH_OP (value, tidy->function->rpo.items[b]) {
            EACH (i, value->args)
                ARG(value, i) = ir_resolve(ARG(value, i));
            rule(tidy, value);
        }
    ir_analyse(tidy->function);
}

static void shared_rules(const Tidy *tidy, Value *value) {
    TidyRule *const rules[] = {join_address, join_constant, read_literal, plain_float};
    for (int i = 0; i < COUNT(rules) && !value->replacement; i++)
        rules[i](tidy, value);
}

static void last_rules(const Tidy *tidy, Value *value) {
    plain_truth(tidy, value);
    find_switch_index(tidy, value);
}

/* What merely lies in a register at a call may be taken for an argument. */
static bool is_computed_with(const Value *value) {
    EACH_USE (use, value)
        if (!use->param && use->user->op != OP_CALL && use->user->op != OP_RETURN)
            return true;
    return false;
}

static void refuse_stand_ins(const Tidy *tidy) {
    EACH_BLOCK (block, tidy->function)
        EACH_OP (value, block) {
            Meaning meaning = tidy_meaning(tidy, value);
            if (meaning == MEANS_OPAQUE && (value->op == OP_UNDEF || value->op == OP_NOT))
                decline(tidy->lift, "unmodelled instruction: %s", tidy->risc->names[value->at / 4]);
            if (meaning == MEANS_TABLE && value->op == OP_CONST && is_computed_with(value))
                decline(tidy->lift, "jump table read as data");
        }
}

Function *risc_lift(Lift *lift, const void *decoded, TidyRule *own_rule) {
    const Risc *risc = decoded;
    Tidy tidy = {lift, risc, machine_lift(lift, risc->finished)};
    ir_analyse(tidy.function);
    tidy_apply(&tidy, shared_rules);
    tidy_apply(&tidy, own_rule);
    tidy_apply(&tidy, last_rules);
    refuse_stand_ins(&tidy);
    if (!map_find(lift->map, tidy.function->name))
        narrow_stack_parameters(&tidy);
    return tidy.function;
}
