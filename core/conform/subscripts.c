/* Writes v[0] for *v where v is an array: the body also has v[1], or the prototype says Vec3f v. */
#include "conform/conform.h"

typedef struct {
    Arena *arena;
    bool *is_array; /* by Name.id */
} Subscripting;

static bool note_subscript(const Expr *expr, const void *context) {
    if (expr->kind == EXPR_INDEX && expr->a->kind == EXPR_NAME && expr->b->kind == EXPR_INT)
        ((const Subscripting *)context)->is_array[expr->a->name->id] = true;
    return false;
}

static Expr *with_subscript(Expr *expr, void *context) {
    const Subscripting *subscripting = context;
    if (expr->kind != EXPR_DEREF || expr->a->kind != EXPR_NAME || !subscripting->is_array[expr->a->name->id])
        return expr;
    Expr *element = expr_index(subscripting->arena, expr->a, expr_word(subscripting->arena, 0));
    element->at = expr->at;
    return element;
}

void use_subscripts(Conformer *conformer) {
    const Unit *unit = conformer->unit;
    Subscripting subscripting = {conformer->arena, NEW_ARRAY(conformer->arena, bool, unit->name_count)};
    EACH (i, unit->params) {
        const Name *param = unit->params.items[i];
        subscripting.is_array[param->id] =
            scope_written_parameter(conformer->scope, unit->name, i, param->type) != param->type;
    }
    stmts_count(unit->body, note_subscript, &subscripting);
    stmts_rewrite(conformer->arena, unit->body, with_subscript, &subscripting);
}
