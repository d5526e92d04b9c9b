/* Reads a relocatable ELF object through libelf. Every offset is checked here, once, and libelf's
 * handle is gone by the time lb_object_open returns. */
#include "object/format.h"

typedef struct {
    Arena *arena;
    Elf *elf;
    const uint8_t *bytes;
    size_t size;
    LbObject *object;
    const char *error;
    uint64_t section_bytes, name_bytes; /* so far; a file that overlaps itself could claim any amount */
} Reader;

/* Names share their tails, so they may add up to more than the file holds. */
enum { MAX_NAME_SHARING = 4 };

static bool refuse(Reader *reader, const char *error) {
    reader->error = error;
    return false;
}

static bool damaged(Reader *reader, const char *part) {
    return refuse(reader, arena_format(reader->arena, "truncated or damaged ELF file: bad %s", part));
}

static bool read_header(Reader *reader) {
    GElf_Ehdr header;
    if (elf_kind(reader->elf) != ELF_K_ELF || !gelf_getehdr(reader->elf, &header))
        return refuse(reader, "not an ELF file");
    for (size_t i = 0; lb_isa_at(i); i++)
        if (lb_isa_at(i)->format->machine == header.e_machine)
            reader->object->isa = lb_isa_at(i);
    if (!reader->object->isa)
        return refuse(reader, arena_format(reader->arena, "unsupported ELF machine %u", header.e_machine));
    if (header.e_ident[EI_CLASS] != ELFCLASS32)
        return refuse(reader, "not a 32-bit ELF file");
    if (header.e_type != ET_REL)
        return refuse(reader,
                      "a linked ELF file has no relocations: use the objects that it was linked from");
    reader->object->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    return true;
}

static const char *read_name(Reader *reader, size_t table, size_t offset) {
    const char *name = elf_strptr(reader->elf, table, offset);
    size_t length = name ? strnlen(name, MAX_NAME_BYTES + 1) : 0;
    reader->name_bytes += length;
    bool fits = length <= MAX_NAME_BYTES && reader->name_bytes <= MAX_NAME_SHARING * (uint64_t)reader->size;
    return name && fits ? arena_string(reader->arena, name) : NULL;
}

/* The assembler gives none to a section that it does not know, such as .late_rodata. */
static bool has_no_flags(const GElf_Shdr *header, const char *name) {
    return header->sh_type == SHT_PROGBITS && !header->sh_flags && !strstr(name, "debug") &&
           strcmp(name, ".pdr") != 0 && strncmp(name, ".stab", strlen(".stab")) != 0;
}

static bool read_section(Reader *reader, const GElf_Shdr *header, size_t names, Section *section) {
    bool in_file = header->sh_type != SHT_NOBITS && header->sh_type != SHT_NULL;
    reader->section_bytes += in_file ? header->sh_size : 0;
    if (in_file &&
        (header->sh_offset + header->sh_size > reader->size || reader->section_bytes > reader->size))
        return damaged(reader, "section size");
    const char *name = read_name(reader, names, header->sh_name);
    if (!name)
        return damaged(reader, "section name");
    /* KMC's assembler marks constants as writable and not loaded. */
    bool is_kmc_rodata = header->sh_flags == SHF_WRITE && strcmp(name, ".rodata") == 0;
    bool is_loaded = header->sh_flags & SHF_ALLOC || has_no_flags(header, name) || is_kmc_rodata;
    /* MIPS keeps float literals among the small data, which is writable. */
    bool holds_literals = strcmp(name, ".lit4") == 0 || strcmp(name, ".lit8") == 0;
    *section = (Section){
        .name = name,
        .bytes = in_file ? reader->bytes + header->sh_offset : NULL,
        .size = (uint32_t)header->sh_size,
        .entry_size = header->sh_flags & SHF_MERGE ? (uint32_t)header->sh_entsize : 0,
        .is_loaded = is_loaded,
        .is_code = in_file && is_loaded && header->sh_flags & SHF_EXECINSTR,
        .is_writable = !in_file || (header->sh_flags & SHF_WRITE && !holds_literals && !is_kmc_rodata),
        .holds_strings = header->sh_flags & SHF_STRINGS,
    };
    return true;
}

static bool read_sections(Reader *reader) {
    size_t count, names;
    if (elf_getshdrnum(reader->elf, &count) || elf_getshdrstrndx(reader->elf, &names) || !count ||
        count > reader->size / sizeof(Elf32_Shdr))
        return damaged(reader, "section table");
    if (count >= SHN_LORESERVE)
        return refuse(reader, "the object has more than 65,279 sections");
    Section *sections = reader->object->sections.items = NEW_ARRAY(reader->arena, Section, count);
    reader->object->sections.count = (int)count;
    for (size_t i = 1; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(reader->elf, i), &header))
            return damaged(reader, "section table");
        if (!read_section(reader, &header, names, &sections[i]))
            return false;
    }
    return true;
}

static Section *loaded_section(const LbObject *object, size_t index) {
    bool exists = index < (size_t)object->sections.count && object->sections.items[index].is_loaded;
    return exists ? &object->sections.items[index] : NULL;
}

static ElfSymbol make_symbol(const LbObject *object, const GElf_Sym *entry) {
    int type = GELF_ST_TYPE(entry->st_info);
    uint32_t mode_bit = object->isa->format->mode_bit;
    ElfSymbol symbol = {
        .section = loaded_section(object, entry->st_shndx),
        .offset = (uint32_t)entry->st_value,
        .size = (uint32_t)entry->st_size,
        .is_function = type == STT_FUNC,
        .is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL,
        .is_section = type == STT_SECTION || type == STT_FILE,
        .is_untyped = type == STT_NOTYPE,
    };
    /* One macro labels both code and data. */
    symbol.is_function &= !symbol.section || symbol.section->is_code;
    if (symbol.is_function) {
        symbol.is_foreign = (symbol.offset & mode_bit) != mode_bit;
        symbol.offset &= ~mode_bit;
    }
    return symbol;
}

static bool read_symbols(Reader *reader, Elf_Scn *table, const GElf_Shdr *header) {
    LbObject *object = reader->object;
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data || object->symbols.count)
        return damaged(reader, "symbol table");
    object->symbols.count = (int)(data->d_size / sizeof(Elf32_Sym));
    object->symbols.items = NEW_ARRAY(reader->arena, ElfSymbol, object->symbols.count);
    EACH (i, object->symbols) {
        GElf_Sym entry;
        if (!gelf_getsym(data, i, &entry))
            return damaged(reader, "symbol table");
        ElfSymbol *symbol = &object->symbols.items[i];
        *symbol = make_symbol(object, &entry);
        symbol->index = i;
        symbol->name = read_name(reader, header->sh_link, entry.st_name);
        if (!symbol->name)
            return damaged(reader, "symbol name, or one over 4,096 bytes");
    }
    return true;
}

static const RelocationType *find_type(const Format *format, uint32_t number) {
    for (int i = 0; i < format->relocation_type_count; i++)
        if (format->relocation_types[i].number == number)
            return &format->relocation_types[i];
    return NULL;
}

static bool add_relocation(Reader *reader, Section *section, const GElf_Rela *entry) {
    const LbObject *object = reader->object;
    const Format *format = object->isa->format;
    Relocation relocation = {.offset = (uint32_t)entry->r_offset,
                             .number = (uint32_t)GELF_R_TYPE(entry->r_info),
                             .addend = (int32_t)entry->r_addend};
    relocation.type = find_type(format, relocation.number);
    if (relocation.type && !relocation.type->field)
        return true;
    bool is_word = relocation.type && relocation.type->part == LB_PART_WORD;
    /* Some formats point at the half of the instruction that holds the field. */
    if (section->is_code && !is_word)
        relocation.offset -= relocation.offset % format->unit;
    uint64_t width = !relocation.type ? 1 : relocation.type->field > 0xffff ? 4 : format->unit;
    if (GELF_R_SYM(entry->r_info) >= (size_t)object->symbols.count || !section->bytes ||
        relocation.offset + width > section->size)
        return damaged(reader, "relocation");
    relocation.symbol = &object->symbols.items[GELF_R_SYM(entry->r_info)];
    PUSH(reader->arena, section->relocations, relocation);
    return true;
}

static bool read_relocations(Reader *reader, Elf_Scn *table, const GElf_Shdr *header) {
    Section *section = loaded_section(reader->object, header->sh_info);
    if (!section)
        return true;
    const Format *format = reader->object->isa->format;
    bool has_addends = header->sh_type == SHT_RELA;
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data || section->relocations.count || (!has_addends && !format->read_addends))
        return damaged(reader, "relocation table");
    GElf_Rela entry;
    for (int i = 0; read_relocation_entry(data, i, has_addends, &entry); i++)
        if (!add_relocation(reader, section, &entry))
            return false;
    if (!has_addends)
        format->read_addends(reader->object, section);
    SORT_BY(section->relocations, compare_offsets);
    return true;
}

static bool read_tables(Reader *reader, uint32_t type, bool (*read)(Reader *, Elf_Scn *, const GElf_Shdr *)) {
    for (Elf_Scn *table = elf_nextscn(reader->elf, NULL); table; table = elf_nextscn(reader->elf, table)) {
        GElf_Shdr header;
        if (gelf_getshdr(table, &header) && header.sh_type == type && !read(reader, table, &header))
            return false;
    }
    return true;
}

static bool read_object(Reader *reader) {
    if (reader->size > MAX_OBJECT_BYTES)
        return refuse(reader, "the object is larger than 1 GiB");
    (void)elf_version(EV_CURRENT);
    /* libelf only reads the image, though its prototype does not say so. */
    union {
        const void *constant;
        char *plain;
    } image = {reader->bytes};
    reader->elf = elf_memory(image.plain, reader->size);
    return read_header(reader) && read_sections(reader) && read_tables(reader, SHT_SYMTAB, read_symbols) &&
           read_tables(reader, SHT_REL, read_relocations) && read_tables(reader, SHT_RELA, read_relocations);
}

const LbObject *lb_object_open(LbArena *arena, const void *bytes, size_t size, const char **error) {
    Reader reader = {.arena = arena, .bytes = bytes, .size = size, .object = NEW(arena, LbObject)};
    bool is_read = read_object(&reader);
    (void)elf_end(reader.elf);
    if (!is_read) {
        *error = reader.error;
        return NULL;
    }
    object_index(arena, reader.object);
    return reader.object;
}
