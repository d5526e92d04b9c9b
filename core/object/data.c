/* The data that a function refers to: where it ends, and what it holds. */
#include "object/resolve.h"

/* The most that a section, and a thing in it, is aligned to. */
enum { SECTION_ALIGNMENT = 16, DATUM_ALIGNMENT = 8 };

static bool is_text_byte(uint8_t byte) {
    return (byte >= ' ' && byte < 0x7f) || byte == '\n' || byte == '\t' || byte == '\r';
}

uint32_t text_length(const uint8_t *bytes, uint32_t size) {
    uint32_t length = 0;
    while (length < size && is_text_byte(bytes[length]))
        length++;
    return length;
}

bool is_padded_string(const uint8_t *bytes, uint32_t size) {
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

/* Many floats read as text: 0.7 is "?333". */
static bool may_be_text(const Section *section, uint32_t from, uint32_t to) {
    for (int i = FIRST_FROM(section->anchors, from); i < FIRST_FROM(section->anchors, to); i++)
        if (section->anchors.items[i].access.is_float)
            return false;
    return !FIRST_WITHIN(section->relocations, from, to);
}

/* A literal has no name to refer to itself by. Such a word begins the copy of its function's pool that
 * unoptimised agbcc leaves after it. */
static uint32_t before_own_address(const Section *section, uint32_t start, uint32_t end) {
    for (int i = FIRST_AFTER(section->relocations, start); i < FIRST_FROM(section->relocations, end); i++) {
        const Relocation *word = &section->relocations.items[i];
        if (word->type && word->symbol->section == section &&
            word->symbol->offset + (uint32_t)word->addend == start)
            return word->offset;
    }
    return end;
}

/* It runs to the next symbol or to the next place that anything refers to. */
Extent unnamed_extent(const Section *section, uint32_t offset) {
    if (section->entry_size && section->bytes)
        return merged_extent(section, offset);
    const ElfSymbol *next = symbol_after(section->symbols, offset);
    uint32_t limit = next ? next->offset : section->size;
    const Anchor *anchor = FIRST_WITHIN(section->anchors, offset + 1ULL, limit);
    uint32_t end = anchor ? anchor->offset : limit;
    if (section->bytes) {
        /* A pointer into a string does not end it. */
        uint32_t text_end = offset + text_length(section->bytes + offset, limit - offset);
        if (text_end >= end && text_end < limit && !section->bytes[text_end] &&
            may_be_text(section, offset, text_end + 1))
            end = text_end + 1;
    }
    return (Extent){offset, section->is_writable ? end : before_own_address(section, offset, end)};
}

static bool table_entry(const Loader *loader, const Relocation *entry, uint32_t table, uint32_t *target) {
    if (!entry->type || entry->type->part != LB_PART_WORD || entry->symbol->section != loader->section ||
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

uint32_t symbol_end(const ElfSymbol *symbol) {
    const Section *section = symbol->section;
    if (symbol->size)
        return (uint32_t)MIN((uint64_t)symbol->offset + symbol->size, section->size);
    const ElfSymbol *next = symbol_after(section->symbols, symbol->offset);
    return next ? next->offset : section->size;
}

bool datum_ends_section(const Datum *datum) {
    return datum->start + datum->size == datum->section->size;
}

bool datum_may_change(const Datum *datum) {
    const Section *section = datum->section;
    int first = FIRST_FROM(section->anchors, datum->start);
    bool is_read_once = FIRST_FROM(section->anchors, datum->start + datum->size) == first + 1 &&
                        anchor_only_reads(&section->anchors.items[first]);
    return datum->is_writable && !(datum->scope == SCOPE_LITERAL && datum->bytes && is_read_once);
}

static uint32_t size_without_padding(const Datum *datum) {
    const Section *section = datum->section;
    uint32_t end = datum->start + datum->size, least = 1;
    uint32_t alignment = datum_ends_section(datum) ? SECTION_ALIGNMENT : MIN(end & -end, DATUM_ALIGNMENT);
    if (datum->is_string)
        least = text_length(datum->bytes, datum->size) + 1;
    if (datum->has_pointers)
        least =
            section->relocations.items[FIRST_FROM(section->relocations, end) - 1].offset + 4 - datum->start;
    uint32_t size = datum->size;
    while (size > least && datum->size - size + 1 < alignment && !datum_byte(datum, size - 1))
        size--;
    return size;
}

static bool is_indexed(const Section *section, Extent extent) {
    for (int i = FIRST_FROM(section->anchors, extent.start);
         i < section->anchors.count && section->anchors.items[i].offset < extent.end; i++)
        if (section->anchors.items[i].access.form == ACCESS_INDEXED)
            return true;
    return false;
}

/* A disassembler puts a function's literals in its file, under labels with no size, or in .late_rodata. They
 * go when C takes that file's place. */
static bool goes_with_function(const LbObject *object, const ElfSymbol *symbol) {
    const Section *section = symbol->section;
    return !section->is_writable && !section->is_code &&
           (strstr(section->name, "late_rodata") ||
            (!symbol->size && !symbol->is_in_function && object->functions.count == 1));
}

static DatumScope scope_of(const LbObject *object, const ElfSymbol *symbol) {
    if (!symbol || goes_with_function(object, symbol))
        return SCOPE_LITERAL;
    if (symbol->is_in_function || symbol->is_hidden)
        return symbol->is_in_function ? SCOPE_FUNCTION : SCOPE_FILE;
    /* Such as CodeWarrior's @12, where a disassembler made it global. */
    return symbol->is_anonymous ? SCOPE_LITERAL : SCOPE_LINKED;
}

Datum read_datum(const Loader *loader, const Section *section, Extent extent, const ElfSymbol *symbol) {
    Datum datum = {
        .name = symbol ? without_prefix(loader, symbol->c_name) : NULL,
        .scope = scope_of(loader->object, symbol),
        .is_anonymous = !symbol || symbol->is_anonymous,
        .bytes = section->bytes ? section->bytes + extent.start : NULL,
        .size = extent.end - extent.start,
        .is_writable = section->is_writable,
        .is_indexed = is_indexed(section, extent),
        .has_pointers = FIRST_WITHIN(section->relocations, extent.start, extent.end),
        .section = section,
        .start = extent.start,
        .loader = loader,
    };
    datum.is_string = datum.bytes && is_padded_string(datum.bytes, datum.size) &&
                      may_be_text(section, extent.start, extent.end);
    bool is_exact = symbol ? symbol->size && !symbol->is_measured : section->entry_size;
    datum.least_size = is_exact ? datum.size : size_without_padding(&datum);
    return datum;
}

bool datum_may_end_at(const Datum *datum, uint32_t size) {
    const Section *section = datum->section;
    int anchor = FIRST_FROM(section->anchors, datum->start + size);
    if (datum->scope == SCOPE_LINKED || anchor == section->anchors.count)
        return false;
    Anchor next = section->anchors.items[anchor];
    uint32_t at = size;
    while (at < datum->size && datum->start + at < next.offset && !datum_byte(datum, at))
        at++;
    return datum->start + at == next.offset && at - size < DATUM_ALIGNMENT && is_float_literal(next.access);
}

bool find_datum_before(const Ref *ref, int32_t addend, Datum *datum) {
    const Section *section = ref->datum->section;
    int64_t start = (int64_t)ref->datum->start + ref->addend - addend;
    const ElfSymbol *symbol = start < section->size ? symbol_before(section->symbols, start) : NULL;
    if (!symbol || symbol->offset != start)
        return false;
    *datum = read_datum(ref->datum->loader, section, (Extent){symbol->offset, symbol_end(symbol)}, symbol);
    return true;
}

Refs datum_pointers(Arena *arena, const Datum *datum) {
    Refs pointers = {0};
    if (!datum->has_pointers)
        return pointers;
    const Section *section = datum->section;
    Loader *loader = arena_copy(arena, datum->loader, sizeof *loader);
    loader->arena = arena;
    int end = FIRST_FROM(section->relocations, datum->start + datum->size);
    for (int i = FIRST_FROM(section->relocations, datum->start); i < end; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        Ref pointer = {.offset = relocation->offset - datum->start};
        resolve_relocation(loader, relocation, &pointer);
        pointer.is_relative |=
            !relocation->type || relocation->type->is_relative || relocation->type->part != LB_PART_WORD;
        PUSH(arena, pointers, pointer);
    }
    return pointers;
}
