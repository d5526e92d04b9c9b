/* `x = x & ~4 | 0x80` may have been `x &= ~4; x |= 0x80;`. The compiler drops the first store, but the two
 * do not give the same registers. */
#include "ir/query.h"
#include "structure/tree.h"

const Variation split_update = {
    "split-update", "a stored value was masked in the same statement, or in the next", 26, SPELLING};

static bool is_found_through_memory(const Expr *place) {
    if (place->kind == EXPR_NAME)
        return false;
    if (place->kind == EXPR_INDEX && expr_count(place->b, is_memory_use, NULL))
        return true;
    return place->kind == EXPR_DEREF || place->a->type->kind == TYPE_POINTER
               ? expr_count(place->a, is_memory_use, NULL)
               : is_found_through_memory(place->a);
}

GATES(split_update_table, "split-update", Expr, assignment) {
    SITE_AT(assignment->at);
    SOUND_GATE("no-effect", "a call or a volatile access would be made twice",
               expr_count(assignment->a, is_effect, NULL) || expr_count(assignment->b, is_effect, NULL));
    SOUND_GATE("first-store-is-unseen", "the first store could change the place, or the last operand",
               is_found_through_memory(assignment->a) || expr_count(assignment->b->b, is_memory_use, NULL));
}

static void split(Stmt **link, void *context) {
    Lift *lift = context;
    Arena *arena = lift->arena;
    for (Stmt *stmt = *link; stmt_assignment(stmt);) {
        Expr *whole = stmt->expr, *place = whole->a, *value = whole->b;
        uint32_t from = MIN(value->at, stmt->at);
        if (value->kind != EXPR_BINARY || !op_is_bitwise(value->op) || value->a->kind != EXPR_BINARY ||
            place->type->kind != TYPE_INT || stmt_assigned_local(stmt) ||
            refuses(lift, &split_update_table, whole) ||
            !choose(lift, site_over(&split_update, from, 2, from, stmt->at)))
            return;
        Expr *again = expr_rewrite(arena, place, without_access, arena);
        Stmt *last =
            stmt_new(arena, STMT_EXPR,
                     expr_assign(arena, place, expr_binary(arena, value->op, again, value->b)), stmt->at);
        last->next = stmt->next;
        stmt->next = last;
        stmt->at = from;
        stmt->expr = expr_assign(arena, again, value->a);
    }
}

static void split_updates(Lift *lift, Unit *unit) {
    if (behaves(lift, BEHAVIOUR_KEEPS_EXPRESSIONS) && !behaves(lift, BEHAVIOUR_LOCALS_IN_FRAME))
        stmts_visit(&unit->body, split, lift);
}

const Respelling split_updates_respelling = {
    "split-updates", "gives each change to a place's bits a statement", split_updates};
