/* A struct that one statement receives from a call, and the next hands on, needs no name:
 *
 *     value = Get(); *p = value;     becomes     *p = Get(); */
#include "structure/tree.h"

const Variation struct_temporary = {
    "struct-temporary", "a struct that a call returns is handed on at once, or has a local", 25, SPELLING};

static bool has_fixed_address(const Expr *place) {
    while (place->kind == EXPR_MEMBER)
        place = place->a;
    if (place->kind == EXPR_DEREF && place->a->kind == EXPR_CAST && place->a->a->kind == EXPR_ADDRESS)
        return has_fixed_address(place->a->a->a);
    return !expr_count(place->a, is_work, NULL) && !expr_count(place->b, is_work, NULL);
}

/* Whether the call could be made in the name's place, and still before all else that matters. */
static bool only_hands_on(const Expr *expr, const Name *name) {
    if (expr->kind == EXPR_ASSIGN)
        return has_fixed_address(expr->a) && only_hands_on(expr->b, name);
    if (expr->kind != EXPR_CALL)
        return is_mention(expr, name);
    bool passes = false;
    EACH (i, expr->args) {
        passes |= is_mention(expr->args.items[i], name);
        if (!is_mention(expr->args.items[i], name) && expr_count(expr->args.items[i], is_work, NULL))
            return false;
    }
    return passes && !expr_count(expr->a, is_work, NULL);
}

GATES(struct_temporary_table, "struct-temporary", Stmt, stmt) {
    SITE_AT(stmt->at);
    SOUND_GATE("handed-on", "the next statement does other work that the call would have to pass",
               !only_hands_on(stmt->next->expr, stmt->expr->a->name));
}

static void fold(Stmt **link, void *data) {
    const Respeller *context = data;
    Stmt *stmt = *link, *next = stmt->next;
    Name *name = stmt_assigned_name(stmt);
    if (!name || name->kind != NAME_LOCAL || !name->type->record || stmt->expr->b->kind != EXPR_CALL ||
        context->mentions[name->id] != 2 || !next || (next->kind != STMT_EXPR && next->kind != STMT_RETURN) ||
        !next->expr || refuses(context->lift, &struct_temporary_table, stmt) ||
        varies_over(context->lift, &struct_temporary, stmt))
        return;
    next->expr = expr_substitute(context->unit->arena, next->expr, name, stmt->expr->b);
    name->has_slot = false;
    *link = next;
}

static void fold_temporaries(Lift *lift, Unit *unit) {
    EACH (i, unit->locals)
        if (unit->locals.items[i]->type->record) {
            stmts_visit(&unit->body, fold, &(Respeller){lift, unit, count_mentions(unit)});
            return;
        }
}

const Respelling struct_temporaries_respelling = {
    "struct-temporaries", "hands on a returned struct without a local", fold_temporaries};
