/* In a function with no frame, IDO's assembler replaces each jump to the end by a copy of the return, and of
 * the move to the result register ahead of it. This joins the copies again. */
#include "ir/query.h"
#include "isa/mips/decode.h"
#include "ssa/tidy/rules.h"

/* What is moved to the result register at the very end, or NULL. */
static Value *moved_result(const Block *block) {
    const Value *move = block->last->args.count ? ARG(block->last, 0) : NULL;
    return move && move->op == OP_COPY && move->block == block ? ARG(move, 0) : NULL;
}

/* A result that is only moved could have been made in its place. */
static bool shows_variable(const Blocks *exits) {
    const Value *last = moved_result(LAST(*exits));
    for (int i = 0; i + 1 < exits->count; i++) {
        const Value *other = moved_result(exits->items[i]);
        if (other && other != last && other->home == last->home)
            return true;
    }
    return last->op != OP_PARAM && last->block == LAST(*exits) && last->use_count == 1;
}

/* Returns of which the last moves its result into place. */
GATES(copied_return_table, "copied-return", Blocks, exits) {
    SITE_AT(LAST(*exits)->last->at);
    GATE("from-a-register-local", "a parameter or a stack word is moved wherever it is returned",
         ir_is_parameter(moved_result(LAST(*exits))) || moved_result(LAST(*exits))->home >= HOME_STACK);
    GATE("shows", "nothing shows that the results went through one variable", !shows_variable(exits));
}

static void join_exits(Function *function, const Blocks *exits, int home) {
    Block *join = ir_block(function, LAST(*exits)->last->at);
    Value *result = function->returns == CLASS_NONE ? NULL : ir_param(function, join, function->returns);
    ir_append(join, ir_value(function, OP_RETURN, CLASS_NONE, result, NULL))->at = join->at;
    if (result)
        result->home = home;
    EACH (i, *exits) {
        Block *exit = exits->items[i];
        Value *moved = moved_result(exit), *given = result ? ARG(exit->last, 0) : NULL;
        ir_become(function, exit->last, OP_JUMP, NULL, NULL);
        Edge *edge = ir_edge(function, exit, join);
        if (result)
            PUSH(function->arena, edge->args, moved && moved->home == home ? moved : given);
    }
}

/* The constant that a return sets in its delay slot, or NULL. */
static Value *slot_constant(const Block *block) {
    Value *result = block->last->args.count ? ARG(block->last, 0) : NULL;
    return result && result->op == OP_CONST && result->at == block->last->at + 4 ? result : NULL;
}

/* A last `return 0;` is one instruction too. */
static void join_constant_exits(Function *function, const Blocks *exits) {
    Value *constant = slot_constant(LAST(*exits));
    Blocks alike = {0};
    EACH (i, *exits)
        if (constant && slot_constant(exits->items[i]) &&
            slot_constant(exits->items[i])->imm == constant->imm)
            PUSH(function->arena, alike, exits->items[i]);
    if (alike.count < 2)
        return;
    Block *join = ir_block(function, LAST(alike)->last->at);
    ir_remove(constant);
    ir_append(join, constant);
    ir_append(join, ir_value(function, OP_RETURN, CLASS_NONE, constant, NULL))->at = join->at;
    EACH (i, alike) {
        ir_become(function, alike.items[i]->last, OP_JUMP, NULL, NULL);
        ir_edge(function, alike.items[i], join);
    }
}

static void rejoin(Lift *lift, Function *function) {
    Blocks exits = {0};
    ir_analyse(function);
    EACH_BLOCK (block, function)
        if (block->last->op == OP_RETURN) {
            if (block->last->args.count != (function->returns != CLASS_NONE))
                return;
            PUSH(function->arena, exits, block);
        }
    if (exits.count < 2 || function->returns == CLASS_I64)
        return;
    const Value *last = moved_result(LAST(exits));
    int home = last && !refuses(lift, &copied_return_table, &exits) ? last->home : HOME_NONE;
    if (home != HOME_NONE || function->returns == CLASS_NONE)
        join_exits(function, &exits, home);
    else
        join_constant_exits(function, &exits);
}

void mips_rejoin_returns(Lift *lift, Function *function) {
    int result_home = class_is_float(function->returns) ? MIPS_F0 : MIPS_V0;
    if (!behaves(lift, BEHAVIOUR_COPIES_BARE_RETURN))
        return;
    rejoin(lift, function);
    EACH_BLOCK (block, function)
        if (block->last->op == OP_RETURN)
            block->last->home = result_home;
}
