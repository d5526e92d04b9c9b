/* Loads one function: splits its bytes into rows, settles where it ends, and attaches references. */
#include "object/resolve.h"

/* A walk over the rows. The function's size is, for now, all that it could own. */
typedef struct {
    const Loader *loader;
    Mode unmarked;
    uint32_t end; /* grows to take in pool words past the symbol's size */
    uint8_t
        *loaded; /* by offset: a pool word starts here, however it was written. Only where code has pools */
} Walk;

static const Relocation *relocation_at(const Loader *loader, uint32_t offset) {
    return ITEM_AT(loader->section->relocations, loader->function->address + offset);
}

static bool holds_address(const Loader *loader, uint32_t offset) {
    const Relocation *relocation = relocation_at(loader, offset);
    return relocation && relocation->type && relocation->type->part == LB_PART_WORD;
}

static Insn data_row(const Walk *walk, uint32_t offset) {
    const LbFunction *function = walk->loader->function;
    uint32_t place = function->address + offset, room = function->size - offset;
    uint8_t size = room >= 4 && place % 4 == 0 ? 4 : room >= 2 && place % 2 == 0 ? 2 : 1;
    if (size == 4 && section_mode_at(walk->loader->section, place + 2, MODE_DATA) != MODE_DATA)
        size = 2;
    if (room >= 4 && (holds_address(walk->loader, offset) || (walk->loaded && walk->loaded[offset])))
        size = 4;
    uint32_t bits = function_read(function, offset, size);
    return (Insn){.offset = offset, .size = size, .is_data = true, .bits = bits, .immediate_bits = ~0U};
}

static Insn read_row(const Walk *walk, uint32_t offset) {
    const LbFunction *function = walk->loader->function;
    const Format *format = function->isa->format;
    Mode mode = section_mode_at(walk->loader->section, function->address + offset, walk->unmarked);
    uint32_t unit = mode == MODE_FOREIGN ? 4 : format->unit;
    if (mode == MODE_DATA || function->size - offset < unit ||
        (walk->loaded && mode != MODE_FOREIGN &&
         (walk->loaded[offset] || holds_address(walk->loader, offset))))
        return data_row(walk, offset);
    Insn insn = {.offset = offset, .is_foreign = mode == MODE_FOREIGN};
    format->describe(function, &insn);
    return insn;
}

static void note_pool_load(Walk *walk, const Insn *insn) {
    const LbFunction *function = walk->loader->function;
    uint32_t word = (uint32_t)insn->target;
    if (insn->reach != REACH_POOL || word >= function->size || function->size - word < 4)
        return;
    if (walk->loaded)
        walk->loaded[word] = true;
    walk->end = MAX(walk->end, word + 4);
}

static void read_rows(const Loader *loader, const ElfSymbol *symbol, uint32_t size) {
    LbFunction *function = loader->function;
    const Format *format = function->isa->format;
    Walk walk = {loader, symbol->is_foreign ? MODE_FOREIGN : MODE_NATIVE, size, NULL};
    if (format->native_mark)
        walk.loaded = NEW_ARRAY(loader->arena, uint8_t, function->size);
    function->insns.capacity = (int)(size / format->unit) + 1;
    function->insns.items = NEW_ARRAY(loader->arena, Insn, function->insns.capacity);
    for (uint32_t offset = 0; offset < walk.end; offset += LAST(function->insns).size) {
        PUSH(loader->arena, function->insns, read_row(&walk, offset));
        note_pool_load(&walk, &LAST(function->insns));
    }
    while (function->insns.count > 1 && !relocation_at(loader, LAST(function->insns).offset) &&
           format->is_padding(function, &LAST(function->insns)))
        function->insns.count--;
    function->size = LAST(function->insns).offset + LAST(function->insns).size;
}

/* A branch to a global label is left to the linker, so its work is done here, in a copy of the bytes. What
 * the field's lowest bit is worth is asked of the format. */
static void link_branch(const Loader *loader, Insn *insn, uint32_t field, int32_t target) {
    LbFunction *function = loader->function;
    uint8_t *bytes = arena_copy(loader->arena, function->bytes, function->size);
    function->bytes = bytes;
    uint32_t rest = function_read(function, insn->offset, insn->size) & ~field, lowest = field & -field;
    int32_t reached[2];
    for (uint32_t step = 0; step < 2; step++) {
        write_unsigned(bytes + insn->offset, insn->size, function->big_endian, rest | step * lowest);
        function->isa->format->describe(function, insn);
        reached[step] = insn->target;
    }
    write_unsigned(
        bytes + insn->offset, insn->size, function->big_endian,
        rest | ((uint32_t)((target - reached[0]) / MAX(reached[1] - reached[0], 1)) * lowest & field));
    function->isa->format->describe(function, insn);
}

static const char *add_relocated(const Loader *loader, const Relocation *relocation, Insn *insn) {
    if (!relocation->type || relocation->type->is_relative)
        return arena_format(loader->arena, "unsupported relocation type %u", relocation->number);
    if (relocation->offset != loader->function->address + insn->offset ||
        (loader->function->refs.count && LAST(loader->function->refs).offset == insn->offset))
        return "a relocation in the middle of an instruction";
    Ref ref = {.offset = insn->offset, .part = relocation->type->part};
    resolve_relocation(loader, relocation, &ref);
    if (ref.kind == REF_LABEL && ref.part == LB_PART_CALL && insn->reach == REACH_BRANCH) {
        link_branch(loader, insn, relocation->type->field, ref.addend);
        return NULL;
    }
    insn->bits &= ~relocation->type->field;
    PUSH(loader->arena, loader->function->refs, ref);
    return NULL;
}

/* A call always has a reference; a branch has one if it leaves the function. */
static void add_unrelocated(const Loader *loader, const Insn *insn) {
    LbFunction *function = loader->function;
    int64_t place = (int64_t)function->address + insn->target;
    bool leaves = (uint32_t)insn->target > function->size ||
                  ((uint32_t)insn->target == function->size && ITEM_AT(loader->section->functions, place));
    if (insn->reach != REACH_CALL && !(insn->reach == REACH_BRANCH && leaves))
        return;
    Ref ref = {.offset = insn->offset, .part = LB_PART_CALL};
    resolve_code(loader, loader->section, place, &ref);
    PUSH(loader->arena, function->refs, ref);
}

static const char *read_references(const Loader *loader) {
    LbFunction *function = loader->function;
    const Section *section = loader->section;
    int next = FIRST_FROM(section->relocations, function->address);
    EACH (i, function->insns) {
        Insn *insn = &function->insns.items[i];
        uint32_t end = function->address + insn->offset + insn->size;
        int first = next;
        for (; next < section->relocations.count && section->relocations.items[next].offset < end; next++) {
            const char *error = add_relocated(loader, &section->relocations.items[next], insn);
            if (error)
                return error;
        }
        if (next == first && insn->reach != REACH_NONE)
            add_unrelocated(loader, insn);
        if (insn->is_foreign)
            function->foreign_mode = function->isa->format->foreign_mode;
    }
    EACH (i, function->refs) {
        const Ref *ref = &function->refs.items[i];
        function->insns.items[function_row_at(function, ref->offset)].ref = ref;
    }
    return NULL;
}

static const char *check_size(const LbObject *object, size_t index) {
    if (index >= (size_t)object->functions.count)
        return "no such function";
    const ElfSymbol *symbol = object->functions.items[index];
    if (object->listed[index].size > symbol->section->size - symbol->offset)
        return "the function runs past the end of its section";
    return object->listed[index].size > MAX_FUNCTION_BYTES ? "the function is larger than 128 KiB" : NULL;
}

const LbFunction *lb_function_load(LbArena *arena, const LbObject *object, size_t index,
                                   const char *name_prefix, const char **error) {
    const char *problem = check_size(object, index);
    if (problem) {
        *error = problem;
        return NULL;
    }
    const ElfSymbol *symbol = object->functions.items[index];
    uint32_t size = reached_size(object, symbol, object->listed[index].size);
    Loader *loader = NEW(arena, Loader);
    *loader = (Loader){arena, object, symbol->section, NEW(arena, LbFunction),
                       name_prefix ? arena_string(arena, name_prefix) : NULL};
    *loader->function = (LbFunction){
        .isa = object->isa,
        .name = without_prefix(loader, symbol->name),
        .c_name = without_prefix(loader, symbol->c_name),
        .bytes = symbol->section->bytes + symbol->offset,
        .size = MAX(size,
                    MIN(piece_end(symbol) - symbol->offset, MAX_FUNCTION_BYTES)), /* all that it could own */
        .address = symbol->offset,
        .big_endian = object->big_endian,
    };
    read_rows(loader, symbol, size);
    problem = read_references(loader);
    if (problem)
        *error = problem;
    return problem ? NULL : loader->function;
}
