/* What MIPS and PowerPC share. Both build addresses and constants in halves, jump through tables outside
 * the function, and keep truth values in registers. Their steps say only what each instruction does;
 * the sequences are put together afterwards in SSA, where blocks and registers no longer part them. */
#ifndef STEPS_RISC_RISC_H
#define STEPS_RISC_RISC_H

#include "ir/bits.h"
#include "steps/machine.h"
#include "steps/risc/graph.h"

/* What the operations of an instruction stand for, where that is not plain. */
typedef enum {
    MEANS_PLAIN,
    MEANS_HIGH,      /* the constant 0: the low half's instruction adds the whole address */
    MEANS_TABLE,     /* likewise, of a jump table, whose low half adds nothing */
    MEANS_ORED,      /* the low half of an address, which has no sign */
    MEANS_UPPER,     /* its immediate is the upper half of a constant */
    MEANS_TRANSFER,  /* a copy between register files, which marks no assignment */
    MEANS_UNALIGNED, /* a word access at any address */
    MEANS_TAIL,      /* a word access that stands for its first three bytes */
    MEANS_INSERT,    /* bits put into a register, whose masks may be idle */
    MEANS_OPAQUE     /* a stand-in that must be gone at the end */
} Meaning;

/* A function on its way to steps. */
typedef struct Risc {
    Machine *machine;
    const LbFunction *function;
    int count;
    uint32_t *words;
    uint8_t *meanings;  /* by instruction */
    const char **names; /* likewise */
    const Ref **tables; /* likewise: the one that it jumps through */
    Graph *graph;
    unsigned idle_homes; /* the register parameters that are stored for nothing */
} Risc;

Risc *risc_new(Lift *lift, const LbFunction *function, const Convention *convention, Arena *keep);
const Ref *risc_ref(const Risc *risc, int index);
/* The instruction that a branch goes to, or NO_NODE if it leaves the function. */
int risc_target(const Risc *risc, int index, uint32_t encoded_target);
/* Also finds the jump tables. A jump's register is read `delay` instructions after it. */
void risc_build_graph(Risc *risc, int entry, int delay, GraphDescriber *describe, const void *context);
void risc_call(Risc *risc, int index);
void risc_switch(Risc *risc, int index, Operand address);
/* Whether anything in the function completes the address. */
bool has_low_half(const LbFunction *function, const Ref *high);
/* to = base + the upper half of the instruction's symbol. The base may be absent. */
void risc_high(Risc *risc, int index, int to, Operand base);
/* to = base + the rest of it. */
void risc_low(Risc *risc, int index, int to, Operand base);
/* The base of an access whose displacement may be a symbol's low half, and in *displacement the rest. */
Operand risc_address(Risc *risc, int index, Operand base, int32_t *displacement);
void risc_decline_word(Risc *risc, int index);
const Machine *risc_finish(Risc *risc);

#endif
