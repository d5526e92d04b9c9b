/* Functions are compared by the scorer, which sees through relocations. All else is compared as bytes. */
#include "project/image.h"

#include "compile/compile.h"

#include <gelf.h>
#include <stdlib.h>

enum { WORD = 4, MAX_ALIGNMENT = 1 << 16, MAX_ZEROS = 256 << 20 };

static const char *const area_names[AREA_COUNT] = {"code between its functions", "read-only data", "data",
                                                   "zeroed data"};

static void add_zeros(Text *area, size_t count) {
    text_append(area, arena_alloc(area->arena, count + 1), count);
}

static void align(Text *area, size_t alignment) {
    add_zeros(area, (alignment - area->length % alignment) % alignment);
}

/* AREA_COUNT for a section that is no part of the program. */
static Area area_of(const GElf_Shdr *header, const char *name) {
    bool has_bytes = header->sh_type == SHT_PROGBITS && !starts_with(name ? name : "", ".eh_frame");
    if (!(header->sh_flags & SHF_ALLOC) || !header->sh_size || (!has_bytes && header->sh_type != SHT_NOBITS))
        return AREA_COUNT;
    if (!has_bytes)
        return AREA_ZEROS;
    if (header->sh_flags & SHF_EXECINSTR)
        return AREA_CODE;
    return header->sh_flags & SHF_WRITE ? AREA_VARIABLES : AREA_CONSTANTS;
}

/* Returns where each section of code starts, plus one; 0 for the others. */
static size_t *lay_sections(LaidImage *image, Elf *elf, size_t count) {
    size_t *starts = NEW_ARRAY(image->arena, size_t, count), names = 0;
    (void)elf_getshdrstrndx(elf, &names);
    int code_sections = 0;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const Elf_Data *data = elf_getdata(section, NULL);
        Area kind = data && gelf_getshdr(section, &header)
                        ? area_of(&header, elf_strptr(elf, names, header.sh_name))
                        : AREA_COUNT;
        if (kind == AREA_COUNT)
            continue;
        Text *area = &image->areas[kind];
        align(area, MIN(MAX(header.sh_addralign, 1), MAX_ALIGNMENT));
        starts[elf_ndxscn(section)] = kind == AREA_CODE ? area->length + 1 : 0;
        code_sections += kind == AREA_CODE;
        if (data->d_buf)
            text_append(area, data->d_buf, data->d_size);
        else
            add_zeros(area, MIN(data->d_size, MAX_ZEROS));
    }
    image->is_scattered |= code_sections > 1;
    return starts;
}

static void lay_function(LaidImage *image, const LbObject *object, const char *name, size_t offset,
                         bool is_local) {
    const char *error;
    int index = object_find_function(object, name);
    const LbFunction *function =
        index < 0 ? NULL : lb_function_load(image->arena, object, (size_t)index, NULL, &error);
    if (function && offset + lb_function_bytes(function) <= image->areas[AREA_CODE].length)
        PUSH(image->arena, image->functions, (LaidFunction){name, function, offset, is_local});
}

static void lay_symbols(LaidImage *image, const LbObject *object, Elf *elf, Elf_Scn *table,
                        const size_t *starts, size_t section_count) {
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &header) || header.sh_type != SHT_SYMTAB)
        return;
    for (int index = 0; gelf_getsym(elf_getdata(table, NULL), index, &symbol); index++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        if (!name || !name[0])
            continue;
        name = arena_string(image->arena, name);
        if (!is_local && symbol.st_shndx == SHN_UNDEF)
            PUSH(image->arena, image->undefined, name);
        else if (!is_local)
            PUSH(image->arena, image->defined, name);
        if (symbol.st_shndx < section_count && starts[symbol.st_shndx])
            lay_function(image, object, name, starts[symbol.st_shndx] - 1 + (symbol.st_value & ~1u),
                         is_local);
    }
}

static int compare_laid(const void *left_item, const void *right_item) {
    const LaidFunction *left = left_item, *right = right_item;
    return left->offset != right->offset ? (left->offset > right->offset) - (left->offset < right->offset)
                                         : strcmp(left->name, right->name);
}

void image_add(LaidImage *image, Bytes bytes) {
    const char *error;
    const LbObject *object = lb_object_open(image->arena, bytes.data, bytes.size, &error);
    for (int area = 0; area < AREA_COUNT; area++)
        image->areas[area].arena = image->arena;
    (void)elf_version(EV_CURRENT);
    Elf *elf = elf_memory(arena_copy(image->arena, bytes.data, bytes.size), bytes.size);
    size_t section_count = 0;
    (void)elf_getshdrnum(elf, &section_count);
    const size_t *starts = lay_sections(image, elf, section_count);
    for (Elf_Scn *table = elf_nextscn(elf, NULL); table; table = elf_nextscn(elf, table))
        lay_symbols(image, object, elf, table, starts, section_count);
    (void)elf_end(elf);
    SORT_BY(image->functions, compare_laid);
}

static const LaidFunction *image_find(const LaidImage *image, const char *function) {
    EACH (index, image->functions)
        if (!strcmp(image->functions.items[index].name, function))
            return &image->functions.items[index];
    return NULL;
}

Names functions_differing(Arena *arena, Bytes wanted, Bytes built, bool counts_absent) {
    LaidImage original = {.arena = arena}, other = {.arena = arena};
    const char *error;
    image_add(&original, wanted);
    if (built.data && lb_object_open(arena, built.data, built.size, &error))
        image_add(&other, built);
    Names names = {0};
    EACH (index, original.functions) {
        const LaidFunction *function = &original.functions.items[index],
                           *own = image_find(&other, function->name);
        if (own ? lb_score(function->function, own->function).score > 0 : counts_absent)
            PUSH(arena, names, function->name);
    }
    return names;
}

static const char *function_difference(Arena *arena, const LaidFunction *before, const LaidImage *after,
                                       bool has_order) {
    const LaidFunction *same = image_find(after, before->name);
    /* asm-processor gives IDO's statics their symbols, and a file with no stub left no longer goes through
     * it. */
    if (!same)
        return before->is_local && has_order ? NULL : arena_format(arena, "%s is gone", before->name);
    if (lb_score(before->function, same->function).score)
        return arena_format(arena, "%s compiles to other code", before->name);
    if (same->is_local && !before->is_local)
        return arena_format(arena, "%s is no longer global", before->name);
    if (has_order && same->offset != before->offset)
        return arena_format(arena, "%s moves by %ld bytes", before->name,
                            (long)same->offset - (long)before->offset);
    return NULL;
}

/* What follows an object starts on a word, so zeros up to there make no difference. */
static bool same_area(Text left, Text right) {
    if ((left.length + WORD - 1) / WORD != (right.length + WORD - 1) / WORD)
        return false;
    for (size_t index = 0; index < MAX(left.length, right.length); index++)
        if ((index < left.length ? left.chars[index] : 0) != (index < right.length ? right.chars[index] : 0))
            return false;
    return true;
}

/* Of the code, what is left without the functions that both images name. */
static Text area_apart(const LaidImage *image, Area area, const LaidImage *other) {
    Text rest = image->areas[area];
    if (area != AREA_CODE || !rest.length)
        return rest;
    rest.chars = arena_copy(image->arena, rest.chars, rest.length);
    EACH (index, image->functions) {
        const LaidFunction *laid = &image->functions.items[index];
        if (image_find(other, laid->name))
            memset(rest.chars + laid->offset, 0, lb_function_bytes(laid->function));
    }
    return rest;
}

const char *image_difference(const LaidImage *before, const LaidImage *after) {
    Arena *arena = after->arena;
    bool has_order = !before->is_scattered && !after->is_scattered;
    EACH (index, before->functions) {
        const char *difference =
            function_difference(arena, &before->functions.items[index], after, has_order);
        if (difference)
            return difference;
    }
    for (Area area = has_order ? AREA_CODE : AREA_CONSTANTS; area < AREA_COUNT; area++)
        if (!same_area(area_apart(before, area, after), area_apart(after, area, before)))
            return arena_format(arena, "the %s changes", area_names[area]);
    EACH (index, after->undefined) {
        const char *name = after->undefined.items[index];
        if (names_find(before->undefined, name) < 0 && names_find(after->defined, name) < 0)
            return arena_format(arena, "%s is no longer defined", name);
    }
    return NULL;
}
