/* Spells memory accesses and pointers as paths through their base's type, whether the symbol map
 * gave that type or the uses did. What no path reaches is spelled through a view, or in bytes. */
#include "structure/speller.h"

const Variation no_ptr_elem = {
    "no-ptr-elem", "an access through a pointer that the map types is byte arithmetic, not an element", 10,
    SPELLING};
const Variation member_view = {
    "member-view", "an access that fits no member of a declared struct is a member of a view, not a cast", 20,
    SPELLING};
const Variation flat_rank = {"flat-rank", "an array of several ranks is indexed as one", 14, SPELLING};

typedef struct {
    Speller *speller;
    const Slot *slot;
    bool takes_low_part;   /* a load may be the low bytes of a wider integer */
    bool adds_to_pointer;  /* the first index is spelled as a sum with the array */
    const Value *declared; /* the access or the sum, if the map types its base */
    int32_t skipped;       /* bytes of the unit ahead of a bitfield, which the rest already counts */
} Path;

static Expr *descend(const Path *path, Expr *place, Rest rest);

static Expr *plus(Arena *arena, Expr *sum, Expr *term) {
    return sum ? expr_binary(arena, OP_ADD, sum, term) : term;
}

static Expr *plus_constant(Arena *arena, Expr *sum, int32_t constant) {
    if (sum && constant < 0)
        return expr_binary(arena, OP_SUB, sum, expr_word(arena, -(int64_t)constant));
    return sum && !constant ? sum : plus(arena, sum, expr_word(arena, constant));
}

/* Takes from the rest all that is a whole number of elements. */
static Expr *take_index(const Path *path, Rest *rest, uint32_t size) {
    Arena *arena = path->speller->arena;
    Expr *index = NULL;
    for (; rest->term_count && rest->terms->stride % size == 0; rest->terms++, rest->term_count--) {
        Expr *term = spell_integer(path->speller, rest->terms->index, 4);
        if (rest->terms->stride != size)
            term = expr_binary(arena, OP_MUL, term, expr_word(arena, rest->terms->stride / size));
        index = plus(arena, index, term);
    }
    int32_t inside = (rest->offset % (int32_t)size + (int32_t)size) % (int32_t)size;
    int32_t elements = (rest->offset - inside) / (int32_t)size;
    rest->offset = inside;
    return plus_constant(arena, index, elements);
}

static Rest as_declared(const Path *path, Rest rest, uint32_t size) {
    bool is_folded = path->declared && rest.term_count && size && rest.terms->stride % size &&
                     !behaves(path->speller->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS);
    return is_folded ? split_ranks(path->speller->facts, rest, size) : rest;
}

/* A compiler that trusts bounds must not be told that an index over all the rows stays in the first. */
static bool is_flat(const Path *path, const Type *row, Rest rest) {
    Lift *lift = path->speller->lift;
    if (row->kind != TYPE_ARRAY)
        return false;
    bool in_first_row = rest.terms->stride % row->size && (uint32_t)rest.offset < row->size;
    return (in_first_row && behaves(lift, BEHAVIOUR_TRUSTS_ARRAY_BOUNDS)) ||
           varies(lift, &flat_rank, path->declared->at);
}

static Expr *into_element(const Path *path, Expr *array, Rest rest) {
    Arena *arena = path->speller->arena;
    const Type *element = array->type->target;
    if (!element->size)
        return NULL;
    if (type_runs_on(element))
        return array->type->kind == TYPE_POINTER ? descend(path, expr_deref(arena, array), rest) : NULL;
    rest = as_declared(path, rest, element->size);
    if (path->declared && rest.term_count && is_flat(path, element, rest)) {
        element = type_element(element);
        array = expr_cast(arena, type_pointer(arena, element), array);
    }
    Expr *index = take_index(path, &rest, element->size);
    Path inner = *path;
    inner.adds_to_pointer &= path->declared && index->kind == EXPR_INT;
    if (expr_is_int(index, 0) && array->type->kind == TYPE_POINTER)
        return descend(&inner, expr_deref(arena, array), rest);
    if (path->adds_to_pointer && index->kind != EXPR_INT)
        return descend(&inner, expr_deref(arena, expr_binary(arena, OP_ADD, array, index)), rest);
    return descend(&inner, expr_index(arena, array, index), rest);
}

static bool is_the_bitfield(const Path *path, const Member *member, Rest rest) {
    const Slot *slot = path->slot;
    bool big_endian = path->speller->layout.big_endian;
    /* A field of whole bytes is loaded and stored as a scalar is. */
    uint32_t size = slot->bit_size ? slot->bit_size : slot->cls == CLASS_I32 ? 8 * slot->width : 0;
    return member->name && !rest.term_count && member->bit_size == size && member->type->size <= 4 &&
           member_position(big_endian, member) == bit_position(big_endian,
                                                               (uint32_t)(rest.offset - path->skipped),
                                                               slot->width, slot->bit_offset, slot->bit_size);
}

static Expr *into_member(const Path *path, Expr *record, Rest rest);

static bool is_left_out(const Path *path, const Expr *record, const Member *member) {
    return behaves(path->speller->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS) &&
           member_needs_extension(record->type, member);
}

static Expr *through_member(const Path *path, Expr *record, const Member *member, Rest rest) {
    if (is_left_out(path, record, member))
        return NULL;
    Expr *place = expr_member(path->speller->arena, record, member);
    rest.offset -= (int32_t)member->offset;
    if (!member->name)
        return member->type->record ? into_member(path, place, rest) : NULL;
    bool is_padding = !record->type->record->is_from_map && strncmp(member->name, "pad_", 4) == 0;
    return is_padding && path->slot->width ? NULL : descend(path, place, rest);
}

/* The address of a[i - 1] seems to lie in the member before a. */
static Expr *into_next_array(const Path *path, Expr *record, Rest rest) {
    const Record *body = record->type->record;
    for (int i = 0; body->is_from_map && rest.term_count && i < body->members.count; i++) {
        const Member *member = &body->members.items[i];
        int64_t distance = (int64_t)member->offset - rest.offset;
        if (member->type->kind != TYPE_ARRAY || distance <= 0 || distance > member->type->target->size ||
            rest.terms->stride % member->type->target->size)
            continue;
        Expr *found = through_member(path, record, member, rest);
        if (found)
            return found;
    }
    return NULL;
}

/* In a struct of our own making, the members before this one end before the offset. */
static int first_near(const Type *type, int32_t offset) {
    int low = 0,
        high = type->kind == TYPE_STRUCT && !type->record->is_from_map ? type->record->members.count : 0;
    while (high - low > 1)
        *((int64_t)type->record->members.items[(low + high) / 2].offset + 8 <= offset ? &low : &high) =
            (low + high) / 2;
    return low;
}

/* A union may have a member for just those bytes, after the one that they are the low part of. */
static Expr *into_exact_member(const Path *path, Expr *record, Rest rest) {
    Path exact = *path;
    exact.takes_low_part = false;
    return path->takes_low_part && record->type->kind == TYPE_UNION && path->speller->layout.big_endian
               ? into_member(&exact, record, rest)
               : NULL;
}

static Expr *into_member(const Path *path, Expr *record, Rest rest) {
    const Record *body = record->type->record;
    Expr *exact = into_exact_member(path, record, rest);
    if (exact)
        return exact;
    Expr *next = into_next_array(path, record, rest);
    for (int i = first_near(record->type, rest.offset); rest.offset >= 0 && i < body->members.count; i++) {
        const Member *member = &body->members.items[i];
        uint32_t inside = (uint32_t)rest.offset - member->offset;
        if (member->bit_size && is_the_bitfield(path, member, rest) && !is_left_out(path, record, member)) {
            Expr *field = expr_member(path->speller->arena, record, member);
            return field->type->is_volatile || !path->slot->is_volatile ? field : NULL;
        }
        if (member->bit_size || (uint32_t)rest.offset < member->offset ||
            (inside >= member->type->size && !type_runs_on(member->type)))
            continue;
        if (next && member->type->kind == TYPE_ARRAY && inside >= member->type->target->size)
            return next;
        Expr *found = through_member(path, record, member, rest);
        if (found)
            return found;
    }
    return next;
}

static bool holds_slot(const Type *type, const Slot *slot) {
    bool is_scalar = type->kind == TYPE_INT || type->kind == TYPE_POINTER || type->kind == TYPE_FLOAT;
    return is_scalar && !type->is_plain_char && !slot->bit_size && type->size == slot->width &&
           (type->kind == TYPE_FLOAT) == class_is_float(slot->cls) &&
           (type->is_volatile || !slot->is_volatile);
}

static Expr *descend(const Path *path, Expr *place, Rest rest) {
    bool has_arrived = !rest.offset && !rest.term_count;
    if (has_arrived && (!path->slot->width || holds_slot(place->type, path->slot)))
        return place;
    uint32_t low_part = path->speller->layout.big_endian ? place->type->size - path->slot->width : 0;
    if (!rest.term_count && (uint32_t)rest.offset == low_part && path->takes_low_part &&
        place->type->kind == TYPE_INT && place->type->size > path->slot->width && place->type->size <= 4 &&
        !place->type->is_volatile)
        return place;
    if (place->type->kind == TYPE_ARRAY)
        return into_element(path, place, rest);
    return place->type->record ? into_member(path, place, as_declared(path, rest, place->type->size)) : NULL;
}

static Expr *from_pointer(const Path *path, Expr *pointer, Rest rest) {
    if (!expr_is_pointer(pointer) || pointer->type->kind == TYPE_FUNCTION)
        return NULL;
    if (pointer->kind == EXPR_ADDRESS)
        return descend(path, pointer->a, rest);
    return into_element(path, pointer, rest);
}

static Expr *object_address(Speller *speller, const Value *leaf) {
    Arena *arena = speller->arena;
    return expr_decayed(arena, expr_name(arena, leaf->op == OP_FRAME ? object_name(speller, leaf->object)
                                                                     : symbol_name(speller, leaf->symbol)));
}

static Expr *in_bytes(Speller *speller, Expr *pointer, Rest rest) {
    Arena *arena = speller->arena;
    if (!rest.offset && !rest.term_count)
        return pointer;
    Expr *bytes = expr_cast(arena, type_pointer(arena, type_int(1, false)), pointer);
    Expr *index = take_index(&(Path){.speller = speller}, &rest, 1);
    return index->kind == EXPR_INT ? plus_constant(arena, bytes, (int32_t)index->value)
                                   : plus(arena, bytes, index);
}

static Expr *spell_base(Speller *speller, const Address *address) {
    const Value *base = address->base;
    if (address->has_addend)
        return object_address(speller, base);
    Shape *shape = FACTS(speller->facts, base)->shape;
    Expr *pointer = spell_use(speller, base, 4);
    bool is_untyped =
        !expr_is_pointer(pointer) || base->op == OP_SYMBOL || pointer->type->target->kind == TYPE_VOID;
    if (is_untyped && shape && !is_named(speller->facts, base))
        return expr_cast(speller->arena, type_pointer(speller->arena, shape_pointee(&speller->layout, shape)),
                         pointer);
    return pointer;
}

static const Value *if_declared(const Speller *speller, const Value *value, const Address *address) {
    return address && pointee_of(&speller->facts->pointees, address->base).type ? value : NULL;
}

static Expr *through_view(const Path *path, Expr *base, Rest rest) {
    Arena *arena = path->speller->arena;
    const Type *view = slot_view(&path->speller->layout, path->slot);
    return from_pointer(path, expr_cast(arena, type_pointer(arena, view), base), rest);
}

/* The same access, at a constant offset from a pointer. */
static Expr *at_offset(Speller *speller, Expr *pointer, Slot slot, int32_t offset) {
    slot.offset = offset;
    slot.rank = slot.indexes_base = false;
    memset(slot.strides, 0, sizeof slot.strides);
    return through_view(&(Path){.speller = speller, .slot = &slot}, pointer, (Rest){.offset = offset});
}

static Expr *at_pointer(Speller *speller, Expr *pointer, const Slot *slot) {
    Expr *place = at_offset(speller, pointer, *slot, 0);
    if (!place)
        broken(speller->lift, "an access has no type");
    return place;
}

static bool is_from_map(const Expr *place) {
    for (; place && place->kind != EXPR_NAME; place = place->a)
        if (place->kind == EXPR_MEMBER && place->a->type->record->is_from_map)
            return true;
    return place && place->name->is_from_map;
}

/* A read that was not known to be volatile may have been moved or repeated by now. */
static bool can_stand_for(const Expr *place, const Value *access) {
    if (access->op == OP_STORE)
        return !place->type->is_const;
    return access->is_volatile || !place->type->is_volatile || !is_from_map(place);
}

static Expr *arithmetic_place(Speller *speller, const Value *access) {
    Arena *arena = speller->arena;
    const Value *address = ARG(access, 0);
    const Slot *slot = FACTS(speller->facts, access)->slot;
    if (address->op == OP_CONST && !is_named(speller->facts, address))
        return at_pointer(speller,
                          expr_int(arena, address->imm + access->imm,
                                   type_int(4, (int32_t)(address->imm + access->imm) >= 0)),
                          slot);
    Expr *sum = access->imm ? plus_constant(arena, spell_integer(speller, address, 4), (int32_t)access->imm)
                            : spell_use(speller, address, 4);
    return at_pointer(speller, sum, slot);
}

/* A member of a union may overlap anything inside any other member, or with may_alias anything at all. */
static Expr *through_union(Speller *speller, Expr *place, const Type *whole) {
    Arena *arena = speller->arena;
    whole = type_element(whole);
    if (!whole->size || (place->kind == EXPR_MEMBER && place->a->type->record->may_alias))
        return place;
    if (place->kind == EXPR_MEMBER && place->member->bit_size)
        return expr_member(arena, through_union(speller, place->a, whole), place->member);
    int position;
    const Type *overlay = overlay_type(&speller->layout, whole, place->type, &position);
    Expr *address = expr_address(arena, place);
    Expr *pointer = expr_cast(arena, type_pointer(arena, overlay), address);
    return expr_member(arena, expr_deref(arena, pointer), &overlay->record->members.items[position]);
}

/* A unit may start before the struct that holds its bitfield. */
static Expr *from_base(Path path, Expr *base, Rest rest) {
    const Slot *slot = path.slot;
    uint32_t position =
        bit_position(path.speller->layout.big_endian, 0, slot->width, slot->bit_offset, slot->bit_size);
    path.skipped = path.declared ? (int32_t)position / 8 : 0;
    rest.offset += path.skipped;
    return from_pointer(&path, base, rest);
}

/* Where the order of the additions shows it, a member array was stepped through as a pointer is. */
static bool adds_to_member(const Speller *speller, const Value *access, const Address *address) {
    return !address->has_addend && address->indexes_base && address->offset > 0 && !access->block->loop &&
           behaves(speller->lift, BEHAVIOUR_KEEPS_ADDRESS_SUMS);
}

/* As `*(u16 *)&sprite->filler[2]`, or in bytes where no member starts. */
static Expr *cast_member(Speller *speller, Expr *base, Rest rest, const Slot *slot) {
    bool is_inside = rest.term_count || (uint32_t)rest.offset < base->type->target->size;
    Expr *member =
        is_inside ? from_pointer(&(Path){.speller = speller, .slot = &(Slot){0}}, base, rest) : NULL;
    return at_pointer(speller, member ? expr_decayed(speller->arena, member) : in_bytes(speller, base, rest),
                      slot);
}

/* Bytes may alias anything, and past the struct's end there is no member to alias. */
static bool overlaps_wider(const Path *path, const Type *type, Rest rest) {
    if (rest.term_count || !type->record)
        return true;
    Leaves leaves = (uint32_t)rest.offset < type->size
                        ? leaves_at(path->speller->arena, type, rest.offset, path->slot->width,
                                    path->speller->layout.big_endian)
                        : (Leaves){0};
    EACH (i, leaves)
        if (leaves.items[i].is_bitfield || leaves.items[i].size > 8)
            return path->slot->width > 1;
    return false;
}

static Expr *viewed_place(Path path, const Value *access, Expr *base, Rest rest) {
    Speller *speller = path.speller;
    bool has_target = expr_is_pointer(base) && base->type->kind != TYPE_FUNCTION;
    bool is_punned = FACTS(speller->facts, access)->is_punned ||
                     (path.declared && has_target && behaves(speller->lift, BEHAVIOUR_ALIASES_BY_TYPE) &&
                      overlaps_wider(&path, base->type->target, rest));
    const Record *record = has_target ? base->type->target->record : NULL;
    bool is_cast = has_target && (record ? record->is_from_map : path.declared && base->type->target->size) &&
                   !path.slot->bit_size && !varies(speller->lift, &member_view, access->at);
    path.declared = NULL;
    Expr *place = is_cast ? cast_member(speller, base, rest, path.slot) : through_view(&path, base, rest);
    place = place ? place : at_pointer(speller, in_bytes(speller, base, rest), path.slot);
    return is_punned && has_target ? through_union(speller, place, base->type->target) : place;
}

/* The base points at a row of structs, so an index that does not step it may run on through them all. */
static bool may_leave_element(const Path *path, const Value *access, const Expr *base) {
    const Shape *shape = access_shape(path->speller->facts, access);
    if (path->declared || !behaves(path->speller->lift, BEHAVIOUR_TRUSTS_ARRAY_BOUNDS) ||
        base->type->kind != TYPE_POINTER || !base->type->target->record)
        return false;
    EACH (i, shape->slots)
        if (shape->slots.items[i]->indexes_base &&
            shape->slots.items[i]->strides[0] == base->type->target->size)
            return true;
    return false;
}

static Expr *typed_place(Speller *speller, const Value *access) {
    const Address *address = FACTS(speller->facts, access)->address;
    const Slot *slot = FACTS(speller->facts, access)->slot;
    if (!address)
        return arithmetic_place(speller, access);
    Rest rest = {address->offset, address->terms, address->term_count};
    Path path = {.speller = speller,
                 .slot = slot,
                 .takes_low_part =
                     access->op == OP_LOAD && !slot->is_volatile && !slot->bit_size &&
                     (!speller->layout.big_endian || !behaves(speller->lift, BEHAVIOUR_NEVER_COMBINES)),
                 .adds_to_pointer = address->has_late_base,
                 .declared = if_declared(speller, access, address)};
    Expr *base = spell_base(speller, address);
    /* A pointer that is only stepped over does not index the arrays inside it, and the reverse. */
    bool steps_base = rest.term_count && base->type->kind == TYPE_POINTER && base->kind != EXPR_ADDRESS &&
                      base->type->target->size && rest.terms->stride % base->type->target->size == 0;
    if (steps_base ? path.declared && varies(speller->lift, &no_ptr_elem, access->at)
                   : rest.term_count && !slot->bit_size && may_leave_element(&path, access, base))
        return at_pointer(speller, in_bytes(speller, base, rest), slot);
    path.adds_to_pointer |= path.declared && !steps_base && adds_to_member(speller, access, address);
    Expr *place = steps_base && !address->indexes_base && !path.declared ? NULL : from_base(path, base, rest);
    return place && can_stand_for(place, access) ? place : viewed_place(path, access, base, rest);
}

static bool is_through_pointer(const Expr *place) {
    return place->kind == EXPR_DEREF || (place->kind == EXPR_INDEX && place->a->type->kind == TYPE_POINTER);
}

/* Whether the place would compile to another of the forms that unoptimised code tells apart. */
static bool has_other_form(const Speller *speller, const Value *access, const Expr *place) {
    if (!behaves(speller->lift, BEHAVIOUR_ADDS_POINTER_STEPS) || access->bit_size || place->kind == EXPR_NAME)
        return false;
    if (access->imm || access->form & FORM_MEMBER)
        return is_through_pointer(place) || (access->form & FORM_POINTER_STEP && place->kind == EXPR_MEMBER &&
                                             place->a->kind == EXPR_DEREF);
    bool is_unmasked =
        access->op == OP_STORE && access->width < 4 && behaves(speller->lift, BEHAVIOUR_MASKS_MEMBER_STORES);
    return (access->form & FORM_POINTER_STEP || is_unmasked) && !is_through_pointer(place);
}

/* The machine's own address, and then a view that is a member only if the access had one. */
static Expr *in_written_form(Speller *speller, const Value *access) {
    Slot slot = *FACTS(speller->facts, access)->slot;
    slot.forms = access->imm || access->form & FORM_MEMBER ? FORM_MEMBER : 0;
    return at_offset(speller, spell_use(speller, ARG(access, 0), 4), slot, (int32_t)access->imm);
}

Expr *spell_access(Speller *speller, const Value *access) {
    Expr *place = typed_place(speller, access);
    Expr *written = has_other_form(speller, access, place) ? in_written_form(speller, access) : NULL;
    place = written ? written : place;
    Shape *other = FACTS(speller->facts, access)->also_through;
    place = expr_copy(speller->arena,
                      other ? through_union(speller, place, shape_pointee(&speller->layout, other)) : place);
    place->access = access;
    return place;
}

Expr *spell_pointer(Speller *speller, const Value *value) {
    const Address *address = FACTS(speller->facts, value)->address;
    Rest rest = address ? (Rest){address->offset, address->terms, address->term_count}
                        : (Rest){.offset = (int32_t)value->imm};
    Expr *base = address ? spell_base(speller, address) : object_address(speller, value);
    if (!address && !rest.offset)
        return base;
    Path path = {.speller = speller, .slot = &(Slot){0}, .declared = if_declared(speller, value, address)};
    Expr *place = from_pointer(&path, base, rest);
    bool steps_base =
        place && place->kind == EXPR_INDEX && place->a == base && base->type->kind == TYPE_POINTER;
    if (steps_base && !(address && address->has_late_base && !address->has_addend))
        return place->b->kind == EXPR_INT ? plus_constant(speller->arena, base, (int32_t)place->b->value)
                                          : plus(speller->arena, base, place->b);
    if (steps_base && base->kind != EXPR_NAME)
        return plus(speller->arena, place->b, base);
    return place ? expr_decayed(speller->arena, place) : in_bytes(speller, base, rest);
}
