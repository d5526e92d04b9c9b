/* Finds the functions that have no symbol, as IDO leaves its statics: the code that no symbol covers,
 * cut wherever something calls it or takes its address. */
#include "object/format.h"

typedef struct {
    Arena *arena;
    LbObject *object;
    Section *code;
    VEC(uint32_t) starts;
} Finder;

static bool is_covered(const Section *code, uint32_t offset) {
    const ElfSymbol *before = symbol_before(code->functions, offset);
    return before && (!before->size || offset - before->offset < before->size);
}

/* The first word from here that is neither padding nor a known function's. */
static void start_after(Finder *finder, uint64_t offset) {
    const Section *code = finder->code;
    for (; offset + 4 <= code->size && !is_covered(code, (uint32_t)offset); offset += 4) {
        LbFunction word = {
            .bytes = code->bytes + offset, .size = 4, .big_endian = finder->object->big_endian};
        Insn rows[2] = {{.size = 4}, {.size = 4}};
        if (!finder->object->isa->format->is_padding(&word, &rows[1])) {
            PUSH(finder->arena, finder->starts, (uint32_t)offset);
            return;
        }
    }
}

static uint32_t target_of(const Relocation *relocation) {
    return relocation->symbol->offset + (uint32_t)relocation->addend;
}

/* Whether the word is in a table that the code leading up to its target refers to. */
static bool is_case(const Finder *finder, const Section *data, const Relocation *word, int known_starts) {
    uint32_t target = target_of(word);
    int start = count_below(finder->starts.items, known_starts, sizeof(uint32_t), target + 1ULL);
    int anchor = FIRST_AFTER(data->anchors, word->offset);
    if (!start || !anchor || target - finder->starts.items[start - 1] > MAX_FUNCTION_BYTES)
        return false;
    const Section *code = finder->code;
    int end = FIRST_FROM(code->relocations, target);
    for (int i = FIRST_FROM(code->relocations, finder->starts.items[start - 1]); i < end; i++) {
        const Relocation *use = &code->relocations.items[i];
        if (use->symbol->section == data && target_of(use) == data->anchors.items[anchor - 1].offset)
            return true;
    }
    return false;
}

static void start_at_targets(Finder *finder, bool from_code) {
    int known_starts = finder->starts.count;
    EACH (s, finder->object->sections) {
        const Section *from = &finder->object->sections.items[s];
        for (int i = 0; from->is_code == from_code && i < from->relocations.count; i++) {
            const Relocation *relocation = &from->relocations.items[i];
            uint32_t target = target_of(relocation);
            if (relocation->symbol->section != finder->code || !relocation->type ||
                relocation->type->is_relative || target >= finder->code->size || target % 4 ||
                is_covered(finder->code, target))
                continue;
            if (from_code || from->is_writable || !is_case(finder, from, relocation, known_starts))
                PUSH(finder->arena, finder->starts, target);
        }
    }
    SORT_BY(finder->starts, compare_offsets);
}

void add_unnamed_functions(Arena *arena, LbObject *object, Section *code) {
    Finder finder = {arena, object, code, {0}};
    start_after(&finder, 0);
    EACH (i, code->functions)
        start_after(&finder,
                    (uint64_t)code->functions.items[i].offset + code->functions.items[i].symbol->size);
    if (!finder.starts.count)
        return;
    start_at_targets(&finder, true);
    start_at_targets(&finder, false);
    EACH (i, finder.starts) {
        uint32_t offset = finder.starts.items[i];
        if (i && offset == finder.starts.items[i - 1])
            continue;
        invent_symbol(arena, object, code, offset)->is_function = true;
        PUSH(arena, code->functions, LAST(code->symbols));
    }
}
