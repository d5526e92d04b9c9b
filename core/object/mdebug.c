/* The statics that IDO leaves out of the ELF symbol table and lists in .mdebug, the ECOFF one. Only
 * names and addresses are read: no types, automatic variables or lines. */
#include "object/elf.h"

/* Sizes of records, and offsets of their fields. */
enum { MAGIC = 0x7009, HEADER_SIZE = 96, FIRST_TABLE = 12, SYMBOLS = 32, STRINGS = 56, FILES = 72 };
enum { FILE_SIZE = 72, FILE_STRINGS = 8, FILE_SYMBOLS = 16, FILE_SYMBOL_COUNT = 20, SYMBOL_SIZE = 12 };
enum { STATIC = 2, PROCEDURE = 6, END = 8, STATIC_PROCEDURE = 14 };

typedef struct {
    const uint8_t *bytes;
    uint32_t count;
} Table;

typedef struct {
    Arena *arena;
    LbObject *object;
    const Section *mdebug;
    Table symbols, strings;
} Reader;

static uint32_t word_at(const Reader *reader, const uint8_t *record, uint32_t offset) {
    return read_unsigned(record + offset, 4, reader->object->big_endian);
}

/* Offsets count from the start of the file as it was written, and objcopy moves the section without
 * mending them. The first table follows the header, which tells where that was. IDO 5.3 gives
 * an empty table the header's own offset. */
static Table read_table(const Reader *reader, uint32_t field, uint32_t record_size) {
    const uint8_t *header = reader->mdebug->bytes;
    uint32_t first = UINT32_MAX;
    for (uint32_t at = FIRST_TABLE; at < HEADER_SIZE; at += 8)
        if (word_at(reader, header, at - 4) && word_at(reader, header, at))
            first = MIN(first, word_at(reader, header, at));
    uint64_t start = (uint64_t)(word_at(reader, header, field + 4) - first) + HEADER_SIZE;
    uint32_t count = word_at(reader, header, field);
    bool fits = start + (uint64_t)count * record_size <= reader->mdebug->size;
    return fits ? (Table){header + start, count} : (Table){0};
}

static Section *section_of_class(const Reader *reader, uint32_t storage_class) {
    static const char *const names[32] = {
        [1] = ".text", [2] = ".data", [3] = ".bss", [13] = ".sdata", [14] = ".sbss", [15] = ".rodata"};
    Section *section = section_named(reader->object, names[storage_class]);
    return section && section->is_loaded ? section : NULL;
}

static const char *name_at(const Reader *reader, uint64_t offset) {
    if (offset >= reader->strings.count)
        return "";
    const char *name = (const char *)reader->strings.bytes + offset;
    return memchr(name, 0, MIN(reader->strings.count - offset, MAX_NAME_BYTES)) ? name : "";
}

static void read_file(const Reader *reader, const uint8_t *file, uint32_t first, uint32_t count) {
    bool is_big = reader->object->big_endian, is_in_function = false;
    uint32_t function = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *entry = reader->symbols.bytes + (size_t)(first + i) * SYMBOL_SIZE;
        uint32_t bits = word_at(reader, entry, 8), type = is_big ? bits >> 26 : bits & 63;
        if (type == PROCEDURE || type == STATIC_PROCEDURE) {
            is_in_function = true;
            function = i;
        } else if (type == END && (is_big ? bits & 0xfffff : bits >> 12) == function) {
            is_in_function = false;
        }
        ElfSymbol symbol = {
            .name =
                name_at(reader, (uint64_t)word_at(reader, file, FILE_STRINGS) + word_at(reader, entry, 0)),
            .section = section_of_class(reader, (is_big ? bits >> 21 : bits >> 6) & 31),
            .offset = word_at(reader, entry, 4),
            .is_function = type == STATIC_PROCEDURE,
            .is_local = true,
            .is_hidden = true,
            .is_anonymous = type == STATIC && is_in_function,
            .is_in_function = type == STATIC && is_in_function,
        };
        if ((type == STATIC || symbol.is_function) && is_c_identifier(symbol.name) && symbol.section &&
            symbol.section->is_code == symbol.is_function && symbol.offset < symbol.section->size)
            PUSH(reader->arena, reader->object->hidden, symbol);
    }
}

bool read_hidden_symbols(Arena *arena, LbObject *object) {
    Reader reader = {.arena = arena, .object = object, .mdebug = section_named(object, ".mdebug")};
    if (!reader.mdebug || !reader.mdebug->bytes || reader.mdebug->size < HEADER_SIZE ||
        read_unsigned(reader.mdebug->bytes, 2, object->big_endian) != MAGIC)
        return false;
    reader.symbols = read_table(&reader, SYMBOLS, SYMBOL_SIZE);
    reader.strings = read_table(&reader, STRINGS, 1);
    Table files = read_table(&reader, FILES, FILE_SIZE);
    uint32_t unread = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        const uint8_t *file = files.bytes + (size_t)i * FILE_SIZE;
        uint32_t first = word_at(&reader, file, FILE_SYMBOLS);
        uint32_t count = word_at(&reader, file, FILE_SYMBOL_COUNT);
        if (first < unread || (uint64_t)first + count > reader.symbols.count)
            continue;
        read_file(&reader, file, first, count);
        unread = first + count;
    }
    return unread > 0;
}
