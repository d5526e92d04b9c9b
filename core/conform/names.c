/* Gives each global and each callee the type that the context declares, and each local the user's. */
#include "conform/conform.h"

static void settle_global(const Conformer *conformer, Name *name) {
    const Declaration *declared = scope_find(conformer->scope, name->text);
    if (strcmp(name->text, conformer->unit->name) == 0) {
        name->type = unit_type(conformer->unit);
    } else if (declared && defies(conformer->lift, name->text) &&
               !(declared->type && type_equal(declared->type, name->type))) {
        name->is_defiant = true;
    } else if (declared && (declared->type || declared->is_visible)) {
        /* Of a type that cannot be expressed, only the address is any use. */
        name->type = declared->type ? declared->type : type_array(conformer->arena, type_void(), 0);
        name->is_from_map = true;
    }
}

typedef struct {
    const Conformer *conformer;
    bool *is_settled; /* by Name.id */
} Settling;

static Expr *with_declared_type(Expr *expr, void *context) {
    const Settling *settling = context;
    Arena *arena = settling->conformer->arena;
    if (expr->kind == EXPR_CALL)
        return as_declared_call(settling->conformer, expr);
    if (expr->kind != EXPR_NAME)
        return expr;
    Name *name = expr->name;
    if (name->kind == NAME_GLOBAL && !settling->is_settled[name->id])
        settle_global(settling->conformer, name);
    settling->is_settled[name->id] = true;
    if (name->type == expr->type)
        return expr;
    Expr *mention = expr_name(arena, name);
    mention->at = expr->at;
    bool is_register = name->kind <= NAME_PARAM && !name->is_addressed;
    return is_register ? expr_cast(arena, expr->type, mention) : viewed_as(arena, expr->type, mention);
}

static void apply_hints(const Conformer *conformer) {
    EACH (i, conformer->unit->locals) {
        Name *local = conformer->unit->locals.items[i];
        const LocalHint *hint =
            local->is_addressed ? NULL : scope_local_hint(conformer->scope, -1, local->at);
        bool is_integer = hint && hint->type->kind == TYPE_INT && local->type->kind == TYPE_INT;
        if (!hint ||
            !(is_integer ? hint->type->size >= local->type->size : travel_alike(hint->type, local->type)))
            continue;
        local->text = hint->name;
        if (is_integer || hint->type->size == local->type->size)
            local->type = hint->type;
    }
}

void conform_names(Conformer *conformer) {
    apply_hints(conformer);
    bool *is_settled = NEW_ARRAY(conformer->arena, bool, conformer->unit->name_count);
    rewrite_with_views(conformer, with_declared_type, &(Settling){conformer, is_settled});
}
