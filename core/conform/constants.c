/* Names a constant where a type says what it is: NULL, an enumerator or TRUE. Each
 * name has the constant's value, so the code stays the same. */
#include "conform/conform.h"

typedef struct {
    const Conformer *conformer;
    const Type **domains; /* by Name.id: the enum or the truth that a local holds; type_void() if several */
} Namer;

static bool has_alias_with(const Type *type, const char *word) {
    for (const Typedef *alias = type->alias; alias; alias = alias->meaning->alias)
        if (strcasestr(alias->name, word))
            return true;
    return false;
}

static bool is_domain(const Type *type) {
    return type->kind == TYPE_INT && (type->enumeration || has_alias_with(type, "bool"));
}

/* The type that says what the expression's values mean. */
static const Type *domain_of(const Namer *namer, const Expr *expr) {
    while (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && expr->a->type->kind == TYPE_INT &&
           expr->type->size >= expr->a->type->size)
        expr = expr->a;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMMA)
        return domain_of(namer, expr->kind == EXPR_ASSIGN ? expr->a : expr->b);
    if (expr->kind == EXPR_NAME && namer->domains[expr->name->id])
        return namer->domains[expr->name->id];
    return expr_is_pointer(expr) ? type_pointer(namer->conformer->arena, type_void()) : expr->type;
}

static void note_domain(const Namer *namer, const Expr *local, const Type *type) {
    if (local->kind != EXPR_NAME || local->name->kind != NAME_LOCAL || local->type->kind != TYPE_INT)
        return;
    const Type **known = &namer->domains[local->name->id];
    bool agrees = !*known || (is_domain(*known) && (*known)->enumeration == type->enumeration);
    *known = is_domain(type) && agrees ? type : type_void();
}

static bool note_flow(const Expr *expr, const void *context) {
    const Namer *namer = context;
    if (is_write(expr, NULL) && !(expr->kind == EXPR_ASSIGN && expr->b->kind == EXPR_INT))
        note_domain(namer, expr->a, expr->kind == EXPR_ASSIGN ? domain_of(namer, expr->b) : type_void());
    if (expr->kind == EXPR_ASSIGN && is_domain(expr->a->type))
        note_domain(namer, expr->b, expr->a->type);
    for (int i = 0; expr->kind == EXPR_CALL && i < MIN(expr->args.count, expr_pointee(expr->a)->params.count);
         i++)
        if (is_domain(expr_pointee(expr->a)->params.items[i]))
            note_domain(namer, expr->args.items[i], expr_pointee(expr->a)->params.items[i]);
    return false;
}

static void note_result(Stmt **link, void *context) {
    const Namer *namer = context;
    if ((*link)->kind == STMT_RETURN && (*link)->expr && is_domain(namer->conformer->unit->result))
        note_domain(namer, (*link)->expr, namer->conformer->unit->result);
}

/* ---- The names ---- */

static const char *truth_name(Scope *scope, int64_t value) {
    static const char *const names[2][2] = {{"FALSE", "false"}, {"TRUE", "true"}};
    for (int i = 0; i < 2 && (value == 0 || value == 1); i++) {
        const char *definition = scope_macro(scope, names[value][i]);
        const char *digit = definition ? definition + strspn(definition, " (") : "";
        if (*digit == '0' + value && !digit[1 + strspn(digit + 1, " )")])
            return names[value][i];
    }
    return NULL;
}

static const char *enumerator_name(Scope *scope, const Enumeration *enumeration, int64_t value) {
    const char *found = NULL;
    EACH (i, enumeration->values) {
        const Enumerator *enumerator = &enumeration->values.items[i];
        if ((int32_t)enumerator->value != (int32_t)value)
            continue;
        if (found)
            return NULL;
        found = enumerator->name;
    }
    return found && !scope_macro(scope, found) ? found : NULL;
}

static Expr *written_as(Arena *arena, Expr *constant, const char *name) {
    if (!name)
        return constant;
    constant = expr_copy(arena, constant);
    constant->written = name;
    return constant;
}

static Expr *named(const Namer *namer, const Type *domain, Expr *expr) {
    Arena *arena = namer->conformer->arena;
    Scope *scope = namer->conformer->scope;
    if (expr->kind == EXPR_CHOICE) {
        expr = expr_copy(arena, expr);
        expr->b = named(namer, domain, expr->b);
        expr->c = named(namer, domain, expr->c);
    }
    if (expr->kind != EXPR_INT || expr->type->size > 4)
        return expr;
    if (domain->kind == TYPE_POINTER)
        return written_as(arena, expr, !expr->value && scope_macro(scope, "NULL") ? "NULL" : NULL);
    if (domain->enumeration)
        return written_as(arena, expr, enumerator_name(scope, domain->enumeration, expr->value));
    return written_as(arena, expr, is_domain(domain) ? truth_name(scope, expr->value) : NULL);
}

/* A name is an int, so it cannot stand for the 5U that makes a comparison unsigned. */
static Expr *named_beside(const Namer *namer, const Expr *comparison, const Expr *other, Expr *constant) {
    bool keeps_meaning =
        op_is(comparison->op, COMMUTES) || constant->type->is_signed || !expr_promoted(other)->is_signed;
    return keeps_meaning ? named(namer, domain_of(namer, other), constant) : constant;
}

static Expr *name_operands(Expr *expr, void *context) {
    const Namer *namer = context;
    Arena *arena = namer->conformer->arena;
    bool compares = expr_compares(expr);
    if (!compares && expr->kind != EXPR_ASSIGN && expr->kind != EXPR_CALL)
        return expr;
    expr = expr_copy(arena, expr);
    if (compares) {
        expr->a = named_beside(namer, expr, expr->b, expr->a);
        expr->b = named_beside(namer, expr, expr->a, expr->b);
    } else if (expr->kind == EXPR_ASSIGN) {
        expr->b = named(namer, domain_of(namer, expr->a), expr->b);
    } else if (expr->args.count) {
        expr->args.items = arena_copy(arena, expr->args.items, sizeof(Expr *) * (size_t)expr->args.count);
        for (int i = 0; i < MIN(expr->args.count, expr_pointee(expr->a)->params.count); i++)
            expr->args.items[i] = named(namer, expr_pointee(expr->a)->params.items[i], expr->args.items[i]);
    }
    return expr;
}

static void name_cases_and_results(const Namer *namer, Stmt *list, const Type *switched) {
    EACH_STMT (stmt, list) {
        if (stmt->kind == STMT_CASE || (stmt->kind == STMT_RETURN && stmt->expr))
            stmt->expr =
                named(namer, stmt->kind == STMT_CASE ? switched : namer->conformer->unit->result, stmt->expr);
        name_cases_and_results(namer, stmt->body,
                               stmt->kind == STMT_SWITCH ? domain_of(namer, stmt->expr) : switched);
        name_cases_and_results(namer, stmt->otherwise, switched);
    }
}

/* The local is declared as what it holds, if that is the same to the compiler. */
static void retype_locals(const Namer *namer) {
    const Names *locals = &namer->conformer->unit->locals;
    EACH (i, *locals) {
        Name *local = locals->items[i];
        const Type *domain = namer->domains[local->id];
        domain = domain ? type_unqualified(namer->conformer->arena, domain) : NULL;
        if (domain && !local->is_addressed && type_equal(domain, local->type))
            local->type = domain;
    }
}

void name_constants(Conformer *conformer) {
    Unit *unit = conformer->unit;
    Namer namer = {conformer, NEW_ARRAY(conformer->arena, const Type *, unit->name_count)};
    stmts_count(unit->body, note_flow, &namer);
    stmts_visit(&unit->body, note_result, &namer);
    retype_locals(&namer);
    stmts_rewrite(conformer->arena, unit->body, name_operands, &namer);
    name_cases_and_results(&namer, unit->body, type_void());
}
