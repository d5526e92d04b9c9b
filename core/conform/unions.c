/* Writes u.uBytes[i] for (u8)u.sBytes[i]. A load fits both members alike; only its use tells them apart. */
#include "conform/conform.h"

static Expr *through_sibling(Expr *expr, void *context) {
    Arena *arena = context;
    if (expr->kind != EXPR_CAST || expr->type->kind != TYPE_INT || expr->a->type->kind != TYPE_INT ||
        expr->type->size != expr->a->type->size || expr->a->type->is_volatile)
        return expr;
    const Expr *place = expr->a, *used = place->kind == EXPR_INDEX ? place->a : place;
    if (used->kind != EXPR_MEMBER || used->a->type->kind != TYPE_UNION || used->member->bit_size ||
        (used != place && used->type->kind != TYPE_ARRAY))
        return expr;
    EACH (i, used->a->type->record->members) {
        const Member *member = &used->a->type->record->members.items[i];
        if (!member->name || member->bit_size || member->type->kind != used->type->kind ||
            member->type->size != used->type->size ||
            !type_equal(used == place ? member->type : member->type->target, expr->type))
            continue;
        Expr *sibling = expr_member(arena, used->a, member);
        sibling = used == place ? sibling : expr_index(arena, sibling, place->b);
        sibling->at = place->at;
        sibling->access = place->access;
        return sibling;
    }
    return expr;
}

void choose_union_members(Conformer *conformer) {
    stmts_rewrite(conformer->arena, conformer->unit->body, through_sibling, conformer->arena);
}
