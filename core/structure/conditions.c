/* Joins a test and the test that it falls into, when they share a target, into && or ||. Two tests
 * that a third chooses between, and that share both targets, become ?:. */
#include "structure/regions.h"

const Variation split_condition = {"split-condition", "two tests with one target were separate ifs", 4,
                                   SPELLING};
const Variation comma_condition = {
    "comma-condition", "an assignment between two tests stood inside the condition", 8, CONTROL_FLOW};

const Variation choice_condition = {
    "choice-condition", "a test chose between two others with ?:, or they were nested ifs", 24, CONTROL_FLOW};

typedef struct {
    Flow *flow;
    const Node *first, *second, *shared;
} Tests;

static bool does_work(const Node *node) {
    EACH_STMT (stmt, node->stmts)
        if (!stmt_assigned_local(stmt))
            return true;
    return false;
}

static Expr *condition_for(Flow *flow, const Node *node, const Node *target) {
    return node->targets.items[0] == target ? node->expr : expr_negated(flow->arena, node->expr);
}

static Expr *after_statements(Flow *flow, const Stmt *list, Expr *condition) {
    if (!list)
        return condition;
    return expr_new(flow->arena, EXPR_COMMA, condition->type, list->expr,
                    after_statements(flow, list->next, condition));
}

static Node *other_target(const Node *node, const Node *target) {
    return node->targets.items[node->targets.items[0] == target];
}

/* Whether a jump to the target passes over the arm, and is no return, break or continue. */
static bool skips(const Node *target, const Node *arm) {
    const Loop *loop = arm->block ? arm->block->loop : NULL;
    return target->index > arm->index && !is_lone_return(target) && !is_lone_return(arm) &&
           (!loop || !target->block || ir_loop_contains(loop, target->block));
}

/* Nested ifs can hold the assignments, unless the shared target is an arm with code of its own. */
static bool needs_comma(const Flow *flow, const Node *second, const Node *shared) {
    if (other_target(second, shared)->index <= second->index)
        return false; /* they are a loop's step, after a break */
    if (shared->index == second->index + 1)
        return shared->pred_count == 2 || shared->stmts;
    if (shared->index <= second->index)
        return false;
    const Node *before = flow->nodes.items[shared->index - 1];
    for (int i = second->index + 1; i < shared->index; i++)
        EACH (t, flow->nodes.items[i]->targets)
            if (skips(flow->nodes.items[i]->targets.items[t], shared))
                return true;
    return before->exit == OP_JUMP && before->targets.items[0] != shared;
}

/* A place under a variable subscript is too hard for a compiler to merge. */
static bool is_masked(const Expr *expr) {
    if (expr->kind != EXPR_BINARY || expr->op != OP_AND || expr->b->kind != EXPR_INT)
        return false;
    for (expr = expr->a; expr->kind == EXPR_MEMBER;)
        expr = expr->a;
    return expr->kind != EXPR_INDEX || expr->b->kind == EXPR_INT;
}

/* A compiler makes one test of two masks on a value, or of two bounds, if && or || joins them. */
bool would_be_folded(const Expr *first, const Expr *second) {
    bool is_lone_test = first->kind == EXPR_BINARY;
    while (first->kind == EXPR_AND || first->kind == EXPR_OR)
        first = first->b;
    if (first->kind != EXPR_BINARY || second->kind != EXPR_BINARY || first->b->kind != EXPR_INT ||
        second->b->kind != EXPR_INT || expr_count(first, is_effect, NULL))
        return false;
    if (is_masked(first->a) && is_masked(second->a))
        return expr_equal(first->a->a, second->a->a) &&
               (first->op == OP_NE || !(first->a->b->value & (first->a->b->value - 1))) &&
               (second->op == OP_NE || !(second->a->b->value & (second->a->b->value - 1)));
    int64_t gap = first->b->value - second->b->value;
    if (!is_lone_test || !expr_equal(first->a, second->a) ||
        op_is(first->op, COMMUTES) != op_is(second->op, COMMUTES))
        return false;
    return !op_is(first->op, COMMUTES) ||
           (first->op == OP_EQ && second->op == OP_EQ && (gap == 1 || gap == -1));
}

GATES(condition_table, "short-circuit", Tests, tests) {
    SITE_AT(tests->second->exit_at);
    SOUND_GATE("only-reached-from-the-first", "another path would have to jump into the condition",
               tests->second->pred_count > 1);
    GATE("only-tests", "a store or a call between the tests reads better as a nested if",
         does_work(tests->second) && !tests->second->tests_its_step);
    DOUBT("needs-the-comma", "nested ifs can hold the assignments between the tests",
          tests->second->stmts && !needs_comma(tests->flow, tests->second, tests->shared));
    DOUBT("not-folded", "the compiler would have made one test of the two",
          !tests->second->stmts && behaves(lift, BEHAVIOUR_FOLDS_PAIRED_TESTS) &&
              would_be_folded(condition_for(tests->flow, tests->first, tests->shared),
                              condition_for(tests->flow, tests->second, tests->shared)));
}

static void absorb(Node *first, Node *second) {
    first->exit_at = second->exit_at;
    first->size += second->size;
    while (first->joined)
        first = first->joined;
    first->joined = second;
}

static bool join_pair(Flow *flow, Node *first, Node *second, bool *is_refused) {
    if (first->exit != OP_BRANCH || second->exit != OP_BRANCH || *is_refused ||
        (first->targets.items[0] == second) == (first->targets.items[1] == second))
        return false;
    Node *shared = other_target(first, second);
    if ((second->targets.items[0] == shared) == (second->targets.items[1] == shared))
        return false;
    *is_refused = !admits(flow->lift, &condition_table, &(Tests){flow, first, second, shared},
                          site_at(second->stmts ? &comma_condition : &split_condition, first->exit_at));
    if (*is_refused)
        return false;
    Expr *later = after_statements(flow, second->stmts, condition_for(flow, second, shared));
    first->expr = expr_new(flow->arena, EXPR_OR, later->type, condition_for(flow, first, shared), later);
    first->targets.items[1] = other_target(second, shared);
    first->targets.items[0] = shared;
    absorb(first, second);
    shared->pred_count--;
    return true;
}

static bool goes_to_both(const Node *node, const Node *a, const Node *b) {
    return node->exit == OP_BRANCH && a != b &&
           ((node->targets.items[0] == a && node->targets.items[1] == b) ||
            (node->targets.items[0] == b && node->targets.items[1] == a));
}

static bool share_bound(const Expr *a, const Expr *b) {
    return expr_compares(a) && expr_compares(b) && !op_is(a->op, COMMUTES) && expr_equal(a->b, b->b);
}

GATES(choice_condition_table, "choice-condition", Tests, tests) {
    const Node *yes = tests->second, *no = tests->shared;
    SITE_AT(tests->first->exit_at);
    GATE("only-tests", "a store or a call in an arm reads better as a nested if",
         does_work(yes) || does_work(no));
    DOUBT("lone-tests", "an arm assigns a local, or has several tests",
          yes->stmts || no->stmts || yes->joined || no->joined);
    DOUBT("one-bound", "the arms do not hold two values to one bound", !share_bound(yes->expr, no->expr));
    DOUBT("in-source-order", "the compiler may have laid nested ifs out like this",
          !behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER));
}

/* As in `if (ABS(x) < 100)`, where the compiler moves the comparison into both arms. */
static bool join_choice(Flow *flow, Node *first, Node *yes, Node *no) {
    if (no->exit != OP_BRANCH || yes->pred_count > 1 || no->pred_count > 1 || !goes_to_both(first, yes, no) ||
        !goes_to_both(yes, no->targets.items[0], no->targets.items[1]) ||
        !admits(flow->lift, &choice_condition_table, &(Tests){flow, first, yes, no},
                site_over(&choice_condition, first->exit_at, 2, first->exit_at, no->exit_at)))
        return false;
    const Node *target = yes->targets.items[0];
    first->expr = expr_choice(flow->arena, condition_for(flow, first, yes),
                              after_statements(flow, yes->stmts, condition_for(flow, yes, target)),
                              after_statements(flow, no->stmts, condition_for(flow, no, target)));
    EACH (t, first->targets) {
        first->targets.items[t] = yes->targets.items[t];
        first->targets.items[t]->pred_count--;
    }
    absorb(first, yes);
    absorb(first, no);
    return true;
}

void join_conditions(Flow *flow) {
    typedef struct {
        bool is_refused;
        int pred_count;
    } Memory;
    /* By the second node's first index. A refusal stands until that node loses a predecessor. */
    Memory *memory = NEW_ARRAY(flow->arena, Memory, flow->nodes.count);
    Nodes kept = {0};
    EACH (i, flow->nodes) {
        PUSH(flow->arena, kept, flow->nodes.items[i]);
        while (kept.count > 1) {
            Node *second = LAST(kept);
            Memory *known = &memory[second->index];
            if (known->pred_count != second->pred_count)
                *known = (Memory){false, second->pred_count};
            Node *before = kept.items[kept.count - 2];
            if (join_pair(flow, before, second, &known->is_refused))
                kept.count--;
            else if (kept.count > 2 && join_choice(flow, kept.items[kept.count - 3], before, second))
                kept.count -= 2;
            else
                break;
        }
    }
    flow->nodes = kept;
    flow_renumber(flow);
}
