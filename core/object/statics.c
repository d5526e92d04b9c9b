/* Where statics with no size end. IDO gives none, puts literals between them, and writes every
 * address as section + offset, so `days[month - 1]` points into whatever comes before `days`. When in
 * doubt a static is made longer, which costs neatness; one that is too short would be wrong C. */
#include "object/elf.h"

/* An index is seldom lessened by more than a character's code. */
enum { WORD = 4, LARGEST_BIAS = 255 };

const ElfSymbol *static_just_above(const Section *section, int64_t offset, Access access) {
    const ElfSymbol *next = access.form == ACCESS_INDEXED ? symbol_after(section->symbols, offset) : NULL;
    return next && next->is_hidden && next->offset - offset <= access.width ? next : NULL;
}

/* Anchors at one offset are sorted by form, with the indexed ones after the others. */
static bool is_only_indexed(const Section *section, int64_t offset) {
    int first = FIRST_FROM(section->anchors, (uint64_t)offset);
    return first < section->anchors.count && section->anchors.items[first].access.form == ACCESS_INDEXED;
}

const ElfSymbol *static_indexed_from_below(const Section *section, int64_t offset, Access access) {
    return ITEM_AT(section->symbols, offset) && is_only_indexed(section, offset)
               ? NULL
               : static_just_above(section, offset, access);
}

static bool starts_jump_table(const Section *section, uint32_t offset) {
    const Relocation *entry = ITEM_AT(section->relocations, offset);
    const Section *code = entry ? entry->symbol->section : NULL;
    return code && code->is_code && entry->symbol->is_section && !ITEM_AT(code->functions, entry->addend);
}

/* Whether the bytes from an anchor up to `end` are one string literal. */
static bool is_string_literal(const Section *section, const Anchor *anchor, uint32_t end) {
    uint32_t offset = anchor->offset, length = text_length(section->bytes + offset, end - offset);
    bool follows_text = offset && text_length(section->bytes + offset - 1, 1);
    return offset % WORD == 0 && anchor->access.form != ACCESS_DIRECT &&
           !(anchor->access.form == ACCESS_INDEXED && (follows_text || !length)) &&
           is_padded_string(section->bytes + offset, end - offset) &&
           (end - offset - length <= 2 * WORD || end == section->size) &&
           !FIRST_WITHIN(section->relocations, offset, end);
}

/* Whether the last float of a table could be taken for a literal after it. */
static bool may_hold_floats(const Section *section, uint32_t start) {
    for (int i = FIRST_FROM(section->anchors, start); i < FIRST_AFTER(section->anchors, start); i++)
        if (section->anchors.items[i].access.is_float ||
            section->anchors.items[i].access.form == ACCESS_UNKNOWN)
            return true;
    return false;
}

/* Takes literals and jump tables off the end of a read-only stretch for as long as there are any. */
static uint32_t end_before_literals(const Section *section, uint32_t start, uint32_t end, bool may_be_empty) {
    bool keeps_floats = may_hold_floats(section, start);
    uint32_t kept = end, lowest = start + !may_be_empty;
    /* `&text[4]` is no literal. */
    if (!may_be_empty)
        lowest = MAX(lowest, start + text_length(section->bytes + start, end - start));
    for (int i = FIRST_FROM(section->anchors, end) - 1; i >= 0; i--) {
        const Anchor *anchor = &section->anchors.items[i];
        if (anchor->offset < lowest)
            break;
        if (anchor->offset == end)
            continue;
        if (is_float_literal(anchor->access)) {
            end = anchor->offset;
            kept = keeps_floats ? kept : end;
        } else if (starts_jump_table(section, anchor->offset) || is_string_literal(section, anchor, end)) {
            kept = end = anchor->offset;
        } else if (anchor->access.form != ACCESS_INDEXED) {
            break;
        }
    }
    return kept;
}

static bool is_reached(const ElfSymbol *symbol) {
    return FIRST_WITHIN(symbol->section->anchors, symbol->offset, (uint64_t)symbol->offset + symbol->size);
}

/* Whether an address inside one static may as well be an index into the next, less a constant. */
static bool may_reach(const ElfSymbol *symbol, const ElfSymbol *next) {
    const Section *section = symbol->section;
    int after = FIRST_FROM(section->anchors, next->offset);
    int first = FIRST_FROM(section->anchors, symbol->offset);
    if (first < after && is_only_indexed(section, symbol->offset) &&
        static_just_above(section, symbol->offset, section->anchors.items[first].access))
        return true;
    for (int i = FIRST_AFTER(section->anchors, symbol->offset); i < after; i++) {
        const Anchor *anchor = &section->anchors.items[i];
        uint32_t ahead = next->offset - anchor->offset, behind = anchor->offset - symbol->offset;
        if (behind >= symbol->size || anchor->access.form == ACCESS_DIRECT || ahead > next->size)
            continue;
        if (!is_reached(next) || (anchor->access.form == ACCESS_INDEXED && ahead < behind))
            return true;
    }
    return false;
}

static const ElfSymbol *symbol_holding(const Section *section, int64_t offset) {
    const ElfSymbol *symbol = symbol_before(section->symbols, offset);
    return symbol && offset - symbol->offset < symbol->size ? symbol : NULL;
}

static const ElfSymbol *hidden_after(const Section *section, int64_t offset) {
    const ElfSymbol *next = symbol_after(section->symbols, offset);
    while (next && !next->is_hidden)
        next = symbol_after(section->symbols, next->offset);
    return next;
}

const ElfSymbol *static_beyond(const Section *section, int64_t offset, Access access) {
    const ElfSymbol *holder = access.stride ? symbol_holding(section, offset) : NULL;
    return (access.stride && offset < 0) || (holder && !holder->is_local) ? hidden_after(section, offset)
                                                                          : NULL;
}

static bool may_be_table(const ElfSymbol *symbol, int64_t stride) {
    return symbol->is_hidden && symbol->size >= 2 * stride;
}

/* `digits[c - '0']` may point anywhere ahead of `digits`. An index that starts outside a static's first
 * element may well be such a one, and so may any index if nothing else refers to the next static. For that
 * function all that it could mean are one object, which is right whichever it was. */
static void note_doubt(Arena *arena, Section *section, const Anchor *anchor) {
    int64_t offset = (int32_t)anchor->offset, stride = anchor->access.stride;
    const ElfSymbol *above = static_indexed_from_below(section, offset, anchor->access);
    const ElfSymbol *first = above ? above : symbol_holding(section, offset);
    first = first && first->is_hidden ? first : hidden_after(section, offset);
    if (!first)
        return;
    bool is_biased = !above && (offset < first->offset || offset - first->offset >= stride);
    const ElfSymbol *last = first;
    for (const ElfSymbol *later = symbol_after(section->symbols, first->offset);
         later && later->offset - offset <= LARGEST_BIAS * stride;
         later = is_biased ? symbol_after(section->symbols, later->offset) : NULL)
        last = may_be_table(later, stride) && (is_biased || !is_reached(later)) ? later : last;
    if (last != first)
        PUSH(arena, section->doubts,
             (Doubt){anchor->user, first->offset, last->offset, anchor->access.stride});
}

const ElfSymbol *static_joined_to(const ElfSymbol *symbol, const Section *code, uint32_t function,
                                  bool is_named) {
    const Section *section = symbol->section;
    for (int i = 0; section && !symbol->joined_to && i < section->doubts.count; i++) {
        const Doubt *doubt = &section->doubts.items[i];
        if (symbol->offset > doubt->first && symbol->offset <= doubt->last &&
            (!is_named || may_be_table(symbol, doubt->stride)) &&
            (!doubt->user || (doubt->user->section == code && doubt->user->offset == function)))
            return symbol_before(section->symbols, symbol->offset - 1);
    }
    return symbol->joined_to;
}

/* IDO keeps the initialisers of automatic arrays and structs among the variables. A short one is only loaded,
 * as a member might be, so it counts where a longer one lies before it. */
static uint32_t end_before_initialisers(const Section *section, uint32_t start, uint32_t end) {
    for (int i = FIRST_FROM(section->anchors, end) - 1; i > 0 && section->bytes; i--) {
        const Anchor *anchor = &section->anchors.items[i];
        if (anchor->offset <= start || !anchor_only_reads(anchor) || anchor[-1].offset == anchor->offset ||
            (anchor->access.form == ACCESS_DIRECT && anchor->offset % WORD))
            break;
        end = anchor->access.form == ACCESS_COPIED ? anchor->offset : end;
    }
    return end;
}

/* What another function refers to is no part of a static local. */
static uint32_t end_before_others(const Section *section, uint32_t start, uint32_t end) {
    int first = FIRST_FROM(section->anchors, start), last = FIRST_FROM(section->anchors, end);
    const Anchor *anchors = section->anchors.items;
    for (int i = first + 1; i < last && anchors[first].offset == start && anchors[first].user; i++)
        if (anchors[i].user && anchors[i].user != anchors[first].user)
            return anchors[i].offset == start || anchors[i].access.form == ACCESS_INDEXED ? end
                                                                                          : anchors[i].offset;
    return end;
}

void measure_statics(Arena *arena, Section *section) {
    for (int i = section->symbols.count - 1; i >= 0 && !section->is_code; i--) {
        ElfSymbol *symbol = section->symbols.items[i].symbol,
                  *next = symbol_after(section->symbols, symbol->offset);
        if (symbol->size || (!symbol->is_hidden && !symbol->is_in_function))
            continue;
        uint32_t end = next ? next->offset : section->size;
        if (symbol->is_in_function)
            end = end_before_others(section, symbol->offset, end);
        if (symbol->is_hidden)
            end = section->is_writable ? end_before_initialisers(section, symbol->offset, end)
                                       : end_before_literals(section, symbol->offset, end, false);
        symbol->is_measured = true;
        symbol->size = end - symbol->offset;
        if (next && next->is_hidden && may_reach(symbol, next))
            next->joined_to = symbol;
    }
    EACH (i, section->anchors)
        if (section->anchors.items[i].access.stride && !section->is_code)
            note_doubt(arena, section, &section->anchors.items[i]);
}

static void cover_gap(Arena *arena, LbObject *object, Section *section, uint32_t start, uint32_t end) {
    bool is_referred_to = !start || FIRST_WITHIN(section->anchors, start, end);
    if (start >= end || !is_referred_to ||
        (!section->is_writable && end_before_literals(section, start, end, true) - start < WORD))
        return;
    ElfSymbol *symbol = invent_symbol(arena, object, section, start);
    symbol->is_hidden = symbol->is_anonymous = true;
}

void cover_stripped_statics(Arena *arena, LbObject *object, Section *section) {
    uint64_t covered = 0;
    for (int i = 0, count = section->symbols.count; i <= count && covered < section->size; i++) {
        const ElfSymbol *symbol = i < count ? section->symbols.items[i].symbol : NULL;
        uint32_t start = (uint32_t)(covered + WORD - 1) & ~(WORD - 1U);
        cover_gap(arena, object, section, start, symbol ? symbol->offset : section->size);
        covered = symbol ? MAX(covered, (uint64_t)symbol->offset + symbol->size) : covered;
    }
}
