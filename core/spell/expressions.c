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
    100, GUESS};

typedef struct {
    Lift *lift;
    Unit *unit;
    Arena *arena;
    uint32_t end; /* of the code */
} Context;

static Name *assigned_temporary(const Stmt *stmt) {
    Name *local = stmt_assigned_local(stmt);
    return local && !local->has_slot && local->kind == NAME_LOCAL ? local : NULL;
}

static bool in_one_expression(const Context *context) {
    return choose(context->lift, (Site){.variation = &one_expression, .options = 2, .to = context->end});
}

/* A value that is to be written where the next statement reads its temporary. */
typedef struct {
    const Expr *user, *value;
    const Name *temporary;
} Delay;

GATES(delay_table, "one-expression", Delay, site) {
    SITE_AT(site->value->at);
    SOUND_GATE("order-is-free", "C leaves open which comes first, the value or the rest of the statement",
               !can_wait(site->user, site->temporary, site->value));
}

static bool may_wait(const Context *context, const Expr *user, const Name *temporary, const Expr *value) {
    return !refuses(context->lift, &delay_table, &(Delay){user, value, temporary}) ||
           in_one_expression(context);
}

static Expr *value_in(const Stmt *arm, const Name *temporary) {
    return arm && !arm->next && assigned_temporary(arm) == temporary ? arm->expr->b : NULL;
}

static void become_assignment(const Context *context, Stmt *stmt, Expr *place, Expr *value) {
    stmt->kind = STMT_EXPR;
    stmt->expr = expr_assign(context->arena, place, value);
    stmt->body = stmt->otherwise = NULL;
}

static bool are_alike(const Expr *a, const Expr *b) {
    return expr_promoted(a)->kind == expr_promoted(b)->kind &&
           expr_promoted(a)->size == expr_promoted(b)->size;
}

static bool form_choice(const Context *context, Stmt *test) {
    Name *temporary = test->kind == STMT_IF ? assigned_temporary(test->body) : NULL;
    Expr *yes = temporary ? value_in(test->body, temporary) : NULL;
    Expr *no = yes ? value_in(test->otherwise, temporary) : NULL;
    if (!no)
        return false;
    if (!are_alike(yes, no) || temporary->type->size == 8) {
        yes = expr_cast(context->arena, temporary->type, yes);
        no = expr_cast(context->arena, temporary->type, no);
    }
    become_assignment(context, test, expr_name(context->arena, temporary),
                      expr_choice(context->arena, test->expr, yes, no));
    return true;
}

/* IDO stores in each arm of `x = c ? a : b`. */
GATES(stored_choice_table, "stored-choice", Stmt, test) {
    SITE_AT(test->at);
    GATE("one-word", "a choice of wider values does not store in each arm",
         test->body->expr->type->size > 4 || test->body->expr->type->record);
    SOUND_GATE("arms-agree", "?: would convert one arm, or the place would be found ahead of the test",
               !are_alike(test->body->expr->b, test->otherwise->expr->b) ||
                   expr_count(test->body->expr->a, is_effect, NULL) ||
                   !exprs_commute(test->body->expr->a, test->expr));
    GATE("shows", "only a value that an arm takes from the test gives the ?: away",
         !reads_again(test->expr, test->body->expr, true) &&
             !reads_again(test->expr, test->otherwise->expr, true));
}

static bool form_stored_choice(const Context *context, Stmt *test) {
    const Stmt *yes = test->body, *no = test->otherwise;
    if (test->kind != STMT_IF || !stmt_assignment(yes) || yes->next || !stmt_assignment(no) || no->next ||
        !expr_equal(yes->expr->a, no->expr->a) || refuses(context->lift, &stored_choice_table, test))
        return false;
    become_assignment(context, test, yes->expr->a,
                      expr_choice(context->arena, test->expr, yes->expr->b, no->expr->b));
    return true;
}

static bool form_truth(const Context *context, Stmt **link) {
    const Stmt *first = *link;
    Stmt *test = first->next;
    Name *temporary = assigned_temporary(first);
    const Expr *set = temporary && is_plain_if(test) ? value_in(test->body, temporary) : NULL;
    if (!set || !expr_is_int(first->expr->b, 0) || !expr_is_int(set, 1) ||
        expr_count(test->expr, is_mention, temporary))
        return false;
    become_assignment(context, test, expr_name(context->arena, temporary), test->expr);
    *link = test;
    return true;
}

/* `t = a != 0; if (t != 0) t = b != 0;` */
static bool form_logic(const Context *context, Stmt *first) {
    Expr *logic = assigned_temporary(first) ? logic_assigned(context->lift, first) : NULL;
    if (!logic)
        return false;
    first->expr = expr_assign(context->arena, first->expr->a, logic);
    first->next = first->next->next;
    return true;
}

static const Expr *without_casts(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && expr->a->type->kind == TYPE_INT
               ? expr->a
               : expr;
}

/* Whether a statement is `x = from + 1` or `x = from - 1`. */
static bool is_step(const Stmt *stmt, const Expr *from) {
    const Expr *sum = stmt_assignment(stmt) ? stmt->expr->b : NULL;
    if (!sum || sum->kind != EXPR_BINARY || (sum->op != OP_ADD && sum->op != OP_SUB) ||
        !expr_is_int(sum->b, 1))
        return false;
    const Expr *place = stmt->expr->a,
               *operand = sum->a->type->size >= place->type->size ? without_casts(sum->a) : sum->a;
    return expr_equal(operand, from) && !expr_count(place, is_effect, NULL) &&
           (place->type->kind == TYPE_INT ? sum->type->kind == TYPE_INT : type_equal(place->type, sum->type));
}

static bool names_place(const Expr *expr, const void *place) {
    return expr_equal(expr, place);
}

GATES(postfix_table, "postfix", Stmt, save) {
    SITE_AT(save->at);
    const Expr *place = lift ? without_casts(save->expr->b) : NULL;
    SOUND_GATE("private-place", "the statements that the step would pass may reach the place",
               place->kind != EXPR_NAME || !place->name->has_slot || place->name->is_addressed);
}

/* `t = x; ...; x = t + 1;` becomes `t = x++; ...`, if nothing in between can tell. */
static bool absorb_step(const Context *context, Stmt *first) {
    const Name *temporary = assigned_temporary(first);
    if (!temporary || temporary->type->size < first->expr->b->type->size)
        return false;
    Expr *value = first->expr->b;
    const Expr *place = without_casts(value);
    for (Stmt **link = &first->next; *link && (*link)->kind == STMT_EXPR; link = &(*link)->next) {
        const Stmt *step = *link;
        if (((is_step(step, first->expr->a) && value->type->size >= place->type->size) ||
             is_step(step, place)) &&
            expr_equal(step->expr->a, place)) {
            if (link != &first->next && refuses(context->lift, &postfix_table, first) &&
                !in_one_expression(context))
                return false;
            Expr *postfix =
                expr_step(context->arena, EXPR_POSTFIX, step->expr->b->op, step->expr->a, step->at);
            first->expr =
                expr_assign(context->arena, first->expr->a, expr_cast(context->arena, value->type, postfix));
            *link = step->next;
            return true;
        }
        if (expr_count(step->expr, names_place, place) || expr_count(step->expr, is_write, temporary))
            return false;
    }
    return false;
}

/* `t = v; x = t;` becomes `t = x = v;`. */
static bool absorb_store(const Context *context, Stmt *first) {
    const Name *temporary = assigned_temporary(first);
    const Stmt *store = first->next;
    if (!temporary || !stmt_assignment(store) || assigned_temporary(store) ||
        stmts_count(context->unit->body, is_mention, temporary) < 3)
        return false;
    Expr *place = store->expr->a, *value = first->expr->b;
    if (!is_mention(store->expr->b, temporary) || !type_equal(place->type, temporary->type) ||
        expr_count(place, is_mention, temporary) || !may_wait(context, store->expr, temporary, value))
        return false;
    first->expr = expr_assign(context->arena, first->expr->a, expr_assign(context->arena, place, value));
    first->next = store->next;
    return true;
}

typedef struct {
    const Stmt *store;
    Expr *stand_in;
    bool is_interleaved; /* the user's work began ahead of the store, so the two were one statement */
} Forwarded;

/* A read that the machine did not make, since it still had the value, stands at the store's offset. */
static Expr *mark_forwarded(Expr *expr, void *context) {
    const Forwarded *forwarded = context;
    return (expr->at == forwarded->store->at || forwarded->is_interleaved) &&
                   expr_equal(expr, forwarded->store->expr->a)
               ? forwarded->stand_in
               : expr;
}

static bool starts_before(const Expr *expr, const void *store) {
    return expr->at && expr->at + 4 < ((const Stmt *)store)->at;
}

/* `x = v; use(x);` becomes `use(x = v);`, or `use(++x);`. */
static bool embed_store(const Context *context, const Stmt *store, Stmt *user) {
    if (!stmt_assignment(store) || assigned_temporary(store))
        return false;
    Name name = {.kind = NAME_LOCAL, .type = store->expr->type};
    Expr *marked = expr_rewrite(
        context->arena, user->expr, mark_forwarded,
        &(Forwarded){store, expr_name(context->arena, &name),
                     behaves(context->lift, BEHAVIOUR_REUSES_WITHIN_STATEMENT) && user->kind != STMT_DO &&
                         (store->is_mid_statement || expr_count(user->expr, starts_before, store))});
    if (!reads_once(marked, &name) || !may_wait(context, marked, &name, store->expr))
        return false;
    user->expr = expr_substitute(context->arena, marked, &name, store->expr);
    return true;
}

static void embed_stores_in(const Context *context, Stmt **list) {
    VEC(Stmt **) links = {0};
    for (Stmt **link = list; *link; link = &(*link)->next) {
        Stmt *stmt = *link, **last = stmts_last(&stmt->body);
        if (stmt->kind == STMT_DO && *last && !stmts_hold(stmt->body, STMT_CONTINUE) &&
            embed_store(context, *last, stmt))
            *last = NULL;
        embed_stores_in(context, &stmt->body);
        embed_stores_in(context, &stmt->otherwise);
        PUSH(context->arena, links, link);
    }
    for (int i = links.count - 1; i >= 0; i--) {
        Stmt **link = links.items[i];
        if (evaluates_once((*link)->next) && embed_store(context, *link, (*link)->next))
            *link = (*link)->next;
    }
}

static bool embed_temporary(const Context *context, Stmt **link) {
    const Stmt *first = *link;
    Stmt *user = first->next;
    const Name *temporary = assigned_temporary(first);
    if (!temporary || !evaluates_once(user) || !reads_once(user->expr, temporary) ||
        stmts_count(context->unit->body, is_mention, temporary) != 2)
        return false;
    Expr *value = first->expr->b;
    if (!may_wait(context, user->expr, temporary, value))
        return false;
    user->expr =
        expr_substitute(context->arena, user->expr, temporary, as_local(context->arena, temporary, value));
    *link = user;
    return true;
}

/* Last first, so that each value meets the whole statement that uses it. */
static void join_at(Stmt **link, void *data) {
    const Context *context = data;
    while (form_choice(context, *link) || form_truth(context, link) || form_logic(context, *link) ||
           absorb_step(context, *link) || absorb_store(context, *link) ||
           form_stored_choice(context, *link) || embed_temporary(context, link)) {
    }
}

static Context context_of(Lift *lift, Unit *unit) {
    return (Context){lift, unit, unit->arena, unit->body ? (*stmts_last(&unit->body))->end : 0};
}

static void join_expressions(Lift *lift, Unit *unit) {
    Context context = context_of(lift, unit);
    if (behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        stmts_visit_backwards(unit->arena, &unit->body, join_at, &context);
}

extern const GateTable step_table;

/* Inside an expression, `x = x + 1` is `++x`. */
static Expr *make_prefix(Expr *expr, void *context) {
    Lift *lift = context;
    bool steps =
        is_step(&(Stmt){.kind = STMT_EXPR, .expr = expr}, expr->a) && !refuses(lift, &step_table, expr);
    return steps ? expr_step(lift->arena, EXPR_PREFIX, expr->b->op, expr->a, expr->b->at) : expr;
}

static void make_prefixes(Stmt **link, void *lift) {
    Arena *arena = ((Lift *)lift)->arena;
    Stmt *stmt = *link;
    if (!stmt_assignment(stmt)) {
        stmt->expr = expr_rewrite(arena, stmt->expr, make_prefix, lift);
        return;
    }
    stmt->expr = expr_copy(arena, stmt->expr);
    stmt->expr->a = expr_rewrite(arena, stmt->expr->a, make_prefix, lift);
    stmt->expr->b = expr_rewrite(arena, stmt->expr->b, make_prefix, lift);
}

static void embed_stores(Lift *lift, Unit *unit) {
    Context context = context_of(lift, unit);
    if (!behaves(lift, BEHAVIOUR_STATEMENTS_SHARE_NOTHING))
        return;
    embed_stores_in(&context, &unit->body);
    /* A pointer that both the store and the use went through is now used once. */
    stmts_visit_backwards(unit->arena, &unit->body, join_at, &context);
    stmts_visit(&unit->body, make_prefixes, lift);
}

const Respelling stored_values_respelling = {
    "stored-values", "puts an assignment into the statement that uses its value without loading it",
    embed_stores};

const Respelling expressions_respelling = {
    "expressions", "joins the statements that keep a value in a register into one expression",
    join_expressions};
