/* The way from SSA to C text. The caller has set lift->escape. */
#ifndef RANK_PIPELINE_H
#define RANK_PIPELINE_H

#include "spell/spell.h"
#include "structure/structure.h"

typedef struct {
    bool verifies;     /* the IR, after every pass */
    const char *stage; /* to dump, or NULL */
    const char *dump;
    VEC(LbCall) calls; /* the function's own signature comes last */
    const Unit *unit;
    Printed printed;
} Pipeline;

/* One pass, with the analysis and the check that follow it. */
void pipeline_pass(Lift *lift, Pipeline *pipeline, const Pass *pass, Function *function);
/* Every enabled pass, on freshly lifted or parsed IR. */
void pipeline_raise(Lift *lift, Pipeline *pipeline, Function *function);
/* Structuring, every enabled respelling, and printing. */
void pipeline_spell(Lift *lift, Pipeline *pipeline, const Function *function);

#endif
