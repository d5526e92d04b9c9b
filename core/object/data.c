/* The data that a function refers to: where an unnamed constant ends, and what it holds. */
#include "object/resolve.h"

#include <xxhash.h>

/* Sections are padded to as much as this. */
enum { SECTION_ALIGNMENT = 16 };

static bool is_text_byte(uint8_t byte) {
    return (byte >= ' ' && byte < 0x7f) || byte == '\n' || byte == '\t' || byte == '\r';
}

static uint32_t text_length(const uint8_t *bytes, uint32_t size) {
    uint32_t length = 0;
    while (length < size && is_text_byte(bytes[length]))
        length++;
    return length;
}

static bool is_string(const uint8_t *bytes, uint32_t size) {
    uint32_t length = text_length(bytes, size);
    for (uint32_t i = length; i < size; i++)
        if (bytes[i])
            return false;
    return length < size && size - length <= (length ? SECTION_ALIGNMENT : 4);
}

static Extent merged_extent(const Section *section, uint32_t offset) {
    uint32_t start = offset - offset % section->entry_size;
    uint32_t end = start;
    bool is_last = false;
    while (!is_last && section->size - end >= section->entry_size) {
        is_last = !section->holds_strings ||
                  read_unsigned(section->bytes + end, (int)MIN(section->entry_size, 4), false) == 0;
        end += section->entry_size;
    }
    return (Extent){start, end};
}

/* It runs to the next symbol or to the next place that anything refers to. */
Extent unnamed_extent(const Section *section, uint32_t offset) {
    if (section->entry_size && section->bytes)
        return merged_extent(section, offset);
    int symbol = FIRST_AFTER(section->symbols, offset), anchor = FIRST_AFTER(section->anchors, offset);
    uint32_t limit = symbol < section->symbols.count ? section->symbols.items[symbol].offset : section->size;
    uint32_t end = anchor < section->anchors.count ? MIN(section->anchors.items[anchor], limit) : limit;
    if (section->bytes) {
        /* A pointer into a string does not end it. */
        uint32_t text_end = offset + text_length(section->bytes + offset, limit - offset);
        if (text_end >= end && text_end < limit && !section->bytes[text_end])
            end = text_end + 1;
    }
    return (Extent){offset, end};
}

static bool table_entry(const Loader *loader, const Relocation *entry, uint32_t table, uint32_t *target) {
    if (!entry->type || entry->type->part != PART_WORD || entry->symbol->section != loader->section ||
        (entry->symbol->is_function && !entry->addend))
        return false;
    *target = entry->symbol->offset + (uint32_t)entry->addend - loader->function->address;
    if (entry->type->is_relative)
        *target -= entry->offset - table;
    /* The function's own address is a function pointer. */
    return *target > loader->object->isa->format->mode_bit && *target <= loader->function->size;
}

bool read_jump_table(const Loader *loader, const Section *section, uint32_t offset, Ref *ref) {
    int first = FIRST_FROM(section->relocations, offset);
    uint32_t end = unnamed_extent(section, offset).end;
    VEC(uint32_t) targets = {0};
    for (int i = first; i < section->relocations.count; i++) {
        const Relocation *entry = &section->relocations.items[i];
        uint32_t target;
        if (entry->offset != offset + 4 * (uint32_t)targets.count || entry->offset >= end ||
            !table_entry(loader, entry, offset, &target))
            break;
        PUSH(loader->arena, targets, target);
    }
    /* A lone pointer just past the function is the next function's address. */
    if (!targets.count || (targets.count == 1 && targets.items[0] == loader->function->size))
        return false;
    ref->kind = REF_TABLE;
    ref->targets = targets.items;
    ref->size = 4 * (uint32_t)targets.count;
    ref->is_relative = section->relocations.items[first].type->is_relative;
    return true;
}

/* Trailing zeros are left out, since padding cannot be told from them. */
static uint64_t hash_bytes(const uint8_t *bytes, uint32_t size, uint64_t seed) {
    while (size && !bytes[size - 1])
        size--;
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static uint64_t hash_name(const Loader *loader, const ElfSymbol *symbol, uint32_t addend, uint64_t seed) {
    const char *name = without_prefix(loader, symbol->c_name);
    return XXH3_64bits_withSeed(name, strlen(name), seed + addend);
}

/* A pointee counts by its name or, having none, by its bytes; its own pointers are not followed. */
static uint64_t hash_pointee(const Loader *loader, const Relocation *pointer, uint64_t seed) {
    const Section *section = pointer->symbol->section;
    uint32_t offset = pointer->symbol->offset + (uint32_t)pointer->addend;
    if (pointer->symbol->c_name)
        return hash_name(loader, pointer->symbol, (uint32_t)pointer->addend, seed);
    if (!section || offset >= section->size)
        return seed + offset;
    int after = FIRST_AFTER(section->symbols, offset);
    const ElfSymbol *before = after ? section->symbols.items[after - 1].symbol : NULL;
    if (before && offset - before->offset < MAX(before->size, 1))
        return hash_name(loader, before, offset - before->offset, seed);
    if (section->is_writable)
        return seed + offset;
    Extent extent = unnamed_extent(section, offset);
    return hash_bytes(section->bytes + extent.start, extent.end - extent.start, seed);
}

static uint64_t hash_pointers(const Loader *loader, const Section *section, Extent extent, int first) {
    uint64_t hash = 0;
    uint32_t at = extent.start;
    for (int i = first; i < section->relocations.count; i++) {
        const Relocation *pointer = &section->relocations.items[i];
        if (pointer->offset >= extent.end)
            break;
        if (pointer->offset < at)
            continue;
        hash = XXH3_64bits_withSeed(section->bytes + at, pointer->offset - at, hash);
        hash = hash_pointee(loader, pointer, hash);
        at = MIN(pointer->offset + 4, extent.end);
    }
    return hash_bytes(section->bytes + at, extent.end - at, hash) | 1;
}

void read_contents(const Loader *loader, const Section *section, Extent extent, Ref *ref) {
    ref->size = extent.end - extent.start;
    if (section->is_writable)
        return;
    int first = FIRST_FROM(section->relocations, extent.start);
    if (first < section->relocations.count && section->relocations.items[first].offset < extent.end) {
        ref->pointers = hash_pointers(loader, section, extent, first);
        return;
    }
    ref->data = section->bytes + extent.start;
    ref->is_string = is_string(ref->data, ref->size);
}
