/* A MIPS function between its decoder and its steps. */
#ifndef STEPS_MIPS_MIPS_H
#define STEPS_MIPS_MIPS_H

#include "isa/mips/decode.h"
#include "steps/risc/risc.h"

/* The path on which a delay slot matters. */
typedef enum { SLOT_BOTH, SLOT_TAKEN, SLOT_NOT_TAKEN } SlotPath;

/* What is known of one instruction beyond its word. */
typedef struct {
    int target; /* of a branch or jump, or NO_NODE if it leaves the function */
    SlotPath path;
    bool is_slot;
    bool is_left_over;  /* of a slot: it was there for a loop, and the way out may not need it */
    bool moves_integer; /* to or from a float register, for a conversion */
    bool shares_slot; /* of a branch: other branches go to its slot, which counts as an instruction of its own
                       */
    Label label;      /* of a slot for the taken path: where that path starts */
    int waiting, sibling; /* the slots that run just before this instruction, as a list; 0 ends it */
} MipsPlace;

typedef struct {
    Risc *risc;
    MipsInsn *insns;
    MipsPlace *places;
} Mips;

extern const MipsInsn mips_nop;

/* graph.c */
bool mips_has_slot(const MipsInsn *insn);
/* The node at which control enters an instruction: a slot comes before its branch. */
int mips_entry(const Mips *mips, int index);
void mips_build_graph(Mips *mips);

/* slots.c */
void mips_find_slots(Mips *mips);
void mips_undo_copied_slots(Mips *mips);
void mips_place_slots(Mips *mips);

/* sequences.c */
void mips_drop_division_traps(Mips *mips);
void mips_read_conversions(Mips *mips);

/* steps.c, floats.c */
Operand mips_operand(int number);
/* An instruction that has no delay slot. */
void mips_emit(Mips *mips, int index);
void mips_emit_float(Mips *mips, int index);
void mips_find_integers(Mips *mips);
/* The word in a float register, which may be half of a double. */
Operand mips_float_word(Mips *mips, int index, int number);
/* Ahead of a write to a float register, sets aside the half of a double that it would lose. */
void mips_keep_odd_half(Mips *mips, int index);
/* Where an instruction puts a word for a float register; then mips_settle_word. */
int mips_word_target(Mips *mips, int index);
void mips_settle_word(Mips *mips, int index);

/* homes.c. A bit for each register parameter. */
unsigned mips_find_idle_homes(Mips *mips);

/* unaligned.c */
void mips_pair_unaligned(Mips *mips);
void mips_find_tails(Mips *mips);

#endif
