/* When a name takes another type, each mention becomes a view of it that has the old one: `(s32)gCount`
 * where the bits are the same, and `*(u16 *)&gFlags` where they are not. */
#include "conform/conform.h"
#include "ir/query.h"

static bool is_word(const Type *type) {
    return type->size == 4 && (type->kind == TYPE_INT || type->kind == TYPE_POINTER);
}

static Expr *through_pointer(Arena *arena, const Type *type, Expr *place) {
    bool decays = (place->type->kind == TYPE_ARRAY && place->type->target->kind != TYPE_VOID) ||
                  place->type->kind == TYPE_FUNCTION;
    Expr *pointer = expr_cast(arena, type_pointer(arena, type), decays ? place : expr_address(arena, place));
    return type->kind == TYPE_FUNCTION ? pointer : expr_deref(arena, pointer);
}

Expr *viewed_as(Arena *arena, const Type *type, Expr *place) {
    const Type *own = place->type;
    bool has_same_bits = (is_word(type) && is_word(own)) ||
                         (type->kind == TYPE_INT && own->kind == TYPE_INT && type->size == own->size);
    if (type_equal(type, own))
        return place;
    if (has_same_bits && type->is_volatile == own->is_volatile)
        return expr_cast(arena, type_unqualified(arena, type), place);
    return through_pointer(arena, type, place);
}

Expr *word_place(Arena *arena, Name *whole, uint32_t word) {
    const Type *type = whole->type;
    Expr *name = expr_name(arena, whole);
    if (type->size <= 4 && (type->kind == TYPE_INT || type->kind == TYPE_POINTER))
        return name;
    for (int i = 0; type->record && i < type->record->members.count; i++) {
        const Member *member = &type->record->members.items[i];
        if (member->name && member->offset == 4 * word && !member->bit_size && is_word(member->type))
            return expr_member(arena, name, member);
    }
    whole->is_addressed = true;
    Expr *words = expr_cast(arena, type_pointer(arena, type_int(4, false)), expr_address(arena, name));
    return expr_index(arena, words, expr_word(arena, word));
}

typedef struct {
    const Conformer *conformer;
    ExprRewrite *rewrite;
    void *context;
} Rewriting;

static bool ignores_sign(const Expr *write) {
    Opcode op = write->op;
    return write->kind != EXPR_UPDATE || op == OP_ADD || op == OP_SUB || op == OP_MUL || op_is_bitwise(op) ||
           op == OP_SHL;
}

static Expr *with_place(Arena *arena, Expr *expr) {
    const Expr *view = expr->a;
    bool is_cast = view->kind == EXPR_CAST;
    Expr *place = is_cast ? view->a : expr->a, *fixed = expr_copy(arena, expr);
    bool are_integers = view->type->kind == TYPE_INT && place->type->kind == TYPE_INT;
    if (expr->kind == EXPR_ADDRESS)
        return is_cast ? expr_cast(arena, expr->type, expr_address(arena, place))
                       : expr_address(arena, place);
    if (place->type->is_const || (expr->kind != EXPR_ASSIGN && !(are_integers && ignores_sign(expr)))) {
        fixed->a = through_pointer(arena, expr->type, place);
        return fixed;
    }
    fixed->a = place;
    fixed->type = place->type;
    if (expr->kind == EXPR_ASSIGN)
        fixed->b = expr_convert(arena, place->type, expr->b);
    return expr_cast(arena, view->type, fixed);
}

static bool is_array_view(const Expr *expr) {
    return expr && expr->kind == EXPR_DEREF && expr->type->kind == TYPE_ARRAY && expr->a->kind == EXPR_CAST;
}

static Expr *decayed(Arena *arena, Expr *expr) {
    return is_array_view(expr) ? expr_cast(arena, type_pointer(arena, expr->type->target), expr->a) : expr;
}

/* A compiler that keeps sums apart loads an array's address before the index, and a pointer after it. */
static Expr *with_pointers_for_arrays(const Conformer *conformer, Expr *expr) {
    Arena *arena = conformer->arena;
    bool keeps_array = expr->kind == EXPR_ADDRESS || (expr->kind == EXPR_INDEX && expr->b->kind != EXPR_INT &&
                                                      behaves(conformer->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS));
    if (keeps_array || !(is_array_view(expr->a) || is_array_view(expr->b) || is_array_view(expr->c)))
        return expr;
    expr = expr_copy(arena, expr);
    expr->a = decayed(arena, expr->a);
    expr->b = decayed(arena, expr->b);
    expr->c = decayed(arena, expr->c);
    return expr;
}

static Expr *rewrite_and_repair(Expr *expr, void *context) {
    const Rewriting *rewriting = context;
    Arena *arena = rewriting->conformer->arena;
    expr = with_pointers_for_arrays(rewriting->conformer, expr);
    bool needs_place = is_write(expr, NULL) || expr->kind == EXPR_ADDRESS;
    if (needs_place && (expr->a->kind == EXPR_CAST ||
                        (expr->kind == EXPR_ADDRESS ? expr->a->kind == EXPR_DEREF && !expr->a->written
                                                    : expr->a->type->is_const)))
        return with_place(arena, expr);
    if (expr->kind == EXPR_CAST && expr->a->kind == EXPR_CAST && expr->a->type->kind == TYPE_POINTER &&
        !expr->a->written)
        return expr_cast(arena, expr->type, expr->a);
    return rewriting->rewrite(expr, rewriting->context);
}

/* Nobody reads the value of a statement. */
static Expr *for_effect(Arena *arena, Expr *expr) {
    while (expr && expr->kind == EXPR_CAST && expr->a->kind >= EXPR_CALL)
        expr = expr->a;
    if (!expr || expr->kind != EXPR_COMMA)
        return expr;
    expr = expr_copy(arena, expr);
    expr->a = for_effect(arena, expr->a);
    expr->b = for_effect(arena, expr->b);
    return expr;
}

static void drop_unread_casts(Stmt **link, void *arena) {
    Stmt *stmt = *link;
    stmt->init = for_effect(arena, stmt->init);
    stmt->step = for_effect(arena, stmt->step);
    if (stmt->kind == STMT_EXPR)
        stmt->expr = for_effect(arena, stmt->expr);
}

void rewrite_with_views(const Conformer *conformer, ExprRewrite *rewrite, void *context) {
    stmts_rewrite(conformer->arena, conformer->unit->body, rewrite_and_repair,
                  &(Rewriting){conformer, rewrite, context});
    stmts_visit(&conformer->unit->body, drop_unread_casts, conformer->arena);
}
