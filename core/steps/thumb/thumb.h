/* The state while ARMv4T instructions are turned into steps. ARM mode builds on what Thumb has. */
#ifndef STEPS_THUMB_THUMB_H
#define STEPS_THUMB_THUMB_H

#include "isa/thumb/decode.h"
#include "steps/machine.h"

/* A flag is what one kind of condition tests. ORDER stands for those that combine several bits. */
enum { FLAG_ZERO, FLAG_SIGN, FLAG_CARRY, FLAG_ORDER };

/* What an instruction is to the sequence around it. */
typedef enum {
    PART_OF_NOTHING,
    PART_BY_PRODUCT,    /* its result may go unread */
    PART_TABLE_ADDRESS, /* computes where a table jumps to, which the switch says instead */
    PART_SCALES_INDEX,
    PART_READS_ENTRY, /* a table address that takes in the scaled index, which is `operand` */
    PART_CASE_HELPER, /* a call of one of GCC's helpers that jump through the table after the call */
    PART_POOL,        /* data that an instruction loads */
    PART_TEST,        /* an adc or sbc that gives `comparison`: of `operand` with 0, or else of the flags */
} Part;

typedef struct {
    Part part;
    bool is_target; /* of a branch */
    Opcode comparison;
    Operand operand;
    bool has_index; /* PART_READS_ENTRY: a PART_SCALES_INDEX came before */
    VEC(Label) cases;
} Note;

typedef struct {
    Machine *machine;
    const LbFunction *function;
    const ThumbInsn *insns;
    Note *notes;
    int count;
} Thumb;

/* The hidden register that carries a switch's index to its jump. */
enum { SWITCH_INDEX = FIRST_HIDDEN };

/* lift.c */
void thumb_emit(const Thumb *thumb, int index);
void thumb_arithmetic(Machine *machine, const ThumbInsn *insn, const Note *note);
void thumb_compare(Machine *machine, const ThumbInsn *insn);
void thumb_load_literal(const Thumb *thumb, int to, uint32_t offset);

/* predicates.c: the steps of a whole function in ARM mode. A mask has a bit for each register. */
void arm_steps(Thumb *thumb);
unsigned arm_reads(const ThumbInsn *insn);
unsigned arm_writes(const ThumbInsn *insn);
/* arm.c: those of one instruction, as if its condition held. */
void arm_emit(const Thumb *thumb, int index);
void arm_access(const Thumb *thumb, int index);
void arm_transfer_many(const Thumb *thumb, int index);
int arm_loader_of_literals(const Thumb *thumb, int address); /* of an `adr`; or -1 */

/* sequences.c: fills in the notes. */
void thumb_mark_places(Thumb *thumb);
void thumb_find_sequences(Thumb *thumb);
bool thumb_leaves_idle_high_word(const Thumb *thumb, int exit);

/* control.c */
Operand thumb_condition(Machine *machine, ThumbCondition condition);
void thumb_branch(const Thumb *thumb, int index);
void thumb_call(const Thumb *thumb, int index);
void thumb_jump_through(const Thumb *thumb, int index);

#endif
