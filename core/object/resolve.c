/* Decides what an address means. Assemblers write a static as section + offset, so the name is
 * found again here; an address near two symbols keeps both spellings, as aliases. */
#include "object/resolve.h"

/* How many symbols on each side of an address it may have been written against. */
enum { NEIGHBOURS = 4, WORD_ALIGNMENT = 4 };

const char *without_prefix(const Loader *loader, const char *name) {
    size_t length = loader->prefix ? strlen(loader->prefix) : 0;
    return length && strncmp(name, loader->prefix, length) == 0 && name[length] ? name + length : name;
}

static void set_datum(const Loader *loader, Datum datum, Ref *ref) {
    ref->datum = arena_copy(loader->arena, &datum, sizeof datum);
    ref->data = datum.is_writable || datum.has_pointers ? NULL : datum.bytes;
    ref->size = datum.size;
}

/* Statics of two candidates in one batch are never one. */
static const ElfSymbol *joined_to(const Loader *loader, const ElfSymbol *symbol, bool is_named) {
    const ElfSymbol *before = static_joined_to(symbol, loader->section, loader->function->address, is_named);
    return before && (without_prefix(loader, before->c_name) == before->c_name) ==
                         (without_prefix(loader, symbol->c_name) == symbol->c_name)
               ? before
               : NULL;
}

static uint32_t joined_end(const Loader *loader, const ElfSymbol *symbol) {
    if (joined_to(loader, symbol, false))
        return symbol_end(symbol);
    const ElfSymbol *next;
    while ((next = symbol_after(symbol->section->symbols, symbol->offset)) && joined_to(loader, next, false))
        symbol = next;
    return symbol_end(symbol);
}

static void name_symbol(const Loader *loader, const ElfSymbol *symbol, int64_t addend, Ref *ref) {
    for (const ElfSymbol *before = joined_to(loader, symbol, true); before;
         before = joined_to(loader, symbol, false)) {
        addend += symbol->offset - before->offset;
        symbol = before;
    }
    const Section *section = symbol->section;
    ref->kind = REF_SYMBOL;
    ref->name = without_prefix(loader, symbol->c_name);
    ref->addend = (int32_t)addend;
    ref->is_code = symbol->is_function || ref->part == LB_PART_CALL;
    /* A jump into another function's epilogue is no call, whatever its label says. */
    ref->is_anonymous = symbol->is_anonymous ||
                        (ref->part == LB_PART_CALL && section && section->is_code && !symbol->is_foreign &&
                         closes_anothers_frame(loader->object, section, symbol->offset));
    if (section && !ref->is_code && symbol->offset < section->size)
        set_datum(loader,
                  read_datum(loader, section, (Extent){symbol->offset, joined_end(loader, symbol)}, symbol),
                  ref);
    if (!ref->data)
        ref->size = symbol->size;
}

static void add_aliases(const Loader *loader, const Section *section, int64_t offset, Ref *ref) {
    int after = offset < 0 ? 0 : FIRST_AFTER(section->symbols, offset);
    for (int i = MAX(after - NEIGHBOURS, 0); i < MIN(after + NEIGHBOURS, section->symbols.count); i++) {
        const ElfSymbol *symbol = section->symbols.items[i].symbol;
        /* A function is only ever named for its own address. */
        if (symbol->is_anonymous || (section->is_code && symbol->offset != offset))
            continue;
        Alias alias = {without_prefix(loader, symbol->c_name), (int32_t)(offset - symbol->offset)};
        if (alias.name != ref->name)
            PUSH(loader->arena, ref->aliases, alias);
    }
}

static const char *invent_name(const Loader *loader, const Section *section, uint32_t offset) {
    const char *name = name_place(loader->arena, section, offset);
    while (name_table_find(&loader->object->c_names, name))
        name = arena_format(loader->arena, "%s_", name);
    return name;
}

static void resolve_unnamed(const Loader *loader, const Section *section, Extent extent, int64_t offset,
                            Ref *ref) {
    Datum datum = read_datum(loader, section, extent, NULL);
    datum.name = invent_name(loader, section, extent.start);
    set_datum(loader, datum, ref);
    ref->addend = (int32_t)(offset - extent.start);
    ref->kind = ref->data ? REF_DATA : REF_SYMBOL;
    ref->name = ref->data ? NULL : datum.name;
    ref->is_anonymous = !ref->data;
}

static bool is_padding(const Section *section, uint32_t from, uint32_t to) {
    int gap = (int)MIN(to - from, WORD_ALIGNMENT);
    return gap < WORD_ALIGNMENT && (!section->bytes || !read_unsigned(section->bytes + from, gap, false));
}

/* A global keeps its own symbol in a relocation, so a place inside one means a static nearby. And a
 * static local that nothing else points into must be reached from here. */
static bool is_meant_instead(const ElfSymbol *covering, const ElfSymbol *next, int64_t offset) {
    if (!next || !next->is_local || offset == covering->offset ||
        next->offset - offset > MAX(next->size, WORD_ALIGNMENT))
        return false;
    const Section *section = next->section;
    return !covering->is_local ||
           (next->is_in_function && !next->is_hidden &&
            FIRST_AFTER(section->anchors, offset) == FIRST_FROM(section->anchors, symbol_end(next)));
}

/* The symbol that an offset was most likely written against, or NULL if it is in unnamed data. */
static const ElfSymbol *nearest_symbol(const Section *section, int64_t offset) {
    const ElfSymbol *before = symbol_before(section->symbols, offset),
                    *next = symbol_after(section->symbols, offset);
    if (next)
        next = symbol_before(section->symbols, next->offset);
    if (offset < 0)
        return next && next->offset == 0 ? next : NULL;
    if (!before)
        return NULL;
    uint32_t end = symbol_end(before);
    if (offset < end)
        return is_meant_instead(before, next, offset) ? next : before;
    if (!next)
        return end == section->size || offset >= section->size ? before : NULL;
    return !is_padding(section, end, next->offset) ? NULL : offset == end ? before : next;
}

/* Where the thing starts that an offset belongs to, when the offset itself starts nothing. */
static uint32_t anchor_before(const Section *section, int64_t offset) {
    uint32_t last_byte = offset < 0 || !section->size ? 0 : (uint32_t)MIN(offset, section->size - 1);
    int anchor = FIRST_AFTER(section->anchors, last_byte);
    uint32_t start = anchor ? section->anchors.items[anchor - 1].offset : 0;
    return offset >= section->size || offset < unnamed_extent(section, start).end ? start : last_byte;
}

/* An index that starts inside a literal belongs to the table after it. */
static const ElfSymbol *table_after_literal(const Section *section, int64_t offset, Access access) {
    const ElfSymbol *next = symbol_after(section->symbols, offset);
    if (access.form != ACCESS_INDEXED || !next || !next->is_hidden)
        return NULL;
    bool starts_text = offset >= 0 && section->bytes && text_length(section->bytes + offset, 1) &&
                       !(offset && text_length(section->bytes + offset - 1, 1));
    return starts_text ? NULL : next;
}

/* In a batch, an index less a constant may land in another candidate's data, and so may a literal. */
static const ElfSymbol *own_symbol_after(const Loader *loader, const Section *section, int64_t offset) {
    const ElfSymbol *next = symbol_after(section->symbols, offset);
    return next && without_prefix(loader, next->c_name) != next->c_name ? next : NULL;
}

static void resolve_data(const Loader *loader, const Section *section, int64_t offset, Access access,
                         Ref *ref) {
    uint32_t inside = anchor_before(section, offset);
    if (offset == inside && read_jump_table(loader, section, inside, ref))
        return;
    const ElfSymbol *symbol = static_indexed_from_below(section, offset, access);
    symbol = symbol ? symbol : static_beyond(section, offset, access);
    symbol = symbol ? symbol : nearest_symbol(section, offset);
    symbol = symbol ? symbol : table_after_literal(section, offset, access);
    /* IDO's float literals follow the last static, whose end is not known. */
    if (symbol && symbol->is_hidden && !section->is_writable && is_float_literal(access) &&
        offset == inside && (offset > symbol->offset || symbol->is_anonymous))
        symbol = NULL;
    if (symbol && loader->prefix && without_prefix(loader, symbol->c_name) == symbol->c_name)
        symbol = own_symbol_after(loader, section, offset);
    if (symbol)
        name_symbol(loader, symbol, offset - symbol->offset, ref);
    else
        resolve_unnamed(loader, section, unnamed_extent(section, inside), offset, ref);
    add_aliases(loader, section, offset, ref);
}

static bool is_inside(const Loader *loader, const Section *section, int64_t offset) {
    const LbFunction *function = loader->function;
    /* A real function may lie between the pieces of another. */
    return section == loader->section && offset > function->address &&
           offset < (int64_t)function->address + function->size &&
           (!ITEM_AT(section->functions, offset) || closes_anothers_frame(loader->object, section, offset));
}

static void resolve_uncovered(const Loader *loader, const Section *section, int64_t offset, Ref *ref) {
    if (ref->part != LB_PART_CALL && offset >= 0 && offset < section->size &&
        section_mode_at(section, (uint32_t)offset, MODE_NATIVE) == MODE_DATA) {
        resolve_unnamed(loader, section, unnamed_extent(section, (uint32_t)offset), offset, ref);
        return;
    }
    ref->kind = REF_SYMBOL;
    ref->name = invent_name(loader, section, (uint32_t)offset);
    ref->is_code = ref->part == LB_PART_CALL;
    ref->is_anonymous = true;
}

void resolve_code(const Loader *loader, const Section *section, int64_t offset, Ref *ref) {
    uint32_t mode_bit = loader->object->isa->format->mode_bit;
    int64_t place = offset & ~(int64_t)mode_bit;
    if (is_inside(loader, section, place)) {
        ref->kind = REF_LABEL;
        ref->addend = (int32_t)(offset - loader->function->address);
        return;
    }
    if (ref->part != LB_PART_CALL && offset > 0 && offset < section->size &&
        read_jump_table(loader, section, (uint32_t)offset, ref))
        return;
    const ElfSymbol *symbol = symbol_before(section->symbols, place);
    if (!symbol || (place >= symbol_end(symbol) && place != symbol->offset)) {
        resolve_uncovered(loader, section, offset, ref);
        return;
    }
    /* The linker sets the mode bit in a function's address, so it is no part of the addend. */
    bool has_mode_bit = symbol->is_function && !symbol->is_foreign && ref->part != LB_PART_CALL;
    name_symbol(loader, symbol, offset - symbol->offset - (has_mode_bit ? mode_bit : 0), ref);
    add_aliases(loader, section, place, ref);
}

void resolve_relocation(const Loader *loader, const Relocation *relocation, Ref *ref) {
    const ElfSymbol *symbol = relocation->symbol;
    const Section *section = symbol->section;
    int64_t offset = (int64_t)symbol->offset + relocation->addend;
    bool in_data = section && !section->is_code && symbol->offset < section->size;
    if (symbol->c_name && !is_inside(loader, section, offset)) {
        /* Disassemblers give jump tables names. */
        if (in_data && !relocation->addend && read_jump_table(loader, section, symbol->offset, ref))
            return;
        name_symbol(loader, symbol, relocation->addend, ref);
        if (in_data)
            add_aliases(loader, section, offset, ref);
    } else if (in_data && !symbol->is_section) {
        if (relocation->addend || !read_jump_table(loader, section, symbol->offset, ref))
            resolve_unnamed(loader, section, unnamed_extent(section, symbol->offset), offset, ref);
    } else if (section && section->is_code) {
        resolve_code(loader, section, offset, ref);
    } else if (section) {
        resolve_data(loader, section, offset, relocation->access, ref);
    } else {
        ref->is_anonymous = true;
        ref->name = arena_format(loader->arena, "absolute_%x", (uint32_t)offset);
    }
}
