/* Gives the function the signature that the context declares for it. */
#include "conform/conform.h"

typedef struct {
    const Conformer *conformer;
    const Type *type;
    Name *record;      /* the local that holds the result, if that is a struct */
    bool is_in_memory; /* the code wrote it through a pointer that came before the parameters */
} Returning;

static void convert_return(Stmt **link, void *context) {
    const Returning *returning = context;
    Arena *arena = returning->conformer->arena;
    Stmt *stmt = *link;
    Expr *value = stmt->expr, *record = returning->record ? expr_name(arena, returning->record) : NULL;
    if (stmt->kind != STMT_RETURN || (value && returning->record && is_mention(value, returning->record)))
        return;
    if (!record && returning->type->kind != TYPE_VOID) {
        stmt->expr = value ? expr_convert(arena, returning->type, value) : NULL;
        return;
    }
    if (value && record && !returning->is_in_memory) {
        const Type *bits = expr_is_pointer(value) ? type_pointer(arena, type_void()) : expr_promoted(value);
        bits = returning->type->size <= 2 ? type_int(returning->type->size, false) : bits;
        value = expr_assign(arena, viewed_as(arena, bits, record), value);
    }
    if (expr_count(value, is_effect, NULL)) {
        *link = stmt_new(arena, STMT_EXPR, value, stmt->at);
        (*link)->next = stmt;
    }
    stmt->expr = record;
}

static int count_other_results(const Stmt *list, const Name *name) {
    int count = 0;
    for (; list; list = list->next)
        count += (list->kind == STMT_RETURN && list->expr && !expr_count(list->expr, is_mention, name)) +
                 count_other_results(list->body, name) + count_other_results(list->otherwise, name);
    return count;
}

static int surplus_words(const Unit *unit, const Type *prototype) {
    int words = 0;
    EACH (i, unit->params)
        words += (int)(unit->params.items[i]->type->size + 3) / 4;
    EACH (i, prototype->params)
        words -= (int)(prototype->params.items[i]->size + 3) / 4;
    return words;
}

/* Compilers differ on small structs, so the code has to show it: it stores through its first parameter, and
 * returns that or nothing. Or it has more words than it declares. */
static bool returns_in_memory(const Unit *unit, const Type *prototype) {
    const Name *first = unit->params.count ? unit->params.items[0] : NULL;
    return prototype->target->size > 8 ||
           (first && first->type->kind == TYPE_POINTER && surplus_words(unit, prototype) > 0) ||
           (first && first->type->kind == TYPE_POINTER && !count_other_results(unit->body, first) &&
            (unit->result->kind == TYPE_VOID || unit->result->kind == TYPE_POINTER));
}

static Returning plan_return(const Conformer *conformer, const Type *prototype) {
    Unit *unit = conformer->unit;
    const Type *type = prototype->target;
    if (!type->record || unit->result->record)
        return (Returning){.conformer = conformer, .type = type};
    Name *record = unit_name(unit, NAME_LOCAL, type);
    record->is_addressed = true;
    record->text = "result";
    if (!stmts_leave(unit->body))
        *stmts_end(&unit->body) = stmt_new(conformer->arena, STMT_RETURN, NULL, 0);
    return (Returning){conformer, type, record, returns_in_memory(unit, prototype)};
}

/* After `int f();`, a definition's parameters must be as the default promotions leave them. */
static const Type *promoted_prototype(const Conformer *conformer, const Type *declared) {
    Type *prototype = type_function(conformer->arena, declared->target);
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
                       hint->type->size <= 4;
        if (!is_word || param->is_addressed || param->type->kind == TYPE_FLOAT || param->type->size > 4 ||
            param->type->record)
            continue;
        param->type = hint->type;
        param->text = hint->name;
    }
}

void conform_signature(Conformer *conformer) {
    Unit *unit = conformer->unit;
    apply_hints(conformer);
    const Declaration *declared = scope_find(conformer->scope, unit->name);
    const Type *prototype = declared ? declared->type : NULL;
    if (!prototype || prototype->kind != TYPE_FUNCTION ||
        (declared->is_draft && conformer->lift->map != conformer->lift->request->map))
        return;
    prototype = prototype->is_prototyped ? prototype : promoted_prototype(conformer, prototype);
    if (defies(conformer->lift, unit->name) && !type_equal(unit_type(unit), prototype)) {
        unit->is_defiant = true;
        return;
    }
    if (unit->va_list && !prototype->is_variadic)
        decline(conformer->lift,
                "declarations: the function's own prototype is not variadic, and the code is");
    Returning returning = plan_return(conformer, prototype);
    conform_parameters(conformer, prototype, returning.is_in_memory ? returning.record : NULL);
    for (int i = 0; i < MIN(unit->params.count, declared->params.count); i++)
        if (*declared->params.items[i])
            unit->params.items[i]->text = declared->params.items[i];
    if (!type_equal(unit->result, prototype->target))
        stmts_visit(&unit->body, convert_return, &returning);
    unit->result = prototype->target;
    unit->is_variadic = prototype->is_variadic;
}
