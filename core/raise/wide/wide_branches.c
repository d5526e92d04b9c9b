/* The 64-bit operations that compile to branches: comparisons, and shifts by a variable count. */
#include "raise/common/diamond.h"
#include "raise/wide/wide.h"

enum { MAX_HIGH_TESTS = 3 };

typedef enum { LESS, EQUAL, GREATER } Order;

/* A comparison of two words, and the tests that ask about the same two. */
typedef struct {
    Value *a, *b;
    unsigned signedness;
} Question;

static Value *word_test(const Block *block) {
    Value *test = block && block->last->op == OP_BRANCH ? operand(block->last, 0) : NULL;
    return test && op_is(test->op, COMPARES) && operand(test, 0)->cls == CLASS_I32 ? test : NULL;
}

/* The edge by which the tests of the question are left, given its answer. NULL if they mix signs. */
static Edge *exit_for(Block *block, Question *question, Order order) {
    Edge *edge = NULL;
    for (int i = 0; i < MAX_HIGH_TESTS && word_test(block); i++, block = test_after(edge)) {
        const Value *test = word_test(block);
        bool is_direct =
            same_value(operand(test, 0), question->a) && same_value(operand(test, 1), question->b);
        if (!is_direct &&
            !(same_value(operand(test, 1), question->a) && same_value(operand(test, 0), question->b)))
            break;
        question->signedness |= op_info[test->op].flags & (SIGNED | UNSIGNED);
        edge = &block->edges
                    .items[!op_holds(is_direct ? test->op : op_swapped(test->op), (int32_t)order, EQUAL)];
    }
    return question->signedness == (SIGNED | UNSIGNED) ? NULL : edge;
}

static bool is_same_exit(Edge *a, Edge *b) {
    a = past_arm(a);
    b = past_arm(b);
    EACH (i, a->args)
        if (a->to != b->to || !same_value(a->args.items[i], b->args.items[i]))
            return false;
    return a->to == b->to;
}

typedef struct {
    Opcode op;
    Words a, b;
    Block *last; /* of the tests; its edge 0 is taken where the comparison holds */
    int affinity;
} Comparison;

static int comparison_affinity(const Widening *widening, const Comparison *comparison) {
    Affinity a = wide_affinity(widening, comparison->a), b = wide_affinity(widening, comparison->b);
    return a == UNRELATED || b == UNRELATED ? 0 : (int)(comparison->b.low->op == OP_CONST ? a : MAX(a, b));
}

GATES(wide_order_table, "wide-order", Comparison, comparison) {
    SITE_AT(comparison->last->at);
    GATE("words-pair-up", "nothing shows that the words are one value, and source code has such tests too",
         comparison->affinity < ADJACENT);
}

/* The high words decide unless they are equal; then the low words do. */
static bool find_order(const Widening *widening, Block *head, Comparison *found) {
    Question high = {operand(word_test(head), 0), operand(word_test(head), 1), 0};
    Edge *equal = exit_for(head, &high, EQUAL);
    Block *last = equal ? test_after(equal) : NULL;
    const Value *low = word_test(last);
    if (!low || !op_is(low->op, UNSIGNED))
        return false;
    Edge *less = exit_for(head, &high, LESS), *greater = exit_for(head, &high, GREATER);
    if (!less || !greater || !high.signedness)
        return false;
    Edge *edges = last->edges.items;
    bool less_holds = is_same_exit(less, &edges[0]) && is_same_exit(greater, &edges[1]);
    if (!less_holds && !(is_same_exit(less, &edges[1]) && is_same_exit(greater, &edges[0])))
        return false;
    bool is_swapped = less_holds != op_holds(low->op, LESS, EQUAL);
    *found = (Comparison){high.signedness == SIGNED ? (Opcode)(low->op - OP_LTU + OP_LT) : low->op,
                          {operand(low, 0), is_swapped ? high.b : high.a},
                          {operand(low, 1), is_swapped ? high.a : high.b},
                          last,
                          0};
    found->affinity = comparison_affinity(widening, found);
    return !refuses(widening->lift, &wide_order_table, found);
}

/* Two tests of equality that leave by one exit. Source code has plenty, so a side must be known. */
static bool find_equality(const Widening *widening, Block *head, Comparison *found) {
    const Value *first = word_test(head);
    Block *next = op_is(first->op, COMMUTES) ? test_after(&head->edges.items[first->op == OP_NE]) : NULL;
    const Value *second = word_test(next);
    if (!second || !op_is(second->op, COMMUTES) ||
        !is_same_exit(&head->edges.items[first->op == OP_EQ], &next->edges.items[second->op == OP_EQ]))
        return false;
    for (int way = 0; way < 4; way++) {
        const Value *low = way & 1 ? second : first, *high = way & 1 ? first : second;
        *found = (Comparison){second->op,
                              {operand(low, 0), operand(high, way >> 1)},
                              {operand(low, 1), operand(high, !(way >> 1))},
                              next,
                              CERTAIN};
        if (comparison_affinity(widening, found) == CERTAIN)
            return true;
    }
    return false;
}

static bool is_usable_at(const Value *word, const Value *place) {
    return word->op == OP_CONST || is_available_at(word, place);
}

/* The tests in between go away, so whatever else they compute for later moves up to the head. */
static bool skip_to_exits(Function *function, const Block *head, const Block *last) {
    if (!can_bypass(head, &last->edges.items[0], -1) || !can_bypass(head, &last->edges.items[1], -1))
        return false;
    for (int moves = 0; moves < 2; moves++)
        for (const Block *block = last; block != head; block = block->preds.items[0])
            EACH_OP (value, block) {
                bool is_needed = false;
                EACH_USE (use, value)
                    is_needed |= !ir_dominates(use->user->block, last);
                Value *moved = is_needed ? value_at(function, head->last, value) : NULL;
                if (is_needed && !moved)
                    return false;
                if (moved && moves)
                    ir_replace(value, moved);
            }
    return true;
}

static bool fold_comparison(Widening *widening, Block *head) {
    Function *function = widening->function;
    Comparison found;
    if (!find_order(widening, head, &found) && !find_equality(widening, head, &found))
        return false;
    if (!is_usable_at(found.a.low, head->last) || !is_usable_at(found.a.high, head->last) ||
        !is_usable_at(found.b.low, head->last) || !is_usable_at(found.b.high, head->last) ||
        !skip_to_exits(function, head, found.last))
        return false;
    Value *a = wide_join(widening, head->last, found.a), *b = wide_join(widening, head->last, found.b);
    Edge taken = bypass(function, head, &found.last->edges.items[0], -1, NULL);
    head->edges.items[1] = bypass(function, head, &found.last->edges.items[1], -1, NULL);
    head->edges.items[0] = taken;
    /* The machine asks only "greater", so the order of the operands says nothing. */
    bool swaps = a->op == OP_CONST || (b->op != OP_CONST && found.b.low->position < found.a.low->position);
    head->last->args.items[0] =
        ir_emit(function, head->last, swaps ? op_swapped(found.op) : found.op, swaps ? b : a, swaps ? a : b);
    return true;
}

/* Whether count is times * n + constant, modulo 32. */
static bool is_count(Value *count, Value *n, int64_t times, int64_t constant) {
    Value *masked = applied_to(count, OP_AND, 31);
    masked = masked ? masked : applied_to(count, OP_AND, 63);
    int64_t rest;
    return constant_between(masked ? masked : count, n, times, &rest) && (rest - constant) % 32 == 0;
}

static Value *shifted_by(const Value *value, Opcode op, Value *n) {
    return value->op == op && is_count(operand(value, 1), n, 1, 0) ? operand(value, 0) : NULL;
}

/* The bits of `from` that cross into the other word: a shift back by 32 - n, perhaps in two steps. */
static bool is_crossing(const Value *value, Opcode back, Value *from, Value *n) {
    if (value->op != back)
        return false;
    Value *once = applied_to(operand(value, 0), back, 1);
    return once && same_value(once, from)
               ? is_count(operand(value, 1), n, -1, 31)
               : same_value(operand(value, 0), from) && is_count(operand(value, 1), n, -1, 0);
}

/* Which way the branch goes where the count is below 32, or -1. */
static int way_of_short_shift(const Value *test, Value **n) {
    Value *tested = operand(test, 0);
    if (ir_is_const(operand(test, 1), 0) && op_is(test->op, COMMUTES) &&
        (*n = applied_to(tested, OP_AND, 32)))
        return test->op == OP_NE;
    if (ir_is_const(operand(test, 1), 0) && (test->op == OP_LT || test->op == OP_GE) &&
        (*n = applied_to(tested, OP_ADD, -32)))
        return test->op == OP_GE;
    return -1;
}

/* The word that receives bits from the other: `far` for a long shift, `near` for a short one. */
static bool find_shift(const Widening *widening, Value *far, Value *near, Value *n, Form *form) {
    bool is_left = far->op == OP_SHL;
    Value *from = is_left || far->op == OP_SHR || far->op == OP_SAR ? shifted_by(far, far->op, n) : NULL,
          *own = NULL;
    if (!from)
        return false;
    Opcode back = is_left ? OP_SHR : OP_SHL;
    if (is_crossing(near, back, from, n) || (is_left && ir_is_const(from, 1) && ir_is_const(near, 0)))
        own = wide_constant(widening, 0);
    for (int side = 0; side < 2 && !own && near->op == OP_OR; side++)
        if (is_crossing(operand(near, side), back, from, n))
            own = shifted_by(operand(near, !side), is_left ? OP_SHL : OP_SHR, n);
    *form = (Form){far->op, is_left ? (Words){from, own} : (Words){own, from}, {n, NULL}};
    return own != NULL;
}

/* The word that bits leave: shifted by a short count, and filled after a long one. */
static bool is_emptied(const Form *form, Value *far, Value *near) {
    Value *from = form->op == OP_SHL ? form->a.low : form->a.high,
          *shifted = shifted_by(near, form->op, form->b.low);
    return shifted && same_value(shifted, from) &&
           (form->op == OP_SAR ? applied_to(far, OP_SAR, 31) == from : ir_is_const(far, 0));
}

/* Thumb shifts by the whole count, so there the emptied word needs no branch. */
static void take_unbranched_word(Function *function, const Form *form, Value *whole) {
    Value *from = form->op == OP_SHL ? form->a.low : form->a.high;
    EACH_USE (use, form->b.low)
        if (use->user->op == form->op && use->user->cls == CLASS_I32 &&
            operand(use->user, 1) == form->b.low && same_value(operand(use->user, 0), from) &&
            is_available_at(whole, use->user))
            ir_become(function, use->user, form->op == OP_SHL ? OP_LOW : OP_HIGH, whole, NULL);
}

static bool fold_shift(Widening *widening, Block *head, Values *jumps) {
    Function *function = widening->function;
    Value *n, *place = head->last;
    int way = way_of_short_shift(word_test(head), &n), filled = -1, emptied = -1;
    if (way < 0)
        return false;
    Edge *near = past_arm(&head->edges.items[way]), *far = past_arm(&head->edges.items[!way]);
    Form form = {0};
    for (int i = 0; near->to == far->to && filled < 0 && i < near->args.count; i++)
        if (find_shift(widening, ir_source(far->args.items[i]), ir_source(near->args.items[i]), n, &form))
            filled = i;
    if (filled < 0 || !is_usable_at(form.a.low, place) || !is_usable_at(form.a.high, place))
        return false;
    Edge direct = {.to = near->to};
    EACH (i, near->args) {
        if (i != filled && is_emptied(&form, ir_source(far->args.items[i]), ir_source(near->args.items[i])))
            emptied = i;
        else if (i != filled && !(same_value(near->args.items[i], far->args.items[i]) &&
                                  value_at(function, place, near->args.items[i])))
            return false;
    }
    Value *whole = ir_emit(function, place, form.op, wide_join(widening, place, form.a), n);
    EACH (i, near->args) {
        Opcode half = (i == filled) == (form.op == OP_SHL) ? OP_HIGH : OP_LOW;
        PUSH(function->arena, direct.args,
             i == filled || i == emptied ? emit_as(function, place, half, CLASS_I32, whole, NULL)
                                         : value_at(function, place, near->args.items[i]));
    }
    if (emptied < 0)
        take_unbranched_word(function, &form, whole);
    jump_instead(function, head, direct, jumps);
    return true;
}

bool wide_fold_branch(Widening *widening, Block *head, Values *jumps) {
    return word_test(head) && (fold_shift(widening, head, jumps) || fold_comparison(widening, head));
}
