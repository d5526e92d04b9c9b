/* A pointer to a struct or an array is also one to its first part, which spares a cast. */
#include "ir/leaves.h"
#include "structure/tree.h"

static Expr *first_part(Arena *arena, Expr *place, bool (*is_sought)(const Type *, const Type *),
                        const Type *sought) {
    if (is_sought(place->type, sought))
        return place;
    if (place->type->kind == TYPE_ARRAY)
        return first_part(arena, expr_index(arena, place, expr_word(arena, 0)), is_sought, sought);
    const Record *record = place->type->record;
    for (int i = 0; record && record->is_from_map && i < record->members.count; i++) {
        const Member *member = &record->members.items[i];
        Expr *part =
            member->offset || member->bit_size || !member->name || member_needs_extension(place->type, member)
                ? NULL
                : first_part(arena, expr_member(arena, place, member), is_sought, sought);
        if (part)
            return part;
    }
    return NULL;
}

/* The same in what a pointer points at. */
static Expr *first_part_at(Arena *arena, Expr *pointer, bool (*is_sought)(const Type *, const Type *),
                           const Type *sought) {
    if (!expr_is_pointer(pointer) || pointer->type->kind == TYPE_FUNCTION)
        return NULL;
    Expr *object = pointer->type->kind == TYPE_ARRAY ? expr_index(arena, pointer, expr_word(arena, 0))
                                                     : expr_deref(arena, pointer);
    return first_part(arena, object, is_sought, sought);
}

Expr *expr_pointer_to_part(Arena *arena, Expr *pointer, const Type *wanted) {
    Expr *part = first_part_at(arena, pointer, type_gains_qualifiers, wanted);
    if (part && part->kind == EXPR_INDEX && part->a->type->kind == TYPE_ARRAY && expr_is_int(part->b, 0))
        return part->a;
    return part ? expr_address(arena, part) : NULL;
}

static bool holds_const(const Type *type) {
    if (type->is_const || type->kind == TYPE_ARRAY)
        return type->is_const || holds_const(type->target);
    for (int i = 0; type->record && i < type->record->members.count; i++)
        if (holds_const(type->record->members.items[i].type))
            return true;
    return false;
}

static bool is_record_of_size(const Type *type, const Type *block) {
    return type->record && type->record->is_from_map && type->size == block->size;
}

Expr *expr_record_copy(Arena *arena, Expr *to, Expr *from, const Type *block) {
    Expr *target = first_part_at(arena, to, is_record_of_size, block),
         *source = first_part_at(arena, from, is_record_of_size, block);
    if (!target || !source || target->type->record != source->type->record || holds_const(target->type))
        return NULL;
    return expr_assign(arena, target, source);
}
