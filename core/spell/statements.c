/* Moves statements where behaviour allows: past a neighbour, or into the statement that uses them. */
#include "spell/embedding.h"

const Variation statement_order = {"statement-order",
                                   "two neighbouring statements that do not touch each other change places",
                                   11, SPELLING};
const Variation embed = {"embed", "an assignment or a step was written inside the statement that uses it", 5,
                         SPELLING};

typedef struct {
    const Stmt *first, *second;
} Neighbours;

GATES(statement_order_table, "statement-order", Neighbours, pair) {
    SITE_AT(pair->first->at);
    SOUND_GATE("independent", "one statement changes what the other uses",
               !exprs_commute(pair->first->expr, pair->second->expr));
}

static bool can_swap(Lift *lift, const Stmt *a, const Stmt *b) {
    return b && a->kind == STMT_EXPR && b->kind == STMT_EXPR &&
           !refuses(lift, &statement_order_table, &(Neighbours){a, b});
}

/* A statement sinks past as many neighbours as the option says. */
static void reorder(Stmt **link, void *lift) {
    Stmt *stmt = *link, *past = stmt;
    int farthest = behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ? 2 : 4, reach = 0;
    for (; reach < farthest && can_swap(lift, stmt, past->next); reach++)
        past = past->next;
    int distance = choose(lift, site_over(&statement_order, stmt->at, reach + 1, MIN(stmt->at, past->at),
                                          MAX(stmt->at, past->at)));
    if (!distance)
        return;
    for (past = stmt; distance; distance--)
        past = past->next;
    *link = stmt->next;
    stmt->next = past->next;
    past->next = stmt;
}

bool reads_once(const Expr *expr, const Name *name) {
    if (!expr || expr_count(expr, is_mention, name) != 1 || expr_count(expr, is_write, name))
        return false;
    if (expr_branches(expr))
        return reads_once(expr->a, name);
    EACH (i, expr->args)
        if (reads_once(expr->args.items[i], name))
            return true;
    return is_mention(expr, name) || reads_once(expr->a, name) || reads_once(expr->b, name);
}

bool evaluates_once(const Stmt *stmt) {
    return stmt && stmt->expr &&
           (stmt->kind == STMT_EXPR || stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH ||
            stmt->kind == STMT_RETURN);
}

bool can_wait(const Expr *user, const Name *name, const Expr *value) {
    if (is_mention(user, name))
        return true;
    const Expr *operands[] = {user->a, expr_branches(user) ? NULL : user->b};
    for (int i = 0; i < COUNT(operands) + user->args.count; i++) {
        const Expr *operand = i < COUNT(operands) ? operands[i] : user->args.items[i - COUNT(operands)];
        if (!operand)
            continue;
        if (expr_count(operand, is_mention, name) ? !can_wait(operand, name, value)
                                                  : !exprs_commute(operand, value))
            return false;
    }
    return true;
}

Expr *as_local(Arena *arena, const Name *local, Expr *value) {
    bool is_same = local->type->kind == TYPE_INT && expr_fits(value, local->type) &&
                   expr_promoted(value)->size == MAX(local->type->size, 4) &&
                   expr_promoted(value)->is_signed == (local->type->is_signed || local->type->size < 4);
    return is_same ? value : expr_cast(arena, local->type, value);
}

/* A local's value, and the next statement, which reads the local. */
typedef struct {
    const Name *local;
    const Expr *value, *user;
    bool is_temporary; /* whether it has a local is decided among the temporaries */
    bool drops_other_use;
    bool is_doubtful; /* the local stays, and nothing shows where it was assigned */
} Embedding;

GATES(embed_table, "embed", Embedding, site) {
    SITE_AT(site->value->at);
    SOUND_GATE("read-once", "the statement reads the local twice, or not on every path",
               !reads_once(site->user, site->local));
    SOUND_GATE("can-wait", "the rest of the statement depends on what the value does",
               !can_wait(site->user, site->local, site->value));
    SOUND_GATE("no-other-use", "the local that a++ replaces is read again", site->drops_other_use);
    GATE("not-a-temporary", "the naming variations already offer this", site->is_temporary);
    DOUBT("shows", "an assignment that is needed anyway reads better on its own", site->is_doubtful);
}

static bool is_read_by(const Stmt *user, const Name *local) {
    return local && evaluates_once(user) && expr_count(user->expr, is_mention, local);
}

static void embed_assignment(Stmt **link, void *data) {
    const Respeller *context = data;
    Arena *arena = context->unit->arena;
    Stmt *stmt = *link, *user = stmt->next;
    const Name *local = stmt_assigned_local(stmt);
    if (!is_read_by(user, local))
        return;
    Expr *value = stmt->expr->b;
    bool is_only_use = context->mentions[local->id] == 2 && local->kind == NAME_LOCAL;
    Embedding site = {local, stmt->expr, user->expr,
                      .is_temporary = is_only_use && !expr_branches(value) && !stmt->is_mid_statement,
                      .is_doubtful = !is_only_use && !stmt->is_mid_statement};
    if (!admits(context->lift, &embed_table, &site, site_over(&embed, stmt->at, 2, stmt->at, user->at)))
        return;
    context->mentions[local->id]--;
    user->expr =
        expr_substitute(arena, user->expr, local, is_only_use ? as_local(arena, local, value) : stmt->expr);
    *link = user;
}

/* A narrow place may be stepped down by adding all ones. */
static bool wraps_down(const Expr *sum, const Expr *place) {
    return sum->op == OP_ADD && place->type->size < 4 &&
           expr_is_int(sum->b, (1 << 8 * place->type->size) - 1);
}

/* Whether the assignment adds or takes 1 from the place whose old value the local has saved. */
static bool steps_saved_place(const Expr *step, const Name *local, const Expr *saved) {
    const Expr *place = step->a, *sum = step->b;
    if (step->kind != EXPR_ASSIGN || !expr_equal(saved->kind == EXPR_CAST ? saved->a : saved, place) ||
        expr_count(place, is_effect, NULL) || sum->kind != EXPR_BINARY ||
        (sum->op != OP_ADD && sum->op != OP_SUB) || !(expr_is_int(sum->b, 1) || wraps_down(sum, place)) ||
        (expr_is_pointer(sum) && !type_equal(sum->type, place->type)))
        return false;
    return expr_equal(sum->a, place) ||
           (is_mention(sum->a, local) && MIN(local->type->size, saved->type->size) >= place->type->size);
}

/* `v = a; a = v + 1; use(v);` is `use(a++)`. */
static void embed_step(Stmt **link, void *data) {
    const Respeller *context = data;
    Arena *arena = context->unit->arena;
    Stmt *save = *link, *step = save->next;
    const Name *local = stmt_assigned_local(save);
    if (!step || step->kind != STMT_EXPR || !is_read_by(step->next, local) || local->kind != NAME_LOCAL ||
        !steps_saved_place(step->expr, local, save->expr->b))
        return;
    Stmt *user = step->next;
    Expr *sum = step->expr->b, *saved = save->expr->b;
    Expr *postfix = expr_step(arena, EXPR_POSTFIX, wraps_down(sum, step->expr->a) ? OP_SUB : sum->op,
                              step->expr->a, step->expr->a->at);
    Embedding site = {local, postfix, user->expr,
                      .drops_other_use = context->mentions[local->id] != 2 + is_mention(sum->a, local)};
    if (refuses(context->lift, &embed_table, &site) ||
        choose(context->lift, (Site){&embed, save->at, 1, 2, 0, save->at, user->at}))
        return;
    user->expr = expr_substitute(
        arena, user->expr, local,
        as_local(arena, local, saved->kind == EXPR_CAST ? expr_cast(arena, saved->type, postfix) : postfix));
    *link = user;
}

GATES(saved_step_table, "saved-step", Stmt, save) {
    SITE_AT(save->at);
    SOUND_GATE("not-converted", "the local takes the value through a cast", save->expr->b->kind == EXPR_CAST);
    SOUND_GATE("same-place", "the place is reached through the local, which has just changed",
               expr_count(save->next->expr->a, is_mention, stmt_assigned_local(save)));
}

/* `v = a; a = v + 1;` is `v = a++;`, for which such a compiler takes another register. */
static void save_by_step(Stmt **link, void *context) {
    Lift *lift = context;
    Stmt *save = *link;
    const Stmt *step = save->next;
    const Name *local = stmt_assigned_local(save);
    if (!local || !step || step->kind != STMT_EXPR || !steps_saved_place(step->expr, local, save->expr->b) ||
        refuses(lift, &saved_step_table, save) ||
        choose(lift, (Site){&embed, save->at, 2, 2, 0, save->at, step->at}))
        return;
    save->expr = expr_assign(
        lift->arena, save->expr->a,
        expr_step(lift->arena, EXPR_POSTFIX, step->expr->b->op, step->expr->a, step->expr->a->at));
    save->next = step->next;
}

static void move_statements(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return;
    stmts_visit(&unit->body, embed_step, &(Respeller){lift, unit, count_mentions(unit)});
    if (behaves(lift, BEHAVIOUR_SHARES_READS))
        stmts_visit(&unit->body, save_by_step, lift);
    stmts_visit_backwards(unit->arena, &unit->body, reorder, lift);
    stmts_visit(&unit->body, embed_assignment, &(Respeller){lift, unit, count_mentions(unit)});
}

const Respelling statements_respelling = {
    "statements", "reorders independent statements and embeds assignments", move_statements};
