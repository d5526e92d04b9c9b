/* Runs the rules that finish a candidate's SSA. */
#include "ssa/tidy/tidy.h"

#include "ssa/tidy/rules.h"

#define RULES(...) ((TidyRule *const[]){__VA_ARGS__, NULL})

static void tidy_apply(const Tidy *tidy, TidyRule *const *rules) {
    EACH (b, tidy->function->rpo)
        EACH_OP (value, tidy->function->rpo.items[b]) {
            EACH (i, value->args)
                ARG(value, i) = ir_resolve(ARG(value, i));
            for (int i = 0; rules[i] && !value->replacement; i++)
                rules[i](tidy, value);
        }
    ir_analyse(tidy->function);
}

/* What merely lies in a register at a call may be taken for an argument. */
static bool is_computed_with(const Value *value) {
    EACH_USE (use, value)
        if (!use->param && use->user->op != OP_CALL && use->user->op != OP_RETURN)
            return true;
    return false;
}

static void refuse_stand_ins(const Tidy *tidy) {
    EACH_OPERATION (value, tidy->function) {
        Meaning meaning = tidy_meaning(tidy, value);
        if (meaning == MEANS_OPAQUE && (value->op == OP_UNDEF || value->op == OP_NOT))
            decline(tidy->lift, "unmodelled instruction: %s", tidy->risc->names[value->at / 4]);
        if (meaning == MEANS_TABLE && value->op == OP_CONST && is_computed_with(value))
            decline(tidy->lift, "jump table read as data");
    }
}

static void apply_rules(Lift *lift, const Machine *machine, Function *function, TidyRule *const *own_rules) {
    Tidy tidy = {lift, machine->risc, function};
    ir_analyse(tidy.function);
    split_lone_halves(&tidy);
    tidy_apply(&tidy, RULES(join_address, join_constant, read_literal, plain_float));
    tidy_apply(&tidy, own_rules);
    tidy_apply(&tidy, RULES(plain_truth, find_switch_index));
    refuse_stand_ins(&tidy);
    narrow_parameters(&tidy);
}

void mips_tidy(Lift *lift, const Machine *machine, Function *function) {
    apply_rules(lift, machine, function, RULES(mips_plain_unaligned));
    tidy_apply(&(Tidy){lift, machine->risc, function}, RULES(mips_float_zero));
    mips_restore_else_arms(lift, machine->risc, function);
    mips_place_early_slots(lift, machine->risc, function);
    mips_rejoin_returns(lift, function);
}

void ppc_tidy(Lift *lift, const Machine *machine, Function *function) {
    apply_rules(lift, machine, function, RULES(ppc_plain_rotate, ppc_plain_precision));
}

void arm_tidy(Lift *lift, const Machine *machine, Function *function) {
    Tidy tidy = {lift, NULL, function};
    find_returned_pair(lift, function);
    if (!machine->function->foreign_mode)
        return;
    ir_analyse(function);
    tidy_apply(&tidy, RULES(arm_join_shifts));
    tidy_apply(&tidy, RULES(arm_join_immediates));
    narrow_parameters(&tidy);
}
