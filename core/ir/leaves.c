#include "ir/leaves.h"

/* Unions of unions can hold more alternatives than any walk would finish. */
enum { MOST_VISITS = 4096 };

typedef struct {
    Arena *arena;
    Leaves found;
    int64_t bits; /* asked about, starting at 0 */
    bool big_endian;
    int visits;
} Probe;

uint32_t bit_position(bool big_endian, uint32_t offset, uint32_t width, uint32_t bit_offset,
                      uint32_t bit_size) {
    return offset * 8 + (big_endian && bit_size ? width * 8 - bit_offset - bit_size : bit_offset);
}

uint32_t member_position(bool big_endian, const Member *member) {
    return bit_position(big_endian, member->offset, member->type->size, member->bit_offset, member->bit_size);
}

bool type_is_open(const Type *type) {
    return type->kind == TYPE_ARRAY && !type->length;
}

bool type_runs_on(const Type *type) {
    return type_is_open(type) ||
           (type->record && type->record->members.count && type_is_open(LAST(type->record->members).type));
}

/* The size of its widest scalar, or a bound on it past a few levels. */
static uint32_t widest_scalar(const Type *type, int depth) {
    if (type->kind == TYPE_ARRAY)
        return widest_scalar(type->target, depth);
    if (!type->record || !depth)
        return type->record ? 8 : type->size;
    uint32_t widest = 1;
    EACH (i, type->record->members) {
        uint32_t size = widest_scalar(type->record->members.items[i].type, depth - 1);
        widest = MAX(widest, size);
    }
    return widest;
}

bool member_needs_extension(const Type *holder, const Member *member) {
    return !member->type->size || (holder->kind == TYPE_UNION && holder->record->is_from_map &&
                                   holder->size % widest_scalar(member->type, 3));
}

static void add_leaf(Probe *probe, Leaf leaf, int64_t start) {
    if (start >= probe->bits || start + leaf.size <= 0)
        return;
    leaf.low = (int)(probe->big_endian ? probe->bits - start - leaf.size : start);
    PUSH(probe->arena, probe->found, leaf);
}

static void visit(Probe *probe, Leaf part, int64_t start);

static void visit_elements(Probe *probe, Leaf array, int64_t start) {
    int64_t step = 8 * (int64_t)array.type->target->size, length = array.type->length;
    array.type = array.type->target;
    array.is_element = true;
    for (int64_t i = step && start < 0 ? -start / step : 0;
         step && start + i * step < probe->bits && (i < length || !length); i++)
        visit(probe, array, start + i * step);
}

static void visit_members(Probe *probe, Leaf record, int64_t start) {
    EACH (i, record.type->record->members) {
        const Member *member = &record.type->record->members.items[i];
        Leaf part = {member->type,
                     0,
                     member->bit_size,
                     member->bit_size > 0,
                     record.is_volatile || member->type->is_volatile,
                     true,
                     record.is_element};
        if (member->bit_size)
            add_leaf(probe, part, start + member_position(probe->big_endian, member));
        else if (member->name || member->type->record)
            visit(probe, part, start + 8 * (int64_t)member->offset);
    }
}

static void visit(Probe *probe, Leaf part, int64_t start) {
    const Type *type = part.type;
    if (start >= probe->bits || (start + 8 * (int64_t)type->size <= 0 && !type_runs_on(type)) ||
        ++probe->visits > MOST_VISITS)
        return;
    part.is_volatile |= type->is_volatile;
    if (type->kind == TYPE_ARRAY) {
        visit_elements(probe, part, start);
    } else if (type->record) {
        visit_members(probe, part, start);
    } else if (type->size) {
        part.size = 8 * (int)type->size;
        add_leaf(probe, part, start);
    }
}

Leaves leaves_at(Arena *arena, const Type *type, int32_t offset, uint32_t width, bool big_endian) {
    Probe probe = {.arena = arena, .bits = 8 * (int64_t)width, .big_endian = big_endian};
    visit(&probe, (Leaf){.type = type}, -8 * (int64_t)offset);
    int64_t size = type_is_open(type) ? type->target->size : type->size;
    if (!probe.found.count && size)
        visit(&probe, (Leaf){.type = type}, -8 * ((offset % size + size) % size));
    return probe.found;
}

const Leaf *leaves_bitfield(const Leaves *leaves, int low, int size) {
    EACH (i, *leaves)
        if (leaves->items[i].is_bitfield && leaves->items[i].low == low && leaves->items[i].size == size)
            return &leaves->items[i];
    return NULL;
}
