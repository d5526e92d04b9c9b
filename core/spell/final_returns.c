/* A function with no result can return early or run off its end. The code is the same, but for a
 * compiler that takes an arm with a return to be rare, and so lays it out or hints it differently. */
#include "spell/final_returns.h"

const Variation guard_return = {
    "guard-return", "in a function with no result, an if returns early or encloses the rest", 45, SPELLING};

/* A label needs a statement after it, and an arm needs one in it. */
static bool drop_last_return(Stmt *list) {
    EACH_STMT (stmt, list)
        if (stmt->kind != STMT_LABEL && stmt_is_bare_return(stmt->next) && !stmt->next->next) {
            stmt->next = NULL;
            return true;
        }
    return false;
}

void drop_final_returns(const Lift *lift, Stmt **list) {
    Stmt *last = *stmts_last(list);
    if (!last || last->kind != STMT_IF || !behaves(lift, BEHAVIOUR_EARLY_RETURNS_UNLIKELY))
        return;
    drop_last_return(last->body);
    drop_last_return(last->otherwise);
    drop_final_returns(lift, &last->body);
    drop_final_returns(lift, &last->otherwise);
}

/* `if (c) { A; return; } B` becomes `if (c) A; else B`, and with no A, `if (!c) B`. */
static void enclose_rest(Lift *lift, Stmt *test) {
    if (drop_last_return(test->body)) {
        test->otherwise = test->next;
    } else {
        test->expr = expr_negated(lift->arena, test->expr);
        test->body = test->next;
    }
    test->next = NULL;
}

/* `if (c) A` becomes `if (!c) return; A`. */
static void return_early(Lift *lift, Stmt *test) {
    test->expr = expr_negated(lift->arena, test->expr);
    test->next = test->body;
    test->body = stmt_new(lift->arena, STMT_RETURN, NULL, test->at);
}

static bool labels_its_return(const Stmt *list) {
    while (list->next && list->next->next)
        list = list->next;
    return list->kind == STMT_LABEL;
}

GATES(guard_return_table, "guard-return", Stmt, test) {
    SITE_AT(test->at);
    GATE("return-has-no-label", "a goto still needs the return", test->next && labels_its_return(test->body));
    GATE("arm-runs-off-its-end", "the arm leaves by itself", !test->next && stmts_leave(test->body));
}

static void respell_ending(Lift *lift, Stmt *list) {
    drop_last_return(list);
    EACH_STMT (stmt, list) {
        bool is_guard =
            is_plain_if(stmt) && stmt->body && (!stmt->next || stmt_is_bare_return(*stmts_last(&stmt->body)));
        if (is_guard && !refuses(lift, &guard_return_table, stmt) && varies_over(lift, &guard_return, stmt))
            (stmt->next ? enclose_rest : return_early)(lift, stmt);
        if (stmt->kind == STMT_IF && !stmt->next) {
            respell_ending(lift, stmt->body);
            respell_ending(lift, stmt->otherwise);
        }
    }
}

static void respell_final_returns(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_EARLY_RETURNS_UNLIKELY) && unit->result->kind == TYPE_VOID)
        respell_ending(lift, unit->body);
}

const Respelling final_returns_respelling = {
    "final-returns", "chooses between returning early and running off the end", respell_final_returns};
