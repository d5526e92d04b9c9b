/* Turns the copy that fills a local into its declaration. C89 allows one only at the start of a block, so the
 * assignments ahead of it become declarations too if they can. If not, the printer opens a block. */
#include "structure/tree.h"

typedef struct {
    Lift *lift;
    Unit *unit;
    const int *mentions;
    bool order_matters; /* the order of the declarations lays out the frame */
} Context;

/* Whether the local is named only from the statement to the end of its block, which no jump enters. */
static bool stays_in_scope(const Context *context, const Stmt *first, const Name *local) {
    int mentions = 0;
    for (const Stmt *stmt = first; stmt && !stmt_is_entry(stmt) && !stmt_holds(stmt, STMT_LABEL);
         stmt = stmt->next)
        mentions += stmt_count(stmt, is_mention, local);
    return mentions == context->mentions[local->id];
}

static void declare_in(const Context *context, Stmt *stmt, Name *local) {
    PUSH(context->unit->arena, stmt->declares, local);
    local->is_declared_late = true;
}

/* A block that starts at the top of the function runs to its end, whatever labels it holds. */
static bool can_declare(const Context *context, const Stmt *stmt, const Name *local) {
    if (!stmts_lead_to(context->unit->body, stmt))
        return stays_in_scope(context, stmt, local);
    return stmts_count(stmt, is_mention, local) == context->mentions[local->id];
}

static int place_of(const Unit *unit, const Name *local) {
    int place = 0;
    while (place < unit->locals.count && unit->locals.items[place] != local)
        place++;
    return place;
}

typedef struct {
    const Context *context;
    const Stmt *stmt;
    const Name *local;
    const Expr *ahead; /* what is evaluated before the local exists, or NULL */
    int after;         /* the place of the local that is declared before it, or -1 */
} Declaration;

/* Without these the C may not compile, but never does something else. */
GATES(declaration_table, "late-declaration", Declaration, site) {
    SITE_AT(site->stmt->at);
    GATE("in-scope", "the local is named outside the block",
         !can_declare(site->context, site->stmt, site->local));
    GATE("not-named-ahead", "an initialiser names the local",
         site->ahead && expr_count(site->ahead, is_mention, site->local));
    GATE("no-va-list", "the argument list is started ahead of the body",
         site->context->unit->va_list != NULL);
    GATE("keeps-frame-order", "the local would get another place in the frame",
         site->context->order_matters && place_of(site->context->unit, site->local) <= site->after);
}

static bool may_declare(Declaration site) {
    return !refuses(site.context->lift, &declaration_table, &site);
}

static void declare_filled(Stmt **link, void *data) {
    const Context *context = data;
    Arena *arena = context->unit->arena;
    Stmt *stmt = *link;
    Name *local = stmt->kind == STMT_EXPR ? stmt->fills : NULL;
    if (!local || local->is_declared_late || !may_declare((Declaration){context, stmt, local, NULL, -1}))
        return;
    stmt->expr = expr_new(arena, EXPR_ASSIGN, local->type, expr_name(arena, local),
                          expr_copy(arena, local->initialiser));
    declare_in(context, stmt, local);
}

static void declare_leading(const Context *context) {
    const Unit *unit = context->unit;
    const Stmt *last = NULL;
    int place = -1;
    EACH_STMT (stmt, unit->body) {
        const Name *local = stmt_assigned_name(stmt);
        if (!local || local->kind != NAME_LOCAL ||
            !may_declare((Declaration){context, stmt, local, stmt->expr->b, place}))
            break;
        place = place_of(unit, local);
        last = stmt->declares.count ? stmt : last;
    }
    for (Stmt *stmt = unit->body; last && stmt != last; stmt = stmt->next)
        if (!stmt->declares.count)
            declare_in(context, stmt, stmt_assigned_name(stmt));
}

/* The locals that follow an initialised one keep their places behind it. */
static void declare_followers(Stmt **link, void *data) {
    const Context *context = data;
    const Names *locals = &context->unit->locals;
    Stmt *stmt = *link;
    if (!stmt->declares.count)
        return;
    for (int i = place_of(context->unit, stmt->declares.items[0]) + 1;
         i < locals->count && !locals->items[i]->is_declared_late; i++) {
        Name *local = locals->items[i];
        if ((context->mentions[local->id] || local->has_slot) &&
            may_declare((Declaration){context, stmt, local, stmt->expr, -1}))
            declare_in(context, stmt, local);
    }
}

static void declare_initialised(Lift *lift, Unit *unit) {
    bool has_any = false;
    EACH (i, unit->locals)
        has_any |= unit->locals.items[i]->initialiser != NULL;
    if (!has_any)
        return;
    Context context = {lift, unit, count_mentions(unit),
                       behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME) || behaves(lift, BEHAVIOUR_RESERVES_SLOTS) ||
                           behaves(lift, BEHAVIOUR_OBJECTS_ASCEND)};
    stmts_visit(&unit->body, declare_filled, &context);
    declare_leading(&context);
    if (context.order_matters)
        stmts_visit(&unit->body, declare_followers, &context);
}

const Respelling initialisers_respelling = {
    "initialised-locals", "declares a local where it gets its initialiser", declare_initialised};
