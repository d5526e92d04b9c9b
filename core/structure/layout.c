/* Builds C types from shapes: scalars, arrays, and structs with a member for each slot.
 *
 * Every gap is explicit and every struct is a whole number of words, so all compilers lay it out
 * alike. A slot that does not fit is left out here, and is spelled through a view of its own. */
#include "structure/shape.h"

const Variation stack_scalar = {
    "stack-scalar", "a word of the frame whose start alone is accessed is one narrow local", 50, BLIND_GUESS};
const Variation signedness = {"signedness", "a word that nothing marks either way is signed, or unsigned", 5,
                              SPELLING};

const Variation stack_struct = {"stack-struct", "a local with parts of one width is an array, or a struct",
                                30, SPELLING};
const Variation scalar_array = {
    "scalar-array", "accesses of one width through a pointer are members, or are elements", 40, SPELLING};

enum { OPEN_LENGTH = 256, TRUSTED_OPEN_LENGTH = 65536 };

static const Type *element_type(Layout *layout, const Slots *slots, uint32_t size);

const Type *shape_type(Layout *layout, Shape *shape, Class cls) {
    shape = shape_root(shape);
    if (class_is_float(cls))
        return type_float(class_size(cls));
    if (cls == CLASS_I32 && (shape->is_pointer || shape->is_code))
        return type_pointer(layout->lift->arena, shape_pointee(layout, shape));
    bool is_signed = shape->unsigned_votes <= 0;
    if (!behaves(layout->lift, BEHAVIOUR_KEEPS_EXPRESSIONS) || shape->unsigned_votes)
        is_signed ^= varies(layout->lift, &signedness, shape->at);
    return type_int(class_size(cls), is_signed);
}

static const Type *slot_type(Layout *layout, const Slot *slot) {
    const Type *type = slot->width < 4 || slot->bit_size
                           ? type_int(MAX(slot->width, 1), slot->signed_votes > 0)
                           : shape_type(layout, slot->content, slot->cls);
    return slot->is_volatile ? type_volatile(layout->lift->arena, type) : type;
}

static Type *tagged_record(Arena *arena, TypeKind kind, const char *tag, uint32_t size) {
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = kind, .size = size, .record = NEW(arena, Record)};
    *type->record = (Record){.tag = tag, .is_complete = true};
    return type;
}

Type *new_record(Layout *layout, TypeKind kind, const char *stem, uint32_t size) {
    Arena *arena = layout->lift->arena;
    return tagged_record(arena, kind, arena_format(arena, "%s%d", stem, layout->record_count++), size);
}

typedef struct {
    Layout *layout;
    Type *type;
    uint32_t bits; /* laid out so far */
    uint32_t alignment;
} Builder;

static void add_member(Builder *builder, const char *stem, const Type *type, uint32_t offset) {
    Arena *arena = builder->layout->lift->arena;
    PUSH(arena, builder->type->record->members,
         (Member){arena_format(arena, "%s_%X", stem, offset), type, offset, 0, 0});
    builder->bits = (offset + type->size) * 8;
}

/* The printer fills the odd bits. */
static void pad(Builder *builder, uint32_t to) {
    uint32_t from = (builder->bits + 7) / 8;
    if (from < to / 8)
        add_member(builder, "pad",
                   type_array(builder->layout->lift->arena, type_int(1, false), to / 8 - from), from);
    builder->bits = MAX(builder->bits, to);
}

static uint32_t slot_position(const Layout *layout, const Slot *slot) {
    return bit_position(layout->big_endian, (uint32_t)slot->offset, slot->width, slot->bit_offset,
                        slot->bit_size);
}

static void add_scalar(Builder *builder, const Slot *slot) {
    Arena *arena = builder->layout->lift->arena;
    uint32_t position = slot_position(builder->layout, slot), offset = (uint32_t)slot->offset;
    pad(builder, position);
    const Type *type = slot_type(builder->layout, slot);
    builder->alignment = MAX(builder->alignment, slot->width);
    if (!slot->bit_size) {
        add_member(builder, "field", slot->forms & FORM_ELEMENT ? type_array(arena, type, 1) : type, offset);
        return;
    }
    Member field = {arena_format(arena, "bits_%X_%u", position / 8, position % 8), type, offset,
                    slot->bit_offset, slot->bit_size};
    uint32_t size = slot->field_size;
    const Type *wider = size > slot->width ? type_int(size, type->is_signed) : NULL;
    if (wider && !builder->layout->big_endian)
        field = (Member){field.name, type->is_volatile ? type_volatile(arena, wider) : wider,
                         offset - offset % size, (uint8_t)(position % (8 * size)), slot->bit_size};
    PUSH(arena, builder->type->record->members, field);
    builder->bits = position + slot->bit_size;
}

/* The slot as an element of an array of this stride sees it. */
static Slot within_element(Slot slot, int32_t start, uint32_t stride) {
    int32_t size = (int32_t)stride;
    slot.offset = ((slot.offset - start) % size + size) % size;
    slot.indexes_base = false;
    while (slot.rank && slot.strides[0] % stride == 0) {
        memmove(slot.strides, slot.strides + 1, sizeof slot.strides - sizeof slot.strides[0]);
        slot.strides[MAX_RANK - 1] = 0;
        slot.rank--;
    }
    return slot;
}

static bool is_scalar_array(const Slot *slot) {
    return slot->rank == 1 && slot->strides[0] == MAX(slot->width, 1) && !slot->bit_size;
}

/* An array of structs starts on a word; the offsets alone cannot say where. */
static uint32_t array_start(const Builder *builder, const Slot *slot) {
    uint32_t offset = (uint32_t)slot->offset, stride = slot->strides[0], free = (builder->bits + 7) / 8;
    if (is_scalar_array(slot) || stride % 4 || (!slot->width && offset % 4 == 0))
        return offset;
    if (offset - offset % stride >= free)
        return offset - offset % stride;
    return offset - offset % 4 >= free ? offset - offset % 4 : offset;
}

/* The finished struct that a pointer to this slot points at, or NULL. */
static const Type *pointed_record(Layout *layout, const Slot *slot) {
    Shape *shape = shape_root(slot->content);
    if (slot->width || (!shape->slots.count && !shape->is_declared) || slot->offset % 4)
        return NULL;
    const Type *pointee = shape_pointee(layout, shape);
    EACH (i, shape->slots)
        if (shape->slots.items[i]->width == 8)
            return NULL;
    return pointee->record && pointee->size ? pointee : NULL;
}

/* A member whose address is taken is that struct, if there is room for it. */
static bool add_embedded(Builder *builder, const Slots *slots, int index, uint32_t size) {
    const Slot *slot = &slots->items[index];
    const Type *record = pointed_record(builder->layout, slot);
    uint32_t room = index + 1 < slots->count ? (uint32_t)slots->items[index + 1].offset
                    : size                   ? size
                                             : UINT32_MAX;
    if (!record || (uint32_t)slot->offset + record->size > room || (size && room > size))
        return false;
    pad(builder, (uint32_t)slot->offset * 8);
    add_member(builder, "field", record, (uint32_t)slot->offset);
    return true;
}

/* Adds the array that slot `first` indexes. It runs up to the next slot that is not in an element. */
static void add_array(Builder *builder, const Slots *slots, int first, uint32_t size) {
    Lift *lift = builder->layout->lift;
    bool is_trusted = behaves(lift, BEHAVIOUR_TRUSTS_ARRAY_BOUNDS);
    uint32_t stride = slots->items[first].strides[0], start = array_start(builder, &slots->items[first]);
    uint32_t length =
        size ? (size - start) / stride : MAX((is_trusted ? TRUSTED_OPEN_LENGTH : OPEN_LENGTH) / stride, 16);
    Slots inner = {0};
    for (int i = first; i < slots->count; i++) {
        const Slot *slot = &slots->items[i];
        uint32_t element = ((uint32_t)slot->offset - start) / stride;
        if (element && !is_trusted) {
            length = element;
            break;
        }
        length = size ? length : MAX(length, element + 1);
        if (slot->rank && slot->strides[0] == stride)
            PUSH(lift->arena, inner, within_element(*slot, (int32_t)start, stride));
    }
    const Type *element = inner.count == 1 ? pointed_record(builder->layout, &slots->items[first]) : NULL;
    if (!element || element->size != stride)
        element = element_type(builder->layout, &inner, stride);
    const Type *scalar = type_element(element);
    uint32_t alignment = !scalar ? 1 : scalar->record ? (stride % 8 ? 4 : 8) : scalar->size;
    bool holds_long = false;
    EACH (i, inner)
        holds_long |= inner.items[i].width == 8;
    if (!element || !length || start % (holds_long ? 8 : MIN(alignment, 4)))
        return;
    pad(builder, start * 8);
    builder->alignment = MAX(builder->alignment, holds_long ? 8 : 4);
    add_member(builder, "field", type_array(lift->arena, element, length), start);
}

static int by_position(const void *left, const void *right) {
    const Slot *a = left, *b = right;
    int64_t keys[][2] = {{(int64_t)a->offset * 8 + a->bit_offset, (int64_t)b->offset * 8 + b->bit_offset},
                         {!a->width, !b->width},
                         {b->rank, a->rank},
                         {b->width, a->width},
                         {b->strides[0], a->strides[0]},
                         {a->bit_size, b->bit_size},
                         {a->content->at, b->content->at}};
    for (int i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* A size of 0 leaves the end open. */
static void fill_record(Layout *layout, Type *type, Slots *slots, uint32_t size) {
    Builder builder = {layout, type, 0, 4};
    bool has_parts = false;
    drop_covered_slots(layout, slots, size);
    SORT_BY(*slots, by_position);
    EACH (i, *slots) {
        const Slot *slot = &slots->items[i];
        uint32_t width = MAX(slot->width, 1), offset = (uint32_t)slot->offset;
        if (slot->offset < 0 || slot->indexes_base || offset % width ||
            slot_position(layout, slot) < builder.bits || (size && (offset + width > size || size % width)))
            continue;
        has_parts |= slot->bit_size;
        if (slot->rank)
            add_array(&builder, slots, i, size);
        else if (!add_embedded(&builder, slots, i, size))
            add_scalar(&builder, slot);
    }
    uint32_t unit = builder.alignment * 8;
    /* A struct that fits a register or two is accessed as one, which changes the code for its parts. */
    if (!size && has_parts && builder.bits <= 64 &&
        behaves(layout->lift, BEHAVIOUR_SMALL_STRUCTS_IN_REGISTERS))
        size = 12;
    pad(&builder, size ? size * 8 : MAX((builder.bits + unit - 1) / unit, 1) * unit);
    type->size = builder.bits / 8;
}

/* The one slot that stands for all, if they are scalars of one width at multiples of it. */
static bool merge_uniform(const Slots *slots, Slot *merged) {
    bool found = false;
    EACH (i, *slots) {
        const Slot *slot = &slots->items[i];
        if (!slot->width)
            continue;
        if (slot->bit_size || slot->offset % (int32_t)slot->width ||
            (found && (slot->width != merged->width || slot->cls != merged->cls)))
            return false;
        for (int r = 0; r < slot->rank; r++)
            if (slot->strides[r] % slot->width)
                return false;
        int votes = (found ? merged->signed_votes : 0) + slot->signed_votes;
        if (!found || shape_root(slot->content)->is_pointer != slot->is_volatile)
            *merged = *slot;
        merged->signed_votes = votes;
        found = true;
    }
    return found;
}

/* Whether the slots are best seen as one scalar or a row of them, rather than as members. */
static bool wants_scalars(const Layout *layout, const Slots *slots, const Slot *merged, uint32_t size) {
    bool at_start = true, as_rows = true, is_subscripted = true, has_subscript = false;
    EACH (i, *slots) {
        const Slot *slot = &slots->items[i];
        is_subscripted &= !slot->width || slot->forms & (FORM_ELEMENT | FORM_POINTER_STEP) ||
                          (!slot->offset && !slot->forms && !slot->rank);
        has_subscript |= (slot->forms & (FORM_ELEMENT | FORM_POINTER_STEP)) != 0;
        at_start &= !slot->offset && !slot->rank && !(slot->forms & FORM_MEMBER);
        as_rows &= !slot->width || (slot->prefers_rows && !slot->rank) ||
                   (slot->rank && slot->offset < (int32_t)slot->width) || slot->is_volatile || !slot->offset;
    }
    if (size == 0)
        return at_start || (is_subscripted && has_subscript) ||
               (merged->is_volatile && as_rows && !merged->rank &&
                behaves(layout->lift, BEHAVIOUR_MEMBERS_DIFFER));
    return size % merged->width == 0 && (size == merged->width || size % 4 || (as_rows && !at_start));
}

/* NULL if no type of that size holds the slots. */
static const Type *element_type(Layout *layout, const Slots *slots, uint32_t size) {
    Arena *arena = layout->lift->arena;
    Slot merged = {0};
    bool is_uniform = merge_uniform(slots, &merged), is_accessed = false;
    EACH (i, *slots)
        is_accessed |= slots->items[i].width > 0;
    if (!is_accessed && size % 4)
        return size <= 2 ? type_int(size, false) : type_array(arena, type_int(1, false), size);
    if (is_uniform && wants_scalars(layout, slots, &merged, size)) {
        const Type *scalar = slot_type(layout, &merged);
        if (size == merged.width)
            return scalar;
        uint32_t stride = merged.rank && merged.strides[0] < size && size % merged.strides[0] == 0
                              ? merged.strides[0]
                              : merged.width;
        return type_array(arena,
                          stride == merged.width ? scalar : type_array(arena, scalar, stride / merged.width),
                          size / stride);
    }
    if (size % 4)
        return NULL;
    Type *record = new_record(layout, TYPE_STRUCT, "Struct", 0);
    Slots members = *slots;
    fill_record(layout, record, &members, size);
    return record;
}

/* The stride by which the pointer itself is indexed or stepped, or 0. */
static uint32_t element_size(const Shape *shape) {
    EACH (i, shape->slots) {
        const Slot *slot = shape->slots.items[i];
        if (slot->indexes_base)
            return shape->step && slot->strides[0] % shape->step == 0 ? shape->step : slot->strides[0];
    }
    return shape->step;
}

/* As the byte that `(u8)timer` reads is, at the far end of a big-endian word. */
static bool is_low_part(const Layout *layout, const Shape *shape, const Slot *slot) {
    if (!slot->width || slot->width > 2 || slot->bit_size ||
        !behaves(layout->lift, BEHAVIOUR_NARROWS_CAST_READS) || !layout->big_endian)
        return false;
    EACH (i, shape->slots) {
        const Slot *whole = shape->slots.items[i];
        if (whole->width > slot->width && whole->cls == CLASS_I32 && !whole->bit_size &&
            whole->rank == slot->rank &&
            whole->offset + (int32_t)whole->width == slot->offset + (int32_t)slot->width)
            return true;
    }
    return false;
}

static Slots slots_of(const Layout *layout, const Shape *shape, uint32_t size) {
    Slots slots = {0};
    EACH (i, shape->slots)
        if (!is_low_part(layout, shape, shape->slots.items[i]))
            PUSH(layout->lift->arena, slots,
                 size ? within_element(*shape->slots.items[i], 0, size) : *shape->slots.items[i]);
    return slots;
}

static bool merge_unindexed(const Layout *layout, Slots slots, Slot *merged) {
    slots.items = arena_copy(layout->lift->arena, slots.items, sizeof(Slot) * (size_t)slots.count);
    EACH (i, slots)
        slots.items[i].rank = 0;
    return merge_uniform(&slots, merged);
}

typedef struct {
    uint32_t at;
    bool is_stepped;
} Elements;

GATES(scalar_array_table, "scalar-array", Elements, elements) {
    SITE_AT(elements->at);
    DOUBT("stepped", "members would have been reached in the same way",
          !elements->is_stepped || !behaves(lift, BEHAVIOUR_COPIES_STORED_HALFWORDS));
}

/* A compiler treats an element and a member apart, in what may alias them and in how it stores a constant. */
static bool is_array_after_all(const Layout *layout, const Shape *shape, const Slots *slots) {
    Site site = {.variation = &scalar_array, .at = shape->at, .options = 2, .from = shape->at};
    Elements elements = {shape->at, false};
    EACH (i, *slots) {
        site.to = MAX(site.to, slots->items[i].content->at);
        elements.is_stepped |= (slots->items[i].forms & FORM_POINTER_STEP) != 0;
    }
    return behaves(layout->lift, BEHAVIOUR_MEMBERS_DIFFER) &&
           admits(layout->lift, &scalar_array_table, &elements, site);
}

/* A device register holds bits, so it is unsigned unless its uses say otherwise. */
static const Type *pointed_scalar(Layout *layout, const Slot *slot) {
    const Type *type = slot_type(layout, slot);
    bool is_open_word =
        type->kind == TYPE_INT && type->size == 4 && !shape_root(slot->content)->unsigned_votes;
    return slot->is_volatile && is_open_word
               ? type_volatile(layout->lift->arena, type_int(4, !type->is_signed))
               : type;
}

static const Type *build_pointee(Layout *layout, Shape *shape) {
    uint32_t size = element_size(shape);
    Slots slots = slots_of(layout, shape, size);
    Slot merged = {0};
    bool is_scalar = merge_uniform(&slots, &merged) &&
                     (wants_scalars(layout, &slots, &merged, size) || (!size && shape->wants_scalars) ||
                      is_array_after_all(layout, shape, &slots));
    /* In unoptimised code even a member at offset 0 can get other registers than a lone scalar. */
    if (is_scalar && !size && !merged.offset && behaves(layout->lift, BEHAVIOUR_MASKS_MEMBER_STORES))
        is_scalar =
            !is_array_after_all(layout, shape, &slots) || !wants_scalars(layout, &slots, &merged, size);
    if (size && (is_scalar || size % 4)) {
        const Type *element = element_type(layout, &slots, size);
        if (element)
            return element;
        slots = slots_of(layout, shape, size = 0);
        /* Structs that are stepped by less than their size overlap, which such a compiler rules out. */
        if (behaves(layout->lift, BEHAVIOUR_ALIASES_BY_TYPE) && slots.count &&
            merge_unindexed(layout, slots, &merged))
            return slot_type(layout, &merged);
    } else if (is_scalar) {
        return pointed_scalar(layout, &merged);
    }
    /* Known before its members are, since one may point back at it. */
    Type *record = new_record(layout, TYPE_STRUCT, "Struct", 0);
    shape->pointee = record;
    fill_record(layout, record, &slots, size);
    return record;
}

/* A struct that is copied by words must be aligned to one, so a free word becomes a member. */
static void align_for_move(Layout *layout, Shape *shape) {
    int32_t width = shape->move->width, offset = 0;
    for (int i = 0; i < shape->slots.count; i++) {
        const Slot *slot = shape->slots.items[i];
        if (slot->width >= (uint32_t)width || slot->rank)
            return;
        if (slot->offset >= offset && slot->offset < offset + width) {
            offset += width;
            i = -1;
        }
    }
    Slot word = {.offset = offset,
                 .width = (uint32_t)width,
                 .cls = CLASS_I32,
                 .content = NEW(layout->lift->arena, Shape)};
    if (offset < shape->move->imm)
        PUSH(layout->lift->arena, shape->slots, arena_copy(layout->lift->arena, &word, sizeof word));
}

const Type *shape_pointee(Layout *layout, Shape *shape) {
    shape = shape_root(shape);
    if (shape->pointee)
        return shape->pointee;
    if (shape->move && !shape->slots.count && !shape->step)
        return block_type(layout, (uint32_t)shape->move->imm, shape->move->width);
    if (shape->is_being_built || (!shape->slots.count && !shape->step))
        return shape->is_code
                   ? arena_copy(layout->lift->arena, &(Type){.kind = TYPE_FUNCTION, .target = type_void()},
                                sizeof(Type))
                   : type_void();
    if (shape->move && !shape->step && !behaves(layout->lift, BEHAVIOUR_WORD_SIZED_STRUCTS))
        align_for_move(layout, shape);
    shape->is_being_built = true;
    shape->pointee = build_pointee(layout, shape);
    return shape->pointee;
}

/* Whether the code shows that some access has no subscript, though the object is larger than it. */
static bool has_members(const Layout *layout, const Slots *slots, uint32_t size) {
    EACH (i, *slots) {
        const Slot *slot = &slots->items[i];
        if (slot->width && slot->width < size && size % 4 == 0 && !slot->rank &&
            !(slot->forms & FORM_ELEMENT))
            return behaves(layout->lift, BEHAVIOUR_LOADS_ARRAY_ADDRESS);
    }
    return false;
}

static Site site_of_accesses(const Variation *variation, const Shape *shape) {
    Site site = site_at(variation, shape->at);
    EACH (i, shape->slots)
        site.to = MAX(site.to, shape->slots.items[i]->content->at);
    return site;
}

/* A small struct starts out in registers, so its address is made otherwise than an array's. */
static bool is_struct_after_all(const Layout *layout, const Shape *shape, const Slot *merged, uint32_t size) {
    return behaves(layout->lift, BEHAVIOUR_MEMBERS_DIFFER) && !merged->rank && size > merged->width &&
           size % 4 == 0 && choose(layout->lift, site_of_accesses(&stack_struct, shape));
}

static const Type *stack_object(Layout *layout, const Shape *shape, uint32_t size) {
    Arena *arena = layout->lift->arena;
    Slots slots = slots_of(layout, shape, 0);
    Slot merged = {.width = size % 4 ? 2 - size % 2 : 4, .cls = CLASS_I32, .content = &(Shape){0}};
    bool is_accessed = false;
    EACH (i, slots) {
        slots.items[i].indexes_base = false;
        is_accessed |= slots.items[i].width > 0;
    }
    if (is_accessed &&
        (!merge_uniform(&slots, &merged) || size % merged.width || has_members(layout, &slots, size) ||
         is_struct_after_all(layout, shape, &merged, size))) {
        Type *record = new_record(layout, TYPE_STRUCT, "Struct", 0);
        fill_record(layout, record, &slots, (size + 3) & ~3U);
        return record;
    }
    const Type *scalar = slot_type(layout, &merged);
    bool is_lone = size == merged.width ||
                   (size <= 4 && slots.count == 1 && !merged.offset && !merged.rank &&
                    behaves(layout->lift, BEHAVIOUR_MEMBERS_DIFFER) &&
                    (merged.is_volatile || choose(layout->lift, site_of_accesses(&stack_scalar, shape))));
    return is_lone && !(merged.forms & FORM_ELEMENT) ? scalar
                                                     : type_array(arena, scalar, size / merged.width);
}

const Type *shape_object(Layout *layout, Shape *shape, uint32_t size) {
    shape = shape_root(shape);
    const Type *declared = size ? declared_object(layout, shape, size) : NULL;
    if (size)
        return declared ? declared : stack_object(layout, shape, size);
    const Type *pointee = shape_pointee(layout, shape);
    if (pointee->kind == TYPE_VOID)
        return type_array(layout->lift->arena, type_int(1, false), 0);
    bool is_array =
        element_size(shape) || (shape->is_declared && pointee->kind == TYPE_INT && !shape->slots.count);
    EACH (i, shape->slots)
        is_array |= !pointee->record &&
                    (shape->slots.items[i]->offset || shape->slots.items[i]->forms & FORM_ELEMENT);
    return is_array ? type_array(layout->lift->arena, pointee, 0) : pointee;
}

const Type *slot_view(Layout *layout, const Slot *slot) {
    Slot alone = *slot, *only = &alone;
    alone.content = shape_root(slot->content);
    EACH (i, layout->views) {
        const Slot *known = &layout->views.items[i].slot;
        if (by_position(known, &alone) == 0 && known->indexes_base == alone.indexes_base &&
            known->cls == alone.cls && known->forms == alone.forms && known->is_volatile == alone.is_volatile)
            return layout->views.items[i].pointee;
    }
    const Type *pointee = shape_pointee(layout, &(Shape){.slots = {&only, 1, 1}});
    PUSH(layout->lift->arena, layout->views, (struct View){alone, pointee});
    return pointee;
}

const Type *known_block_type(const Layout *layout, uint32_t size, uint32_t alignment) {
    EACH (i, layout->views) {
        const Slot *known = &layout->views.items[i].slot;
        if (known->cls == CLASS_NONE && known->width == alignment && known->strides[0] == size)
            return layout->views.items[i].pointee;
    }
    return NULL;
}

static Type *new_block(Layout *layout, uint32_t size, uint32_t alignment) {
    Type *record = new_record(layout, TYPE_STRUCT, "Struct", size);
    PUSH(layout->lift->arena, layout->views,
         (struct View){{.width = alignment, .strides = {size}, .content = NEW(layout->lift->arena, Shape)},
                       record});
    return record;
}

static void fill_block(Layout *layout, Type *record, uint32_t alignment) {
    uint32_t size = record->size;
    Builder builder = {layout, record, 0, alignment};
    /* The bytes let it alias members of any type. */
    add_member(&builder, "field", type_int(alignment, false), 0);
    if (size > alignment)
        add_member(&builder, "field", type_array(layout->lift->arena, type_int(1, false), size - alignment),
                   alignment);
}

const Type *block_type(Layout *layout, uint32_t size, uint32_t alignment) {
    const Type *known = known_block_type(layout, size, alignment);
    if (known)
        return known;
    Type *record = new_block(layout, size, alignment);
    fill_block(layout, record, alignment);
    return record;
}

void share_record(Layout *layout, const Shapes *shapes, uint32_t size, uint32_t alignment,
                  bool is_also_cast) {
    Arena *arena = layout->lift->arena;
    Type *record = new_block(layout, size, alignment);
    Shape all = {.move = &(Value){.imm = size, .width = (uint8_t)alignment}};
    EACH (i, *shapes) {
        Shape *shape = shapes->items[i];
        for (int j = 0; !shape->pointee && j < shape->slots.count; j++)
            PUSH(arena, all.slots, shape->slots.items[j]);
        shape->pointee = record;
        shape->is_declared = true;
    }
    if (!all.slots.count) {
        fill_block(layout, record, alignment);
        return;
    }
    align_for_move(layout, &all);
    Slots slots = slots_of(layout, &all, 0);
    fill_record(layout, record, &slots, size);
    EACH (i, all.slots)
        is_also_cast |= !slot_fits(arena, layout->big_endian, all.slots.items[i], record, false);
    record->record->may_alias = is_also_cast && behaves(layout->lift, BEHAVIOUR_ALIASES_BY_TYPE);
}

static Type *overlay_of(Layout *layout, const Type *whole) {
    Arena *arena = layout->lift->arena;
    EACH (i, layout->overlays)
        if (type_equal(layout->overlays.items[i]->record->members.items[0].type, whole))
            return layout->overlays.items[i];
    Type *overlay = tagged_record(arena, TYPE_UNION, arena_format(arena, "Overlay%d", layout->overlays.count),
                                  whole->size);
    PUSH(arena, overlay->record->members, (Member){.name = "whole", .type = whole});
    PUSH(arena, layout->overlays, overlay);
    return overlay;
}

const Type *overlay_type(Layout *layout, const Type *whole, const Type *scalar, int *position) {
    Arena *arena = layout->lift->arena;
    /* With `whole` in it, the union would promise an alignment that the scalar's address lacks. */
    if (behaves(layout->lift, BEHAVIOUR_ALIASES_BY_TYPE)) {
        Type *alone = overlay_of(layout, scalar);
        alone->record->may_alias = true;
        alone->record->members.items[0].name = "value";
        *position = 0;
        return alone;
    }
    Type *overlay = overlay_of(layout, whole);
    Record *record = overlay->record;
    for (*position = 1; *position < record->members.count; ++*position)
        if (type_equal(record->members.items[*position].type, scalar))
            return overlay;
    PUSH(arena, record->members, (Member){.name = arena_format(arena, "part%d", *position), .type = scalar});
    overlay->size = MAX(overlay->size, scalar->size);
    return overlay;
}
