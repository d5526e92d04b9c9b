/* Chooses which arm of an if comes first, and whether two assignments are one conditional expression. */
#include "structure/tree.h"

const Variation flip_branch = {"flip-branch", "an if whose arm leaves was written the other way round", 50,
                               CONTROL_FLOW};
const Variation flip_join = {"flip-join", "the arms of an if and its else change places", 16, SPELLING};
const Variation else_return = {"else-return", "what follows an arm that returns was its else", 55, SPELLING};
const Variation ternary = {"ternary", "two assignments or returns were one conditional expression", 30,
                           SPELLING};
const Variation else_arm = {"else-arm", "an assignment just ahead of an if was its else", 26, SPELLING};

static bool is_entry(const Stmt *stmt) {
    return stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT;
}

static bool is_short_return(const Stmt *list) {
    return list->kind == STMT_RETURN && list->expr;
}

static bool branches(const Expr *expr, const void *context) {
    (void)context;
    return expr_branches(expr);
}

static bool is_straight_return(const Stmt *list) {
    for (; list->kind == STMT_EXPR && list->next; list = list->next)
        if (expr_count(list->expr, branches, NULL))
            return false;
    return is_short_return(list) && !list->next;
}

/* An if whose arm leaves, and the rest of its list, which leaves too. */
typedef struct {
    const Stmt *test;
    bool ends_function, returns_early;
} Exits;

GATES(exit_order_table, "exit-order", Exits, site) {
    SITE_AT(site->test->at);
    const Stmt *test = site->test;
    DOUBT("not-swapped", "of two returns that end a function, the compiler puts the second first",
          behaves(lift, BEHAVIOUR_SWAPS_FINAL_RETURNS) && site->ends_function &&
              !expr_count(test->expr, branches, NULL) && is_straight_return(test->body) &&
              is_straight_return(test->next));
    DOUBT("early-return-last", "the compiler lays an early return out last, and this arm comes first",
          site->returns_early && test->body->at < test->next->at);
}

/* `if (c) A; B`, where both leave, becomes `if (!c) B; A`. */
static void flip_exit(Lift *lift, Stmt *stmt, bool ends_function) {
    Stmt **end = &stmt->next;
    while (*end && !is_entry(*end))
        end = &(*end)->next;
    Stmt *after = *end, *last = NULL;
    *end = NULL;
    Stmt *rest = stmt->next;
    if (stmts_leave(rest)) {
        last = *stmts_last(&rest);
        stmt->end = MAX(stmt->end, last->at);
        /* With an else, neither return is early, and the condition alone decides the layout. */
        bool predicts =
            behaves(lift, BEHAVIOUR_EARLY_RETURNS_UNLIKELY) && last->kind == STMT_RETURN && !after;
        if (predicts && varies_over(lift, &else_return, stmt)) {
            stmt->otherwise = rest;
            stmt->next = NULL;
        } else if (!admits(lift, &exit_order_table, &(Exits){stmt, ends_function && !after, predicts},
                           site_over(&flip_branch, stmt->at, 2, stmt->at, stmt->end))) {
            stmt->expr = expr_negated(lift->arena, stmt->expr);
            stmt->next = stmt->body;
            stmt->body = rest;
        }
    }
    *stmts_end(&stmt->next) = after;
}

static void flip(Lift *lift, Stmt *stmt, bool ends_function) {
    if (stmt->kind != STMT_IF)
        return;
    if (!stmt->otherwise) {
        if (stmts_leave(stmt->body))
            flip_exit(lift, stmt, ends_function);
    } else if (!stmt->body || varies_over(lift, &flip_join, stmt)) {
        Stmt *first = stmt->body;
        stmt->expr = expr_negated(lift->arena, stmt->expr);
        stmt->body = stmt->otherwise;
        stmt->otherwise = first;
    }
}

/* Last first, so that a flip takes along a rest that is already settled. */
static void flip_in(Lift *lift, Stmt *list, bool ends_function) {
    VEC(Stmt *) stmts = {0};
    EACH_STMT (stmt, list) {
        flip_in(lift, stmt->body, false);
        flip_in(lift, stmt->otherwise, ends_function && !stmt->next);
        PUSH(lift->arena, stmts, stmt);
    }
    for (int i = stmts.count - 1; i >= 0; i--)
        flip(lift, stmts.items[i], ends_function);
}

static Expr *lone_assignment(const Stmt *list) {
    return stmt_assignment(list) && !list->next && !list->expr->type->record ? list->expr : NULL;
}

GATES(else_arm_table, "else-arm", Stmt, first) {
    SITE_AT(first->at);
    SOUND_GATE("no-effect", "a call or a volatile read would run on one path only",
               expr_count(first->expr->b, is_effect, NULL));
    SOUND_GATE("test-is-independent", "the test reads the local, or changes its value",
               !exprs_commute(first->expr, first->next->expr));
    SOUND_GATE("arm-ignores-it", "the arm reads the value that it replaces",
               expr_count(first->next->body->expr->b, is_mention, first->expr->a->name));
}

/* `v = b; if (c) v = a;` becomes `if (c) v = a; else v = b;`. */
static void restore_else(Stmt **link, void *context) {
    Lift *lift = context;
    Stmt *first = *link, *test = first->next;
    const Name *local = stmt_assigned_local(first);
    if (!local || !is_plain_if(test) || stmt_assigned_local(test->body) != local || test->body->next ||
        refuses(lift, &else_arm_table, first) || !varies_over(lift, &else_arm, test))
        return;
    first->next = NULL;
    test->otherwise = first;
    *link = test;
}

static Expr *choice_of(Arena *arena, const Stmt *test, const Type *type, Expr *yes, Expr *no) {
    if (type->kind == TYPE_INT && expr_is_int(yes, 1) && expr_is_int(no, 0))
        return test->expr;
    if (type->kind == TYPE_INT && expr_is_int(yes, 0) && expr_is_int(no, 1))
        return expr_negated(arena, test->expr);
    return expr_convert(arena, type, expr_choice(arena, test->expr, yes, no));
}

/* Two values that an if assigns to one place, or returns if there is none. */
typedef struct {
    const Type *type;
    Expr *test, *place, *yes, *no;
} Choice;

/* The arms are converted to one type first, which must not change what the destination gets. */
static bool same_class(const Type *destination, const Expr *a, const Expr *b) {
    if (destination->size == 8 && expr_promoted(a)->is_signed != expr_promoted(b)->is_signed)
        return false;
    return (a->type->kind == TYPE_FLOAT) == (b->type->kind == TYPE_FLOAT) &&
           (a->type->size == 8) == (b->type->size == 8) && a->type->size < 8;
}

GATES(ternary_table, "ternary", Choice, choice) {
    SITE_AT(choice->test->at);
    SOUND_GATE("one-class", "converting the arms to one type would change a value",
               !same_class(choice->type, choice->yes, choice->no));
    SOUND_GATE("place-is-stable", "the place could be worked out before the test changes it",
               choice->place && (expr_count(choice->place, is_effect, NULL) ||
                                 !exprs_commute(choice->place, choice->test)));
}

static void make_choice(Stmt **link, void *data) {
    const Respeller *context = data;
    Arena *arena = context->lift->arena;
    Stmt *test = *link, *other = test->next;
    const Expr *yes = lone_assignment(test->body), *no = lone_assignment(test->otherwise);
    Choice choice;
    if (yes && no && expr_equal(yes->a, no->a))
        choice = (Choice){yes->type, test->expr, yes->a, yes->b, no->b};
    else if (is_plain_if(test) && is_lone(test->body, STMT_RETURN) && test->body->expr && other &&
             is_short_return(other))
        choice = (Choice){context->unit->result, test->expr, NULL, test->body->expr, other->expr};
    else
        return;
    if (refuses(context->lift, &ternary_table, &choice) || !varies_over(context->lift, &ternary, test))
        return;
    Expr *value = choice_of(arena, test, choice.type, choice.yes, choice.no);
    if (choice.place)
        *test = (Stmt){STMT_EXPR,
                       expr_assign(arena, expr_rewrite(arena, choice.place, without_access, arena), value),
                       .at = test->at, .end = test->end, .next = other};
    else
        *test = (Stmt){STMT_RETURN, value, .at = test->at, .end = other->at, .next = other->next};
}

static void respell_branches(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        return;
    stmts_visit(&unit->body, restore_else, lift);
    flip_in(lift, unit->body, true);
    stmts_visit(&unit->body, make_choice, &(Respeller){lift, unit, NULL});
}

const Respelling branches_respelling = {
    "branches", "orders the arms of each if, and forms conditional expressions", respell_branches};
