/* Finishing a candidate's SSA for an instruction set that spreads one operation over several instructions. */
#ifndef SSA_TIDY_TIDY_H
#define SSA_TIDY_TIDY_H

#include "steps/machine.h"

void mips_tidy(Lift *lift, const Machine *machine, Function *function);
void arm_tidy(Lift *lift, const Machine *machine, Function *function);
void ppc_tidy(Lift *lift, const Machine *machine, Function *function);

#endif
