#include "object/elf.h"

uint32_t read_unsigned(const uint8_t *bytes, int size, bool big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

void write_unsigned(uint8_t *bytes, int size, bool big_endian, uint32_t value) {
    for (int i = 0; i < size; i++)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

int compare_offsets(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

int count_below(const void *items, int count, size_t item_size, uint64_t offset) {
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        if (*(const uint32_t *)(const void *)((const char *)items + (size_t)middle * item_size) < offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Mode section_mode_at(const Section *section, uint32_t offset, Mode unmarked) {
    int after = FIRST_AFTER(section->marks, offset);
    return after ? section->marks.items[after - 1].mode : unmarked;
}

const void *first_within(const void *items, int count, size_t item_size, uint64_t from, uint64_t to) {
    int index = count_below(items, count, item_size, from);
    const void *item = index < count ? (const char *)items + (size_t)index * item_size : NULL;
    return item && *(const uint32_t *)item < to ? item : NULL;
}

ElfSymbol *symbol_before(Placements placed, int64_t offset) {
    int after = offset < 0 ? 0 : FIRST_AFTER(placed, offset);
    return after ? placed.items[after - 1].symbol : NULL;
}

ElfSymbol *symbol_after(Placements placed, int64_t offset) {
    int after = offset < 0 ? 0 : FIRST_AFTER(placed, offset);
    return after < placed.count ? placed.items[after].symbol : NULL;
}

Section *section_named(const LbObject *object, const char *name) {
    for (int i = 1; name && i < object->sections.count; i++)
        if (strcmp(object->sections.items[i].name, name) == 0)
            return &object->sections.items[i];
    return NULL;
}

bool read_relocation_entry(Elf_Data *data, int index, bool has_addends, GElf_Rela *entry) {
    GElf_Rel plain;
    if (has_addends)
        return gelf_getrela(data, index, entry) != NULL;
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){.r_offset = plain.r_offset, .r_info = plain.r_info};
    return true;
}

const LbIsa *lb_object_isa(const LbObject *object) {
    return object->isa;
}

size_t lb_object_functions(const LbObject *object, const LbFunctionSymbol **functions) {
    *functions = object->listed;
    return (size_t)object->functions.count;
}
