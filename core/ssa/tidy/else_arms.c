/* IDO's assembler moves a short else arm ahead of the branch, and leaves the jump over it where it was. So a
 * jump to the very next block shows that the value which the other way brings was assigned in an arm. */
#include "ir/edit.h"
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

static void restore_else(Function *function, Block *head, const Edge *skip, const Block *arm) {
    Values brought = skip->args;
    Block *other = NULL;
    EACH (i, brought)
        if (can_sink(brought.items[i], head)) {
            other = other ? other : ir_edge_block(function, head, (int)(skip - head->edges.items));
            ir_move_before(other->last, brought.items[i]);
        }
    if (!other)
        return;
    other->at = other->last->at = arm->last->at + 4;
    ir_move_block_after(function, other, arm);
    ir_analyse(function);
}

void mips_restore_else_arms(Lift *lift, const Risc *risc, Function *function) {
    if (!behaves(lift, BEHAVIOUR_KEEPS_ELSE_JUMPS))
        return;
    ir_analyse(function);
    for (int i = 1; i + 1 < function->blocks.count; i++) {
        const Block *arm = function->blocks.items[i], *join = function->blocks.items[i + 1];
        Block *head = arm->idom;
        while (head && !ir_edge_to(head, join))
            head = head->idom;
        if (head && head->last->op == OP_BRANCH && ends_in_idle_jump(risc, arm, join))
            restore_else(function, head, ir_edge_to(head, join), arm);
    }
}
