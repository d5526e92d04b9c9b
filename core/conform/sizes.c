/* Writes sizeof for an argument that is the size of what the call allocates, copies or clears. */
#include "conform/conform.h"
#include "context/written.h"

static const Expr *uncast(const Expr *expr) {
    while (expr->kind == EXPR_CAST)
        expr = expr->a;
    return expr;
}

static bool is_untyped_pointer(const Type *type) {
    return type->kind == TYPE_POINTER && type->target->kind == TYPE_VOID;
}

static const char *parameter_name(const Conformer *conformer, const Expr *call, int index) {
    const Declaration *declared = call->a->kind == EXPR_NAME && call->a->name->kind == NAME_GLOBAL
                                      ? scope_find(conformer->scope, call->a->name->text)
                                      : NULL;
    return declared && index < declared->params.count ? declared->params.items[index] : "";
}

static bool is_called_size(const Conformer *conformer, const Expr *call, int index) {
    const char *name = parameter_name(conformer, call, index);
    const Type *type = expr_pointee(call->a)->params.items[index];
    return strcasestr(name, "size") || strcasestr(name, "bytes") ||
           (type->alias && strcmp(type->alias->name, "size_t") == 0);
}

typedef struct {
    const Conformer *conformer;
    const Expr *call;
    int index;
} Argument;

static bool could_be_length(const char *name) {
    return !*name || strcmp(name, "n") == 0 || strcasestr(name, "len");
}

/* A constant argument that equals the size of something at hand. */
GATES(sizeof_table, "sizeof", Argument, site) {
    SITE_AT(site->call->at);
    GATE("is-a-size", "the parameter is not called a size, nor is it a last one that could be",
         !is_called_size(site->conformer, site->call, site->index) &&
             !(could_be_length(parameter_name(site->conformer, site->call, site->index)) &&
               site->index == expr_pointee(site->call->a)->params.count - 1));
}

static const char *size_of_type(const Conformer *conformer, const Type *type, int64_t size) {
    if (!type->record || !type->record->written || type->size != size)
        return NULL;
    return arena_format(
        conformer->arena, "sizeof(%s)",
        written_specifier(conformer->arena, conformer->scope, type_unqualified(conformer->arena, type)));
}

static const char *size_of_pointee(const Conformer *conformer, const Expr *pointer, int64_t size) {
    pointer = uncast(pointer);
    if (!expr_is_pointer(pointer) || pointer->type->kind == TYPE_FUNCTION)
        return NULL;
    if (pointer->kind == EXPR_NAME && pointer->name->kind == NAME_GLOBAL && pointer->name->is_from_map &&
        pointer->type->kind == TYPE_ARRAY && pointer->type->size == size)
        return arena_format(conformer->arena, "sizeof(%s)", pointer->name->text);
    return size_of_type(conformer, pointer->type->target, size);
}

/* A task's data, say, is reached through the result and not by it. */
static const char *size_of_some_local(const Conformer *conformer, int64_t size) {
    const char *found = NULL;
    EACH (i, conformer->unit->locals) {
        const Type *type = conformer->unit->locals.items[i]->type;
        const char *text = type->kind == TYPE_POINTER ? size_of_type(conformer, type->target, size) : NULL;
        if (found && text && strcmp(found, text) != 0)
            return NULL;
        found = text ? text : found;
    }
    return found;
}

static const char *size_text(const Conformer *conformer, const Expr *call, int index, const Type *receiver,
                             int64_t size) {
    const Type *callee = expr_pointee(call->a);
    const char *text = NULL;
    if (receiver && receiver->kind == TYPE_POINTER && is_untyped_pointer(callee->target))
        text = size_of_type(conformer, receiver->target, size);
    for (int i = 0; !text && i < callee->params.count; i++)
        if (is_untyped_pointer(callee->params.items[i]))
            text = size_of_pointee(conformer, call->args.items[i], size);
    bool allocates = callee->target->kind == TYPE_POINTER && is_called_size(conformer, call, index);
    return text || !allocates ? text : size_of_some_local(conformer, size);
}

static Expr *with_sizes(const Conformer *conformer, Expr *call, const Type *receiver) {
    Arena *arena = conformer->arena;
    const Type *callee = expr_pointee(call->a);
    for (int i = 0; i < callee->params.count && call->args.count >= callee->params.count; i++) {
        const Expr *argument = call->args.items[i];
        bool is_product = argument->kind == EXPR_BINARY && argument->op == OP_MUL;
        const Expr *constant = is_product ? argument->b : argument;
        const char *text =
            constant->kind == EXPR_INT && !constant->written && callee->params.items[i]->kind == TYPE_INT
                ? size_text(conformer, call, i, receiver, constant->value)
                : NULL;
        if (!text || refuses(conformer->lift, &sizeof_table, &(Argument){conformer, call, i}))
            continue;
        Expr *size = expr_int(arena, constant->value, is_product ? type_int(4, false) : constant->type);
        size->written = text;
        call = expr_copy(arena, call);
        call->args.items = arena_copy(arena, call->args.items, sizeof(Expr *) * (size_t)call->args.count);
        call->args.items[i] = is_product ? expr_binary(arena, OP_MUL, argument->a, size) : size;
    }
    return call;
}

static Expr *name_sizes_in(Expr *expr, void *context) {
    const Conformer *conformer = context;
    if (expr->kind == EXPR_CALL)
        return with_sizes(conformer, expr, NULL);
    if (expr->kind != EXPR_ASSIGN || expr->b->kind != EXPR_CALL)
        return expr;
    expr = expr_copy(conformer->arena, expr);
    expr->b = with_sizes(conformer, expr->b, expr->type);
    return expr;
}

static void name_size_of_result(Stmt **link, void *context) {
    const Conformer *conformer = context;
    Stmt *stmt = *link;
    if (stmt->kind == STMT_RETURN && stmt->expr && stmt->expr->kind == EXPR_CALL)
        stmt->expr = with_sizes(conformer, stmt->expr, conformer->unit->result);
}

void name_sizes(Conformer *conformer) {
    stmts_rewrite(conformer->arena, conformer->unit->body, name_sizes_in, conformer);
    stmts_visit(&conformer->unit->body, name_size_of_result, conformer);
}
