/* Leaves a cast at a conversion of pointers exactly where a compiler would warn without one. The lifter's
 * types do not tell `long *` from `int *`, or `char *` from `u8 *`, and a compiler's do. */
#include "conform/conform.h"
#include "context/written.h"

/* What the text declares for such a struct is a copy, and so another type. */
static bool has_no_name(const Type *type) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        type = type->target;
    return type->record && type->record->is_from_map && !type->record->written;
}

static bool converts_quietly(const Conformer *conformer, const Expr *value, const Type *to) {
    if (!expr_is_pointer(value))
        return expr_is_int(value, 0);
    if (value->kind == EXPR_NAME && value->name->kind == NAME_STRING)
        return to->kind == TYPE_VOID || (to->keywords && strcmp(to->keywords, "char") == 0);
    Type from = *expr_pointee(value);
    if (from.kind == TYPE_FUNCTION && !from.is_prototyped && to->kind == TYPE_FUNCTION && !to->params.count)
        return written_alike(conformer->scope, from.target, to->target);
    const Type *element = type_element(&from);
    if (from.kind == TYPE_VOID || to->kind == TYPE_VOID)
        return from.kind != TYPE_FUNCTION && to->kind != TYPE_FUNCTION && element->is_const <= to->is_const &&
               element->is_volatile <= to->is_volatile;
    from.is_const |= to->is_const;
    from.is_volatile |= to->is_volatile;
    return !has_no_name(to) && written_alike(conformer->scope, &from, to);
}

static Expr *converted(const Conformer *conformer, const Type *type, Expr *value) {
    Arena *arena = conformer->arena;
    if (type->kind != TYPE_POINTER)
        return value;
    Expr *bare = value;
    while (bare->kind == EXPR_CAST && bare->type->kind == TYPE_POINTER &&
           (expr_is_pointer(bare->a) || expr_is_int(bare->a, 0)))
        bare = bare->a;
    if (converts_quietly(conformer, bare, type->target))
        return bare;
    if (bare->kind == EXPR_CAST && bare->type->kind == TYPE_POINTER && !bare->written)
        bare = bare->a;
    const Type *cast = has_no_name(type) ? type_pointer(arena, type_void()) : type_unqualified(arena, type);
    return expr_new(arena, EXPR_CAST, cast, bare, NULL);
}

static void convert_arguments(const Conformer *conformer, Expr *call) {
    const Type *callee = expr_pointee(call->a);
    call->args.items =
        arena_copy(conformer->arena, call->args.items, sizeof(Expr *) * (size_t)call->args.count);
    for (int i = 0; i < MIN(call->args.count, callee->params.count); i++)
        call->args.items[i] = converted(conformer, callee->params.items[i], call->args.items[i]);
}

static bool is_pointer_as_word(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && expr->type->size == 4 &&
           expr_is_pointer(expr->a);
}

static Expr *convert_operands(Expr *expr, void *context) {
    const Conformer *conformer = context;
    Arena *arena = conformer->arena;
    if (expr->kind == EXPR_BINARY && (expr->op == OP_EQ || expr->op == OP_NE) &&
        is_pointer_as_word(expr->a) && is_pointer_as_word(expr->b)) {
        expr = expr_copy(arena, expr);
        expr->a = expr->a->a;
        expr->b = expr->b->a;
    }
    bool compares = expr_compares(expr) && expr_is_pointer(expr->a) && expr_is_pointer(expr->b);
    bool chooses = expr->kind == EXPR_CHOICE && expr_is_pointer(expr->b) && expr_is_pointer(expr->c);
    if (!compares && !chooses && !(expr->kind == EXPR_CALL && expr->args.count) && expr->kind != EXPR_ASSIGN)
        return expr;
    expr = expr_copy(arena, expr);
    if (expr->kind == EXPR_CALL)
        convert_arguments(conformer, expr);
    else if (chooses)
        expr->c = converted(conformer, type_pointer(arena, expr_pointee(expr->b)), expr->c);
    else
        expr->b = converted(conformer, compares ? type_pointer(arena, expr_pointee(expr->a)) : expr->a->type,
                            expr->b);
    return expr;
}

static void convert_result(Stmt **link, void *context) {
    const Conformer *conformer = context;
    if ((*link)->kind == STMT_RETURN && (*link)->expr)
        (*link)->expr = converted(conformer, conformer->unit->result, (*link)->expr);
}

void convert_strictly(Conformer *conformer) {
    stmts_rewrite(conformer->arena, conformer->unit->body, convert_operands, conformer);
    stmts_visit(&conformer->unit->body, convert_result, conformer);
}
