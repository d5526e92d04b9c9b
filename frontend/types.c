/* The index's lines for types, and for the bodies of structs, unions and enums. */
#include "frontend.h"

typedef struct {
    TypeList *list;
    Text line;
} Body;

/* Sets *is_new for the first sight of an identity, which is a pointer of libclang's. */
static int number_for(TypeList *list, char kind, const void *identity, bool *is_new) {
    Arena *arena = list->frontend->arena;
    Named *entry = names_enter(arena, &list->numbers, arena_format(arena, "%c%p", kind, identity));
    *is_new = !entry->value;
    if (*is_new)
        entry->value = arena_copy(arena, &(int){++list->count}, sizeof(int));
    return *(const int *)entry->value;
}

static enum CXVisitorResult add_member(CXCursor field, CXClientData data) {
    Body *body = data;
    long long bit = clang_Cursor_getOffsetOfField(field);
    const char *name = name_of(body->line.arena, field);
    if (bit >= 0)
        text_format(&body->line, "\t%s\t%d\t%lld\t%d", is_c_identifier(name) ? name : "",
                    type_number(body->list, clang_getCursorType(field)), bit,
                    MAX(clang_getFieldDeclBitWidth(field), 0));
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_enumerator(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Body *body = data;
    if (clang_getCursorKind(cursor) == CXCursor_EnumConstantDecl)
        text_format(&body->line, "\t%s\t%lld", name_of(body->line.arena, cursor),
                    clang_getEnumConstantDeclValue(cursor));
    return CXChildVisit_Continue;
}

static bool is_in_main_file(const Frontend *frontend, CXCursor cursor) {
    CXString file;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &file, NULL, NULL);
    return !strcmp(take_string(frontend->arena, file), frontend->main_file);
}

int record_number(TypeList *list, CXCursor record) {
    bool is_new;
    int number = number_for(list, 'r', clang_getCanonicalCursor(record).data[0], &is_new);
    if (!is_new)
        return number;
    CXCursor definition = clang_getCursorDefinition(record);
    record = clang_Cursor_isNull(definition) ? record : definition;
    CXType type = clang_getCursorType(record);
    enum CXCursorKind kind = clang_getCursorKind(record);
    Body body = {list, {.arena = list->frontend->arena}};
    text_format(&body.line, "record %d\t%s\t%s\t%lld\t%u\t%u\t%d", number,
                kind == CXCursor_EnumDecl    ? "enum"
                : kind == CXCursor_UnionDecl ? "union"
                                             : "struct",
                name_of(body.line.arena, record), clang_Type_getSizeOf(type),
                name_offset(clang_getCanonicalCursor(record)), end_of(record),
                is_in_main_file(list->frontend, record));
    if (kind == CXCursor_EnumDecl)
        clang_visitChildren(record, add_enumerator, &body);
    else
        clang_Type_visitFields(type, add_member, &body);
    add_line(list->frontend, "%s", text_string(&body.line));
    return number;
}

static const char *integer_keywords(enum CXTypeKind kind) {
    switch (kind) {
    case CXType_Bool: return "0\t_Bool";
    case CXType_Char_U: return "0\tchar";
    case CXType_Char_S: return "1\tchar";
    case CXType_UChar: return "0\tunsigned char";
    case CXType_SChar: return "1\tsigned char";
    case CXType_UShort: return "0\tunsigned short";
    case CXType_Short: return "1\tshort";
    case CXType_UInt: return "0\tunsigned int";
    case CXType_Int: return "1\tint";
    case CXType_ULong: return "0\tunsigned long";
    case CXType_Long: return "1\tlong";
    case CXType_ULongLong: return "0\tunsigned long long";
    case CXType_LongLong: return "1\tlong long";
    default: return NULL;
    }
}

static const char *describe_function(TypeList *list, CXType type) {
    Text line = {.arena = list->frontend->arena};
    bool is_prototyped = type.kind == CXType_FunctionProto;
    text_format(&line, "function\t%d\t%d\t%d", type_number(list, clang_getResultType(type)), is_prototyped,
                is_prototyped && clang_isFunctionTypeVariadic(type));
    for (int index = 0; index < clang_getNumArgTypes(type); index++)
        text_format(&line, "\t%d", type_number(list, clang_getArgType(type, (unsigned)index)));
    return text_string(&line);
}

static const char *describe(TypeList *list, CXType type) {
    Arena *arena = list->frontend->arena;
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (integer_keywords(type.kind))
        return arena_format(arena, "integer\t%lld\t%s", clang_Type_getSizeOf(type),
                            integer_keywords(type.kind));
    switch (type.kind) {
    case CXType_Void: return "void";
    case CXType_Float:
    case CXType_Double: return arena_format(arena, "float\t%lld", clang_Type_getSizeOf(type));
    case CXType_Pointer:
        return arena_format(arena, "pointer\t%d", type_number(list, clang_getPointeeType(type)));
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return arena_format(arena, "array\t%d\t%lld", type_number(list, clang_getArrayElementType(type)),
                            MAX(clang_getArraySize(type), 0));
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: return describe_function(list, type);
    case CXType_Record: return arena_format(arena, "record\t%d", record_number(list, declaration));
    case CXType_Enum:
        return arena_format(arena, "enum\t%d\t%d",
                            type_number(list, clang_getEnumDeclIntegerType(declaration)),
                            record_number(list, declaration));
    case CXType_Typedef:
        return arena_format(arena, "typedef\t%d\t%s\t%u",
                            type_number(list, clang_getTypedefDeclUnderlyingType(declaration)),
                            name_of(arena, declaration), end_of(clang_getCanonicalCursor(declaration)));
    case CXType_Elaborated: return describe(list, clang_Type_getNamedType(type));
    case CXType_Unexposed:
        if (!clang_equalTypes(type, clang_getCanonicalType(type)))
            return arena_format(arena, "same\t%d", type_number(list, clang_getCanonicalType(type)));
        return "other";
    default: return "other";
    }
}

int type_number(TypeList *list, CXType type) {
    bool is_new;
    int number = number_for(list, 't', type.data[0], &is_new);
    if (is_new)
        add_line(list->frontend, "type %d\t%s%s\t%s", number, clang_isConstQualifiedType(type) ? "c" : "",
                 clang_isVolatileQualifiedType(type) ? "v" : "", describe(list, type));
    return number;
}
