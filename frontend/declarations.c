/* The index's lines for names, tags, and the macros that stand for a fixed address. */
#include "frontend.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define PROBE "__liftbench_probe"

/* Where a probe has a handle's member lie. A macro that masks or scales it gives an address that no code has.
 */
enum { HANDLE_PLACE = 0x12344 };

typedef struct {
    Frontend *frontend;
    TypeList types;
    unsigned context_end, probes_start;
    unsigned long long address; /* of the probe being read */
    Text structs;
    NameTable named_records;
} Lister;

/* Whether it has a cast to a pointer, or uses a macro that does. */
static bool casts_to_pointer(Arena *arena, const NameTable *pointers, const char *body) {
    for (const char *at = body; *at; at = token_end(at))
        if (*at == '*' ? at[1 + strspn(at + 1, " ")] == ')'
                       : isalpha((unsigned char)*at) &&
                             name_table_find(pointers, arena_slice(arena, at, token_end(at))))
            return true;
    return false;
}

/* Only such a macro can stand wherever a name can. */
static bool is_enclosed(const char *definition) {
    return definition[0] == ' ' && definition[1] == '(' && !*past_brackets(definition + 1);
}

/* The `data` of a macro such as DATA(task) ((void *)(RAM + (task)->data)), or NULL. */
static const char *handle_member(Arena *arena, const Macro *macro) {
    const char *arrow = strstr(macro->definition, "->");
    bool has_one_parameter =
        macro->definition[0] == '(' && macro->definition[strcspn(macro->definition, ",)")] == ')';
    if (!has_one_parameter || !arrow || !isalpha((unsigned char)arrow[2]) ||
        strpbrk(macro->definition, "{};#"))
        return NULL;
    return arena_format(arena, "%.*s", (int)(token_end(arrow + 2) - (arrow + 2)), arrow + 2);
}

static void add_probe(Text *text, int number, const char *pointer) {
    text_format(text, "enum { " PROBE "%d = (unsigned long)%s };\n", number, pointer);
    text_format(text, "typedef __typeof__(%s) " PROBE "_%d;\n", pointer, number);
}

/* Clang works out the address and the type of a macro such as (*(vu16 *)0x4000000), or of a pointer such
 * as (REG_BASE + 8). Whichever probe does not apply is an error, and gives no address. A handle's member is
 * given as an array, whose value is its address and so a constant. */
static void add_probes(const Frontend *frontend, Text *text) {
    Arena *arena = frontend->arena;
    restore_macros(frontend, text);
    NameTable pointers = {0};
    EACH (index, frontend->macros) {
        const Macro *macro = &frontend->macros.items[index];
        if (!macro->definition || !casts_to_pointer(arena, &pointers, macro->definition))
            continue;
        names_enter(arena, &pointers, macro->name);
        for (int is_place = 0; is_place < 2 && is_enclosed(macro->definition); is_place++)
            add_probe(text, 2 * index + is_place,
                      arena_format(arena, "%s%s", is_place ? "&" : "", macro->name));
        const char *member = handle_member(arena, macro);
        if (member)
            add_probe(
                text, 2 * index,
                arena_format(arena, "%s((struct { char %s[1]; } *)%d)", macro->name, member, HANDLE_PLACE));
    }
}

static void list_address(Lister *lister, long number, CXType pointer) {
    const Macro *macro = &lister->frontend->macros.items[number / 2];
    const char *member = handle_member(lister->frontend->arena, macro);
    add_line(lister->frontend, "%s %llx\t%s\t%d\t%s", member ? "handle" : "address",
             lister->address - (member ? HANDLE_PLACE : 0), macro->name, type_number(&lister->types, pointer),
             member       ? member
             : number % 2 ? "1"
                          : "0");
}

static enum CXChildVisitResult read_probe(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Lister *lister = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_EnumDecl)
        clang_visitChildren(cursor, read_probe, lister);
    if (kind == CXCursor_EnumConstantDecl)
        lister->address = clang_getEnumConstantDeclUnsignedValue(cursor) & UINT32_MAX;
    const char *name = name_of(lister->frontend->arena, cursor);
    if (kind != CXCursor_TypedefDecl || strncmp(name, PROBE "_", strlen(PROBE "_")) != 0)
        return CXChildVisit_Continue;
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(cursor));
    long number = strtol(name + strlen(PROBE "_"), NULL, 10);
    if (lister->address && type.kind == CXType_Pointer && number / 2 < lister->frontend->macros.count)
        list_address(lister, number, type);
    lister->address = 0;
    return CXChildVisit_Continue;
}

static void list_name(Lister *lister, CXCursor cursor, const char *kind) {
    Arena *arena = lister->frontend->arena;
    bool has_type =
        !clang_isInvalidDeclaration(cursor) && clang_getCursorKind(cursor) != CXCursor_EnumConstantDecl;
    Text line = {.arena = arena};
    text_format(&line, "name %s\t%u\t%s", name_of(arena, cursor), name_offset(cursor), kind);
    if (has_type)
        text_format(&line, "\t%d\t%s", type_number(&lister->types, clang_getCursorType(cursor)),
                    place_of(arena, clang_getCursorLocation(cursor)));
    for (int index = 0; has_type && index < clang_Cursor_getNumArguments(cursor); index++)
        text_format(&line, "\t%s", name_of(arena, clang_Cursor_getArgument(cursor, (unsigned)index)));
    add_line(lister->frontend, "%s", text_string(&line));
}

/* A struct goes by the first typedef that names it with no qualifier. */
static void list_typedef(Lister *lister, CXCursor cursor) {
    Arena *arena = lister->frontend->arena;
    list_name(lister, cursor, "typedef");
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (type.kind != CXType_Record || clang_isConstQualifiedType(type) ||
        clang_isVolatileQualifiedType(type) || name_offset(cursor) >= lister->context_end)
        return;
    int number = record_number(&lister->types, clang_getTypeDeclaration(type));
    Named *known = names_enter(arena, &lister->named_records, arena_format(arena, "%d", number));
    if (!known->value)
        add_line(lister->frontend, "alias %d\t%s\t%u", number, name_of(arena, cursor), end_of(cursor));
    known->value = lister;
}

static enum CXChildVisitResult list_tag(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Lister *lister = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_EnumConstantDecl)
        list_name(lister, cursor, "enumerator");
    if (kind != CXCursor_StructDecl && kind != CXCursor_UnionDecl && kind != CXCursor_EnumDecl)
        return CXChildVisit_Continue;
    const char *tag = name_of(lister->frontend->arena, cursor);
    if (*tag)
        add_line(lister->frontend, "tag %s\t%u", tag, name_offset(cursor));
    if (kind == CXCursor_StructDecl && clang_isCursorDefinition(cursor))
        text_format(&lister->structs, "\t%d", type_number(&lister->types, clang_getCursorType(cursor)));
    clang_visitChildren(cursor, list_tag, lister);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult list_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    Lister *lister = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (name_offset(cursor) >= lister->probes_start)
        return read_probe(cursor, parent, lister);
    if (kind == CXCursor_VarDecl || kind == CXCursor_FunctionDecl)
        list_name(lister, cursor, "object");
    else if (kind == CXCursor_TypedefDecl)
        list_typedef(lister, cursor);
    else
        list_tag(cursor, parent, lister);
    return CXChildVisit_Continue;
}

/* The first error in a range of the text, or NULL. */
static const char *first_error(Arena *arena, CXTranslationUnit unit, unsigned start, unsigned end) {
    const char *error = NULL;
    for (unsigned index = 0; !error && index < clang_getNumDiagnostics(unit); index++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        unsigned offset = 0;
        clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && offset >= start && offset < end)
            error = arena_format(arena, "%s: %s", place_of(arena, location),
                                 take_string(arena, clang_getDiagnosticSpelling(diagnostic)));
        clang_disposeDiagnostic(diagnostic);
    }
    return error;
}

const char *list_declarations(Frontend *frontend, const char *text, const char *assumptions) {
    Arena *arena = frontend->arena;
    Lister lister = {.frontend = frontend, .types = {.frontend = frontend}, .structs = {.arena = arena}};
    Text whole = {.arena = arena};
    text_add(&whole, text);
    lister.context_end = (unsigned)whole.length;
    text_format(&whole, "\n%s\n", assumptions);
    lister.probes_start = (unsigned)whole.length;
    add_probes(frontend, &whole);
    CXTranslationUnit unit = parse(frontend, text_string(&whole));
    clang_visitChildren(clang_getTranslationUnitCursor(unit), list_declaration, &lister);
    add_line(frontend, "size\t%u", lister.context_end);
    add_line(frontend, "structs\t0%s", text_string(&lister.structs));
    /* The target's compiler has the last word on the context, as it takes some C that Clang does not. */
    const char *doubt = first_error(arena, unit, 0, lister.context_end);
    if (doubt)
        (void)puts(doubt);
    const char *error = first_error(arena, unit, lister.context_end, lister.probes_start);
    clang_disposeTranslationUnit(unit);
    return error;
}
