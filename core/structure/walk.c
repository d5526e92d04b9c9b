/* Walks over the tree, and the questions that respellings ask of it. */
#include "ir/alias.h"
#include "structure/tree.h"

/* Most links are NULL, and these walks are a tenth of lifting, so a link is tested before the call. */
static int count_from(const Expr *expr, ExprTest *test, const void *context) {
    int count = test(expr, context);
    count += expr->a ? count_from(expr->a, test, context) : 0;
    count += expr->b ? count_from(expr->b, test, context) : 0;
    count += expr->c ? count_from(expr->c, test, context) : 0;
    EACH (i, expr->args)
        count += expr_count(expr->args.items[i], test, context);
    return count;
}

int expr_count(const Expr *expr, ExprTest *test, const void *context) {
    return expr ? count_from(expr, test, context) : 0;
}

static bool is_of_kind(const Expr *expr, const void *kind) {
    return expr->kind == *(const ExprKind *)kind;
}

bool expr_holds(const Expr *expr, ExprKind kind) {
    return expr_count(expr, is_of_kind, &kind);
}

int stmt_count(const Stmt *stmt, ExprTest *test, const void *context) {
    return expr_count(stmt->expr, test, context) + expr_count(stmt->init, test, context) +
           expr_count(stmt->step, test, context) + stmts_count(stmt->body, test, context) +
           stmts_count(stmt->otherwise, test, context);
}

int stmts_count(const Stmt *list, ExprTest *test, const void *context) {
    int count = 0;
    for (; list; list = list->next)
        count += stmt_count(list, test, context);
    return count;
}

static Expr *rewrite_from(Arena *arena, Expr *expr, ExprRewrite *rewrite, void *context) {
    Expr *a = expr->a ? rewrite_from(arena, expr->a, rewrite, context) : NULL;
    Expr *b = expr->b ? rewrite_from(arena, expr->b, rewrite, context) : NULL;
    Expr *c = expr->c ? rewrite_from(arena, expr->c, rewrite, context) : NULL;
    Exprs args = expr->args;
    EACH (i, args) {
        Expr *argument = expr_rewrite(arena, args.items[i], rewrite, context);
        if (argument != args.items[i] && args.items == expr->args.items)
            args.items = arena_copy(arena, args.items, sizeof(Expr *) * (size_t)args.count);
        args.items[i] = argument;
    }
    if (a != expr->a || b != expr->b || c != expr->c || args.items != expr->args.items) {
        expr = expr_copy(arena, expr);
        expr->a = a;
        expr->b = b;
        expr->c = c;
        expr->args = args;
    }
    return rewrite(expr, context);
}

Expr *expr_rewrite(Arena *arena, Expr *expr, ExprRewrite *rewrite, void *context) {
    return expr ? rewrite_from(arena, expr, rewrite, context) : NULL;
}

void stmts_rewrite(Arena *arena, Stmt *list, ExprRewrite *rewrite, void *context) {
    EACH_STMT (stmt, list) {
        stmt->init = expr_rewrite(arena, stmt->init, rewrite, context);
        stmt->expr = expr_rewrite(arena, stmt->expr, rewrite, context);
        stmts_rewrite(arena, stmt->body, rewrite, context);
        stmts_rewrite(arena, stmt->otherwise, rewrite, context);
        stmt->step = expr_rewrite(arena, stmt->step, rewrite, context);
    }
}

void stmts_visit(Stmt **list, StmtVisit *visit, void *context) {
    EACH_STMT (stmt, *list) {
        stmts_visit(&stmt->body, visit, context);
        stmts_visit(&stmt->otherwise, visit, context);
    }
    for (Stmt **link = list; *link; link = &(*link)->next) {
        visit(link, context);
        if (!*link)
            break;
    }
}

void stmts_visit_backwards(Arena *arena, Stmt **list, StmtVisit *visit, void *context) {
    VEC(Stmt **) links = {0};
    for (Stmt **link = list; *link; link = &(*link)->next) {
        stmts_visit_backwards(arena, &(*link)->body, visit, context);
        stmts_visit_backwards(arena, &(*link)->otherwise, visit, context);
        PUSH(arena, links, link);
    }
    while (links.count)
        visit(links.items[--links.count], context);
}

bool is_mention(const Expr *expr, const void *context) {
    return expr->kind == EXPR_NAME && expr->name == context;
}

typedef struct {
    int *counts, step;
} Tally;

static bool tally(const Expr *expr, const void *context) {
    const Tally *mentions = context;
    if (expr->kind == EXPR_NAME)
        mentions->counts[expr->name->id] += mentions->step;
    return false;
}

int *count_mentions(const Unit *unit) {
    Tally mentions = {NEW_ARRAY(unit->arena, int, unit->name_count), 1};
    stmts_count(unit->body, tally, &mentions);
    return mentions.counts;
}

void forget_mentions(int *counts, const Expr *dropped) {
    expr_count(dropped, tally, &(Tally){counts, -1});
}

bool is_write(const Expr *expr, const void *context) {
    return expr->kind >= EXPR_ASSIGN && (!context || is_mention(expr->a, context));
}

bool is_effect(const Expr *expr, const void *context) {
    (void)context;
    return expr->kind >= EXPR_CALL || expr->type->is_volatile;
}

static bool is_register(const Expr *expr) {
    return expr->kind == EXPR_NAME && expr->name->kind <= NAME_PARAM && !expr->name->is_addressed;
}

bool is_memory_use(const Expr *expr, const void *context) {
    (void)context;
    if (expr->kind == EXPR_NAME)
        return !is_register(expr) && expr->type->kind != TYPE_FUNCTION && expr->type->kind != TYPE_ARRAY;
    return expr->kind == EXPR_DEREF || expr->kind == EXPR_INDEX || expr->kind == EXPR_CALL;
}

bool is_work(const Expr *expr, const void *context) {
    return is_effect(expr, context) || is_memory_use(expr, context);
}

typedef struct {
    const Name *name;
    Expr *value;
} Substitution;

static Expr *substitute(Expr *expr, void *context) {
    const Substitution *substitution = context;
    return is_mention(expr, substitution->name) ? substitution->value : expr;
}

Expr *expr_substitute(Arena *arena, Expr *expr, const Name *name, Expr *value) {
    return expr_rewrite(arena, expr, substitute, &(Substitution){name, value});
}

Expr *without_access(Expr *expr, void *arena) {
    if (!expr->access)
        return expr;
    expr = expr_copy(arena, expr);
    expr->access = NULL;
    return expr;
}

/* Whether the expression uses memory that the store can reach. Of `p->a.b`, the part `p->a` is only located.
 */
static bool meets(const Expr *expr, const Value *store, bool is_located) {
    if (!expr)
        return false;
    is_located |= expr->type->kind == TYPE_ARRAY;
    if (!is_located && (expr->access ? expr->type->is_volatile || ir_may_clobber(store, expr->access)
                                     : is_memory_use(expr, NULL)))
        return true;
    bool locates = expr->kind == EXPR_ADDRESS || (expr->kind == EXPR_MEMBER && (is_located || expr->access));
    return meets(expr->a, store, locates) || meets(expr->b, store, false) || meets(expr->c, store, false);
}

/* Whether this node changes something that the other expression, the context, uses. */
static bool disturbs(const Expr *expr, const void *other) {
    if (!is_effect(expr, NULL))
        return false;
    if (is_write(expr, NULL) && is_register(expr->a))
        return expr_count(other, is_mention, expr->a->name) > 0;
    if (is_write(expr, NULL) && expr->a->access && expr->a->access->op == OP_STORE &&
        !expr->a->type->is_volatile)
        return meets(other, expr->a->access, false);
    return expr_count(other, is_memory_use, NULL) > 0;
}

bool exprs_commute(const Expr *a, const Expr *b) {
    return !expr_count(a, disturbs, b) && !expr_count(b, disturbs, a);
}

typedef struct {
    const Expr *other;
    bool by_same_load;
} Repeat;

static bool is_same_read(const Expr *expr, const void *context) {
    const Repeat *repeat = context;
    return expr->at && expr_equal(expr, repeat->other) &&
           (expr->at == repeat->other->at) == repeat->by_same_load;
}

static bool is_read_in(const Expr *expr, const void *context) {
    const Repeat *repeat = context;
    return expr_is_place(expr) && expr->at && expr->type->kind < TYPE_ARRAY &&
           expr_count(repeat->other, is_same_read, &(Repeat){expr, repeat->by_same_load});
}

bool reads_again(const Expr *first, const Expr *second, bool by_same_load) {
    return expr_count(second, is_read_in, &(Repeat){first, by_same_load});
}

Expr *stmt_assignment(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_EXPR && stmt->expr->kind == EXPR_ASSIGN ? stmt->expr : NULL;
}

Name *stmt_assigned_name(const Stmt *stmt) {
    return stmt_assignment(stmt) && stmt->expr->a->kind == EXPR_NAME ? stmt->expr->a->name : NULL;
}

Name *stmt_assigned_local(const Stmt *stmt) {
    return stmt_assignment(stmt) && is_register(stmt->expr->a) ? stmt->expr->a->name : NULL;
}

Stmt *stmt_new(Arena *arena, StmtKind kind, Expr *expr, uint32_t at) {
    Stmt *stmt = NEW(arena, Stmt);
    stmt->kind = kind;
    stmt->expr = expr;
    stmt->at = stmt->end = at;
    return stmt;
}

Stmt **stmts_end(Stmt **list) {
    while (*list)
        list = &(*list)->next;
    return list;
}

Stmt **stmts_last(Stmt **list) {
    while (*list && (*list)->next)
        list = &(*list)->next;
    return list;
}

bool is_lone(const Stmt *list, StmtKind kind) {
    return list && list->kind == kind && !list->next;
}

bool stmt_is_entry(const Stmt *stmt) {
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT;
}

bool stmt_is_bare_return(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_RETURN && !stmt->expr;
}

bool is_plain_if(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_IF && !stmt->otherwise;
}

bool varies_over(Lift *lift, const Variation *variation, const Stmt *stmt) {
    return choose(lift, (Site){variation, stmt->at, 0, 2, 0, stmt->at, stmt->end});
}

bool stmts_leave(const Stmt *list) {
    if (!list)
        return false;
    while (list->next)
        list = list->next;
    if (list->kind == STMT_IF)
        return stmts_leave(list->body) && stmts_leave(list->otherwise);
    if (list->kind == STMT_WHILE)
        return !list->expr && !stmts_hold(list->body, STMT_BREAK);
    return list->kind >= STMT_GOTO;
}

bool stmt_holds(const Stmt *stmt, StmtKind kind) {
    bool is_loop = stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
    bool owns =
        (is_loop && (kind == STMT_BREAK || kind == STMT_CONTINUE)) ||
        (stmt->kind == STMT_SWITCH && (kind == STMT_BREAK || kind == STMT_CASE || kind == STMT_DEFAULT));
    return stmt->kind == kind ||
           (!owns && (stmts_hold(stmt->body, kind) || stmts_hold(stmt->otherwise, kind)));
}

bool stmts_hold(const Stmt *list, StmtKind kind) {
    while (list && !stmt_holds(list, kind))
        list = list->next;
    return list;
}

bool stmts_hold_entry(const Stmt *list) {
    return stmts_hold(list, STMT_LABEL) || stmts_hold(list, STMT_CASE) || stmts_hold(list, STMT_DEFAULT);
}

bool stmts_lead_to(const Stmt *list, const Stmt *stmt) {
    while (list && list != stmt && !stmt_is_entry(list))
        list = list->next;
    return list == stmt;
}
