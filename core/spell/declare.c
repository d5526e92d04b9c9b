/* The closure of declarations: a type or a global is declared when the printer first needs it, after
 * whatever it needs itself, and the reason is recorded. */
#include "context/written.h"
#include "spell/printer.h"

static const char *scalar_name(Printer *printer, const Type *type, const char *user) {
    static const struct {
        const char *name, *meaning;
    } scalars[] = {
        {"u8", "unsigned char"}, {"s8", "signed char"}, {"u16", "unsigned short"},     {"s16", "short"},
        {"u32", "unsigned int"}, {"s32", "int"},        {"u64", "unsigned long long"}, {"s64", "long long"},
        {"f32", "float"},        {"f64", "double"}};
    int index = type->kind == TYPE_FLOAT
                    ? 8 + (type->size == 8)
                    : 2 * ((type->size > 1) + (type->size > 2) + (type->size > 4)) + type->is_signed;
    if (!(printer->scalars >> index & 1)) {
        printer->scalars |= 1U << index;
        text_format(&printer->typedefs, "typedef %s %s;\n", scalars[index].meaning, scalars[index].name);
        text_format(&printer->why, "%s: needed by %s\n", scalars[index].name, user);
    }
    return scalars[index].name;
}

/* The map keeps its tags, and a made-up one gives way. After a context it says whose it is, since other
 * functions may be pasted into the same file. */
static const char *record_name(const Printer *printer, const Type *type) {
    Arena *arena = printer->lift->arena;
    const char *tag = type->record->tag;
    if (printer->scope && !type->record->written)
        tag = arena_format(arena, "%s_%s", printer->unit->name, tag);
    const LbMap *map = printer->scope ? printer->lift->request->map : printer->lift->map;
    while (!type->record->is_from_map && map_has_tag(map, tag))
        tag = arena_format(arena, "%s_", tag);
    return arena_format(arena, "%s %s", type->kind == TYPE_UNION ? "union" : "struct", tag);
}

RecordUse *record_use(Printer *printer, const Type *type) {
    Arena *arena = printer->lift->arena;
    EACH (i, printer->record_uses)
        if (printer->record_uses.items[i]->record == type->record)
            return printer->record_uses.items[i];
    PUSH(arena, printer->record_uses,
         arena_copy(arena, &(RecordUse){.record = type->record}, sizeof(RecordUse)));
    return LAST(printer->record_uses);
}

static void define_record(Printer *printer, const Type *type, const char *user) {
    RecordUse *use = record_use(printer, type);
    if (use->state == RECORD_DEFINED)
        return;
    if (!type->record->is_complete || use->state == RECORD_OPEN)
        decline(printer->lift, "declarations: a struct that the code looks into is incomplete");
    use->state = RECORD_OPEN;
    const char *name = record_name(printer, type);
    const char *definition = record_definition(printer, type, name);
    text_format(&printer->records, "%s\n", definition);
    text_format(&printer->why, "%s: needed by %s; its layout comes from %s\n", name, user,
                type->record->is_from_map ? "the symbol map" : "its uses");
    use->state = RECORD_DEFINED;
}

void require_complete(Printer *printer, const Type *type, const char *user) {
    type = type_element(type);
    if (type->record && !(printer->scope && type->record->is_from_map && type->size))
        define_record(printer, type, user);
}

/* A struct first named in a parameter list would be local to it. */
static void declare_tag(Printer *printer, const Type *type, const char *user) {
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->target;
    if (!type->record || (printer->scope && type->record->written && type->record->is_visible))
        return;
    const char *line = arena_format(printer->lift->arena, "%s;\n", record_name(printer, type));
    if (record_use(printer, type)->state != RECORD_NAMED || strstr(text_string(&printer->forwards), line))
        return;
    text_add(&printer->forwards, line);
    text_format(&printer->why, "%s: named in the parameters of %s\n", record_name(printer, type), user);
}

static const char *parameter_list(Printer *printer, const Type *type, const char *user) {
    Text list = {.arena = printer->lift->arena};
    EACH (i, type->params) {
        declare_tag(printer, type->params.items[i], user);
        text_format(&list, "%s%s", i ? ", " : "", declare(printer, type->params.items[i], "", user));
    }
    if (!type->params.count)
        return type->is_prototyped && !type->is_variadic ? "void" : "";
    text_add(&list, type->is_variadic ? ", ..." : "");
    return text_string(&list);
}

const char *declare(Printer *printer, const Type *type, const char *declarator, const char *user) {
    Arena *arena = printer->lift->arena;
    const char *qualifiers = type->is_const      ? (type->is_volatile ? "const volatile " : "const ")
                             : type->is_volatile ? "volatile "
                                                 : "";
    const char *base = printer->scope ? written_specifier(arena, printer->scope, type) : NULL;
    if (base)
        return arena_format(arena, "%s%s%s", base, *declarator ? " " : "", declarator);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        declarator = *declarator == '*' ? arena_format(arena, "(%s)", declarator) : declarator;
    switch (type->kind) {
    case TYPE_POINTER:
        return declare(printer, type->target, arena_format(arena, "*%s%s", qualifiers, declarator), user);
    case TYPE_ARRAY:
        require_complete(printer, type->target, user);
        declarator = type->length ? arena_format(arena, "%s[%u]", declarator, type->length)
                                  : arena_format(arena, "%s[]", declarator);
        return declare(printer, type->target, declarator, user);
    case TYPE_FUNCTION:
        return declare(printer, type->target,
                       arena_format(arena, "%s(%s)", declarator, parameter_list(printer, type, user)), user);
    case TYPE_STRUCT:
    case TYPE_UNION:
        /* The context has no name for this struct, so the text declares a copy. */
        if (printer->scope && type->record->is_from_map && type->size &&
            record_use(printer, type)->state == RECORD_NAMED)
            define_record(printer, type, user);
        base = record_name(printer, type);
        break;
    case TYPE_INT:
    case TYPE_FLOAT: base = type->keywords ? type->keywords : scalar_name(printer, type, user); break;
    case TYPE_VOID: base = "void"; break;
    }
    return arena_format(arena, "%s%s%s%s", qualifiers, base, *declarator ? " " : "", declarator);
}

bool is_static(const Printer *printer, const char *name) {
    const Declaration *declaration = printer->scope ? scope_find(printer->scope, name) : NULL;
    return declaration && declaration->is_static;
}

void note_obstacle(Printer *printer, const char *name, const char *needed) {
    const Declaration *declared = printer->scope ? scope_find(printer->scope, name) : NULL;
    if (declared)
        text_format(&printer->obstacles, "%s%s (%s) would have to be `%s`",
                    printer->obstacles.length ? ", and " : "", name,
                    declared->place ? declared->place : "in the context", needed);
}

const char *require_name(Printer *printer, const Name *name) {
    const char **spelling = &printer->spellings[name->id];
    declare_if_open(printer, name);
    if (*spelling)
        return *spelling;
    if (name->kind == NAME_STRING)
        return *spelling = string_literal(printer->lift->arena, name->text);
    *spelling = name->text;
    if (name->is_defiant)
        note_obstacle(printer, name->text, declare(printer, name->type, name->text, name->text));
    bool is_shared = printer->scope && name->kind != NAME_LOCAL_STATIC;
    const Declaration *declared = is_shared ? scope_find(printer->scope, name->text) : NULL;
    if (strcmp(name->text, printer->unit->name) == 0 || strncmp(name->text, "__builtin_", 10) == 0 ||
        (declared && declared->is_visible && !name->is_intrinsic))
        return *spelling;
    const Type *object = name->type;
    if (object->record && object->record->is_complete)
        require_complete(printer, object, name->text);
    if (name->kind != NAME_GLOBAL)
        print_static(printer, name);
    else
        text_format(&printer->globals, "%s%s;\n",
                    object->kind != TYPE_FUNCTION    ? "extern "
                    : is_static(printer, name->text) ? "static "
                                                     : "",
                    declare(printer, object, name->text, name->text));
    if (name->is_intrinsic)
        text_format(&printer->globals, "#pragma intrinsic(%s)\n", name->text);
    text_format(&printer->why, "%s: %s by %s; its type comes from %s\n", name->text,
                object->kind == TYPE_FUNCTION ? "called or named" : "used", printer->unit->name,
                name->is_from_map ? "the symbol map" : "its uses");
    return *spelling;
}
