/* Looks names up in a context, for one function. */
#include "context/scope.h"

#include "context/reader.h"
#include "object/function.h"
#include "object/map.h"

struct Scope {
    TypeReader reader;
    bool replaces_stub;
    int64_t site_end;
    NameTable declarations, answers;
    VEC(LocalHint) local_hints;
    const Type *scalars[2][3][4]; /* by volatile, by unsigned, signed or float, and by size; type_void() if
                                     there is none */
    Types structs;
    bool has_read_structs, has_hints, has_typeof;
};

/* `int a[]` and `int f()` give way to a declaration that says more. */
static bool says_more(const Type *type, const Type *known) {
    return !known || (known->kind == TYPE_ARRAY && !known->length && type->length) ||
           (known->kind == TYPE_FUNCTION && !known->is_prototyped && type->is_prototyped);
}

/* One whose type does not count may still name the parameters. */
static void merge_line(Scope *scope, Declaration *declaration, Fields *fields, bool gives_type) {
    Arena *arena = scope->reader.arena;
    int64_t number = fields_left(fields) ? field_number(fields) : -1;
    const Type *type = number >= 0 && gives_type ? reader_type(&scope->reader, number) : NULL;
    const char *place = field_text(arena, fields);
    if (type && says_more(type, declaration->type)) {
        declaration->type = type;
        declaration->type_number = number;
        declaration->place = place;
    }
    for (int i = 0; fields_left(fields); i++) {
        const char *name = field_text(arena, fields);
        if (i == declaration->params.count)
            PUSH(arena, declaration->params, name);
        else if (!*declaration->params.items[i])
            declaration->params.items[i] = name;
    }
}

/* Which of a name's declarations count, in falling order. */
typedef enum { ABOVE, BELOW, REPLACED } Standing;

static Standing standing_of(const Scope *scope, int64_t offset) {
    return offset < scope->reader.site ? ABOVE : offset < scope->site_end ? REPLACED : BELOW;
}

static Declaration *read_declaration(Scope *scope, const char *name) {
    Declaration *declaration = NULL;
    for (Standing standing = ABOVE; standing <= REPLACED; standing++) {
        Index lines = index_find(scope->reader.index, "name", name);
        for (Fields fields; index_next(&lines, &fields);) {
            /* What is below says nothing to the compiler once the name is visible, and a stub gives way. */
            bool counts =
                !declaration ||
                (standing == ABOVE || (standing == BELOW ? !declaration->is_visible : !scope->replaces_stub));
            if (standing_of(scope, field_number(&fields)) != standing || (!counts && standing != REPLACED) ||
                strcmp(field_text(scope->reader.arena, &fields), "object") != 0)
                continue;
            if (!declaration) {
                declaration = NEW(scope->reader.arena, Declaration);
                declaration->is_visible = standing == ABOVE;
                declaration->is_draft = standing == REPLACED && scope->replaces_stub;
                declaration->is_static = index_has(scope->reader.index, "static", name);
            }
            merge_line(scope, declaration, &fields, counts);
        }
    }
    return declaration;
}

/* `static struct { ... } *sState;` leaves __typeof__(*sState) as the only name of its struct. */
static void name_through(Scope *scope, const char *name, const Declaration *declaration) {
    const Type *type = declaration && declaration->is_visible && scope->has_typeof ? declaration->type : NULL;
    for (; type && (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY); type = type->target)
        name = arena_format(scope->reader.arena, "*%s", name);
    if (type && type->record && !type->record->written && !type->is_volatile && !type->is_const)
        type->record->written = arena_format(scope->reader.arena, "__typeof__(%s)", name);
}

void scope_allow_typeof(Scope *scope) {
    scope->has_typeof = true;
}

const Declaration *scope_find(Scope *scope, const char *name) {
    const Named *known = name_table_find(&scope->declarations, name);
    if (known)
        return known->value;
    Arena *arena = scope->reader.arena;
    Declaration *declaration = read_declaration(scope, name);
    name_through(scope, name, declaration);
    return names_enter(arena, &scope->declarations, arena_string(arena, name))->value = declaration;
}

const Type *scope_written_parameter(Scope *scope, const char *function, int index, const Type *type) {
    const Declaration *declared = type->kind == TYPE_POINTER ? scope_find(scope, function) : NULL;
    const Type *array =
        declared && declared->type ? reader_parameter(&scope->reader, declared->type_number, index) : NULL;
    return array && array->kind == TYPE_ARRAY && type_equal(array->target, type->target) ? array : type;
}

const char *scope_macro(Scope *scope, const char *name) {
    return index_macro(scope->reader.arena, scope->reader.index, name, scope->reader.site);
}

bool scope_has_name(Scope *scope, const char *name) {
    const char *macro = scope_macro(scope, name);
    return index_has(scope->reader.index, "name", name) || (macro && *macro != '(');
}

static const Type *typedef_named(Scope *scope, const char *name) {
    Index lines = index_find(scope->reader.index, "name", name);
    Fields fields;
    index_next(&lines, &fields);
    field_number(&fields);
    bool is_typedef = strcmp(field_text(scope->reader.arena, &fields), "typedef") == 0;
    return is_typedef && fields_left(&fields) ? reader_type(&scope->reader, field_number(&fields)) : NULL;
}

static const Type *find_scalar(Scope *scope, const Type *scalar, int sort) {
    static const char *const stems[3][5] = {{"u", "U", "uint", "Uint", "UINT"},
                                            {"s", "i", "S", "int", "Sint"},
                                            {"f", "F", "float", "Float", "real"}};
    for (int i = 0; i < 2 * COUNT(stems[0]); i++) {
        const char *name =
            arena_format(scope->reader.arena, "%s%s%u%s", scalar->is_volatile ? "v" : "",
                         stems[sort][i % COUNT(stems[0])], 8 * scalar->size, i < COUNT(stems[0]) ? "" : "_t");
        const Type *type = typedef_named(scope, name);
        if (type && type->alias && type_equal(type, scalar))
            return type;
    }
    const Type *plain =
        scalar->is_volatile ? scope_scalar(scope, type_unqualified(scope->reader.arena, scalar)) : NULL;
    return plain ? plain : type_void();
}

const Type *scope_scalar(Scope *scope, const Type *scalar) {
    int sort = scalar->kind == TYPE_FLOAT ? 2 : scalar->is_signed;
    const Type **known = &scope->scalars[scalar->is_volatile][sort]
                                        [(scalar->size > 1) + (scalar->size > 2) + (scalar->size > 4)];
    Type sought = *scalar;
    sought.is_const = false;
    *known = *known ? *known : find_scalar(scope, &sought, sort);
    return *known == type_void() ? NULL : *known;
}

const Type *scope_hint(Scope *scope, const char *name) {
    return scope->has_hints ? typedef_named(scope, arena_format(scope->reader.arena, HINT_PREFIX "%s", name))
                            : NULL;
}

void scope_add_local_hint(Scope *scope, LocalHint hint) {
    PUSH(scope->reader.arena, scope->local_hints, hint);
    LAST(scope->local_hints).name = arena_string(scope->reader.arena, hint.name);
}

const LocalHint *scope_local_hint(const Scope *scope, int parameter, uint32_t at) {
    EACH (i, scope->local_hints) {
        const LocalHint *hint = &scope->local_hints.items[i];
        if (hint->parameter == parameter && (parameter >= 0 || hint->at == at))
            return hint;
    }
    return NULL;
}

static AddressMacros read_macros(Scope *scope, uint32_t address, bool are_handles) {
    Arena *arena = scope->reader.arena;
    AddressMacros macros = {0};
    Index lines = index_find(scope->reader.index, are_handles ? "handle" : "address",
                             arena_format(arena, "%x", address));
    for (Fields fields; index_next(&lines, &fields);) {
        const char *name = field_text(arena, &fields), *here = scope_macro(scope, name);
        const Type *pointer = reader_type(&scope->reader, field_number(&fields));
        /* The address was worked out at the end of the context. */
        const char *last = index_macro(arena, scope->reader.index, name, INT64_MAX);
        const char *rest = field_text(arena, &fields);
        if (pointer && pointer->kind == TYPE_POINTER && here && last && strcmp(here, last) == 0)
            PUSH(arena, macros,
                 (AddressMacro){name, pointer->target, *rest != '1', are_handles ? rest : NULL});
    }
    return macros;
}

AddressMacros scope_macros_at(Scope *scope, uint32_t address) {
    return read_macros(scope, address, false);
}

const AddressMacro *scope_handle_macro(Scope *scope, uint32_t address, const char *member) {
    AddressMacros macros = read_macros(scope, address, true);
    for (int i = macros.count - 1; i >= 0; i--)
        if (strcmp(macros.items[i].member, member) != 0)
            REMOVE_AT(macros, i);
    return macros.count == 1 ? macros.items : NULL;
}

Types scope_structs(Scope *scope) {
    if (scope->has_read_structs)
        return scope->structs;
    scope->has_read_structs = true;
    Index lines = index_find(scope->reader.index, "structs", NULL);
    Fields fields;
    for (index_next(&lines, &fields); fields_left(&fields);) {
        const Type *type = reader_type(&scope->reader, field_number(&fields));
        if (type && type->record && type->size && type->record->written &&
            strncmp(type->record->written, "__typeof__", strlen("__typeof__")) != 0)
            PUSH(scope->reader.arena, scope->structs, type);
    }
    return scope->structs;
}

bool scope_has_user_of(Scope *scope, const Record *record) {
    static const char key[] = "\nsite ";
    Index index = scope->reader.index;
    for (const char *at = index.start; (at = memmem(at, (size_t)(index.end - at), key, strlen(key)));) {
        Fields fields = {at += strlen(key), index.end};
        const Declaration *function = scope_find(scope, field_text(scope->reader.arena, &fields));
        for (int i = 0; function && function->type && i < function->type->params.count; i++)
            if (function->type->params.items[i]->kind == TYPE_POINTER &&
                function->type->params.items[i]->target->record == record)
                return true;
    }
    return false;
}

bool scope_is_own_unit(const Scope *scope) {
    return scope->site_end > scope->reader.site;
}

const Type **scope_answer(Scope *scope, const char *question) {
    Arena *arena = scope->reader.arena;
    Named *known = name_table_find(&scope->answers, question);
    known = known ? known : names_enter(arena, &scope->answers, arena_string(arena, question));
    known->value = known->value ? known->value : NEW(arena, const Type *);
    return known->value;
}

static const Type *find_type(void *source, const char *name) {
    Scope *scope = source;
    const Type *hint = scope_hint(scope, name);
    const Declaration *declaration = scope_find(scope, name);
    return hint ? hint : declaration ? declaration->type : NULL;
}

static bool has_tag(void *scope, const char *tag) {
    return index_has(((Scope *)scope)->reader.index, "tag", tag);
}

Scope *scope_of(const LbMap *map) {
    return map_scope(map);
}

const LbMap *lb_map_of_context(LbArena *arena, const void *index, size_t size, const LbFunction *function) {
    Index lines = {index, (const char *)index + size};
    PasteSite site = index_site(lines, function->c_name);
    Scope *scope = NEW(arena, Scope);
    *scope = (Scope){.reader = {arena, lines, site.start, function->big_endian},
                     .replaces_stub = site.is_stub,
                     .site_end = site.end,
                     .has_hints = index_has(lines, "name", HINT_PREFIX)};
    return map_with_source(arena, (MapSource){scope, find_type, has_tag, scope});
}
