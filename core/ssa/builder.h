/* The state of SSA construction. */
#ifndef SSA_BUILDER_H
#define SSA_BUILDER_H

#include "ssa/draft.h"

/* A location is a register, or from REGISTER_COUNT on a stack word that became a variable. */
typedef struct {
    Value **values; /* by location, as far as the block has been built */
    Value *last_call;
} BlockValues;

typedef struct {
    Value *param;
    int location;
} Unfilled;

typedef struct {
    Lift *lift;
    Draft *draft;
    const Flow *flow;
    const Convention *convention;
    Function *function;
    Class unknown_class;  /* i32 if nothing else can be in a register, else CLASS_NONE until settled */
    Indices slot_offsets; /* by location, less REGISTER_COUNT */
    int *slot_of_word;    /* a location, or 0 */
    BlockValues *blocks;
    VEC(Unfilled) unfilled;
    /* The step in hand */
    Block *block;
    const Step *step;
    const StepFacts *facts;
    bool stored_argument; /* since the block's last call */
} Builder;

/* builder.c */
Value *build(Builder *builder, Opcode op, Class cls, Value *a, Value *b);
Value *build_on(Builder *builder, Opcode op, Class operands, Value *a, Value *b);
Value *build_address(Builder *builder, int32_t offset);
Value *build_const(Builder *builder, int32_t imm);
Value *append(Builder *builder, Value *value);
Value *read_location(Builder *builder, int location);
Value *read_operand(Builder *builder, Operand operand);
void write_location(Builder *builder, int location, Value *value); /* which becomes its home */
void bind(Builder *builder, int location, Value *value);
void fill_edges(Builder *builder);
void demand(Builder *builder, Value *user, int index, Class cls);
/* The value in a class, once classes are settled. */
Value *build_as(Builder *builder, Value *value, Class cls);
Value *build_pair(Builder *builder, Value *first, Value *second); /* in memory order */

/* slots.c */
void number_slots(Builder *builder);
int slot_at(const Builder *builder, int32_t offset); /* a location, or 0 */
void build_stack_access(Builder *builder);
Value *read_stack_word(Builder *builder, int32_t offset);

/* whole_frame.c */
void store_stack_parameters(Builder *builder);
bool adds_to_local(Builder *builder);

/* calls.c */
void build_call(Builder *builder);
void build_return(Builder *builder);

#endif
