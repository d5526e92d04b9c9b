/* Whether a type from the symbol map can spell the accesses that a shape has gathered. */
#include "structure/shape.h"

static bool is_slot(const Leaf *leaf, const Slot *slot, bool is_certain) {
    if (slot->is_volatile && !leaf->is_volatile)
        return false;
    if (slot->bit_size || leaf->is_bitfield)
        return leaf->is_bitfield &&
               (!slot->bit_size || (leaf->low == slot->bit_offset && leaf->size == slot->bit_size));
    bool is_low_part = (leaf->is_member || is_certain) && leaf->size > 8 * (int)slot->width;
    return leaf->low == 0 && (leaf->size == 8 * (int)slot->width || is_low_part) &&
           (leaf->type->kind == TYPE_FLOAT) == class_is_float(slot->cls);
}

bool slot_fits(Arena *arena, bool big_endian, const Slot *slot, const Type *type, bool is_certain) {
    if (!type->size)
        return false;
    bool steps = slot->rank && slot->strides[0] % type->size == 0;
    bool is_scalar = !type->record && type->kind != TYPE_ARRAY;
    if (is_scalar ? slot->rank && slot->strides[slot->rank - 1] % type->size
                  : !steps && (uint32_t)slot->offset >= type->size && !type_runs_on(type))
        return false;
    if (!slot->width)
        return !is_scalar || slot->offset % (int32_t)type->size == 0;
    Leaves leaves = leaves_at(arena, type, slot->offset, slot->width, big_endian);
    EACH (i, leaves)
        if (is_slot(&leaves.items[i], slot, is_certain) &&
            (!slot->rank || steps || leaves.items[i].is_element))
            return true;
    return false;
}

static bool lies_in(const Slot *slot, const Slot *start, const Type *record) {
    return slot != start && (uint32_t)slot->offset - (uint32_t)start->offset < record->size;
}

static bool covers(const Layout *layout, const Slots *slots, const Slot *start, const Type *record) {
    EACH (i, *slots) {
        Slot inner = slots->items[i];
        inner.offset -= start->offset;
        if (lies_in(&slots->items[i], start, record) &&
            !slot_fits(layout->lift->arena, layout->big_endian, &inner, record, false))
            return false;
    }
    return true;
}

void drop_covered_slots(const Layout *layout, Slots *slots, uint32_t size) {
    EACH (s, *slots) {
        const Slot *start = &slots->items[s];
        const Shape *shape = shape_root(start->content);
        if (start->width || start->rank || start->offset % 4 || !shape->is_declared ||
            !shape->pointee->record || (size && (uint32_t)start->offset + shape->pointee->size > size) ||
            !covers(layout, slots, start, shape->pointee))
            continue;
        Slots kept = {0};
        EACH (i, *slots) {
            s = &slots->items[i] == start ? kept.count : s;
            if (!lies_in(&slots->items[i], start, shape->pointee))
                PUSH(layout->lift->arena, kept, slots->items[i]);
        }
        *slots = kept;
    }
}

const Type *declared_object(const Layout *layout, const Shape *shape, uint32_t size) {
    const Type *type = shape->is_declared ? shape->pointee : NULL;
    if (!type || !type->size || size % type->size)
        return NULL;
    EACH (i, shape->slots)
        if (shape->slots.items[i]->width > type->size)
            return NULL;
    return size == type->size ? type : type_array(layout->lift->arena, type, size / type->size);
}
