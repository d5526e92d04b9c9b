/* Even without optimising, old GCC moves a constant to the other operand of a sum: it compiles (a + 3) + b
 * as a + (b + 3), and a + (b + 3) as (a + 3) + b. So the source had the one that the code does not. */
#include "structure/tree.h"

static bool is_sum(const Expr *expr) {
    return expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUB) &&
           expr->type->kind == TYPE_INT && expr->a->type->kind == TYPE_INT && expr->type->size == 4;
}

static bool ends_in_constant(const Expr *expr) {
    return is_sum(expr) && expr->b->kind == EXPR_INT;
}

/* `other` with the constant term of `sum`, whose sign changes on its way past a minus. */
static Expr *with_term(Arena *arena, Expr *other, const Expr *sum, Opcode outer) {
    return expr_binary(arena, (sum->op == OP_ADD) == (outer == OP_ADD) ? OP_ADD : OP_SUB, other, sum->b);
}

static Expr *move_term(Expr *expr, void *arena) {
    if (!is_sum(expr) || expr->a->kind == EXPR_INT || expr->b->kind == EXPR_INT ||
        ends_in_constant(expr->a) == ends_in_constant(expr->b))
        return expr;
    Expr *moved =
        ends_in_constant(expr->a)
            ? expr_binary(arena, expr->op, expr->a->a, with_term(arena, expr->b, expr->a, expr->op))
            : expr_binary(arena, expr->op, with_term(arena, expr->a, expr->b, expr->op), expr->b->a);
    moved->at = expr->at;
    return type_equal(moved->type, expr->type) ? moved : expr;
}

static void move_terms(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_MOVES_CONSTANT_TERMS))
        stmts_rewrite(lift->arena, unit->body, move_term, lift->arena);
}

const Respelling constant_terms_respelling = {
    "constant-terms", "puts a sum's constant where the compiler takes it from", move_terms};
