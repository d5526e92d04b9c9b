/* What Type cannot express reads as NULL, which a pointer turns into void and a struct leaves out. */
#include "context/reader.h"

#include <inttypes.h>

enum { MAX_DEPTH = 200 };

/* Members are read last, since structs point at each other. */
struct UnreadBody {
    const Type *type;
    Fields members;
};

static const Type *read_type(TypeReader *reader, int64_t number, int depth);

static const char *key_of(const TypeReader *reader, int64_t number) {
    return arena_format(reader->arena, "%" PRId64, number);
}

static Fields line_of(const TypeReader *reader, const char *kind, const char *key) {
    Index lines = index_find(reader->index, kind, key);
    Fields fields;
    index_next(&lines, &fields);
    return fields;
}

static const Type *next_type(TypeReader *reader, Fields *fields, int depth) {
    return read_type(reader, field_number(fields), depth + 1);
}

static Type *copy_of(const TypeReader *reader, const Type *type) {
    return arena_copy(reader->arena, type, sizeof *type);
}

static const Type *read_integer(TypeReader *reader, Fields *fields) {
    uint32_t size = (uint32_t)field_number(fields);
    Type *type = copy_of(reader, type_int(size, field_number(fields)));
    type->keywords = field_text(reader->arena, fields);
    return type->size == size ? type : NULL;
}

static const Type *read_array(TypeReader *reader, Fields *fields, int depth) {
    const Type *element = next_type(reader, fields, depth);
    uint32_t length = (uint32_t)field_number(fields);
    return element && element->size && (uint64_t)element->size * length <= INT32_MAX
               ? type_array(reader->arena, element, length)
               : NULL;
}

static const Type *passed_as(Arena *arena, const Type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return type_pointer(arena, type->kind == TYPE_ARRAY ? type->target : type);
    return type_unqualified(arena, type);
}

static const Type *read_function(TypeReader *reader, Fields *fields, int depth) {
    const Type *result = next_type(reader, fields, depth);
    if (!result)
        return NULL;
    Type *function = type_function(reader->arena, passed_as(reader->arena, result));
    function->is_prototyped = field_number(fields);
    function->is_variadic = field_number(fields);
    while (fields_left(fields)) {
        const Type *param = next_type(reader, fields, depth);
        if (!param || param->kind == TYPE_VOID)
            return NULL;
        PUSH(reader->arena, function->params, passed_as(reader->arena, param));
    }
    return function;
}

static const Type *read_typedef(TypeReader *reader, Fields *fields, int depth) {
    const Type *meaning = next_type(reader, fields, depth);
    Typedef alias = {field_text(reader->arena, fields), meaning};
    if (!meaning || field_number(fields) > reader->site)
        return meaning;
    Type *type = copy_of(reader, meaning);
    type->alias = arena_copy(reader->arena, &alias, sizeof alias);
    return type;
}

/* The fields of a record's line that come before its members. */
typedef struct {
    const char *keyword, *tag;
    int64_t size;
    bool is_named, is_complete, is_in_main_file;
} Head;

static Head read_head(const TypeReader *reader, Fields *fields) {
    Head head = {.keyword = field_text(reader->arena, fields)};
    head.tag = field_text(reader->arena, fields);
    head.size = field_number(fields);
    head.is_named = field_number(fields) <= reader->site;
    head.is_complete = field_number(fields) <= reader->site && head.size >= 0 && head.size <= INT32_MAX;
    head.is_in_main_file = field_number(fields);
    return head;
}

static const Type *read_enum(TypeReader *reader, Fields *fields, int depth) {
    const Type *integer = next_type(reader, fields, depth);
    const char *key = key_of(reader, field_number(fields));
    Named *known = names_enter(reader->arena, &reader->enumerations, key);
    if (known->value || !integer)
        return known->value;
    Fields line = line_of(reader, "record", key);
    Head head = read_head(reader, &line);
    if (!head.is_complete)
        return integer;
    Enumeration *enumeration = NEW(reader->arena, Enumeration);
    enumeration->tag = *head.tag ? head.tag : NULL;
    while (fields_left(&line)) {
        const char *name = field_text(reader->arena, &line);
        PUSH(reader->arena, enumeration->values, (Enumerator){name, field_number(&line)});
    }
    Type *type = known->value = copy_of(reader, integer);
    type->alias = NULL;
    type->enumeration = enumeration;
    return type;
}

static const Type *read_record(TypeReader *reader, const char *key) {
    Arena *arena = reader->arena;
    Named *known = names_enter(arena, &reader->records, key);
    if (known->value)
        return known->value;
    Fields line = line_of(reader, "record", key), alias = line_of(reader, "alias", key);
    Head head = read_head(reader, &line);
    const char *name = field_text(arena, &alias);
    bool has_alias = *name && field_number(&alias) <= reader->site;
    Record *record = NEW(arena, Record);
    *record = (Record){.tag = *head.tag ? head.tag : arena_format(arena, "Untagged%s_%s", key, name),
                       .written = has_alias   ? name
                                  : *head.tag ? arena_format(arena, "%s %s", head.keyword, head.tag)
                                              : NULL,
                       .is_complete = head.is_complete,
                       .is_from_map = true,
                       .is_visible = head.is_named,
                       .is_in_main_file = head.is_in_main_file};
    Type *type = known->value = NEW(arena, Type);
    *type = (Type){.kind = strcmp(head.keyword, "union") == 0 ? TYPE_UNION : TYPE_STRUCT,
                   .size = head.is_complete ? (uint32_t)head.size : 0,
                   .record = record};
    if (head.is_complete)
        PUSH(arena, reader->unread, (UnreadBody){type, line});
    return type;
}

static const Type *read_unqualified(TypeReader *reader, Fields *fields, int depth) {
    const char *kind = field_text(reader->arena, fields);
    if (strcmp(kind, "pointer") == 0) {
        const Type *target = next_type(reader, fields, depth);
        return type_pointer(reader->arena, target ? target : type_void());
    }
    return strcmp(kind, "void") == 0       ? type_void()
           : strcmp(kind, "integer") == 0  ? read_integer(reader, fields)
           : strcmp(kind, "float") == 0    ? type_float((uint32_t)field_number(fields))
           : strcmp(kind, "array") == 0    ? read_array(reader, fields, depth)
           : strcmp(kind, "function") == 0 ? read_function(reader, fields, depth)
           : strcmp(kind, "typedef") == 0  ? read_typedef(reader, fields, depth)
           : strcmp(kind, "enum") == 0     ? read_enum(reader, fields, depth)
           : strcmp(kind, "record") == 0   ? read_record(reader, field_text(reader->arena, fields))
           : strcmp(kind, "same") == 0     ? next_type(reader, fields, depth)
                                           : NULL;
}

/* An array is made anew, and so would lose its typedef. */
static const Type *as_const(TypeReader *reader, const Type *type) {
    Type *qualified = copy_of(reader, type_const(reader->arena, type));
    qualified->alias = type->alias;
    return qualified;
}

static const Type *read_type(TypeReader *reader, int64_t number, int depth) {
    const char *key = key_of(reader, number);
    const Named *known = name_table_find(&reader->types, key);
    if (known || depth > MAX_DEPTH)
        return known ? *(const Type **)known->value : NULL;
    Fields fields = line_of(reader, "type", key);
    const char *qualifiers = field_text(reader->arena, &fields);
    const Type *type = read_unqualified(reader, &fields, depth);
    if (type && type->kind != TYPE_FUNCTION) {
        type = strchr(qualifiers, 'c') ? as_const(reader, type) : type;
        type = strchr(qualifiers, 'v') ? type_volatile(reader->arena, type) : type;
    }
    names_enter(reader->arena, &reader->types, key)->value =
        arena_copy(reader->arena, &type, sizeof(const Type *));
    return type;
}

static void read_member(TypeReader *reader, const Type *holder, Fields *fields) {
    const char *name = field_text(reader->arena, fields);
    Member member = {.name = *name ? name : NULL, .type = next_type(reader, fields, 0)};
    uint64_t first = (uint64_t)field_number(fields), bits = (uint64_t)field_number(fields);
    member.offset = (uint32_t)(first / 8);
    if (!member.type || (!member.name && !member.type->record) || member.offset > holder->size)
        return;
    if (bits ? member_place_bits(&member, first, bits, reader->big_endian)
             : member.type->size <= holder->size - member.offset)
        PUSH(reader->arena, holder->record->members, member);
}

const Type *reader_type(TypeReader *reader, int64_t number) {
    const Type *type = read_type(reader, number, 0);
    while (reader->unread.count) {
        UnreadBody body = reader->unread.items[--reader->unread.count];
        while (fields_left(&body.members))
            read_member(reader, body.type, &body.members);
    }
    return type;
}

const Type *reader_parameter(TypeReader *reader, int64_t function, int index) {
    enum { FIELDS_BEFORE_PARAMETERS = 3 };
    Fields fields = line_of(reader, "type", key_of(reader, function));
    field_text(reader->arena, &fields);
    if (strcmp(field_text(reader->arena, &fields), "function") != 0)
        return NULL;
    for (int i = 0; i < FIELDS_BEFORE_PARAMETERS + index; i++)
        field_number(&fields);
    return fields_left(&fields) ? reader_type(reader, field_number(&fields)) : NULL;
}
