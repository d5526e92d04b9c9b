/* IDO's scheduler keeps the instructions of different lines in order, and is free within one. A macro is one
 * line, so the two words of a display list command, written in order, are stored the other way round. */
#include "ir/bits.h"
#include "structure/tree.h"

const Variation same_line = {
    "same-line", "two stores to neighbouring words were written on one line, in order", 45, SPELLING};

const Variation loop_line = {"loop-line", "a short loop was written on one line", 25, SPELLING};

enum { MOST_ON_A_LINE = 3 };

static const Value *word_stored(const Stmt *stmt) {
    const Value *store = stmt_assignment(stmt) ? stmt->expr->a->access : NULL;
    return store && store->op == OP_STORE && store->width == 4 ? store : NULL;
}

static bool are_neighbours(const Value *lower, const Value *upper) {
    return ARG(lower, 0) == ARG(upper, 0) && upper->imm == lower->imm + 4 && lower->imm % 8 == 0;
}

typedef struct {
    const Stmt *first;
    const Value *a, *b;
    bool is_turned, is_command;
} Pair;

GATES(same_line_table, "same-line", Pair, pair) {
    SITE_AT(pair->a->at);
    SOUND_GATE("can-swap", "the stores would do something else the other way round",
               pair->is_turned && !exprs_commute(pair->first->expr, pair->first->next->expr));
    GATE("lines-are-free", "one of the stores shares a line already",
         !pair->is_command && (pair->first->shares_line || pair->first->next->shares_line));
    GATE("values-in-order", "the lower word's value was not computed first",
         !pair->is_command && pair->is_turned &&
             (ARG(pair->b, 1)->op == OP_PARAM || ARG(pair->b, 1)->at > ARG(pair->a, 1)->at));
    DOUBT("out-of-order", "two lines would have given this order too",
          !pair->is_command && !pair->is_turned && pair->b->at >= pair->a->at);
}

/* Puts the two stores at the link on one line. `take` is the statement ahead of them in a command, or NULL.
 */
static bool share_stores(Lift *lift, Stmt **link, const Stmt *take) {
    Stmt *first = *link, *second = first->next;
    const Value *a = word_stored(first), *b = a ? word_stored(second) : NULL;
    if (!b || (!are_neighbours(a, b) && !are_neighbours(b, a)) || (take && MIN(a->imm, b->imm)))
        return false;
    Pair pair = {first, a, b, are_neighbours(b, a), take != NULL};
    uint32_t at = take ? take->at : a->at;
    if (!admits(lift, &same_line_table, &pair,
                site_over(&same_line, at, 2, MIN(at, b->at), MAX(a->at, b->at))))
        return false;
    if (pair.is_turned) {
        first->next = second->next;
        second->next = first;
        *link = second;
    }
    (*link)->shares_line = true;
    return true;
}

static void share_line(Stmt **link, void *lift) {
    share_stores(lift, link, NULL);
}

/* Whether it gives a variable the place that the next statement stores to. */
static bool takes_place(const Stmt *stmt) {
    const Expr *place = stmt->next->expr->a;
    return stmt_assigned_name(stmt) && !stmt->fills && place->kind == EXPR_MEMBER &&
           place->a->kind == EXPR_DEREF && place->a->a->name == stmt_assigned_name(stmt);
}

/* `p = head++; p->w0 = a; p->w1 = b;` is the whole of such a macro. */
static void share_command_line(Stmt **link, void *lift) {
    Stmt *take = *link;
    if (word_stored(take->next) && takes_place(take) && share_stores(lift, &take->next, take))
        take->shares_line = true;
}

static bool is_short_run(Stmt *list) {
    int count = 0;
    EACH_STMT (stmt, list)
        count += stmt->kind == STMT_EXPR && !stmt->fills ? 1 : MOST_ON_A_LINE + 1;
    return count <= MOST_ON_A_LINE;
}

GATES(loop_line_table, "loop-line", Stmt, loop) {
    SITE_AT(loop->at);
    GATE("short", "nobody writes such a body on one line", !is_short_run(loop->body));
}

static void put_on_one_line(Stmt **link, void *lift) {
    Stmt *loop = *link;
    if (loop->kind == STMT_WHILE || loop->kind == STMT_DO)
        loop->is_one_line =
            loop->body && !refuses(lift, &loop_line_table, loop) && varies_over(lift, &loop_line, loop);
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
