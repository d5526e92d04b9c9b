/* Steps: what each instruction does, said in the same terms for every instruction set.
 *
 * An ISA walks its instructions in address order, and gives machine_begin and some steps over numbered
 * registers for each. A push is only stores and a subtraction from the stack pointer: blocks, the frame,
 * parameters, arguments and results are all worked out later, in core/ssa, from the Convention.
 *
 * A delay slot is emitted ahead of its branch or call, once the condition or the callee has been
 * taken into a temporary. A slot that runs only when taken, or a conditional return, goes behind a
 * label from machine_new_label. Steps that nothing reaches are ignored. */
#ifndef STEPS_MACHINE_H
#define STEPS_MACHINE_H

#include "ir/lift.h"
#include "isa/operand.h"
#include "object/function.h"

/* An ISA numbers its registers from 0, and they become the values' homes. Hidden registers hold
 * values with no home: the ISA may use FIRST_HIDDEN up to FIRST_TEMPORARY as it likes. */
enum { FIRST_HIDDEN = 96, FIRST_TEMPORARY = 112, FLAG_COUNT = 16 };

typedef struct {
    int count;
    uint8_t items[48];
} Registers;

#define REGISTERS(...)                                                                                       \
    {                                                                                                        \
        sizeof((uint8_t[]){__VA_ARGS__}), {                                                                  \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

/* A float register holds a whole f32 or f64: of a pair that holds a double, name the first. */
typedef struct {
    int stack_pointer, return_address;
    Registers arguments, float_arguments;
    Registers results; /* two; a pair lies in them as it does in memory */
    Registers float_results;
    Registers preserved; /* by a callee, the stack pointer aside */
    /* A compiler that spills above its objects uses all of the first before it keeps a scratch register on
     * the stack across a call, and all of the second before it spills anything else. Either may be empty. */
    Registers keeps_only_after, spill_only_after;
    int32_t stack_arguments; /* from the stack pointer at a call to the first word that is in no register */
    bool aligns_pairs;       /* a 64-bit argument starts at an even word */
    /* o32: only leading floats travel in float registers, and they use up argument words as well */
    bool floats_take_words;
    bool scratch_descends; /* a value goes to the last free argument register, unless a call wants it
                              elsewhere */
} Convention;

/* What a flag says of the operands a and b that set it. */
typedef enum {
    FLAGS_UNKNOWN,    /* nothing that can be tested */
    FLAGS_COMPARE,    /* a against b, as the condition says */
    FLAGS_UNSIGNED,   /* a against b; a signed condition stands for its unsigned form */
    FLAGS_FLOAT,      /* a against b, floats of the step's operand_cls; ge is "not less", le "not greater" */
    FLAGS_FLOAT_TRUE, /* the same, but ge and le are C's */
    FLAGS_DIFFERENCE, /* a - b against 0 */
    FLAGS_SUM,        /* a + b: eq and ne test the sum, geu is its carry, the rest set a against -b */
    FLAGS_SUM_SIGN,   /* a + b against 0 */
    FLAGS_MASK,       /* a & b against 0 */
    FLAGS_BIT         /* geu if a & b is not 0, ltu if it is: a bit shifted out */
} FlagsKind;

typedef enum {
    STEP_OP,        /* to = op(args): one IR operation */
    STEP_BIND,      /* to names the value of args[0]: no operation */
    STEP_FLAGS,     /* the flags in a mask now describe args[0] and args[1] */
    STEP_CONDITION, /* to = whether the comparison `op` holds of one flag */
    STEP_CALL,      /* of ref, or else of args[0] */
    STEP_JUMP,
    STEP_BRANCH, /* to target if args[0] is not 0 */
    STEP_SWITCH,
    STEP_RETURN,
    STEP_LEAVE,  /* to the address in args[0]: a return if that is the return address, else a tail call */
    STEP_DATA,   /* not code: only a call that never returns may run into it */
    STEP_DECLINE /* declines the function if anything reaches it */
} StepKind;

/* PowerPC tells a variadic callee, or one with no prototype, whether any float register holds an argument. */
typedef enum { UNMARKED, MARKED_NO_FLOATS, MARKED_FLOATS } CallMark;

/* An instruction's offset, or a number from machine_new_label. */
typedef uint32_t Label;

typedef struct {
    StepKind kind;
    Opcode op;
    /* Of the result and of the operands (for a store, of the stored one); i32 unless changed. An operand
     * of another class is converted between f32 and f64, and bitcast otherwise. A copy, neg or abs whose
     * classes are CLASS_NONE takes its operand's. */
    Class cls, operand_cls;
    uint32_t at;
    int to;
    Operand args[3];
    int64_t imm; /* as in a Value; the mask of STEP_FLAGS; the flag of STEP_CONDITION */
    uint8_t width;
    bool is_signed;
    bool is_unaligned;  /* a store that does not trust its address to be aligned */
    bool is_by_product; /* the result may go unread, as a base register's update does: it shows no argument */
    FlagsKind flags;
    CallMark mark;  /* STEP_CALL, STEP_LEAVE */
    const Ref *ref; /* OP_SYMBOL, whose imm is the whole addend, and STEP_CALL */
    Label target;
    const Label *cases; /* STEP_SWITCH: imm of them */
    const char *reason; /* STEP_DECLINE */
} Step;

typedef struct {
    Lift *lift;
    Arena *arena;
    const LbFunction *function;
    Convention convention;
    uint32_t at;       /* given to each new step; set it to emit a delay slot */
    LbReturns returns; /* set it if the code itself shows what is returned */
    VEC(Step) steps;
    VEC(int) labels; /* the step that each stands before, plus one */
    int temporaries;
    const struct Risc *risc; /* what MIPS and PowerPC leave to be joined in SSA; NULL for Thumb */
} Machine;

Machine *machine_new(Lift *lift, const LbFunction *function, const Convention *convention, Arena *keep);
/* Starts the instruction at an offset, and places the offset's label. */
void machine_begin(Machine *machine, uint32_t at);
Label machine_new_label(Machine *machine);
void machine_place(Machine *machine, Label label);
/* A hidden register that stays untouched until 31 more have been handed out. */
int machine_temporary(Machine *machine);

/* Each appends one step, which may be adjusted until the next is appended. */
Step *machine_step(Machine *machine, StepKind kind, int to, Operand a, Operand b);
Step *machine_op(Machine *machine, Opcode op, int to, Operand a, Operand b);
Step *machine_move(Machine *machine, int to, Operand from); /* a constant, or a copy of any class */
Step *machine_const(Machine *machine, int to, int64_t imm);
Step *machine_symbol(Machine *machine, int to, const Ref *ref); /* with the reference's addend */
Step *machine_load(Machine *machine, int to, Operand base, int32_t displacement, int width, bool is_signed);
Step *machine_store(Machine *machine, Operand value, Operand base, int32_t displacement, int width);
Step *machine_flags(Machine *machine, unsigned mask, FlagsKind kind, Operand a, Operand b);
void machine_forget_flags(Machine *machine, unsigned mask);
Step *machine_call(Machine *machine, const Ref *callee, Operand address); /* one or the other */
void machine_jump(Machine *machine, Label target);
void machine_branch(Machine *machine, Operand condition, Label target);
void machine_switch(Machine *machine, Operand index, const Label *cases, int count); /* cases must last */
void machine_return(Machine *machine); /* a tail call is a call and a return */
void machine_leave(Machine *machine, Operand address);
void machine_data(Machine *machine);
#define machine_decline(machine, ...)                                                                        \
    machine_decline_for(machine, arena_format((machine)->arena, __VA_ARGS__))
void machine_decline_for(Machine *machine, const char *reason);

/* These give a temporary that holds the result. */
Operand machine_compute(Machine *machine, Opcode op, Operand a, Operand b);
Operand machine_hold(Machine *machine, Operand value);
/* The comparison is made here, from the operands of whichever steps last set the flag. */
Operand machine_condition(Machine *machine, int flag, Opcode comparison);

/* Each decodes a function and gives its steps, which live in `keep`. May decline. */
const Machine *thumb_steps(Lift *lift, const LbFunction *function, Arena *keep);
const Machine *mips_steps(Lift *lift, const LbFunction *function, Arena *keep);
const Machine *ppc_steps(Lift *lift, const LbFunction *function, Arena *keep);

#endif
