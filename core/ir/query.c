#include "ir/query.h"

Value *ir_source(Value *value) {
    value = ir_resolve(value);
    while (value->op == OP_COPY)
        value = ir_resolve(ARG(value, 0));
    return value;
}

bool ir_is_op_const(const Value *value, Opcode op, int32_t *constant) {
    if (value->op != op || ARG(value, 0)->cls != CLASS_I32)
        return false;
    const Value *operand = ir_source(ARG(value, 1));
    *constant = (int32_t)operand->imm;
    return operand->op == OP_CONST;
}

bool ir_is_shift_down(const Value *value, int32_t *count) {
    return ir_is_op_const(value, OP_SHR, count) || ir_is_op_const(value, OP_SAR, count);
}

bool ir_feeds_param(const Value *value) {
    EACH_USE (use, value)
        if (use->param)
            return true;
    return false;
}

Value *ir_base_of(Value *value, int64_t *offset) {
    int32_t step = 0;
    for (value = ir_source(value); ir_is_op_const(value, OP_ADD, &step); value = ir_source(ARG(value, 0)))
        *offset += step;
    return value;
}

bool ir_same_operation(const Value *a, const Value *b) {
    return a->op == b->op && a->cls == b->cls && a->imm == b->imm && a->width == b->width &&
           a->is_signed == b->is_signed && a->bit_offset == b->bit_offset && a->bit_size == b->bit_size &&
           a->symbol == b->symbol && a->object == b->object && a->op != OP_PARAM && a->op != OP_UNDEF;
}

bool ir_is_access_through(const Use *use) {
    return !use->param && ir_is_access(use->user) && use->slot == use->user->args.items;
}

bool ir_calls(const Value *value, const char *name) {
    return value->op == OP_CALL && value->symbol && value->symbol->name && !strcmp(value->symbol->name, name);
}

int ir_first_argument(const Value *call) {
    int first = !call->symbol;
    return first + (first < call->args.count && ARG(call, first)->op == OP_RESULT);
}

Value *ir_next_with(const Value *value, unsigned flags) {
    Value *later = value->next;
    while (later && !op_is(later->op, flags))
        later = later->next;
    return later;
}

Value *ir_previous_with(const Value *value, unsigned flags) {
    Value *earlier = value->previous;
    while (earlier && !op_is(earlier->op, flags))
        earlier = earlier->previous;
    return earlier;
}

bool ir_ends_in_written_jump(const Function *function, const Block *block) {
    EACH (i, function->jumps)
        if (function->jumps.items[i].at == block->last->at)
            return block->last->op == OP_JUMP;
    return false;
}

Value *ir_incoming(const Value *param, const Block *from) {
    return ir_edge_to(from, param->block)->args.items[ir_param_index(param)];
}

Value *ir_test_of(const Block *block) {
    return block->last->op == OP_BRANCH && op_is(ARG(block->last, 0)->op, COMPARES) ? ARG(block->last, 0)
                                                                                    : NULL;
}

bool ir_loop_ends(const Loop *loop, Block **entry, Block **latch) {
    const Blocks *preds = &loop->header->preds;
    bool is_last = ir_loop_contains(loop, preds->items[1]);
    *entry = preds->items[!is_last];
    *latch = preds->items[is_last];
    return preds->count == 2;
}

bool ir_is_on_every_trip(const Loop *loop, const Block *block) {
    const Blocks *preds = &loop->header->preds;
    EACH (i, *preds)
        if (ir_loop_contains(loop, preds->items[i]) && !ir_dominates(block, preds->items[i]))
            return false;
    return true;
}

bool ir_is_invariant(const Loop *loop, const Value *value) {
    return op_is(value->op, LEAF) || !ir_loop_contains(loop, value->block);
}

Values ir_operations(const Function *function, Opcode op) {
    Values found = {0};
    EACH_OPERATION (value, function)
        if (value->op == op)
            PUSH(function->arena, found, value);
    return found;
}
