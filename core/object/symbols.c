/* Indexes an object's symbols: their C names, their order in each section, and which are functions. */
#include "object/format.h"

static bool read_mark(const Format *format, const ElfSymbol *symbol, Mode *mode) {
    const char *name = symbol->name;
    if (!format->native_mark || name[0] != '$' || !name[1] || (name[2] && name[2] != '.'))
        return false;
    *mode = name[1] == format->native_mark    ? MODE_NATIVE
            : name[1] == format->foreign_mark ? MODE_FOREIGN
                                              : MODE_DATA;
    return true;
}

/* GCC's .LC0 and $LC0, CodeWarrior's @12, and markers such as .gcc2_compiled. */
static bool is_label(const ElfSymbol *symbol) {
    bool has_label_name = strchr(".$@", symbol->name[0]) || strcmp(symbol->name, "gcc2_compiled.") == 0;
    return symbol->is_section || !symbol->name[0] ||
           (has_label_name && symbol->is_local && symbol->section && !symbol->is_function);
}

const char *name_place(Arena *arena, const Section *section, uint32_t offset) {
    const char *stem = section->name + (section->name[0] == '.');
    return c_identifier(arena, arena_format(arena, "%s_%x", stem, offset));
}

ElfSymbol *invent_symbol(Arena *arena, LbObject *object, Section *section, uint32_t offset) {
    const char *name = names_claim(arena, &object->c_names, name_place(arena, section, offset));
    ElfSymbol *symbol = NEW(arena, ElfSymbol);
    *symbol = (ElfSymbol){name, name, section, offset, .is_local = true};
    PUSH(arena, section->symbols, (Placed){offset, symbol});
    return symbol;
}

static void place(Arena *arena, ElfSymbol *symbol) {
    Section *section = symbol->section;
    if (!section || symbol->offset > section->size)
        return;
    PUSH(arena, section->symbols, (Placed){symbol->offset, symbol});
    if (symbol->is_function && section->is_code && symbol->offset < section->size)
        PUSH(arena, section->functions, (Placed){symbol->offset, symbol});
}

/* GCC's frames.3 and CodeWarrior's frames$12 are static locals. */
static size_t length_before_serial(const ElfSymbol *symbol) {
    size_t length = strcspn(symbol->name, ".$");
    bool is_data = symbol->is_local && symbol->section && !symbol->section->is_code;
    return is_data && symbol->name[length] ? length : 0;
}

static const char *wanted_name(Arena *arena, const ElfSymbol *symbol) {
    int length = (int)length_before_serial(symbol);
    const char *name = length ? arena_format(arena, "%.*s", length, symbol->name) : symbol->name;
    return length && strcmp(name, "CSWTCH") == 0 ? "switch_values" : c_identifier(arena, name);
}

/* Globals claim their names first, then statics, then static locals and names that had to be respelled. */
static int claim_order(const ElfSymbol *symbol) {
    return !is_c_identifier(symbol->name) || symbol->is_in_function ? 2 : symbol->is_local;
}

static void name_symbol(Arena *arena, LbObject *object, ElfSymbol *symbol) {
    /* IDO also lists a static that was declared ahead of its definition as undefined. */
    bool keeps_name = symbol->is_hidden && !symbol->is_in_function;
    symbol->c_name = keeps_name ? names_enter(arena, &object->c_names, symbol->name)->name
                                : names_claim(arena, &object->c_names, wanted_name(arena, symbol));
    symbol->is_in_function |= length_before_serial(symbol) > 0;
    /* A function of the object is a row too, whose C defines it under the respelled name. */
    bool is_own_function = symbol->section && symbol->section->is_code;
    symbol->is_anonymous |= symbol->is_in_function || (!is_own_function && !is_c_identifier(symbol->name));
    place(arena, symbol);
}

static void name_symbols(Arena *arena, LbObject *object, ElfSymbol *symbols, int count) {
    VEC(ElfSymbol *) waiting[3] = {0};
    for (ElfSymbol *symbol = symbols; count--; symbol++) {
        Mode mode;
        if (symbol->section && read_mark(object->isa->format, symbol, &mode)) {
            PUSH(arena, symbol->section->marks, (Mark){symbol->offset, mode});
        } else if (!is_label(symbol)) {
            int order = claim_order(symbol);
            PUSH(arena, waiting[order], symbol);
        }
    }
    for (int order = 0; order < COUNT(waiting); order++)
        EACH (i, waiting[order])
            name_symbol(arena, object, waiting[order].items[i]);
}

/* At one offset the best name comes last, where a search for the covering symbol lands. */
static int compare_placed(const void *a, const void *b) {
    const ElfSymbol *left = ((const Placed *)a)->symbol, *right = ((const Placed *)b)->symbol;
    if (left->offset != right->offset)
        return compare_offsets(a, b);
    if (left->is_untyped != right->is_untyped)
        return right->is_untyped - left->is_untyped;
    if (!left->size != !right->size)
        return left->size ? 1 : -1;
    return right->index - left->index;
}

static void sort_section(Section *section) {
    SORT_BY(section->marks, compare_offsets);
    SORT_BY(section->symbols, compare_placed);
    SORT_BY(section->functions, compare_placed);
}

/* Hand-written assembly may give no symbol a type. Its labels are then its functions, until they turn out
 * to be inside one. Where pools have labels too, only the global ones are. */
static void promote_labels(Arena *arena, const Format *format, Section *section) {
    EACH (i, section->symbols) {
        ElfSymbol *symbol = section->symbols.items[i].symbol;
        if (!symbol->is_untyped || (symbol->is_local && format->native_mark) ||
            symbol->offset >= section->size ||
            section_mode_at(section, symbol->offset, MODE_NATIVE) == MODE_DATA)
            continue;
        symbol->is_function = true;
        PUSH(arena, section->functions, section->symbols.items[i]);
    }
}

static void sort_sections(LbObject *object) {
    EACH (i, object->sections)
        sort_section(&object->sections.items[i]);
}

/* Those that the ELF table has too are left out. A function is listed by its place, as it is once the
 * object is stripped. */
static void add_hidden_symbols(Arena *arena, LbObject *object) {
    int kept = 0;
    EACH (i, object->hidden) {
        ElfSymbol symbol = object->hidden.items[i];
        if (!ITEM_AT(symbol.section->symbols, symbol.offset))
            object->hidden.items[kept++] = symbol;
    }
    object->hidden.count = kept;
    name_symbols(arena, object, object->hidden.items, kept);
    EACH (i, object->hidden) {
        ElfSymbol *symbol = &object->hidden.items[i];
        if (symbol->is_function)
            symbol->name = name_place(arena, symbol->section, symbol->offset);
    }
    sort_sections(object);
}

static void gather_anchors(Arena *arena, const Section *from) {
    EACH (i, from->relocations) {
        const Relocation *relocation = &from->relocations.items[i];
        Section *to = relocation->symbol->section;
        if (!to || relocation->symbol->c_name || !relocation->type || relocation->is_interior ||
            relocation->type->is_relative || relocation->type->part == LB_PART_HIGH ||
            relocation->type->part == LB_PART_UPPER)
            continue;
        int64_t offset = relocation->symbol->offset;
        if (relocation->symbol->is_section)
            offset += relocation->addend;
        const ElfSymbol *table =
            ITEM_AT(to->symbols, offset) ? NULL : static_just_above(to, offset, relocation->access);
        PUSH(arena, to->anchors,
             (Anchor){table ? table->offset : (uint32_t)offset, relocation->access,
                      symbol_before(from->functions, relocation->offset)});
    }
}

static int compare_anchors(const void *a, const void *b) {
    int order = compare_offsets(a, b);
    return order ? order : (int)((const Anchor *)a)->access.form - (int)((const Anchor *)b)->access.form;
}

static void sort_anchors(Arena *arena, LbObject *object) {
    bool is_old_gcc = false;
    EACH (i, object->symbols)
        is_old_gcc |= strcmp(object->symbols.items[i].name, ".gcc2_compiled.") == 0;
    EACH (i, object->sections) {
        Section *section = &object->sections.items[i];
        SORT_BY(section->anchors, compare_anchors);
        if (is_old_gcc) {
            anchor_dead_pools(arena, section);
            SORT_BY(section->anchors, compare_anchors);
        }
    }
}

/* IDO alone gives the symbol of a section a size. */
static void cover_if_stripped(Arena *arena, LbObject *object) {
    EACH (i, object->symbols) {
        const ElfSymbol *symbol = &object->symbols.items[i];
        if (symbol->is_section && symbol->size && symbol->section && !symbol->section->is_code &&
            strncmp(symbol->section->name, ".lit", strlen(".lit")) != 0) {
            cover_stripped_statics(arena, object, symbol->section);
            sort_section(symbol->section);
        }
    }
}

static void list_functions(Arena *arena, LbObject *object) {
    EACH (s, object->sections)
        EACH (i, object->sections.items[s].functions)
            PUSH(arena, object->functions, object->sections.items[s].functions.items[i].symbol);
    object->listed = NEW_ARRAY(arena, LbFunctionSymbol, object->functions.count);
    EACH (i, object->functions) {
        const ElfSymbol *symbol = object->functions.items[i];
        uint32_t size = symbol->size ? symbol->size : piece_end(symbol) - symbol->offset;
        object->listed[i] = (LbFunctionSymbol){symbol->name, size, symbol->is_local, symbol->c_name};
    }
}

void object_index(Arena *arena, LbObject *object) {
    name_symbols(arena, object, object->symbols.items, object->symbols.count);
    sort_sections(object);
    bool lists_statics = read_hidden_symbols(arena, object);
    add_hidden_symbols(arena, object);
    EACH (i, object->sections) {
        Section *section = &object->sections.items[i];
        if (section->is_code && !section->functions.count)
            promote_labels(arena, object->isa->format, section);
        demote_labels(object, section);
        gather_anchors(arena, section);
    }
    sort_anchors(arena, object);
    if (!lists_statics)
        cover_if_stripped(arena, object);
    EACH (i, object->sections)
        measure_statics(arena, &object->sections.items[i]);
    /* Where code holds data too, what no symbol covers may be a pool. */
    for (int i = 0; i < object->sections.count && !object->isa->format->native_mark; i++) {
        Section *section = &object->sections.items[i];
        if (section->is_code) {
            add_unnamed_functions(arena, object, section);
            sort_section(section);
        }
    }
    list_functions(arena, object);
}
