/* What the rest of the core knows of an instruction set. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "ir/lift.h"
#include "object/function.h"

/* How to read the ISA's relocations and list its instructions: object/format.h. */
typedef struct Format Format;
/* How to run its code: isa/emulation.h. */
typedef struct Emulation Emulation;

typedef struct {
    /* Once a row. The result lives in `keep`, and no candidate changes it. May decline. */
    const void *(*decode)(Lift *lift, const LbFunction *function, Arena *keep);
    /* Once a candidate. The caller runs ir_analyse. May decline. */
    Function *(*lift)(Lift *lift, const void *decoded);
    /* By home, for a compiler that allocates the two apart: the registers of variables, and of expressions.
     */
    uint64_t variable_registers, expression_registers;
    LbBehaviours behaviours; /* those that the instruction set or its calling convention dictates */
} Lifter;

struct LbIsa {
    const char *name;
    const Format *format;
    const Lifter *lifter;
    const Emulation *emulation;
};

typedef enum { HOLDS_EITHER, HOLDS_VARIABLES, HOLDS_EXPRESSIONS } RegisterUse;

/* What the target's compiler keeps in a home. */
RegisterUse register_use(const Lift *lift, int home);

#endif
