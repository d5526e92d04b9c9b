/* From a function's bytes to SSA: what the rest of the core calls. */
#ifndef SSA_LIFTER_H
#define SSA_LIFTER_H

#include "ir/lift.h"

/* All that no choice changes. */
typedef struct Decoded Decoded;

/* Once a row. The result lives in `keep`. May decline. */
const Decoded *ssa_decode(Lift *lift, const LbFunction *function, Arena *keep);
/* Once a candidate. The caller runs ir_analyse. May decline. */
Function *ssa_lift(Lift *lift, const Decoded *decoded);

/* The behaviours that an instruction set or its calling convention dictates. */
const LbBehaviours *isa_behaviours(const LbIsa *isa);

typedef enum { HOLDS_EITHER, HOLDS_VARIABLES, HOLDS_EXPRESSIONS } RegisterUse;

/* What the target's compiler keeps in a home. */
RegisterUse register_use(const Lift *lift, int home);
/* Whether the first of two registers for expressions most likely had its turn before the second. */
bool is_allocated_before(const Lift *lift, int first, int second);

#endif
