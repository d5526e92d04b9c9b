/* Adds an ELF file's DWARF to a symbol map. Only what a unit declares at file scope is read: never a
 * function's locals, and never a line table. */
#include "object/dwarf.h"
#include "object/elf.h"

#include <elfutils/libdwelf.h>

enum { MAX_DEBUG_BYTES = 1 << 30 };

/* ---- The file ---- */

/* The name with no regard to compression: "debug_info" for both .debug_info and .zdebug_info. */
static const char *debug_name(Elf *elf, Elf_Scn *section, bool *is_gnu_packed) {
    size_t names;
    GElf_Shdr header;
    const char *name = elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(section, &header)
                           ? elf_strptr(elf, names, header.sh_name)
                           : NULL;
    *is_gnu_packed = name && strncmp(name, ".zdebug", strlen(".zdebug")) == 0;
    return name && *name ? name + 1 + *is_gnu_packed : "";
}

static bool unpack_sections(Elf *elf) {
    uint64_t total = 0;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Chdr packed;
        bool is_gnu;
        debug_name(elf, section, &is_gnu);
        if (is_gnu)
            packed.ch_size = (uint64_t)dwelf_scn_gnu_compressed_size(section);
        else if (!gelf_getchdr(section, &packed))
            continue;
        total += MIN(packed.ch_size, (uint64_t)MAX_DEBUG_BYTES + 1);
        if (total > MAX_DEBUG_BYTES || (is_gnu ? elf_compress_gnu : elf_compress)(section, 0, 0) < 0)
            return false;
    }
    return true;
}

/* -fdebug-types-section gives each type a section of its own, for the linker to join. libdw reads only
 * the first of a name that is in no group. The one in no group goes first, since offsets count from it. */
static void join_sections(Arena *arena, Elf *elf, const char *name) {
    Text joined = {.arena = arena};
    VEC(Elf_Scn *) sections = {0};
    for (int grouped = 0; grouped < 2; grouped++)
        for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
            GElf_Shdr header;
            bool is_gnu;
            if (strcmp(debug_name(elf, section, &is_gnu), name) != 0 || !gelf_getshdr(section, &header) ||
                ((header.sh_flags & SHF_GROUP) != 0) != grouped)
                continue;
            Elf_Data *data = elf_getdata(section, NULL);
            if (!data || !data->d_buf || joined.length + data->d_size > MAX_DEBUG_BYTES)
                continue;
            text_append(&joined, data->d_buf, data->d_size);
            PUSH(arena, sections, section);
        }
    EACH (i, sections) {
        GElf_Shdr header;
        Elf_Data *data = elf_getdata(sections.items[i], NULL);
        data->d_buf = joined.chars;
        data->d_size = joined.length;
        gelf_getshdr(sections.items[i], &header);
        header.sh_flags &= ~(GElf_Xword)SHF_GROUP;
        gelf_update_shdr(sections.items[i], &header);
    }
}

/* The offsets between debug sections are all words, whatever the ISA calls their relocation. libdwfl
 * would do this, but only for the ISAs that it has a back end for. */
static void relocate_section(Elf *elf, Elf_Scn *table, const GElf_Shdr *header, bool big_endian) {
    GElf_Shdr target_header;
    Elf_Scn *target = elf_getscn(elf, header->sh_info);
    if (!gelf_getshdr(target, &target_header) || target_header.sh_flags & SHF_ALLOC)
        return;
    Elf_Data *entries = elf_getdata(table, NULL), *bytes = elf_getdata(target, NULL);
    Elf_Data *symbols = elf_getdata(elf_getscn(elf, header->sh_link), NULL);
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int i = 0;
         bytes && bytes->d_buf && read_relocation_entry(entries, i, header->sh_type == SHT_RELA, &entry); i++)
        if (GELF_R_TYPE(entry.r_info) && entry.r_offset + 4 <= bytes->d_size &&
            gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol)) {
            uint8_t *word = (uint8_t *)bytes->d_buf + entry.r_offset;
            uint32_t amount = (uint32_t)symbol.st_value + (uint32_t)entry.r_addend;
            write_unsigned(word, 4, big_endian, read_unsigned(word, 4, big_endian) + amount);
        }
}

static void relocate(Elf *elf, bool big_endian) {
    for (Elf_Scn *table = elf_nextscn(elf, NULL); table; table = elf_nextscn(elf, table)) {
        GElf_Shdr header;
        if (gelf_getshdr(table, &header) && (header.sh_type == SHT_REL || header.sh_type == SHT_RELA))
            relocate_section(elf, table, &header, big_endian);
    }
}

/* ---- Its units ---- */

/* An entry with no type at all is what an assembler or -g1 writes. A copy of an inlined or cloned
 * function may lack parameters, and one with a linkage name is not the symbol of its own name. */
static bool declares_symbol(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    const char *name = dwarf_diename(die);
    const char *linked_as = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    return name && (!linked_as || strcmp(linked_as, name) == 0) &&
           !dwarf_hasattr(die, DW_AT_abstract_origin) &&
           (dwarf_hasattr_integrate(die, DW_AT_type) || dwarf_hasattr_integrate(die, DW_AT_prototyped));
}

static void read_declaration(LbMap *map, Unit *unit, Dwarf_Die *die) {
    int tag = dwarf_tag(die);
    if ((tag == DW_TAG_variable || tag == DW_TAG_subprogram) && declares_symbol(die)) {
        const Type *type = unit_read_type(unit, die);
        /* GCC 2 describes `extern T a[]` as having one element. */
        if (type && type->kind == TYPE_ARRAY && type->length == 1 && dwarf_hasattr(die, DW_AT_declaration))
            type = type_array(unit->arena, type->target, 0);
        map_declare(map, unit->arena, c_identifier(unit->arena, dwarf_diename(die)),
                    type && type->kind != TYPE_VOID ? type : NULL);
    } else if ((tag == DW_TAG_structure_type || tag == DW_TAG_union_type) && dwarf_diename(die)) {
        const Type *type = unit_read_type(unit, die);
        if (type && type->record && type->record->is_complete)
            map_define(map, unit->arena, (Draft *)type->record);
    }
}

static bool read_unit(LbMap *map, Unit *unit, Dwarf_Die *root) {
    Dwarf_Die die;
    if (dwarf_srclang(root) == DW_LANG_Mips_Assembler)
        return true;
    EACH_CHILD (die, root)
        if (dwarf_tag(&die) == DW_TAG_typedef)
            unit_note_typedef(unit, &die);
    int status = dwarf_child(root, &die);
    for (; status == 0; status = dwarf_siblingof(&die, &die))
        read_declaration(map, unit, &die);
    return status > 0;
}

static const char *read_units(void *map, Dwarf *dwarf) {
    bool big_endian = elf_getident(dwarf_getelf(dwarf), NULL)[EI_DATA] == ELFDATA2MSB;
    Arena *scratch = lb_arena_new();
    Dwarf_CU *at = NULL;
    Dwarf_Die root;
    int status = 0;
    while (status == 0 && (status = dwarf_get_units(dwarf, at, &at, NULL, NULL, &root, NULL)) == 0) {
        Unit unit = {.arena = scratch, .big_endian = big_endian};
        status = root.addr && read_unit(map, &unit, &root) ? 0 : -1;
        arena_reset(scratch);
    }
    lb_arena_free(scratch);
    return status < 0 ? "truncated or damaged DWARF" : NULL;
}

typedef struct {
    Arena *arena;
    VEC(LbSplitUnit) units;
} Splits;

static const char *string_of(Arena *arena, Dwarf_Die *die, unsigned name, const char *fallback) {
    Dwarf_Attribute attribute;
    const char *text = dwarf_formstring(dwarf_attr(die, name, &attribute));
    return text ? arena_string(arena, text) : fallback;
}

static const char *list_splits(void *context, Dwarf *dwarf) {
    Splits *splits = context;
    Arena *arena = splits->arena;
    Dwarf_Die root;
    uint8_t kind;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, &kind, &root, NULL) == 0;) {
        LbSplitUnit unit = {0};
        if ((kind != DW_UT_skeleton && kind != DW_UT_split_compile) ||
            dwarf_cu_info(at, NULL, NULL, NULL, NULL, &unit.id, NULL, NULL) != 0)
            continue;
        if (kind == DW_UT_skeleton) {
            unit.file =
                string_of(arena, &root, DW_AT_dwo_name, string_of(arena, &root, DW_AT_GNU_dwo_name, ""));
            unit.folder = string_of(arena, &root, DW_AT_comp_dir, ".");
        }
        PUSH(arena, splits->units, unit);
    }
    return NULL;
}

/* Returns what is wrong, or NULL. */
typedef const char *DwarfReader(void *context, Dwarf *dwarf);

static const char *read_file(Arena *arena, Elf *elf, DwarfReader *reader, void *context) {
    static const char *const joined[] = {"debug_info", "debug_types", "debug_info.dwo", "debug_types.dwo"};
    GElf_Ehdr header;
    if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &header))
        return "not an ELF file";
    if (header.e_ident[EI_CLASS] != ELFCLASS32)
        return "not a 32-bit ELF file: compile the headers with a compiler for the project's processor";
    if (!unpack_sections(elf))
        return "compressed debug sections are damaged, or hold more than 1 GiB";
    if (header.e_type == ET_REL) {
        relocate(elf, header.e_ident[EI_DATA] == ELFDATA2MSB);
        for (int i = 0; i < COUNT(joined); i++)
            join_sections(arena, elf, joined[i]);
    }
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return "no DWARF: compile it with -g";
    const char *error = reader(context, dwarf);
    (void)dwarf_end(dwarf);
    return error;
}

static const char *read_image(const void *bytes, size_t size, DwarfReader *reader, void *context) {
    if (size > MAX_OBJECT_BYTES)
        return "the file is larger than 1 GiB";
    /* Relocating writes to the image. */
    Arena *copy = lb_arena_new();
    (void)elf_version(EV_CURRENT);
    Elf *elf = elf_memory(arena_copy(copy, bytes, size), size);
    const char *problem = read_file(copy, elf, reader, context);
    (void)elf_end(elf);
    lb_arena_free(copy);
    return problem;
}

bool lb_map_read_dwarf(LbMap *map, const void *bytes, size_t size, const char **error) {
    const char *problem = read_image(bytes, size, read_units, map);
    if (problem)
        *error = problem;
    return !problem;
}

size_t lb_dwarf_split_units(LbArena *arena, const void *bytes, size_t size, const LbSplitUnit **units) {
    Splits splits = {.arena = arena};
    (void)read_image(bytes, size, list_splits, &splits);
    *units = splits.units.items;
    return (size_t)splits.units.count;
}
