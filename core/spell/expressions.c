/* Where every local has a slot, a value in a register is part of an expression that took several blocks or
 * has several effects. This puts each such expression together again.
 *
 *     if (c) t = a; else t = b; f(t);      f(c ? a : b);
 *     t = 0; if (a && b) t = 1; f(t);      f(a && b);
 *     t = f(); x = t; if (t) ...           if ((x = f())) ...
 *     t = x; x = t + 1; f(t);              f(x++); */
#include "spell/embedding.h"

const Variation one_expression = {
    "one-expression", "effects whose order C leaves open were in one expression, in the compiler's order",
    95};

typedef struct {
    Lift *lift;
    Unit *unit;
    Arena *arena;
} Context;

static Name *assigned_temporary(const Stmt *stmt) {
    Name *local = stmt_assigned_local(stmt);
    return local && !local->has_slot && local->kind == NAME_LOCAL ? local : NULL;
}

static Expr *value_in(const Stmt *arm, const Name *temporary) {
    return arm && !arm->next && assigned_temporary(arm) == temporary ? arm->expr->b : NULL;
}

static void become_assignment(const Context *context, Stmt *stmt, Name *temporary, Expr *value) {
    stmt->kind = STMT_EXPR;
    stmt->expr = expr_assign(context->arena, expr_name(context->arena, temporary), value);
    stmt->body = stmt->otherwise = NULL;
}

static bool form_choice(const Context *context, Stmt *test) {
    Name *temporary = test->kind == STMT_IF ? assigned_temporary(test->body) : NULL;
    Expr *yes = temporary ? value_in(test->body, temporary) : NULL;
    Expr *no = yes ? value_in(test->otherwise, temporary) : NULL;
    if (!no)
        return false;
    if (expr_promoted(yes)->kind != expr_promoted(no)->kind ||
        expr_promoted(yes)->size != expr_promoted(no)->size || temporary->type->size == 8) {
        yes = expr_cast(context->arena, temporary->type, yes);
        no = expr_cast(context->arena, temporary->type, no);
    }
    become_assignment(context, test, temporary, expr_choice(context->arena, test->expr, yes, no));
    return true;
}

static bool form_truth(const Context *context, Stmt **link) {
    const Stmt *first = *link;
    Stmt *test = first->next;
    Name *temporary = assigned_temporary(first);
    const Expr *set = temporary && test && test->kind == STMT_IF && !test->otherwise
                          ? value_in(test->body, temporary)
                          : NULL;
    if (!set || !expr_is_int(first->expr->b, 0) || !expr_is_int(set, 1) ||
        expr_count(test->expr, is_mention, temporary))
        return false;
    become_assignment(context, test, temporary, test->expr);
    *link = test;
    return true;
}

static bool is_step_of(const Expr *value, const Name *temporary) {
    return value->kind == EXPR_BINARY && (value->op == OP_ADD || value->op == OP_SUB) &&
           is_mention(value->a, temporary) && expr_is_int(value->b, 1);
}

/* `t = v; x = t;` becomes `t = x = v;`, and `t = x; x = t + 1;` becomes `t = x++;`. */
static bool absorb_store(const Context *context, Stmt *first) {
    const Name *temporary = assigned_temporary(first);
    const Stmt *store = first->next;
    if (!temporary || !store || store->kind != STMT_EXPR || store->expr->kind != EXPR_ASSIGN ||
        assigned_temporary(store) || stmts_count(context->unit->body, is_mention, temporary) < 3)
        return false;
    Expr *place = store->expr->a, *value = first->expr->b, *whole = NULL;
    if (is_mention(store->expr->b, temporary) && type_equal(place->type, temporary->type) &&
        !expr_count(place, is_mention, temporary) && can_wait(store->expr, temporary, value)) {
        whole = expr_assign(context->arena, place, value);
    } else if (is_step_of(store->expr->b, temporary) && expr_equal(place, value) &&
               !expr_count(place, is_effect, NULL) &&
               (place->type->kind == TYPE_INT
                    ? temporary->type->kind == TYPE_INT && temporary->type->size >= place->type->size
                    : type_equal(place->type, temporary->type))) {
        whole = expr_new(context->arena, EXPR_POSTFIX, place->type, place, NULL);
        whole->op = store->expr->b->op;
    }
    if (!whole)
        return false;
    whole->at = store->at;
    first->expr = expr_assign(context->arena, first->expr->a, whole);
    first->next = store->next;
    return true;
}

static bool embed_temporary(const Context *context, Stmt **link) {
    const Stmt *first = *link;
    Stmt *user = first->next;
    const Name *temporary = assigned_temporary(first);
    if (!temporary || !evaluates_once(user) || !reads_once(user->expr, temporary) ||
        stmts_count(context->unit->body, is_mention, temporary) != 2)
        return false;
    Expr *value = first->expr->b;
    if (!can_wait(user->expr, temporary, value) &&
        !choose(context->lift, (Site){.variation = &one_expression, .options = 2, .to = UINT32_MAX / 2}))
        return false;
    user->expr =
        expr_substitute(context->arena, user->expr, temporary, as_local(context->arena, temporary, value));
    *link = user;
    return true;
}

/* Last first, so that each value meets the whole statement that uses it. */
static void join_in(const Context *context, Stmt **list) {
    VEC(Stmt **) links = {0};
    for (Stmt **link = list; *link; link = &(*link)->next) {
        join_in(context, &(*link)->body);
        join_in(context, &(*link)->otherwise);
        PUSH(context->arena, links, link);
    }
    for (int i = links.count - 1; i >= 0; i--) {
        Stmt **link = links.items[i];
        while (form_choice(context, *link) || form_truth(context, link) || absorb_store(context, *link) ||
               embed_temporary(context, link)) {
        }
    }
}

static void join_expressions(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME))
        join_in(&(Context){lift, unit, unit->arena}, &unit->body);
}

const Respelling expressions_respelling = {
    "expressions", "joins the statements that keep a value in a register into one expression",
    join_expressions};
