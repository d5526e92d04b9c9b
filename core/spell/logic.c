/* && and || whose result is a value: `return a && b`, `v = a || b`. */
#include "spell/embedding.h"

const Variation logic_value = {"logic-value", "a choice between truth values was && or ||, or was not", 50,
                               SPELLING};

static Expr *joined(Arena *arena, ExprKind kind, Expr *a, Expr *b) {
    if (b->kind == kind)
        return joined(arena, kind, joined(arena, kind, a, b->a), b->b);
    return expr_new(arena, kind, type_int(4, true), a, b);
}

/* condition ? yes : no, or NULL. */
static Expr *logic_of(Arena *arena, Expr *condition, Expr *yes, Expr *no) {
    if (expr_is_truth(yes) && (expr_is_int(no, 0) || expr_is_int(no, 1)))
        return expr_is_int(no, 0) ? joined(arena, EXPR_AND, condition, yes)
                                  : joined(arena, EXPR_OR, expr_negated(arena, condition), yes);
    if (expr_is_truth(no) && (expr_is_int(yes, 0) || expr_is_int(yes, 1)))
        return logic_of(arena, expr_negated(arena, condition), no, yes);
    return NULL;
}

static Expr *result_of(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_RETURN ? stmt->expr : NULL;
}

/* A compiler that keeps the source's layout shows whether there were two returns. */
static void join_returns(Lift *lift, Stmt *test) {
    Expr *yes = result_of(test->body), *no = result_of(test->next);
    Expr *logic = yes && no && !test->body->next ? logic_of(lift->arena, test->expr, yes, no) : NULL;
    if (logic && behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER) == varies_over(lift, &logic_value, test))
        *test = (Stmt){
            .kind = STMT_RETURN, .expr = logic, .at = test->at, .end = test->end, .next = test->next->next};
}

GATES(logic_table, "logic", Stmt, first) {
    SITE_AT(first->at);
    SOUND_GATE("truth-values", "&& and || would turn another number into 1",
               !expr_is_truth(first->expr->b) || !expr_is_truth(first->next->body->expr->b));
    SOUND_GATE("second-ignores-first", "the second value reads the local, which would not be set yet",
               expr_count(first->next->body->expr->b, is_mention, first->expr->a->name));
}

Expr *logic_assigned(Lift *lift, const Stmt *first) {
    const Name *local = stmt_assigned_local(first);
    const Stmt *test = first->next;
    if (!local || !is_plain_if(test) || stmt_assigned_local(test->body) != local || test->body->next ||
        !expr_tests_zero(test->expr) || !is_mention(test->expr->a, local) ||
        refuses(lift, &logic_table, first))
        return NULL;
    return joined(lift->arena, test->expr->op == OP_NE ? EXPR_AND : EXPR_OR, first->expr->b,
                  test->body->expr->b);
}

static void join_assignments(Lift *lift, Stmt *first) {
    Expr *logic = logic_assigned(lift, first);
    if (!logic || varies_over(lift, &logic_value, first->next))
        return;
    first->expr = expr_assign(lift->arena, first->expr->a, logic);
    first->next = first->next->next;
}

/* Last first, so that a chain gathers from its end. */
static void join_at(Stmt **link, void *lift) {
    if (is_plain_if(*link))
        join_returns(lift, *link);
    else
        join_assignments(lift, *link);
}

/* Compilers make a number of a comparison that is compared with 0. */
static Expr *without_zero_test(Expr *expr, void *arena) {
    if (!expr_tests_zero(expr) || !expr_compares(expr->a) || expr->a->a->type->kind != TYPE_FLOAT)
        return expr;
    return expr->op == OP_NE ? expr->a : expr_negated(arena, expr->a);
}

static void respell_logic(Lift *lift, Unit *unit) {
    stmts_rewrite(lift->arena, unit->body, without_zero_test, lift->arena);
    if (!behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        stmts_visit_backwards(lift->arena, &unit->body, join_at, lift);
}

const Respelling logic_respelling = {"logic", "forms && and || whose result is a value", respell_logic};
