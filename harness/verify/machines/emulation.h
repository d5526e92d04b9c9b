/* What the behaviour check must know to run an ISA's code: the calling convention, how a link is
 * applied, and which instructions are worth watching. It is stated apart from the lifters, so that
 * a lifter's mistake is not repeated by its judge. Registers carry Unicorn's numbers, and 0 is none. */
#ifndef VERIFY_MACHINES_EMULATION_H
#define VERIFY_MACHINES_EMULATION_H

#include "verify/machines/effect.h"

typedef enum {
    PROBE_NONE,
    PROBE_PADDING,
    PROBE_REPLACED, /* the emulator lacks it, and runs the word `constant` instead */
    PROBE_COMPARE,  /* first against second, or against the constant */
    PROBE_SHIFT,    /* by first */
    PROBE_DIVIDE,   /* first by second */
    PROBE_TRUNCATE, /* a float to an integer */
    PROBE_FUSED,    /* a multiplication and an addition with one rounding */
    PROBE_RESERVE,  /* its first `constant` stores only make room on the stack */
    PROBE_TABLE,    /* a jump through a table, in one instruction */
    PROBE_INDIRECT  /* a jump or call to first */
} ProbeKind;

typedef enum { FLOW_ONWARD, FLOW_BRANCH, FLOW_AWAY } Flow;

typedef struct {
    ProbeKind kind;
    int first, second;
    uint32_t constant;
    bool negates; /* a comparison with minus second */
    Flow flow;
} Probe;

typedef struct {
    int first, last;
} RegisterRange;

/* One 64-bit register that holds even a float as a double, or two that hold a word each. */
typedef struct {
    int low, high;
    uint32_t number; /* in an Effect */
} FloatRegister;

/* Machine code that stands around the function. The host acts just before words[pause]. */
typedef struct {
    const uint32_t *words;
    int count, pause;
} Snippet;

/* The running machine, for a helper routine that breaks the calling convention. */
typedef struct Execution Execution;
typedef struct {
    Execution *run;
    uint32_t (*get)(const Execution *run, int reg);
    void (*set)(const Execution *run, int reg, uint32_t value);
    uint32_t (*load)(Execution *run, uint32_t address, int size);
    void (*store)(Execution *run, uint32_t address, int size, uint32_t value);
} Cpu;

typedef enum {
    QUIRK_NONE,
    QUIRK_KEEPS,   /* it saves or restores registers, and may leave the function */
    QUIRK_SWITCHES /* it returns to a case */
} Quirk;

typedef struct {
    const char *encoding; /* as LbCode names it */
    int arch, mode, model;
    int control; /* a register that takes control_bits before anything runs */
    uint32_t control_bits;
    int sp, link, small_data;
    int float_status; /* with invalid_bits set after a truncation that did not fit */
    uint32_t invalid_bits, inexact_bits;
    uint32_t code_bit; /* set in every address of code */
    uint32_t delay;    /* bytes of delay slot */
    bool needs_alignment;

    RegisterRange arguments;
    uint32_t argument_number, result_number; /* of the first of each, in an Effect */
    Registers clobbered;                     /* by a call */
    bool structs_by_address;                 /* an argument of a struct type is a pointer to a copy */
    bool returns_small_structs;              /* in a register, if they fit one */
    int float_flag; /* a register that tells a variadic callee of floats, by this bit: */
    uint32_t float_flag_bit;
    uint32_t stack_arguments; /* from the stack pointer to the first argument that has no register */
    const FloatRegister *float_arguments;
    int float_argument_count;
    bool floats_take_words; /* they use up integer registers too, and only leading ones get their own */
    int results[2];         /* a pair lies as it would in memory */
    FloatRegister float_result;
    RegisterRange scratch[3], float_scratch, saved[2], float_saved;

    Snippet entry; /* runs into the function */
    Snippet gate;  /* stands for every callee, and returns */
    Snippet exit;  /* the function returns here */

    Probe (*probe)(const LbCode *code, uint32_t offset);
    Effect (*effect)(const LbCode *code, uint32_t offset);
    /* The four bytes at link->offset, read as one word, made to refer to `value`. */
    uint32_t (*relocate)(uint32_t word, const LbLink *link, uint32_t place, uint32_t value);
    int (*register_numbered)(uint32_t number);
    /* The number of the register that a helper of this name jumps to, or -1. May be NULL. */
    int (*calls_through)(const char *name);
    /* How a helper of this name breaks the calling convention, and its work. Both may be NULL. */
    Quirk (*quirk)(const char *name);
    void (*run_helper)(Cpu *cpu, const char *name);
} Emulation;

enum { EMULATION_COUNT = 4 };
extern const Emulation thumb_emulation, arm_emulation, mips_emulation,
    ppc_emulation, *const emulations[EMULATION_COUNT];

/* NULL if there is none. */
const Emulation *emulation_for(const LbCode *code);

/* What Thumb and ARM mode have in common. The model takes a bl as one instruction, as the listing does. */
#define ARM_CONVENTION                                                                                       \
    .arch = UC_ARCH_ARM, .model = UC_CPU_ARM_CORTEX_A8, .sp = UC_ARM_REG_SP, .link = UC_ARM_REG_LR,          \
    .needs_alignment = true, .arguments = {UC_ARM_REG_R0, UC_ARM_REG_R3},                                    \
    .clobbered = 0x500f | 1ULL << FLAGS_NUMBER, .returns_small_structs = true,                               \
    .results = {UC_ARM_REG_R0, UC_ARM_REG_R1},                                                               \
    .scratch = {{UC_ARM_REG_R0, UC_ARM_REG_R3}, {UC_ARM_REG_R12, UC_ARM_REG_R12}},                           \
    .saved = {{UC_ARM_REG_R4, UC_ARM_REG_R11}}

#define SNIPPET(words, pause)                                                                                \
    { words, COUNT(words), pause }

/* The half that a signed low half completes. */
static inline uint32_t high_half(uint32_t value) {
    return (value + 0x8000) >> 16;
}

#endif
