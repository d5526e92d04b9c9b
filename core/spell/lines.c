/* IDO's scheduler keeps the instructions of different lines in order, and is free within one. A macro is one
 * line, so the two words of a display list command, written in order, are stored the other way round. */
#include "ir/bits.h"
#include "structure/tree.h"

const Variation same_line = {"same-line",
                             "two stores to neighbouring words were written on one line, in order", 45};

const Variation loop_line = {"loop-line", "a short loop was written on one line", 25};

enum { MOST_ON_A_LINE = 3 };

static const Value *word_stored(const Stmt *stmt) {
    const Value *store =
        stmt && stmt->kind == STMT_EXPR && stmt->expr->kind == EXPR_ASSIGN ? stmt->expr->a->access : NULL;
    return store && store->op == OP_STORE && store->width == 4 ? store : NULL;
}

static bool are_neighbours(const Value *lower, const Value *upper) {
    return ARG(lower, 0) == ARG(upper, 0) && upper->imm == lower->imm + 4 && lower->imm % 8 == 0;
}

static void share_line(Stmt **link, void *lift) {
    Stmt *first = *link, *second = first->next;
    const Value *a = word_stored(first), *b = a ? word_stored(second) : NULL;
    if (!b || first->shares_line || second->shares_line)
        return;
    bool is_turned = are_neighbours(b, a) && ARG(b, 1)->op != OP_PARAM && ARG(b, 1)->at <= ARG(a, 1)->at &&
                     exprs_commute(first->expr, second->expr);
    if (!is_turned && !are_neighbours(a, b))
        return;
    Site site = site_over(&same_line, a->at, 2, MIN(a->at, b->at), MAX(a->at, b->at));
    if ((is_turned || b->at < a->at) == choose(lift, site))
        return;
    if (is_turned) {
        first->next = second->next;
        second->next = first;
        *link = second;
    }
    (*link)->shares_line = true;
}

/* Whether it gives a variable the place that the next statement stores to. */
static bool takes_place(const Stmt *stmt) {
    const Expr *expr = stmt->kind == STMT_EXPR && !stmt->fills ? stmt->expr : NULL;
    const Expr *place = stmt->next->expr->a;
    return expr && expr->kind == EXPR_ASSIGN && expr->a->kind == EXPR_NAME && place->kind == EXPR_MEMBER &&
           place->a->kind == EXPR_DEREF && place->a->a->name == expr->a->name;
}

/* `p = head++; p->w0 = a; p->w1 = b;` is the whole of such a macro. */
static void share_command_line(Stmt **link, void *lift) {
    Stmt *take = *link, *first = take->next, *second = first ? first->next : NULL;
    const Value *a = word_stored(first), *b = a ? word_stored(second) : NULL;
    if (!b || MIN(a->imm, b->imm) || !takes_place(take))
        return;
    bool is_turned = are_neighbours(b, a) && exprs_commute(first->expr, second->expr);
    if ((!is_turned && !are_neighbours(a, b)) ||
        choose(lift, site_over(&same_line, take->at, 2, MIN(take->at, b->at), MAX(a->at, b->at))))
        return;
    if (is_turned) {
        first->next = second->next;
        second->next = first;
        take->next = second;
    }
    take->shares_line = take->next->shares_line = true;
}

static void put_on_one_line(Stmt **link, void *lift) {
    Stmt *loop = *link;
    int count = 0;
    if (loop->kind != STMT_WHILE && loop->kind != STMT_DO)
        return;
    EACH_STMT (stmt, loop->body)
        count += stmt->kind == STMT_EXPR && !stmt->fills ? 1 : MOST_ON_A_LINE + 1;
    loop->is_one_line = count && count <= MOST_ON_A_LINE && varies_over(lift, &loop_line, loop);
}

static void share_lines(Lift *lift, Unit *unit) {
    if (!behaves(lift, BEHAVIOUR_SCHEDULES_BY_LINE))
        return;
    stmts_visit(&unit->body, share_command_line, lift);
    stmts_visit(&unit->body, share_line, lift);
    stmts_visit(&unit->body, put_on_one_line, lift);
}

const Respelling lines_respelling = {"lines", "puts statements on one line where that changes their code",
                                     share_lines};
