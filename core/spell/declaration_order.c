/* Locals that a compiler values alike get their registers in the order of their declarations. */
#include "structure/tree.h"

const Variation declaration_order = {"declaration-order", "a local is declared first, or last", 12, SPELLING};
const Variation dead_start = {"dead-start", "a local starts as 0, though nothing reads that", 8, SPELLING};

typedef struct {
    uint32_t *last_uses; /* by Name.id; 0 for one that is never named */
    uint32_t at;
} Reach;

static bool note_use(const Expr *expr, const void *context) {
    const Reach *reach = context;
    if (expr->kind == EXPR_NAME)
        reach->last_uses[expr->name->id] = MAX(reach->last_uses[expr->name->id], MAX(reach->at, 1));
    return false;
}

static void note_uses(Stmt **link, void *context) {
    Reach *reach = context;
    const Stmt *stmt = *link;
    reach->at = stmt->at;
    expr_count(stmt->expr, note_use, reach);
    expr_count(stmt->init, note_use, reach);
    expr_count(stmt->step, note_use, reach);
}

/* The assignment makes no code. But of two registers with one value, a compiler may prefer the older. */
static void offer_dead_start(Lift *lift, Unit *unit, Name *local, uint32_t last_use) {
    if (local->kind != NAME_LOCAL || (local->type->kind != TYPE_INT && local->type->kind != TYPE_POINTER) ||
        !behaves(lift, BEHAVIOUR_NEVER_SCHEDULES) ||
        !choose(lift, (Site){&dead_start, local->at, (uint32_t)local->home, 2, 0, local->at, last_use}))
        return;
    Arena *arena = lift->arena;
    Stmt *start =
        stmt_new(arena, STMT_EXPR, expr_assign(arena, expr_name(arena, local), expr_word(arena, 0)), 0);
    start->next = unit->body;
    unit->body = start;
}

static void order_declarations(Lift *lift, Unit *unit) {
    enum { IN_PLACE, FIRST, LAST_OF_ALL, PLACES };
    static const int sequence[] = {FIRST, IN_PLACE, LAST_OF_ALL};
    Reach reach = {NEW_ARRAY(lift->arena, uint32_t, unit->name_count), 0};
    int *places = NEW_ARRAY(lift->arena, int, unit->locals.count), used = 0;
    stmts_visit(&unit->body, note_uses, &reach);
    EACH (i, unit->locals)
        used += reach.last_uses[unit->locals.items[i]->id] > 0;
    EACH (i, unit->locals) {
        Name *local = unit->locals.items[i];
        uint32_t last_use = reach.last_uses[local->id];
        if (!last_use || local->is_addressed || local->has_slot)
            continue;
        Site site = {&declaration_order, local->at, (uint32_t)local->home, PLACES, 0, local->at, last_use};
        offer_dead_start(lift, unit, local, last_use);
        places[i] = used > 1 ? choose(lift, site) : IN_PLACE;
    }
    Names ordered = {0};
    for (int turn = 0; turn < COUNT(sequence); turn++)
        EACH (i, unit->locals)
            if (places[i] == sequence[turn])
                PUSH(lift->arena, ordered, unit->locals.items[i]);
    unit->locals = ordered;
}

const Respelling declarations_respelling = {"declarations", "changes the order in which locals are declared",
                                            order_declarations};
