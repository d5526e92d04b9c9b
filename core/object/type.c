#include "object/type.h"

const Type *type_void(void) {
    static const Type nothing = {.kind = TYPE_VOID};
    return &nothing;
}

const Type *type_int(uint32_t size, bool is_signed) {
    static const Type integers[4][2] = {
        {{.kind = TYPE_INT, .size = 1}, {.kind = TYPE_INT, .size = 1, .is_signed = true}},
        {{.kind = TYPE_INT, .size = 2}, {.kind = TYPE_INT, .size = 2, .is_signed = true}},
        {{.kind = TYPE_INT, .size = 4}, {.kind = TYPE_INT, .size = 4, .is_signed = true}},
        {{.kind = TYPE_INT, .size = 8}, {.kind = TYPE_INT, .size = 8, .is_signed = true}},
    };
    return &integers[(size > 1) + (size > 2) + (size > 4)][is_signed];
}

const Type *type_float(uint32_t size) {
    static const Type floats[2] = {{.kind = TYPE_FLOAT, .size = 4}, {.kind = TYPE_FLOAT, .size = 8}};
    return &floats[size == 8];
}

const Type *type_pointer(Arena *arena, const Type *target) {
    Type *pointer = NEW(arena, Type);
    *pointer = (Type){.kind = TYPE_POINTER, .size = 4, .target = target};
    return pointer;
}

const Type *type_array(Arena *arena, const Type *element, uint32_t length) {
    Type *array = NEW(arena, Type);
    *array = (Type){.kind = TYPE_ARRAY, .size = element->size * length, .target = element, .length = length};
    return array;
}

Type *type_function(Arena *arena, const Type *result) {
    return arena_copy(arena, &(Type){.kind = TYPE_FUNCTION, .target = result, .is_prototyped = true},
                      sizeof(Type));
}

const Type *type_element(const Type *type) {
    return type && type->kind == TYPE_ARRAY ? type_element(type->target) : type;
}

const Type *type_volatile(Arena *arena, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type_array(arena, type_volatile(arena, type->target), type->length);
    Type *qualified = arena_copy(arena, type, sizeof *type);
    qualified->is_volatile = true;
    return qualified;
}

const Type *type_const(Arena *arena, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type_array(arena, type_const(arena, type->target), type->length);
    Type *qualified = arena_copy(arena, type, sizeof *type);
    qualified->is_const = true;
    return qualified;
}

const Type *type_unqualified(Arena *arena, const Type *type) {
    Type *plain = arena_copy(arena, type, sizeof *type);
    plain->is_const = plain->is_volatile = false;
    return plain;
}

bool type_holds_pair(const Type *type) {
    for (int i = 0; type->record && i < type->record->members.count; i++)
        if (type_holds_pair(type->record->members.items[i].type))
            return true;
    return type->kind == TYPE_ARRAY ? type_holds_pair(type->target) : !type->record && type->size == 8;
}

bool types_agree(const Type *a, const Type *b, RecordTest *same_record, void *context) {
    if (a == b)
        return true;
    if (a->kind != b->kind || a->is_const != b->is_const || a->is_volatile != b->is_volatile)
        return false;
    switch (a->kind) {
    case TYPE_STRUCT:
    case TYPE_UNION: return same_record ? same_record(context, a, b) : a->record == b->record;
    case TYPE_POINTER:
    case TYPE_ARRAY: return a->length == b->length && types_agree(a->target, b->target, same_record, context);
    case TYPE_FUNCTION: break;
    default:
        return a->size == b->size && a->is_signed == b->is_signed && a->is_plain_char == b->is_plain_char;
    }
    bool agree = a->params.count == b->params.count && a->is_variadic == b->is_variadic &&
                 a->is_prototyped == b->is_prototyped &&
                 types_agree(a->target, b->target, same_record, context);
    for (int i = 0; agree && i < a->params.count; i++)
        agree = types_agree(a->params.items[i], b->params.items[i], same_record, context);
    return agree;
}

bool type_equal(const Type *a, const Type *b) {
    return types_agree(a, b, NULL, NULL);
}

bool member_place_bits(Member *member, uint64_t first, uint64_t bits, bool big_endian) {
    uint64_t width = 8ULL * member->type->size;
    if (member->type->kind != TYPE_INT || !member->name || !bits || bits > width)
        return false;
    bool straddles = first % width + bits > width;
    uint64_t skipped = straddles ? first % 8 : first % width;
    member->offset = (uint32_t)((first - skipped) / 8);
    member->bit_offset = (uint8_t)(big_endian ? width - skipped - bits : skipped);
    member->bit_size = (uint8_t)bits;
    return skipped + bits <= width;
}
