/* Moves statements where behaviour allows: past a neighbour, or into the statement that uses them. */
#include "spell/embedding.h"

const Variation statement_order = {
    "statement-order", "two neighbouring statements that do not touch each other change places", 11};
const Variation embed = {"embed", "an assignment or a step was written inside the statement that uses it", 5};

typedef struct {
    Lift *lift;
    Unit *unit;
} Context;

/* The variable or pointer that a chain of members hangs from, and the offset down it. */
static const Expr *root_of(const Expr *place, uint32_t *offset) {
    for (; place->kind == EXPR_MEMBER && !place->member->bit_size; place = place->a)
        *offset += place->member->offset;
    return place;
}

static bool are_apart(const Expr *a, const Expr *b) {
    uint32_t first = 0, second = 0;
    const Expr *a_root = root_of(a, &first), *b_root = root_of(b, &second);
    if (a->type->is_volatile || b->type->is_volatile)
        return false;
    if (a_root->kind == EXPR_NAME && b_root->kind == EXPR_NAME && a_root->name != b_root->name)
        return true;
    return expr_equal(a_root, b_root) &&
           (first + a->type->size <= second || second + b->type->size <= first) &&
           (a_root->kind == EXPR_NAME ||
            (a_root->kind == EXPR_DEREF && !expr_count(a_root->a, is_memory_use, NULL)));
}

/* Whether the expression touches no memory that could be this place. */
static bool avoids(const Expr *expr, const Expr *place) {
    if (!expr || !expr_count(expr, is_memory_use, NULL))
        return true;
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_NAME || expr->kind == EXPR_DEREF ||
        expr->kind == EXPR_INDEX)
        return are_apart(expr, place);
    return expr->kind != EXPR_CALL && avoids(expr->a, place) && avoids(expr->b, place) &&
           avoids(expr->c, place);
}

static bool spares(const Expr *writer, const Expr *other) {
    if (!is_write(writer, NULL) || expr_count(writer, is_effect, NULL) > 1)
        return false;
    return expr_count(writer->a, is_memory_use, NULL) ? avoids(other, writer->a)
                                                      : !expr_count(other, is_mention, writer->a->name);
}

static bool can_swap(const Stmt *a, const Stmt *b) {
    if (!b || a->kind != STMT_EXPR || b->kind != STMT_EXPR)
        return false;
    return exprs_commute(a->expr, b->expr) || (spares(a->expr, b->expr) && spares(b->expr, a->expr));
}

/* A statement sinks past as many neighbours as the option says. */
static void reorder(Lift *lift, Stmt **list) {
    if (!*list)
        return;
    VEC(Stmt **) links = {0};
    for (Stmt **link = list; *link; link = &(*link)->next) {
        reorder(lift, &(*link)->body);
        reorder(lift, &(*link)->otherwise);
        PUSH(lift->arena, links, link);
    }
    int farthest = behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ? 2 : 4;
    for (int i = links.count - 1; i >= 0; i--) {
        Stmt *stmt = *links.items[i], *past = stmt;
        int reach = 0;
        for (; reach < farthest && can_swap(stmt, past->next); reach++)
            past = past->next;
        int distance = choose(lift, (Site){&statement_order, stmt->at, 0, reach + 1, 0,
                                           MIN(stmt->at, past->at), MAX(stmt->at, past->at)});
        if (!distance)
            continue;
        for (past = stmt; distance; distance--)
            past = past->next;
        *links.items[i] = stmt->next;
        stmt->next = past->next;
        past->next = stmt;
    }
}

bool reads_once(const Expr *expr, const Name *name) {
    if (!expr || expr_count(expr, is_mention, name) != 1 || expr_count(expr, is_write, name))
        return false;
    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_CHOICE)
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
    bool is_sequenced = user->kind == EXPR_AND || user->kind == EXPR_OR || user->kind == EXPR_CHOICE;
    const Expr *operands[] = {user->a, is_sequenced ? NULL : user->b};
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

static void embed_assignment(Stmt **link, void *data) {
    const Context *context = data;
    Arena *arena = context->unit->arena;
    Stmt *stmt = *link, *user = stmt->next;
    const Name *local = stmt_assigned_local(stmt);
    if (!local || !evaluates_once(user) || !reads_once(user->expr, local) ||
        !can_wait(user->expr, local, stmt->expr))
        return;
    Expr *value = stmt->expr->b;
    bool is_only_use = stmts_count(context->unit->body, is_mention, local) == 2 && local->kind == NAME_LOCAL;
    bool is_condition = value->kind == EXPR_CHOICE || value->kind == EXPR_AND || value->kind == EXPR_OR;
    if (is_only_use && !is_condition && !stmt->is_mid_statement)
        return;
    if ((is_only_use || stmt->is_mid_statement) ==
        choose(context->lift, (Site){&embed, stmt->at, 0, 2, 0, stmt->at, user->at}))
        return;
    user->expr =
        expr_substitute(arena, user->expr, local, is_only_use ? as_local(arena, local, value) : stmt->expr);
    *link = user;
}

/* `v = a; a = v + 1; use(v);` is `use(a++)`. */
static void embed_step(Stmt **link, void *data) {
    const Context *context = data;
    Arena *arena = context->unit->arena;
    Stmt *save = *link, *step = save->next;
    const Name *local = stmt_assigned_local(save);
    if (!local || local->kind != NAME_LOCAL || !step || step->kind != STMT_EXPR ||
        step->expr->kind != EXPR_ASSIGN || !evaluates_once(step->next))
        return;
    Expr *place = step->expr->a, *sum = step->expr->b, *saved = save->expr->b;
    Stmt *user = step->next;
    if (!expr_equal(saved->kind == EXPR_CAST ? saved->a : saved, place) ||
        expr_count(place, is_effect, NULL) || sum->kind != EXPR_BINARY ||
        (sum->op != OP_ADD && sum->op != OP_SUB) || !expr_is_int(sum->b, 1) ||
        (expr_is_pointer(sum) && !type_equal(sum->type, place->type)))
        return;
    bool from_local = is_mention(sum->a, local);
    if (!(from_local && MIN(local->type->size, saved->type->size) >= place->type->size) &&
        !expr_equal(sum->a, place))
        return;
    Expr *postfix = expr_new(arena, EXPR_POSTFIX, place->type, place, NULL);
    postfix->op = sum->op;
    if (stmts_count(context->unit->body, is_mention, local) != 2 + from_local ||
        !reads_once(user->expr, local) || !can_wait(user->expr, local, postfix) ||
        choose(context->lift, (Site){&embed, save->at, 1, 2, 0, save->at, user->at}))
        return;
    user->expr = expr_substitute(
        arena, user->expr, local,
        as_local(arena, local, saved->kind == EXPR_CAST ? expr_cast(arena, saved->type, postfix) : postfix));
    *link = user;
}

static void move_statements(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME))
        return;
    stmts_visit(&unit->body, embed_step, &(Context){lift, unit});
    reorder(lift, &unit->body);
    stmts_visit(&unit->body, embed_assignment, &(Context){lift, unit});
}

const Respelling statements_respelling = {
    "statements", "reorders independent statements and embeds assignments", move_statements};
