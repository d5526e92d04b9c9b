/* Gives types to the structs that are passed or returned by value. Those of one size share a type, whose
 * members are whatever the function reads or writes of any of them. */
#include "ir/library.h"
#include "structure/speller.h"

static const Type *declared_struct(const Speller *speller, const Value *value) {
    const Value *user = value->uses->user;
    const char *name = user->op == OP_RETURN ? speller->unit->name : user->symbol ? user->symbol->name : NULL;
    const Type *prototype = declared_function(speller->lift, name);
    if (!prototype || prototype->kind != TYPE_FUNCTION)
        return NULL;
    int index = (int)(value->uses->slot - user->args.items) - (ARG(user, 0)->op == OP_RESULT);
    const Type *type = user->op == OP_RETURN || value->op == OP_RESULT ? prototype->target
                       : index < prototype->params.count               ? prototype->params.items[index]
                                                                       : NULL;
    return type && type->record && type->size == value->imm ? type : NULL;
}

static bool lies_within(const Slot *slot, uint32_t size) {
    return !slot->rank && !slot->is_volatile && slot->width <= 4 && slot->offset >= 0 &&
           (uint32_t)slot->offset + MAX(slot->width, 1) <= size;
}

/* The shape of an address, if it can be that of just one such struct. */
static Shape *shape_to_type(const Speller *speller, const Value *address, uint32_t size) {
    Shape *shape = pointer_shape(speller->facts, address);
    if (!shape || shape->pointee || shape->step || shape->is_code ||
        (address->op == OP_FRAME && address->object->size != size))
        return NULL;
    EACH (i, shape->slots)
        if (!lies_within(shape->slots.items[i], size))
            return NULL;
    return shape;
}

static bool is_alike(const Speller *speller, const Value *value, const Value *model) {
    return value->imm == model->imm && value->width == model->width &&
           (value->op == OP_MOVE || (ir_is_struct(value) && !declared_struct(speller, value)));
}

static void make_type(Speller *speller, const Value *model) {
    Shapes shapes = {0};
    bool is_cast = false;
    EACH_OPERATION (value, speller->facts->function)
        for (int i = 0; is_alike(speller, value, model) && i < value->args.count; i++) {
            Shape *shape = shape_to_type(speller, ARG(value, i), (uint32_t)model->imm);
            is_cast |= !shape;
            if (shape)
                PUSH(speller->arena, shapes, shape);
        }
    share_record(&speller->layout, &shapes, (uint32_t)model->imm, model->width, is_cast);
}

void declare_structs_by_value(Speller *speller) {
    EACH_OPERATION (value, speller->facts->function) {
        if (!ir_is_struct(value))
            continue;
        const Type *declared = declared_struct(speller, value);
        Shape *shape = shape_to_type(speller, ARG(value, 0), (uint32_t)value->imm);
        if (declared && shape) {
            shape->pointee = type_unqualified(speller->arena, declared);
            shape->is_declared = true;
        } else if (!declared && !known_block_type(&speller->layout, (uint32_t)value->imm, value->width)) {
            make_type(speller, value);
        }
    }
}

const Type *struct_type(Speller *speller, const Value *value) {
    const Type *declared = declared_struct(speller, value);
    return declared ? declared : block_type(&speller->layout, (uint32_t)value->imm, value->width);
}

Expr *spell_struct(Speller *speller, const Value *value) {
    Arena *arena = speller->arena;
    const Type *type = struct_type(speller, value);
    type = value->op == OP_RESULT ? type_unqualified(arena, type) : type;
    Expr *address = spell_use(speller, ARG(value, 0), 4);
    const Type *read = value->op == OP_RECORD ? type_const(arena, type) : type;
    Expr *whole = address->type->kind == TYPE_POINTER && address->type->target->record == type->record
                      ? address
                      : expr_pointer_to_part(arena, address, read);
    return expr_deref(arena, whole ? whole : expr_cast(arena, type_pointer(arena, type), address));
}
