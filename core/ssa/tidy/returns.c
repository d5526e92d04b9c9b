/* IDO computes `return c ? a : b` in v1, and its assembler then copies the move to v0 and the return
 * into the first arm. A last arm that computes in v1 only to move it shows that the two had been joined. */
#include "isa/mips/decode.h"
#include "ssa/tidy/rules.h"

static bool returns_word(const Block *block) {
    return block->last->op == OP_RETURN && block->last->args.count && ARG(block->last, 0)->cls == CLASS_I32;
}

static bool is_last_arm(const Block *block) {
    const Value *move = returns_word(block) ? ARG(block->last, 0) : NULL;
    return move && move->op == OP_COPY && ARG(move, 0)->home == MIPS_V1 && ARG(move, 0)->block == block &&
           ARG(move, 0)->op != OP_PARAM && ARG(move, 0)->use_count == 1 && block->preds.count == 1;
}

static void jump_with(Function *function, Block *arm, Block *join, Value *result) {
    ir_become(function, arm->last, OP_JUMP, NULL, NULL);
    Edge *edge = ir_edge(function, arm, join);
    PUSH(function->arena, edge->args, result);
}

static void join_arms(Function *function, Block *first, Block *last) {
    Block *join = ir_block(function, last->last->at);
    Value *result = ir_param(function, join, CLASS_I32);
    result->home = MIPS_V1;
    ir_append(join, ir_value(function, OP_RETURN, CLASS_NONE, result, NULL))->at = join->at;
    jump_with(function, first, join, ARG(first->last, 0));
    jump_with(function, last, join, ARG(ARG(last->last, 0), 0));
}

void mips_rejoin_returns(Lift *lift, Function *function) {
    Block *last = LAST(function->blocks),
          *first = last->index ? function->blocks.items[last->index - 1] : NULL;
    if (!behaves(lift, BEHAVIOUR_EXPRESSION_REGISTERS) || behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        return;
    if (first && is_last_arm(last) && returns_word(first) && first->idom == last->idom)
        join_arms(function, first, last);
    EACH_BLOCK (block, function)
        if (block->last->op == OP_RETURN)
            block->last->home = class_is_float(function->returns) ? MIPS_F0 : MIPS_V0;
}
