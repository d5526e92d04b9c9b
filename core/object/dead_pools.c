/* Without its optimiser, agbcc writes each address that a function uses twice: in the pool beside the code,
 * and after the function's constants, where nothing reads it. Those words are no part of the last constant.
 */
#include "object/resolve.h"

static bool is_among(const Relocation *word, const Relocation *first, const Relocation *end) {
    for (; first < end; first++)
        if (first->symbol == word->symbol && first->addend == word->addend)
            return true;
    return false;
}

static bool is_used_by(const ElfSymbol *function, const Relocation *word) {
    const Section *code = function->section;
    return is_among(word, code->relocations.items + FIRST_FROM(code->relocations, function->offset),
                    code->relocations.items + FIRST_FROM(code->relocations, symbol_end(function)));
}

static int64_t target_within(const Section *section, const Relocation *word) {
    return word->symbol->section == section ? (int64_t)word->symbol->offset + word->addend : -1;
}

/* The function that uses the last constant ahead of a word, if the word points at that constant. Only a named
 * one could itself hold such a word. */
static const ElfSymbol *user_of_last(const Section *section, const Relocation *word) {
    int64_t target = target_within(section, word);
    int end = FIRST_AFTER(section->anchors, word->offset), last = end - 1;
    if (target < 0 || target >= word->offset ||
        FIRST_WITHIN(section->symbols, (uint64_t)target + 1, word->offset + 1ULL))
        return NULL;
    while (last >= 0 && !section->anchors.items[last].user)
        last--;
    bool is_named = ITEM_AT(section->symbols, target);
    return last >= 0 && section->anchors.items[last].offset == target &&
                   (!is_named || section->anchors.items[end - 1].offset > target)
               ? section->anchors.items[last].user
               : NULL;
}

/* A pool has each address once, so one that it has already belongs to the constant. */
static uint32_t start_of_pool(const Section *section, const ElfSymbol *function, const Relocation *word) {
    const Relocation *all = section->relocations.items, *end = word + 1;
    while (end < all + section->relocations.count && end->offset == end[-1].offset + 4 &&
           is_used_by(function, end) && !is_among(end, word, end))
        end++;
    while (word > all && word[-1].offset + 4 == word->offset && is_used_by(function, word - 1) &&
           !is_among(word - 1, word, end))
        word--;
    return word->offset;
}

/* The strings of a table follow it, and the pool follows them. Returns where that starts, or 0. */
static uint32_t pool_after_string(const Section *section, const Relocation *word) {
    int64_t target = target_within(section, word);
    int next = target > word->offset ? FIRST_FROM(section->relocations, (uint32_t)target) : INT32_MAX;
    if (next >= section->relocations.count || !section->bytes)
        return 0;
    uint32_t start = (uint32_t)target, end = section->relocations.items[next].offset;
    return end <= section->size && !FIRST_WITHIN(section->symbols, start, end + 1ULL) &&
                   is_padded_string(section->bytes + start, end - start)
               ? end
               : 0;
}

void anchor_dead_pools(Arena *arena, Section *section) {
    VEC(Anchor) found = {0};
    for (int i = 0; !section->is_code && !section->is_writable && i < section->relocations.count; i++) {
        const Relocation *word = &section->relocations.items[i];
        const ElfSymbol *user = user_of_last(section, word);
        uint32_t start = user ? start_of_pool(section, user, word) : pool_after_string(section, word);
        if (start)
            PUSH(arena, found, (Anchor){.offset = start});
    }
    PUSH_ALL(arena, section->anchors, found);
}
