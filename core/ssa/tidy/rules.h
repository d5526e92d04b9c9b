/* The rules that join in SSA what took MIPS, PowerPC or ARM mode several instructions. */
#ifndef SSA_TIDY_RULES_H
#define SSA_TIDY_RULES_H

#include "steps/risc/risc.h"

/* One candidate's SSA on its way out. */
typedef struct {
    Lift *lift;
    const Risc *risc;
    Function *function;
} Tidy;

/* Looks at one operation, after those that it uses. */
typedef void TidyRule(const Tidy *tidy, Value *value);

Meaning tidy_meaning(const Tidy *tidy, const Value *value);
/* Puts another value in this one's place. One with no home of its own takes this one's. */
void tidy_replace(Value *value, Value *replacement);
bool is_truth(const Value *value);
/* Gives the parameters that pass through memory the width that their uses demand. */
void narrow_parameters(const Tidy *tidy);

/* Runs before the halves of addresses are joined. */
void split_lone_halves(const Tidy *tidy);

TidyRule join_address, join_constant, read_literal, find_switch_index, plain_truth, plain_float;
TidyRule mips_plain_unaligned, mips_float_zero, ppc_plain_rotate, ppc_plain_precision;
TidyRule arm_join_immediates, arm_join_shifts;

void mips_place_early_slots(Lift *lift, const Risc *risc, Function *function);
void mips_restore_else_arms(Lift *lift, const Risc *risc, Function *function);
void mips_rejoin_returns(Lift *lift, Function *function);
void find_returned_pair(Lift *lift, Function *function);

#endif
