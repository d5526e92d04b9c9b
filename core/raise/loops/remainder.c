/* IDO makes the odd trips of an unknown count in a loop of their own, and the rest four at a time.
 *
 *     if (n & 3) { do BODY while (++i != (n & 3)); if (i == n) goto done; }
 *     do { BODY BODY BODY BODY } while ((i += 4) != n);
 *
 * The first loop is the source's but for its bound, so it gets the real bound and the second goes. */
#include "raise/loops/remainder.h"

#include "ir/edit.h"
#include "raise/common/pattern.h"

enum { MASK_DEPTH = 3 };

static bool is_equality(const Block *block) {
    return block->last->op == OP_BRANCH && op_is_equality(operand(block->last, 0)->op);
}

static int edge_if_equal(const Block *block) {
    return operand(block->last, 0)->op == OP_NE;
}

static bool takes_low_bits(const Value *value, int depth) {
    Value *other;
    int64_t constant;
    if (with_constant(value, OP_AND, &other, &constant) || with_constant(value, OP_REM, &other, &constant) ||
        with_constant(value, OP_REMU, &other, &constant))
        return true;
    for (int i = 0; depth && i < value->args.count && !op_is(value->op, READS); i++)
        if (takes_low_bits(operand(value, i), depth - 1))
            return true;
    return false;
}

/* Sets what is stepped and what it runs up to, from the test for whether any trips are left. */
static bool find_counter(Remainder *remainder) {
    const Value *test = operand(remainder->done->last, 0);
    const Block *header = remainder->loop->header;
    EACH (i, header->params)
        for (int side = 0; side < 2; side++) {
            Value *next = ir_source(ir_edge_to(remainder->latch, header)->args.items[i]), *stepped;
            if (operand(test, side) != next || !with_constant(next, OP_ADD, &stepped, &remainder->step) ||
                stepped != header->params.items[i])
                continue;
            remainder->next = next;
            remainder->start = ir_edge_to(remainder->entry, header)->args.items[i];
            remainder->bound = operand(test, !side);
            return !ir_loop_contains(remainder->loop, remainder->bound->block);
        }
    return false;
}

bool remainder_find(Remainder *remainder) {
    const Block *header = remainder->loop->header;
    if (!ir_loop_ends(remainder->loop, &remainder->entry, &remainder->latch))
        return false;
    const Block *latch = remainder->latch;
    if (!is_equality(latch) || latch->edges.items[!edge_if_equal(latch)].to != header)
        return false;
    Block *done = remainder->done = latch->edges.items[edge_if_equal(latch)].to;
    if (done->preds.count != 1 || !is_equality(done))
        return false;
    const Block *rest = remainder->rest = done->edges.items[!edge_if_equal(done)].to;
    Block *guard = remainder->guard = rest->idom;
    return guard != done && is_equality(guard) && guard->edges.items[edge_if_equal(guard)].to == rest &&
           takes_low_bits(operand(guard->last, 0), MASK_DEPTH) && find_counter(remainder);
}

/* The test ahead of both loops is the source's own, made on the counter's start. NULL if there is none. */
static Value *written_test(const Remainder *remainder) {
    Function *function = remainder->function;
    for (const Block *block = remainder->guard; block->idom; block = block->idom) {
        const Value *branch = block->idom->last,
                    *test = branch->op == OP_BRANCH ? operand(branch, 0) : branch;
        for (int side = 0; side < 2 && block->preds.count == 1 && op_is(test->op, COMPARES); side++) {
            Value *limit = operand(test, !side);
            if (!same_value(operand(test, side), remainder->start) ||
                !(differs_by(remainder->bound, limit, 0) ||
                  differs_by(remainder->bound, limit, remainder->step)))
                continue;
            Opcode op = side ? op_swapped(test->op) : test->op;
            return ir_emit(function, remainder->latch->last,
                           block->idom->edges.items[0].to == block ? op : op_negated(op), remainder->next,
                           limit);
        }
    }
    return NULL;
}

void remainder_roll_up(const Remainder *remainder) {
    Function *function = remainder->function;
    Block *latch = remainder->latch, *done = remainder->done;
    Value *goes_on = written_test(remainder);
    ir_jump_along(remainder->guard, remainder->guard->edges.items[!edge_if_equal(remainder->guard)]);
    ir_jump_along(done, done->edges.items[edge_if_equal(done)]);
    if (!goes_on) {
        EACH_OP (value, done)
            if (value != done->last && !ir_has_effect(value)) {
                ir_remove(value);
                ir_insert_before(latch->last, value);
            }
        goes_on = ir_emit(function, latch->last, OP_NE, remainder->next, remainder->bound);
    }
    Edge back = *ir_edge_to(latch, remainder->loop->header), out = *ir_edge_to(latch, done);
    latch->edges.items[0] = back;
    latch->edges.items[1] = out;
    ARG(latch->last, 0) = goes_on;
}
