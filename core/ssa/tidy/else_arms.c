/* IDO's assembler moves a short else arm ahead of the branch, and leaves the jump over it where it was. So a
 * jump to the very next block shows that the value which the other way brings was assigned in an arm. */
#include "ssa/tidy/rules.h"

enum { BRANCH_ALWAYS = 0x1000 }; /* its upper half */

static bool ends_in_idle_jump(const Risc *risc, const Block *arm, const Block *join) {
    uint32_t index = arm->last->at / 4;
    return arm->last->op == OP_JUMP && arm->edges.items[0].to == join && join->index == arm->index + 1 &&
           index < (uint32_t)risc->count && risc->words[index] >> 16 == BRANCH_ALWAYS;
}

static bool can_sink(const Value *value, const Block *head) {
    return value->block == head && value->op != OP_PARAM && value->use_count == 1 &&
           !op_is(value->op, READS | WRITES);
}

static void restore_else(Function *function, Edge *skip, const Block *head, const Block *arm) {
    Block *other = NULL;
    EACH (i, skip->args) {
        Value *value = skip->args.items[i];
        if (!can_sink(value, head))
            continue;
        other = other ? other : ir_block(function, arm->last->at + 4);
        ir_remove(value);
        ir_append(other, value);
    }
    if (!other)
        return;
    ir_append(other, ir_value(function, OP_JUMP, CLASS_NONE, NULL, NULL))->at = other->at;
    ir_edge(function, other, skip->to)->args = skip->args;
    *skip = (Edge){.to = other};
    ir_move_block_after(function, other, arm);
    ir_analyse(function);
}

void mips_restore_else_arms(Lift *lift, const Risc *risc, Function *function) {
    if (!behaves(lift, BEHAVIOUR_KEEPS_ELSE_JUMPS))
        return;
    ir_analyse(function);
    for (int i = 1; i + 1 < function->blocks.count; i++) {
        const Block *arm = function->blocks.items[i], *join = function->blocks.items[i + 1];
        const Block *head = arm->idom;
        while (head && !ir_edge_to(head, join))
            head = head->idom;
        if (head && head->last->op == OP_BRANCH && ir_edge_to(head, join) &&
            ends_in_idle_jump(risc, arm, join))
            restore_else(function, ir_edge_to(head, join), head, arm);
    }
}
