/* Small questions about values and blocks that many passes ask. */
#ifndef IR_QUERY_H
#define IR_QUERY_H

#include "ir/ir.h"

#define ARG(value, index) ((value)->args.items[index])

/* Every operation, in order. A `break` only goes on to the next block. */
#define EACH_OPERATION(v, function)                                                                          \
    EACH_BLOCK (v##_block, function)                                                                         \
        EACH_OP (v, v##_block)

/* Every edge that leads to a block. */
#define EACH_EDGE_INTO(edge, target)                                                                         \
    EACH (edge##_pred, (target)->preds)                                                                      \
        for (Edge *edge = (target)->preds.items[edge##_pred]->edges.items,                                   \
                  *edge##_end = edge + (target)->preds.items[edge##_pred]->edges.count;                      \
             edge < edge##_end; edge++)                                                                      \
            if (edge->to == (target))

/* A block's parameters, and then its operations. */
#define EACH_VALUE(v, block) for (Value *v = ir_first_value(block); v; v = ir_next_value(v))

static inline Value *ir_first_value(const Block *block) {
    return block->params.count ? block->params.items[0] : block->first;
}

static inline Value *ir_next_value(const Value *value) {
    if (value->op != OP_PARAM)
        return value->next;
    int next = ir_param_index(value) + 1;
    return next < value->block->params.count ? value->block->params.items[next] : value->block->first;
}

static inline bool ir_is_access(const Value *value) {
    return value->op == OP_LOAD || value->op == OP_STORE;
}

static inline bool ir_is_extension(const Value *value) {
    return value->op == OP_ZEXT || value->op == OP_SEXT;
}

static inline bool ir_is_narrow_extension(const Value *value) {
    return ir_is_extension(value) && value->width < 4;
}

/* A load or a store of a whole word, which is not volatile. */
static inline bool ir_is_plain_word(const Value *value, Opcode op) {
    return value->op == op && value->width == 4 && !value->is_volatile && !value->bit_size;
}

/* The address of a symbol or a stack object. */
static inline bool ir_is_object(const Value *value) {
    return value->op == OP_SYMBOL || value->op == OP_FRAME;
}

/* Of the function. */
static inline bool ir_is_parameter(const Value *value) {
    return value->op == OP_PARAM && !value->block->index;
}

static inline bool ir_heads_loop(const Block *block) {
    return block->loop && block->loop->header == block;
}

static inline bool op_is_shift(Opcode op) {
    return op == OP_SHL || op == OP_SHR || op == OP_SAR;
}

static inline bool op_is_bitwise(Opcode op) {
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

static inline bool op_is_equality(Opcode op) {
    return op == OP_EQ || op == OP_NE;
}

/* Of what a load gives or a store takes. */
static inline Class ir_accessed_class(const Value *access) {
    return access->op == OP_LOAD ? access->cls : ARG(access, 1)->cls;
}

/* The value behind any copies. */
Value *ir_source(Value *value);
/* Whether it is `op` with a constant second operand, which goes to *constant. */
bool ir_is_op_const(const Value *value, Opcode op, int32_t *constant);
bool ir_is_shift_down(const Value *value, int32_t *count); /* of either kind, by a constant */
/* The value as another plus a constant, which is added to *offset. */
Value *ir_base_of(Value *value, int64_t *offset);
/* Whether the two differ in nothing but their operands and their places. */
bool ir_same_operation(const Value *a, const Value *b);
bool ir_feeds_param(const Value *value);
/* Whether it is the address of a load or a store. */
bool ir_is_access_through(const Use *use);
bool ir_calls(const Value *value, const char *name);
/* The index of a call's first operand that is an argument in C. */
int ir_first_argument(const Value *call);
/* The nearest operation of the block, after or before this one, that has any of the flags; or NULL. */
Value *ir_next_with(const Value *value, unsigned flags);
Value *ir_previous_with(const Value *value, unsigned flags);
bool ir_ends_in_written_jump(const Function *function, const Block *block);
/* What a block's parameter receives from one of the block's predecessors. */
Value *ir_incoming(const Value *param, const Block *from);
/* The comparison that a block branches on, or NULL. */
Value *ir_test_of(const Block *block);
/* False unless the loop has one way in and one way back. */
bool ir_loop_ends(const Loop *loop, Block **entry, Block **latch);
bool ir_is_on_every_trip(const Loop *loop, const Block *block);
/* Whether it is a leaf, or is made outside the loop. */
bool ir_is_invariant(const Loop *loop, const Value *value);
/* All the operations of one kind, for a pass that moves them about. */
Values ir_operations(const Function *function, Opcode op);

#endif
