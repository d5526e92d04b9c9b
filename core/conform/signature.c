/* Gives the function the signature that the context declares for it. */
#include "conform/conform.h"

static uint32_t words_of(const Type *type) {
    return (type->size + 3) / 4;
}

/* Such as `Sprite *sprite = data;`, ahead of the body. The old parameter has become the local. */
static void start_with(const Conformer *conformer, Name *local, Expr *value) {
    Unit *unit = conformer->unit;
    local->kind = NAME_LOCAL;
    local->text = NULL;
    PUSH(conformer->arena, unit->locals, local);
    memmove(unit->locals.items + 1, unit->locals.items, sizeof(Name *) * (size_t)(unit->locals.count - 1));
    unit->locals.items[0] = local;
    Stmt *copy = stmt_new(conformer->arena, STMT_EXPR,
                          expr_assign(conformer->arena, expr_name(conformer->arena, local), value), 0);
    copy->next = unit->body;
    unit->body = copy;
}

/* conform_names casts each mention of a parameter whose type has changed. */
static Name *retyped(const Conformer *conformer, Name *param, const Type *type) {
    const Stmt *body = conformer->unit->body;
    bool points_at_struct = param->type->kind == TYPE_POINTER && param->type->target->record;
    bool needs_local = !type_equal(param->type, type) && !param->is_addressed &&
                       (stmts_count(body, is_write, param) ||
                        (points_at_struct &&
                         stmts_count(body, is_mention, param) > !param->type->target->record->is_from_map));
    if (!needs_local) {
        param->type = type;
        return param;
    }
    Name *declared = unit_name(conformer->unit, NAME_PARAM, type);
    declared->text = param->text;
    start_with(conformer, param, expr_name(conformer->arena, declared));
    return declared;
}

static Expr *word_of(Arena *arena, Name *record, uint32_t offset, const Type *type) {
    const Record *body = record->type->record;
    EACH (i, body->members) {
        const Member *member = &body->members.items[i];
        if (member->name && member->offset == offset && !member->bit_size &&
            member->type->size == type->size && member->type->kind == type->kind)
            return expr_member(arena, expr_name(arena, record), member);
    }
    Expr *words = expr_cast(arena, type_pointer(arena, type_int(4, false)),
                            expr_address(arena, expr_name(arena, record)));
    Expr *word = expr_index(arena, words, expr_int(arena, offset / 4, type_int(4, true)));
    return type->kind == TYPE_FLOAT || type->size > 4 ? viewed_as(arena, type, word) : word;
}

/* The lifter saw a struct that is passed by value as one parameter for each word. */
static Name *gathered(const Conformer *conformer, const Type *type, Names *loose, int *next) {
    Name *record = unit_name(conformer->unit, NAME_PARAM, type);
    record->is_addressed = true;
    for (uint32_t word = 0; word < words_of(type) && *next < loose->count;) {
        Name *param = loose->items[(*next)++];
        if (stmts_count(conformer->unit->body, is_mention, param))
            start_with(conformer, param, word_of(conformer->arena, record, 4 * word, param->type));
        word += words_of(param->type);
    }
    return record;
}

static _Noreturn void refuse_prototype(const Conformer *conformer, const char *cause) {
    decline(conformer->lift, "declarations: the function's own prototype %s", cause);
}

static void conform_parameters(const Conformer *conformer, const Type *prototype) {
    Unit *unit = conformer->unit;
    Names loose = unit->params;
    int next = 0;
    unit->params = (Names){0};
    EACH (i, prototype->params) {
        const Type *type = prototype->params.items[i];
        Name *param = NULL;
        if (type->record)
            param = gathered(conformer, type, &loose, &next);
        else if (next == loose.count)
            param = unit_name(unit, NAME_PARAM, type);
        else if (words_of(type) == words_of(loose.items[next]->type) &&
                 (type->kind == TYPE_FLOAT) == (loose.items[next]->type->kind == TYPE_FLOAT))
            param = retyped(conformer, loose.items[next++], type);
        else
            refuse_prototype(conformer, "passes another kind of value than the code takes");
        PUSH(conformer->arena, unit->params, param);
    }
    for (; next < loose.count; next++)
        if (stmts_count(unit->body, is_mention, loose.items[next]))
            refuse_prototype(conformer, "has fewer parameters than the code reads");
}

static void convert_result(Stmt **link, void *context) {
    const Conformer *conformer = context;
    Stmt *stmt = *link;
    if (stmt->kind != STMT_RETURN || !stmt->expr)
        return;
    if (conformer->unit->result->record)
        refuse_prototype(conformer, "returns a struct");
    if (conformer->unit->result->kind != TYPE_VOID) {
        stmt->expr = expr_convert(conformer->arena, conformer->unit->result, stmt->expr);
        return;
    }
    if (expr_count(stmt->expr, is_effect, NULL)) {
        *link = stmt_new(conformer->arena, STMT_EXPR, stmt->expr, stmt->at);
        (*link)->next = stmt;
    }
    stmt->expr = NULL;
}

static bool has_signature(const Unit *unit, const Type *prototype) {
    if (unit->params.count != prototype->params.count || unit->is_variadic != prototype->is_variadic ||
        !type_equal(unit->result, prototype->target))
        return false;
    EACH (i, unit->params)
        if (!type_equal(unit->params.items[i]->type, prototype->params.items[i]))
            return false;
    return true;
}

/* After `int f();`, a definition's parameters must be as the default promotions leave them. */
static const Type *promoted_prototype(const Conformer *conformer, const Type *declared) {
    Type *prototype = arena_copy(conformer->arena, declared, sizeof *declared);
    EACH (i, conformer->unit->params) {
        const Type *type = conformer->unit->params.items[i]->type;
        PUSH(conformer->arena, prototype->params,
             type->kind == TYPE_INT && type->size < 4 ? type_int(4, true) : type);
    }
    return prototype;
}

/* Where there is a prototype, the hinted parameter then becomes a local. */
static void apply_hints(const Conformer *conformer) {
    EACH (i, conformer->unit->params) {
        Name *param = conformer->unit->params.items[i];
        const LocalHint *hint = scope_local_hint(conformer->scope, i, 0);
        bool is_word = hint && (hint->type->kind == TYPE_INT || hint->type->kind == TYPE_POINTER) &&
                       words_of(hint->type) == 1;
        if (!is_word || param->is_addressed || param->type->kind == TYPE_FLOAT || words_of(param->type) != 1)
            continue;
        param->type = hint->type;
        param->text = hint->name;
    }
}

void conform_signature(const Conformer *conformer) {
    Unit *unit = conformer->unit;
    apply_hints(conformer);
    const Declaration *declared = scope_find(conformer->scope, unit->name);
    const Type *prototype = declared ? declared->type : NULL;
    if (!prototype || prototype->kind != TYPE_FUNCTION ||
        (declared->is_draft && conformer->lift->map != conformer->lift->request->map))
        return;
    prototype = prototype->is_prototyped ? prototype : promoted_prototype(conformer, prototype);
    if (defies(conformer->lift, unit->name)) {
        unit->is_defiant = !has_signature(unit, prototype);
        return;
    }
    if (unit->va_list && !prototype->is_variadic)
        refuse_prototype(conformer, "is not variadic, and the code is");
    conform_parameters(conformer, prototype);
    for (int i = 0; i < MIN(unit->params.count, declared->params.count); i++)
        if (*declared->params.items[i])
            unit->params.items[i]->text = declared->params.items[i];
    bool converts = !type_equal(unit->result, prototype->target);
    unit->result = prototype->target;
    unit->is_variadic = prototype->is_variadic;
    if (converts)
        stmts_visit(&unit->body, convert_result,
                    &(Conformer){conformer->lift, conformer->arena, unit, conformer->scope});
}
