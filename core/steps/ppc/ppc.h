/* A PowerPC function between its decoder and its steps. */
#ifndef STEPS_PPC_PPC_H
#define STEPS_PPC_PPC_H

#include "isa/ppc/decode.h"
#include "steps/risc/risc.h"

enum { PPC_FLOATS_PASSED = PPC_CR + 6 };

typedef struct {
    Risc *risc;
    PpcInsn *insns;
} Ppc;

/* The routines that save and restore registers for a prologue or an epilogue. */
typedef enum { NO_SAVE_HELPER, SAVES_OR_RESTORES, RESTORES_AND_RETURNS } SaveHelper;

/* graph.c */
SaveHelper ppc_save_helper(const Ppc *ppc, int index);
/* The instruction that a branch goes to, or NO_NODE if it leaves the function. */
int ppc_target(const Ppc *ppc, int index);
void ppc_build_graph(Ppc *ppc);
/* The kind of the one instruction that gives a register its value at another, or PPC_UNMODELLED. */
PpcKind ppc_writer_kind(Ppc *ppc, int index, int number);

/* steps.c, memory.c, rotate.c, floats.c */
Operand ppc_first(const PpcInsn *insn);
Operand ppc_second(const PpcInsn *insn);
/* Any instruction but a branch. */
void ppc_emit(Ppc *ppc, int index);
void ppc_emit_access(Ppc *ppc, int index);
void ppc_emit_rotate(Ppc *ppc, int index);
void ppc_emit_float(Ppc *ppc, int index);

/* conditions.c */
void ppc_emit_condition(Ppc *ppc, int index);
/* 1 if a condition bit is as wanted when an instruction runs, else 0. */
Operand ppc_test_bit(Ppc *ppc, int index, int bit, bool is_set);

#endif
