/* `*(vu16 *)0x4000000` is REG_DISPCNT if that is the only macro for such an object at that address, and
 * `(void *)(task->data + 0x3000000)` is TASK_DATA(task) if that is the only one for such a sum. */
#include "conform/conform.h"

static bool is_fixed_pointer(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER && expr->a->kind == EXPR_INT &&
           expr->a->value && !expr->written;
}

static bool holds_same_bits(const Type *a, const Type *b) {
    bool are_scalars =
        (a->kind == TYPE_INT || a->kind == TYPE_POINTER) && (b->kind == TYPE_INT || b->kind == TYPE_POINTER);
    return type_equal(a, b) || (are_scalars && a->size == b->size && a->is_volatile == b->is_volatile);
}

/* By falling evidence: one of the very size, then a pointer that says nothing of its object. */
static const AddressMacro *only_macro(AddressMacros macros, const Type *type) {
    for (int takes_any = 0; takes_any < 2; takes_any++) {
        const AddressMacro *found = NULL;
        int count = 0;
        EACH (i, macros)
            if (takes_any ? macros.items[i].type->kind == TYPE_VOID || macros.count == 1
                          : holds_same_bits(macros.items[i].type, type)) {
                found = &macros.items[i];
                count++;
            }
        if (count)
            return count == 1 ? found : NULL;
    }
    return NULL;
}

static Expr *pointer_of(Arena *arena, const AddressMacro *macro, const Expr *number) {
    Expr *pointer = expr_new(arena, EXPR_CAST, type_pointer(arena, macro->type), number->a, NULL);
    pointer->at = number->at;
    pointer->written = macro->is_pointer ? macro->name : arena_format(arena, "&%s", macro->name);
    if (macro->is_pointer)
        return pointer;
    Expr *place = expr_new(arena, EXPR_DEREF, macro->type, pointer, NULL);
    place->written = macro->name;
    return expr_new(arena, EXPR_ADDRESS, pointer->type, place, NULL);
}

/* Unlike expr_cast, it never merges two casts, since the inner one is the macro. */
static Expr *as_type(Arena *arena, const Type *type, Expr *pointer) {
    return type_equal(type, pointer->type) ? pointer : expr_new(arena, EXPR_CAST, type, pointer, NULL);
}

static bool is_macro_address(const Expr *expr) {
    return expr->kind == EXPR_ADDRESS && expr->a->written;
}

static Expr *with_macro(Expr *expr, void *context) {
    const Conformer *conformer = context;
    Arena *arena = conformer->arena;
    if (expr->kind == EXPR_DEREF) {
        Expr *pointer = expr->a->kind == EXPR_CAST ? expr->a->a : expr->a;
        return is_macro_address(pointer) ? viewed_as(arena, expr->type, pointer->a) : expr;
    }
    if (!is_fixed_pointer(expr))
        return expr;
    const AddressMacro *macro =
        only_macro(scope_macros_at(conformer->scope, (uint32_t)expr->a->value), expr->type->target);
    return macro ? as_type(arena, expr->type, pointer_of(arena, macro, expr)) : expr;
}

static Expr *with_handle_macro(Expr *expr, void *context) {
    const Conformer *conformer = context;
    Arena *arena = conformer->arena;
    Expr *sum = expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER ? expr->a : NULL;
    if (!sum || sum->kind != EXPR_BINARY || sum->op != OP_ADD || sum->type->kind != TYPE_INT ||
        sum->b->kind != EXPR_INT || sum->a->kind != EXPR_MEMBER || !sum->a->member->name ||
        !sum->a->a->type->record->is_from_map)
        return expr;
    const AddressMacro *macro =
        scope_handle_macro(conformer->scope, (uint32_t)sum->b->value, sum->a->member->name);
    if (!macro)
        return expr;
    Expr *pointer = expr_new(arena, EXPR_CAST, type_pointer(arena, macro->type), sum, NULL);
    pointer->written = macro->name;
    PUSH(arena, pointer->args, expr_address(arena, sum->a->a));
    return as_type(arena, expr->type, pointer);
}

void use_address_macros(Conformer *conformer) {
    rewrite_with_views(conformer, with_macro, conformer);
    stmts_rewrite(conformer->arena, conformer->unit->body, with_handle_macro, conformer);
}
