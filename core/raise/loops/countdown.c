/* `while (n-- > 0)` and `while (n--)` test a counter before they step it. Compilers keep the old value for
 * that, or use the borrow. Here the test becomes one of the new value against -1, which is the form that the
 * respelling of loops knows. */
#include "ir/lift.h"
#include "raise/common/pattern.h"

static Value *before_decrement(const Value *value) {
    Value *other = applied_to(value, OP_ADD, -1);
    return other ? other : applied_to(value, OP_SUB, 1);
}

/* OP_GT or OP_NE if the branch takes this edge just when the value is that against 0; else OP_COUNT. */
static Opcode relation_to_zero(const Block *from, const Block *to, const Value *value) {
    if (from->last->op != OP_BRANCH)
        return OP_COUNT;
    const Value *test = operand(from->last, 0);
    bool holds = from->edges.items[0].to == to;
    while (op_is_equality(test->op) && op_is(operand(test, 0)->op, COMPARES) &&
           ir_is_const(operand(test, 1), 0)) {
        holds ^= test->op == OP_EQ;
        test = operand(test, 0);
    }
    if (!op_is(test->op, COMPARES) || operand(test, 0) != value || operand(test, 1)->op != OP_CONST)
        return OP_COUNT;
    Opcode op = holds ? test->op : op_negated(test->op);
    int64_t limit = operand(test, 1)->imm;
    if (limit == (op == OP_GE) && (op == OP_GT || op == OP_GE))
        return OP_GT;
    return limit == (op == OP_GEU) && (op == OP_NE || op == OP_GTU || op == OP_GEU) ? OP_NE : OP_COUNT;
}

/* Whether the only way to the loop has found its start, before the first step, to be above 0. */
static bool starts_positive(const Value *counter) {
    const Block *header = counter->block, *entry = header->idom;
    const Value *count = before_decrement(ir_source(ir_incoming(counter, entry)));
    if (count && entry->edges.count == 1 && entry->preds.count == 1)
        return relation_to_zero(entry->preds.items[0], entry, count) == OP_GT;
    return count && relation_to_zero(entry, header, count) == OP_GT;
}

GATES(past_zero_table, "count-past-zero", Value, counter) {
    SITE_AT(counter->at);
    SOUND_GATE("starts-positive", "a count that starts under 0 would run on past -1",
               !starts_positive(counter));
}

static bool ends_past_zero(const Block *latch, const Block *header, const Value *next) {
    return latch->last->op == OP_BRANCH &&
           applied_to(operand(latch->last, 0), latch->edges.items[0].to == header ? OP_NE : OP_EQ, -1) ==
               next;
}

static void test_after_step(Function *function, Block *latch, const Block *header, int index) {
    Value **next = &ir_edge_to(latch, header)->args.items[index], *step = ir_source(*next);
    bool is_read = step->block != latch || step != *next;
    EACH_USE (use, step)
        is_read |= use->user != latch->last && use->user != ARG(latch->last, 0);
    is_read |= ARG(latch->last, 0)->use_count > 1;
    if (!is_read) {
        ir_remove(step);
        ir_insert_before(latch->last, step);
    }
    ARG(latch->last, 0) = emit_with_constant(function, latch->last,
                                             latch->edges.items[0].to == header ? OP_NE : OP_EQ, *next, -1);
}

static void raise_countdown(Lift *lift, Function *function, const Loop *loop) {
    const Block *header = loop->header;
    Block *entry, *latch;
    if (!ir_loop_ends(loop, &entry, &latch))
        return;
    EACH (i, header->params) {
        const Value *counter = header->params.items[i];
        Value *next = ir_source(ir_edge_to(latch, header)->args.items[i]);
        Opcode op = ends_past_zero(latch, header, next) ? OP_NE : relation_to_zero(latch, header, counter);
        if (counter->cls == CLASS_I32 && before_decrement(next) == counter &&
            (op == OP_NE || (op == OP_GT && !refuses(lift, &past_zero_table, counter))))
            test_after_step(function, latch, header, i);
    }
}

static void raise_countdowns(Lift *lift, Function *function) {
    for (int i = 0; i < function->loops.count && !behaves(lift, BEHAVIOUR_NEVER_GUARDS_LOOPS); i++)
        raise_countdown(lift, function, function->loops.items[i]);
}

const Pass countdown_pass = {"countdown", "tests a counter that runs past zero after its step",
                             raise_countdowns};
