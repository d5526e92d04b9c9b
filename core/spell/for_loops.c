/* Moves a while loop's counter into a for, and turns the jumps to its step into continue. */
#include "structure/tree.h"

static bool steps_variable(const Stmt *stmt, const Name **local) {
    if (!stmt || stmt->kind != STMT_EXPR || !is_write(stmt->expr, NULL) || stmt->expr->a->kind != EXPR_NAME)
        return false;
    *local = stmt->expr->a->name;
    return stmt->expr->kind != EXPR_ASSIGN || expr_count(stmt->expr->b, is_mention, *local);
}

static void continue_instead(Stmt *list, Label *label) {
    EACH_STMT (stmt, list) {
        if (stmt->kind == STMT_GOTO && stmt->label == label) {
            stmt->kind = STMT_CONTINUE;
            label->uses--;
        } else if (stmt->kind != STMT_WHILE && stmt->kind != STMT_DO) {
            continue_instead(stmt->body, label);
            continue_instead(stmt->otherwise, label);
        }
    }
}

static void drop_end_label(Stmt *loop) {
    Stmt **last = stmts_last(&loop->body);
    if (!*last || (*last)->kind != STMT_LABEL)
        return;
    continue_instead(loop->body, (*last)->label);
    if (!(*last)->label->uses)
        *last = NULL;
}

static bool loads_afresh(const Expr *expr, const void *context) {
    const Stmt *store = context;
    return expr_equal(expr, store->expr->a) && expr->at && expr->at != store->at;
}

/* The clauses of a for are one statement, so its test would have used the value that was stored. */
static bool stood_apart(const Lift *lift, const Stmt *store, const Expr *test) {
    return behaves(lift, BEHAVIOUR_REUSES_WITHIN_STATEMENT) && expr_count(test, loads_afresh, store);
}

/* The steps that end a loop's body. */
typedef struct {
    const Stmt *loop;
    bool counts, is_jumped_to;
    const Stmt *last;
} Steps;

GATES(for_table, "for-step", Steps, steps) {
    SITE_AT(steps->loop->at);
    SOUND_GATE("no-continue", "a continue that skipped the step would now take it",
               stmts_hold(steps->loop->body, STMT_CONTINUE));
    GATE("one-statement", "the test loads the local again, which it would not in a for",
         !steps->is_jumped_to && stood_apart(lift, steps->last, steps->loop->expr));
    GATE("counts", "the test does not read the local, and nothing jumps to its step",
         !steps->counts && !steps->is_jumped_to);
}

static void take_step(Lift *lift, Stmt *loop) {
    Arena *arena = lift->arena;
    Stmt **run = NULL;
    const Name *local = NULL;
    Steps steps = {.loop = loop};
    for (Stmt **link = &loop->body, *previous = NULL; *link; previous = *link, link = &(*link)->next) {
        if (!steps_variable(*link, &local)) {
            run = NULL;
        } else if (!run || (!steps.is_jumped_to && !steps.counts)) {
            run = link;
            steps = (Steps){loop, expr_count(loop->expr, is_mention, local),
                            previous && previous->kind == STMT_LABEL, *link};
        }
    }
    if (!run || refuses(lift, &for_table, &steps))
        return;
    EACH_STMT (stmt, *run)
        loop->step =
            loop->step ? expr_new(arena, EXPR_COMMA, stmt->expr->type, loop->step, stmt->expr) : stmt->expr;
    *run = NULL;
}

/* At the end of a loop's body, `if (c) {} else B` jumps as `if (c) continue; B` does. */
static void continue_from_empty_arms(Arena *arena, Stmt **list) {
    Stmt *test = *stmts_last(list);
    if (!test || test->kind != STMT_IF || test->body || !test->otherwise ||
        test->otherwise->kind == STMT_LABEL)
        return;
    test->body = stmt_new(arena, STMT_CONTINUE, NULL, test->at);
    test->next = test->otherwise;
    test->otherwise = NULL;
    continue_from_empty_arms(arena, &test->next);
}

static void make_step(Stmt **link, void *lift) {
    Stmt *loop = *link;
    if (loop->kind == STMT_WHILE && loop->expr)
        take_step(lift, loop);
    if (loop->kind == STMT_WHILE || loop->kind == STMT_DO)
        drop_end_label(loop);
    if (loop->kind == STMT_WHILE && behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        continue_from_empty_arms(((Lift *)lift)->arena, &loop->body);
}

GATES(for_start_table, "for-start", Stmt, start) {
    SITE_AT(start->at);
    GATE("one-statement", "the first test loads the local again, which it would not in a for",
         stood_apart(lift, start, start->next->guard));
}

static void take_init(Stmt **link, void *context) {
    const Name *local = stmt_assigned_name(*link);
    Stmt *loop = (*link)->next;
    if (!local || !loop || loop->kind != STMT_WHILE || loop->init ||
        !expr_count(loop->step, is_write, local) || refuses(context, &for_start_table, *link))
        return;
    loop->init = (*link)->expr;
    loop->init->at = loop->init->at ? loop->init->at : (*link)->at;
    *link = loop;
}

static void make_for_loops(Lift *lift, Unit *unit) {
    stmts_visit(&unit->body, make_step, lift);
    stmts_visit(&unit->body, take_init, lift);
}

const Respelling for_loops_respelling = {"for-loops", "moves a counter's start and step into a for",
                                         make_for_loops};
