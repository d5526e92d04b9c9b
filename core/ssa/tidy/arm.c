/* Joins what ARM mode splits, since an immediate is only eight bits wide. */
#include "ssa/tidy/rules.h"

static void become_with(const Tidy *tidy, Value *value, Opcode op, Value *operand, uint32_t constant) {
    ir_become(tidy->function, value, op, operand, ir_emit_const(tidy->function, value, (int32_t)constant));
}

/* A subtraction counts as the sum with the opposite. */
static bool splits(const Value *value, Opcode *op, uint32_t *constant) {
    int32_t written = 0;
    if (!ir_is_op_const(value, value->op, &written) || ARG(value, 1)->home != HOME_NONE)
        return false;
    *op = value->op == OP_SUB ? OP_ADD : value->op;
    *constant = value->op == OP_SUB ? -(uint32_t)written : (uint32_t)written;
    return true;
}

static bool is_link(const Value *inner, const Value *outer) {
    return inner->block == outer->block && inner->use_count <= 1;
}

/* x + 0x1200 + 0x34 is x + 0x1234, and likewise for masks. */
void arm_join_immediates(const Tidy *tidy, Value *value) {
    Opcode op, inner_op;
    uint32_t second, first;
    if (value->cls != CLASS_I32 || value->args.count != 2 || !splits(value, &op, &second))
        return;
    Value *inner = ARG(value, 0);
    if (inner->args.count != 2 || !is_link(inner, value) || !splits(inner, &inner_op, &first))
        return;
    int32_t whole = 0;
    bool joins = op == OP_ADD ? !(first >> 31 ? -first & -second : first & second) : op_is_bitwise(op);
    if (op == inner_op && joins && ir_fold(op, (int32_t)first, (int32_t)second, &whole))
        become_with(tidy, value, op, ARG(inner, 0), (uint32_t)whole);
}

/* agbcc makes (u8)x << n of x << n, a mask that clears nothing, and a pair of shifts. */
void arm_join_shifts(const Tidy *tidy, Value *value) {
    int32_t second = 0, mask = 0, first = 0;
    if (ir_is_op_const(value, OP_SHL, &second) && ir_is_op_const(ARG(value, 0), OP_AND, &mask) &&
        ir_is_op_const(ARG(ARG(value, 0), 0), OP_SHL, &first) && first > 0 && second > 0 &&
        first < 32 - second && (uint32_t)mask == UINT32_MAX << first)
        become_with(tidy, value, OP_SHL, ARG(ARG(ARG(value, 0), 0), 0), (uint32_t)(first + second));
}
