#include "context/written.h"

static const char *plain_keywords(const Type *scalar) {
    static const char *const integers[4][2] = {{"unsigned char", "signed char"},
                                               {"unsigned short", "short"},
                                               {"unsigned int", "int"},
                                               {"unsigned long long", "long long"}};
    if (scalar->kind == TYPE_FLOAT)
        return scalar->size == 8 ? "double" : "float";
    return integers[(scalar->size > 1) + (scalar->size > 2) + (scalar->size > 4)][scalar->is_signed];
}

static bool is_scalar(const Type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_FLOAT;
}

/* A scalar that the lifter made up takes the project's name for such a one. */
static const Type *as_named(Scope *scope, const Type *type) {
    const Type *named = is_scalar(type) && !type->alias && !type->keywords ? scope_scalar(scope, type) : NULL;
    return named ? named : type;
}

/* vu16 cannot stand for a u16, but the u16 inside it can. */
static bool can_stand_for(const Type *meaning, const Type *type) {
    Type qualified = *meaning;
    qualified.is_const |= type->is_const;
    qualified.is_volatile |= type->is_volatile;
    return type_equal(&qualified, type);
}

static const char *qualified_name(Arena *arena, const Type *type, const Type *meaning, const char *name) {
    bool adds_const = type->is_const && !meaning->is_const,
         adds_volatile = type->is_volatile && !meaning->is_volatile;
    return adds_const || adds_volatile ? arena_format(arena, "%s%s%s", adds_const ? "const " : "",
                                                      adds_volatile ? "volatile " : "", name)
                                       : name;
}

const char *written_specifier(Arena *arena, Scope *scope, const Type *type) {
    for (const Typedef *alias = as_named(scope, type)->alias; alias; alias = alias->meaning->alias)
        if (can_stand_for(alias->meaning, type))
            return qualified_name(arena, type, alias->meaning, alias->name);
    /* The const of `const Vec3f` belongs to the elements. */
    if (type->kind == TYPE_ARRAY && type->alias && type_equal(type_const(arena, type->alias->meaning), type))
        return arena_format(arena, "const %s", type->alias->name);
    const char *name = NULL;
    if (type->enumeration && type->enumeration->tag)
        name = arena_format(arena, "enum %s", type->enumeration->tag);
    else if (is_scalar(type))
        name = type->keywords ? type->keywords : plain_keywords(type);
    else if (type->record)
        name = type->record->written;
    return name ? qualified_name(arena, type, type_void(), name) : NULL;
}

static const char *keywords_of(Scope *scope, const Type *scalar) {
    const char *keywords = as_named(scope, scalar)->keywords;
    return keywords ? keywords : plain_keywords(scalar);
}

static bool parts_alike(Scope *scope, const Type *a, const Type *b) {
    if (is_scalar(a))
        return a->enumeration == b->enumeration && strcmp(keywords_of(scope, a), keywords_of(scope, b)) == 0;
    EACH (i, a->params)
        if (!parts_alike(scope, a->params.items[i], b->params.items[i]))
            return false;
    return !a->target || parts_alike(scope, a->target, b->target);
}

bool written_alike(Scope *scope, const Type *a, const Type *b) {
    return type_equal(a, b) && parts_alike(scope, a, b);
}
