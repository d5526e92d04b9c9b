/* Undoes tail duplication: a compiler that copies a short join into each arm leaves arms that end alike. */
#include "structure/tree.h"

const Variation common_tail = {
    "common-tail", "statements that end both arms of an if were written once after it, or in each arm", 40,
    SPELLING};

static bool same_stmts(const Stmt *a, const Stmt *b);

static bool same_stmt(const Stmt *a, const Stmt *b) {
    if (a->kind != b->kind || stmt_is_entry(a) || a->label != b->label)
        return false;
    return expr_equal(a->expr, b->expr) && expr_equal(a->init, b->init) && expr_equal(a->step, b->step) &&
           same_stmts(a->body, b->body) && same_stmts(a->otherwise, b->otherwise);
}

static bool same_stmts(const Stmt *a, const Stmt *b) {
    for (; a && b; a = a->next, b = b->next)
        if (!same_stmt(a, b))
            return false;
    return !a && !b;
}

static bool end_alike(Stmt **first, Stmt **second) {
    const Stmt *a = *stmts_last(first), *b = *stmts_last(second);
    return a && b && same_stmt(a, b);
}

/* `if (c) { A; leave; } B; leave;`, where the second leave may be the function's end. */
static bool leaves_as_rest_does(Stmt *test, bool ends_function) {
    const Stmt *first = *stmts_last(&test->body), *second = *stmts_last(&test->next);
    return first && first->kind >= STMT_GOTO && second &&
           (same_stmt(first, second) ||
            (ends_function && stmt_is_bare_return(first) && second->kind < STMT_GOTO));
}

static const Stmt *last_before_jump(const Stmt *list) {
    const Stmt *last = NULL;
    for (; list && (list->next || list->kind < STMT_GOTO); list = list->next)
        last = list;
    return last;
}

static bool shares_only_the_jump(const Stmt *test) {
    const Stmt *a = last_before_jump(test->body), *b = last_before_jump(test->next),
               *jump = a ? a->next : test->body;
    return !(a && b && same_stmt(a, b)) && (!jump->expr || jump->expr->kind == EXPR_INT);
}

GATES(common_tail_table, "common-tail", Stmt, test) {
    SITE_AT(test->at);
    GATE("rest-has-no-entry", "a label or a case would end up inside an else", stmts_hold_entry(test->next));
    GATE("shares-some-work", "the two only leave alike", shares_only_the_jump(test));
}

static void make_rest_the_else(Stmt *test) {
    Stmt **exit = stmts_last(&test->body);
    test->otherwise = test->next;
    test->next = NULL;
    if (!end_alike(&test->body, &test->otherwise))
        *exit = NULL;
}

static void merge_tail(Lift *lift, Stmt *test, bool ends_function) {
    bool shares = test->otherwise
                      ? end_alike(&test->body, &test->otherwise)
                      : leaves_as_rest_does(test, ends_function) && !refuses(lift, &common_tail_table, test);
    if (!shares || varies_over(lift, &common_tail, test))
        return;
    if (!test->otherwise)
        make_rest_the_else(test);
    while (end_alike(&test->body, &test->otherwise)) {
        Stmt **last = stmts_last(&test->body), *shared = *last;
        *last = NULL;
        *stmts_last(&test->otherwise) = NULL;
        stmts_rewrite(lift->arena, shared, without_access, lift->arena);
        shared->next = test->next;
        test->next = shared;
        if (shared->kind == STMT_GOTO)
            shared->label->uses--;
    }
}

/* Later tests first, so that the rest of a list already ends in its own shared tail. */
static void merge_in(Lift *lift, Stmt *list, bool ends_function) {
    VEC(Stmt *) tests = {0};
    EACH_STMT (stmt, list) {
        merge_in(lift, stmt->body, ends_function && !stmt->next && stmt->kind == STMT_IF);
        merge_in(lift, stmt->otherwise, ends_function && !stmt->next);
        if (stmt->kind == STMT_IF)
            PUSH(lift->arena, tests, stmt);
    }
    for (int i = tests.count - 1; i >= 0; i--)
        merge_tail(lift, tests.items[i], ends_function);
}

static void merge_common_tails(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_DUPLICATES_TAILS))
        merge_in(lift, unit->body, true);
}

const Respelling common_tails_respelling = {"common-tails", "writes once what ends both arms of an if",
                                            merge_common_tails};
