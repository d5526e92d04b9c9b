/* The way from SSA to C text. The caller has set lift->escape. */
#ifndef RANK_PIPELINE_H
#define RANK_PIPELINE_H

#include "spell/spell.h"
#include "structure/structure.h"

typedef struct {
    bool verifies;     /* the IR, after every pass */
    const char *stage; /* to dump, or NULL */
    const char *dump;
    const char *running; /* the stage under way */
    VEC(LbStage) stages; /* those that are over, where gates are counted */
    uint64_t work;
    const Function *function;
    const Unit *unit;
    Printed printed;
} Pipeline;

/* Ends the running stage, which takes the rulings made since the last. */
void pipeline_record(Lift *lift, Pipeline *pipeline, uint64_t fingerprint);
/* One pass, with the analysis and the check that follow it. */
void pipeline_pass(Lift *lift, Pipeline *pipeline, const Pass *pass, Function *function);
/* Every enabled pass, on freshly lifted or parsed IR. */
void pipeline_raise(Lift *lift, Pipeline *pipeline, Function *function);
/* Structuring, every enabled respelling, and printing. */
void pipeline_spell(Lift *lift, Pipeline *pipeline, const Function *function);

#endif
