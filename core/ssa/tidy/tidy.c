/* Runs the rules that finish a candidate's SSA. */
#include "ssa/tidy/tidy.h"

#include "ssa/tidy/rules.h"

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

static void apply_rules(Lift *lift, const Machine *machine, Function *function, TidyRule *own_rule) {
    Tidy tidy = {lift, machine->risc, function};
    ir_analyse(tidy.function);
    split_lone_halves(&tidy);
    tidy_apply(&tidy, shared_rules);
    tidy_apply(&tidy, own_rule);
    tidy_apply(&tidy, last_rules);
    refuse_stand_ins(&tidy);
    if (!map_find(lift->map, tidy.function->name))
        narrow_stack_parameters(&tidy);
}

void mips_tidy(Lift *lift, const Machine *machine, Function *function) {
    apply_rules(lift, machine, function, mips_plain_unaligned);
    tidy_apply(&(Tidy){lift, machine->risc, function}, mips_float_zero);
    mips_apply_idle_homes(lift, function, machine->risc->idle_homes);
    mips_restore_else_arms(lift, machine->risc, function);
    mips_place_early_slots(lift, machine->risc, function);
    mips_rejoin_returns(lift, function);
}

static void ppc_rules(const Tidy *tidy, Value *value) {
    ppc_plain_rotate(tidy, value);
    ppc_plain_precision(tidy, value);
}

void ppc_tidy(Lift *lift, const Machine *machine, Function *function) {
    apply_rules(lift, machine, function, ppc_rules);
}

void arm_tidy(Lift *lift, const Machine *machine, Function *function) {
    Tidy tidy = {lift, NULL, function};
    find_returned_pair(lift, function);
    if (!machine->function->foreign_mode)
        return;
    ir_analyse(function);
    tidy_apply(&tidy, arm_join_shifts);
    tidy_apply(&tidy, arm_join_immediates);
    if (!map_find(lift->map, function->name))
        narrow_stack_parameters(&tidy);
}
