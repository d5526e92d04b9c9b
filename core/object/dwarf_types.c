/* DWARF 2 to 5 type entries to Types. Whatever is damaged, too deep or beyond C89 reads as NULL, which a
 * pointer turns into void and a struct into padding. */
#include "object/dwarf.h"

enum {
    MAX_DEPTH = 100,  /* of typedefs, qualifiers, pointers, arrays and members held by value */
    MAX_NODES = 2048, /* in a type written out in full, records apart */
    MAX_RANK = 32,
    MAX_TYPE_BYTES = INT32_MAX,
};

typedef enum { UNREAD, READING, READ } Progress;

struct Entry {
    Dwarf_Die die;
    Progress progress;
    const Type *type;
    const char *typedef_name;
};

/* The Draft of a record, with what only reading it needs. */
typedef struct {
    Draft draft;
    Entry *entry;
    Progress progress;
    int height; /* of the records that it holds by value */
} Body;

static Entry *entry_for(Unit *unit, const Dwarf_Die *die) {
    void **entry = hash_slot(unit->arena, &unit->entries, &die->addr, sizeof die->addr);
    if (!*entry)
        *entry = arena_copy(unit->arena, &(Entry){.die = *die}, sizeof(Entry));
    return *entry;
}

static bool read_number(Dwarf_Die *die, unsigned name, Dwarf_Word *number) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), number) == 0;
}

static Dwarf_Word number_or(Dwarf_Die *die, unsigned name, Dwarf_Word fallback) {
    Dwarf_Word number;
    return read_number(die, name, &number) ? number : fallback;
}

static bool read_flag(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    bool flag = false;
    return dwarf_formflag(dwarf_attr_integrate(die, name, &attribute), &flag) == 0 && flag;
}

static bool follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), target) != NULL;
}

static const Type *read_type(Unit *unit, Dwarf_Die *die, int depth);

/* The DIE's DW_AT_type. Without one it is void. */
static const Type *read_target(Unit *unit, Dwarf_Die *die, int depth) {
    Dwarf_Die target;
    if (follow(die, DW_AT_type, &target))
        return read_type(unit, &target, depth + 1);
    return dwarf_hasattr_integrate(die, DW_AT_type) ? NULL : type_void();
}

/* ---- Scalars, qualifiers, arrays and functions ---- */

static const Type *integer(Dwarf_Word size, bool is_signed) {
    return size == 1 || size == 2 || size == 4 || size == 8 ? type_int((uint32_t)size, is_signed) : NULL;
}

static const Type *read_scalar(Dwarf_Die *die) {
    Dwarf_Word size = number_or(die, DW_AT_byte_size, 0);
    switch (number_or(die, DW_AT_encoding, 0)) {
    case DW_ATE_float: return size == 4 || size == 8 ? type_float((uint32_t)size) : NULL;
    case DW_ATE_signed:
    case DW_ATE_signed_char: return integer(size, true);
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_boolean: return integer(size, false);
    default: return NULL;
    }
}

/* Before DWARF 3 nothing states the sign. GCC makes an enum signed only if a value needs it. */
static bool has_negative_value(Dwarf_Die *die) {
    Dwarf_Die enumerator;
    EACH_CHILD (enumerator, die) {
        Dwarf_Attribute value;
        Dwarf_Sword number;
        if (dwarf_formsdata(dwarf_attr(&enumerator, DW_AT_const_value, &value), &number) == 0 && number < 0 &&
            value.form != DW_FORM_data1 && value.form != DW_FORM_data2)
            return true;
    }
    return false;
}

static const Type *read_enum(Unit *unit, Dwarf_Die *die, int depth) {
    const Type *underlying = read_target(unit, die, depth);
    if (underlying && underlying->kind == TYPE_INT)
        return integer(number_or(die, DW_AT_byte_size, underlying->size), underlying->is_signed);
    return integer(number_or(die, DW_AT_byte_size, 0), has_negative_value(die));
}

static const Type *qualify(Unit *unit, const Type *type, int tag) {
    if (!type || type->kind == TYPE_FUNCTION)
        return type;
    return tag == DW_TAG_const_type ? type_const(unit->arena, type) : type_volatile(unit->arena, type);
}

/* A qualifier on a parameter or a result is no part of the function's type. */
static const Type *passed_as(Unit *unit, const Type *type) {
    if (!type || type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return NULL;
    return type_unqualified(unit->arena, type);
}

static uint32_t read_length(Dwarf_Die *subrange) {
    Dwarf_Word bound;
    if (read_number(subrange, DW_AT_count, &bound))
        return (uint32_t)bound;
    return read_number(subrange, DW_AT_upper_bound, &bound) ? (uint32_t)bound + 1 : 0;
}

static const Type *read_array(Unit *unit, Dwarf_Die *die, int depth) {
    uint32_t lengths[MAX_RANK] = {0};
    int rank = 0;
    Dwarf_Die subrange;
    EACH_CHILD (subrange, die) {
        if (rank == MAX_RANK)
            return NULL;
        lengths[rank++] = read_length(&subrange);
    }
    const Type *type = read_flag(die, DW_AT_GNU_vector) ? NULL : read_target(unit, die, depth);
    for (int i = MAX(rank, 1) - 1; type && i >= 0; i--) {
        bool fits = type->size && (uint64_t)type->size * lengths[i] <= MAX_TYPE_BYTES;
        type = fits ? type_array(unit->arena, type, lengths[i]) : NULL;
    }
    return type;
}

static const Type *read_function(Unit *unit, Dwarf_Die *die, int depth) {
    Type *function = type_function(unit->arena, passed_as(unit, read_target(unit, die, depth)));
    function->is_prototyped = read_flag(die, DW_AT_prototyped);
    Dwarf_Die child;
    EACH_CHILD (child, die) {
        int tag = function->is_prototyped ? dwarf_tag(&child) : 0;
        function->is_variadic |= tag == DW_TAG_unspecified_parameters;
        if (tag != DW_TAG_formal_parameter)
            continue;
        const Type *param = passed_as(unit, read_target(unit, &child, depth));
        if (!param || param->kind == TYPE_VOID)
            return NULL;
        PUSH(unit->arena, function->params, param);
    }
    return function->target ? function : NULL;
}

/* ---- Structs and unions ---- */

/* An untagged type with no typedef is named after its first member. */
static const char *tag_for(Unit *unit, Entry *entry) {
    Dwarf_Die first;
    const char *name = dwarf_diename(&entry->die);
    if (name || entry->typedef_name)
        return name ? name : entry->typedef_name;
    name = dwarf_child(&entry->die, &first) == 0 ? dwarf_diename(&first) : NULL;
    return name ? arena_format(unit->arena, "Anonymous_%s", name) : "Anonymous";
}

static const Type *start_record(Unit *unit, Entry *entry, TypeKind kind) {
    Dwarf_Word size = 0;
    bool is_complete =
        !read_flag(&entry->die, DW_AT_declaration) && read_number(&entry->die, DW_AT_byte_size, &size);
    if (size > MAX_TYPE_BYTES)
        return NULL;
    Body *body = NEW(unit->arena, Body);
    *body = (Body){.draft = {.record = {.tag = tag_for(unit, entry), .is_complete = is_complete},
                             .kind = kind,
                             .size = (uint32_t)size,
                             .is_tagged = dwarf_diename(&entry->die) != NULL},
                   .entry = entry};
    Type *type = NEW(unit->arena, Type);
    *type = (Type){.kind = kind, .size = (uint32_t)size, .record = &body->draft.record};
    PUSH(unit->arena, unit->unread, entry);
    return type;
}

/* DWARF 2 gives it as an expression. */
static Dwarf_Word member_offset(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(die, DW_AT_data_member_location, &attribute))
        return 0;
    bool is_constant = dwarf_getlocation(&attribute, &ops, &count) == 0 && count &&
                       (ops[0].atom == DW_OP_plus_uconst || ops[0].atom == DW_OP_constu);
    return is_constant ? MIN(ops[0].number, UINT32_MAX) : UINT32_MAX;
}

/* In memory order from the record's start. Before DWARF 4 it is counted from a unit's top bit. */
static Dwarf_Word first_bit(const Unit *unit, Dwarf_Die *die, const Member *member, Dwarf_Word bits) {
    Dwarf_Word position, from_top = number_or(die, DW_AT_bit_offset, 0);
    if (read_number(die, DW_AT_data_bit_offset, &position))
        return position;
    Dwarf_Word unit_bits = 8 * number_or(die, DW_AT_byte_size, member->type->size);
    return 8ULL * member->offset + (unit->big_endian ? from_top : unit_bits - from_top - bits);
}

static bool place_bitfield(const Unit *unit, Dwarf_Die *die, Body *body, Member *member) {
    Dwarf_Word bits = number_or(die, DW_AT_bit_size, 0), first = first_bit(unit, die, member, bits);
    return first <= 8ULL * body->draft.size && first + bits <= 8ULL * body->draft.size &&
           member_place_bits(member, first, bits, unit->big_endian);
}

static void read_members(Unit *unit, Body *body, int depth);

/* False if the type cannot be held by value. */
static bool hold_by_value(Unit *unit, Body *holder, const Type *type, int depth) {
    type = type_element(type);
    if (!type->record)
        return type->size;
    Body *body = (Body *)type->record;
    read_members(unit, body, depth + 1);
    if (body->progress != READ || !body->draft.record.is_complete || body->height >= MAX_DEPTH)
        return false;
    holder->height = MAX(holder->height, body->height + 1);
    return true;
}

static void add_padding(Unit *unit, Dwarf_Die *die, Body *body, uint32_t offset) {
    Dwarf_Die type;
    Dwarf_Word size;
    if (follow(die, DW_AT_type, &type) && dwarf_aggregate_size(&type, &size) == 0 && size &&
        size <= body->draft.size - offset)
        PUSH(unit->arena, body->draft.record.members,
             (Member){.type = type_array(unit->arena, type_int(1, false), (uint32_t)size), .offset = offset});
}

static void read_member(Unit *unit, Dwarf_Die *die, Body *body, int depth) {
    const char *name = dwarf_diename(die);
    Member member = {.name = name ? c_identifier(unit->arena, name) : NULL,
                     .type = read_target(unit, die, 0),
                     .offset = (uint32_t)member_offset(die)};
    if (member.offset > body->draft.size)
        return;
    if (!member.type || !hold_by_value(unit, body, member.type, depth)) {
        add_padding(unit, die, body, member.offset);
        return;
    }
    if (dwarf_hasattr(die, DW_AT_bit_size) ? !place_bitfield(unit, die, body, &member)
                                           : member.type->size > body->draft.size - member.offset)
        return;
    PUSH(unit->arena, body->draft.record.members, member);
}

static void read_members(Unit *unit, Body *body, int depth) {
    if (body->progress != UNREAD || depth > MAX_DEPTH)
        return;
    body->progress = READING;
    Dwarf_Die child;
    EACH_CHILD (child, &body->entry->die)
        if (dwarf_tag(&child) == DW_TAG_member && !read_flag(&child, DW_AT_declaration))
            read_member(unit, &child, body, depth);
    body->progress = READ;
}

/* ---- Any type ---- */

static const Type *read_pointer(Unit *unit, Dwarf_Die *die, int depth) {
    const Type *target = read_target(unit, die, depth);
    return type_pointer(unit->arena, target ? target : type_void());
}

static const Type *read_new_type(Unit *unit, Entry *entry, int depth) {
    Dwarf_Die *die = &entry->die, definition;
    if (follow(die, DW_AT_signature, &definition))
        return read_type(unit, &definition, depth + 1);
    int tag = dwarf_tag(die);
    switch (tag) {
    case DW_TAG_base_type: return read_scalar(die);
    case DW_TAG_enumeration_type: return read_enum(unit, die, depth);
    case DW_TAG_pointer_type: return read_pointer(unit, die, depth);
    case DW_TAG_array_type: return read_array(unit, die, depth);
    case DW_TAG_structure_type: return start_record(unit, entry, TYPE_STRUCT);
    case DW_TAG_union_type: return start_record(unit, entry, TYPE_UNION);
    case DW_TAG_subprogram:
    case DW_TAG_subroutine_type: return read_function(unit, die, depth);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type: return qualify(unit, read_target(unit, die, depth), tag);
    case DW_TAG_atomic_type: return qualify(unit, read_target(unit, die, depth), DW_TAG_volatile_type);
    case DW_TAG_typedef: unit_note_typedef(unit, die); return read_target(unit, die, depth);
    case DW_TAG_variable:
    case DW_TAG_restrict_type: return read_target(unit, die, depth);
    default: return NULL;
    }
}

/* Entries share their parts, so a few of them can stand for a type that no walk would finish. */
static bool is_small(const Type *type, int depth, int *budget) {
    if (--*budget < 0 || depth > MAX_DEPTH || (type->target && !is_small(type->target, depth + 1, budget)))
        return false;
    EACH (i, type->params)
        if (!is_small(type->params.items[i], depth + 1, budget))
            return false;
    return true;
}

static const Type *read_type(Unit *unit, Dwarf_Die *die, int depth) {
    Entry *entry = entry_for(unit, die);
    if (entry->progress == UNREAD && depth <= MAX_DEPTH) {
        entry->progress = READING;
        const Type *type = read_new_type(unit, entry, depth);
        int budget = MAX_NODES;
        entry->type = type && is_small(type, 0, &budget) ? type : NULL;
        entry->progress = READ;
    }
    return entry->type;
}

const Type *unit_read_type(Unit *unit, Dwarf_Die *die) {
    const Type *type = read_type(unit, die, 0);
    while (unit->unread.count)
        read_members(unit, (Body *)unit->unread.items[--unit->unread.count]->type->record, 0);
    return type;
}

void unit_note_typedef(Unit *unit, Dwarf_Die *typedef_die) {
    Dwarf_Die named;
    if (!follow(typedef_die, DW_AT_type, &named))
        return;
    follow(&named, DW_AT_signature, &named);
    Entry *entry = entry_for(unit, &named);
    if (!entry->typedef_name)
        entry->typedef_name = dwarf_diename(typedef_die);
}
