/* Where a function really ends. Assembly makes functions of mere labels: the cases of a switch, and the
 * targets of far branches. Such a piece belongs to the function whose control reaches it. */
#include "object/format.h"

/* How many instructions may come before a piece shows what it does with the stack. */
enum { LONGEST_LOOK = 4096 };

/* The section, seen as one function. */
typedef struct {
    const Section *section;
    const Format *format;
    LbFunction whole;
} Code;

typedef struct {
    Insn insn;
    Effect effect;
    const Relocation *relocation;
    int64_t target; /* of a branch or a call, if in the section; else -1 */
} Row;

static Code code_of(const LbObject *object, const Section *section) {
    return (Code){section,
                  object->isa->format,
                  {.isa = object->isa,
                   .bytes = section->bytes,
                   .size = section->size,
                   .big_endian = object->big_endian}};
}

static const Relocation *relocation_at(const Section *section, uint32_t offset) {
    const Relocation *relocation = ITEM_AT(section->relocations, offset);
    return relocation && relocation->type ? relocation : NULL;
}

static int64_t place_in(const Code *code, const Relocation *relocation) {
    int64_t place =
        ((int64_t)relocation->symbol->offset + relocation->addend) & ~(int64_t)code->format->mode_bit;
    return relocation->symbol->section == code->section && place < code->section->size ? place : -1;
}

static Row row_at(const Code *code, uint32_t offset) {
    Row row = {{.offset = offset, .size = code->format->unit},
               EFFECT_LEAVES,
               relocation_at(code->section, offset),
               -1};
    if (section_mode_at(code->section, offset, MODE_NATIVE) != MODE_NATIVE ||
        code->section->size - offset < row.insn.size) {
        row.insn.is_data = true;
        return row;
    }
    code->format->describe(&code->whole, &row.insn);
    row.effect = code->format->effect_of(function_read(&code->whole, offset, code->format->unit));
    if (row.relocation && row.relocation->type->part == LB_PART_CALL)
        row.target = place_in(code, row.relocation);
    else if (!row.relocation && (row.insn.reach == REACH_BRANCH || row.insn.reach == REACH_CALL))
        row.target = (uint32_t)row.insn.target < code->section->size ? row.insn.target : -1;
    return row;
}

/* The first thing that the code from a place does to the stack: EFFECT_OPENS, EFFECT_CLOSES or neither. */
static Effect first_stack_effect(const Code *code, int64_t offset) {
    for (int look = 0; look < LONGEST_LOOK && offset >= 0 && offset < code->section->size; look++) {
        Row row = row_at(code, (uint32_t)offset);
        bool ends = row.effect >= EFFECT_JUMPS;
        if (ends && code->format->delay && offset + row.insn.size < code->section->size &&
            row_at(code, (uint32_t)offset + row.insn.size).effect == EFFECT_CLOSES)
            return EFFECT_CLOSES;
        if (row.effect == EFFECT_OPENS || row.effect == EFFECT_CLOSES || row.effect == EFFECT_RETURNS_BY_POP)
            return row.effect == EFFECT_OPENS ? EFFECT_OPENS : EFFECT_CLOSES;
        /* With no frame of its own yet, a function makes no call: this is a far branch, or no function. */
        if (row.effect == EFFECT_CALLS && row.target >= 0 && !ITEM_AT(code->section->functions, row.target))
            ends = true;
        offset = ends ? row.target : offset + row.insn.size;
    }
    return EFFECT_NONE;
}

bool closes_anothers_frame(const LbObject *object, const Section *section, int64_t offset) {
    Code code = code_of(object, section);
    return first_stack_effect(&code, offset) == EFFECT_CLOSES;
}

typedef struct {
    Code code;
    const ElfSymbol *symbol;
    uint32_t end;
    int64_t last_case; /* of the tables that the function names, should it turn out to jump through one */
    bool switches;
} Growth;

uint32_t piece_end(const ElfSymbol *piece) {
    const ElfSymbol *next = symbol_after(piece->section->functions, piece->offset);
    return next ? next->offset : piece->section->size;
}

static void take_in(Growth *growth, int64_t place) {
    if (place >= growth->end && place - growth->symbol->offset < MAX_FUNCTION_BYTES)
        growth->end = MAX(growth->end, piece_end(symbol_before(growth->code.section->functions, place)));
}

static void note_table(Growth *growth, const Relocation *address) {
    const Section *data = address->symbol->section;
    uint32_t at = address->symbol->offset + (uint32_t)address->addend;
    int64_t last =
        data == growth->code.section && !address->symbol->is_function ? place_in(&growth->code, address) : -1;
    int64_t lowest = last < 0 ? INT64_MAX : last;
    const ElfSymbol *label = data ? symbol_after(data->symbols, at) : NULL;
    for (; data && (!label || at < label->offset); at += 4) {
        const Relocation *entry = relocation_at(data, at);
        int64_t place = entry ? place_in(&growth->code, entry) : -1;
        if (place <= growth->symbol->offset || first_stack_effect(&growth->code, place) == EFFECT_OPENS)
            break;
        last = MAX(last, place);
        lowest = MIN(lowest, place);
    }
    /* A table of functions does not start with what comes next. */
    if (lowest <= growth->end)
        growth->last_case = MAX(growth->last_case, last);
}

/* A size is believed, unless the piece could not be a function at all. */
static void follow(Growth *growth, const Row *row) {
    const Code *code = &growth->code;
    bool is_open_ended = !growth->symbol->size && !growth->symbol->is_hidden;
    if (row->target >= growth->end) {
        bool is_label = !ITEM_AT(code->section->functions, row->target);
        bool is_local_branch = row->effect == EFFECT_NONE || (row->effect == EFFECT_JUMPS && is_label);
        if ((is_open_ended && is_local_branch) || first_stack_effect(code, row->target) == EFFECT_CLOSES)
            take_in(growth, row->target);
    }
    if (is_open_ended && row->relocation && row->relocation->type->part != LB_PART_CALL)
        note_table(growth, row->relocation);
    growth->switches |= row->effect == EFFECT_SWITCHES;
    if (growth->switches)
        take_in(growth, growth->last_case);
}

static bool falls_into_next(const Growth *growth, Effect last) {
    const Code *code = &growth->code;
    if (last >= EFFECT_JUMPS || growth->end >= code->section->size ||
        !ITEM_AT(code->section->functions, growth->end))
        return false;
    Effect next = first_stack_effect(code, growth->end);
    return next == EFFECT_CLOSES || (symbol_before(code->section->functions, growth->end)->is_untyped &&
                                     (last != EFFECT_CALLS || next != EFFECT_OPENS));
}

uint32_t reached_size(const LbObject *object, const ElfSymbol *symbol, uint32_t size) {
    if (symbol->size && !object->isa->format->native_mark)
        return size;
    Growth growth = {code_of(object, symbol->section), symbol, symbol->offset + size, -1, false};
    Effect last = EFFECT_LEAVES;
    bool is_in_slot = false;
    for (uint32_t offset = symbol->offset; offset < growth.end && !symbol->is_foreign;) {
        Row row = row_at(&growth.code, offset);
        follow(&growth, &row);
        bool is_padding =
            !row.insn.is_data && !function_read(&growth.code.whole, offset, growth.code.format->unit);
        if (!is_in_slot && !is_padding)
            last = row.effect;
        is_in_slot = growth.code.format->delay && row.effect >= EFFECT_CALLS;
        offset += row.insn.size;
        if (offset >= growth.end && falls_into_next(&growth, last))
            take_in(&growth, growth.end);
    }
    return growth.end - symbol->offset;
}

void demote_labels(const LbObject *object, Section *section) {
    uint32_t end = 0;
    for (int i = 0; i < section->functions.count; i++) {
        ElfSymbol *symbol = section->functions.items[i].symbol;
        bool is_inside = symbol->offset < end && symbol->offset != section->functions.items[i - 1].offset;
        /* A Thumb disassembler's far targets stay listed, as its project counts them among its functions. */
        if (is_inside && !symbol->size && (symbol->is_untyped || !object->isa->format->native_mark))
            symbol->is_function = false;
        else if (!symbol->size && !symbol->is_hidden && i + 1 < section->functions.count)
            end = MAX(end, symbol->offset + reached_size(object, symbol, piece_end(symbol) - symbol->offset));
    }
    int kept = 0;
    EACH (i, section->functions)
        if (section->functions.items[i].symbol->is_function)
            section->functions.items[kept++] = section->functions.items[i];
    section->functions.count = kept;
}
