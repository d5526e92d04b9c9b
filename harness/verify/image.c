/* Links the two functions. */
#include "verify/image.h"

#include "verify/declared.h"
#include "verify/graph.h"

enum { DEEPEST_DATA = 4 };

const LbType *program_type_of(const Program *program, const char *name) {
    const LbType *type = name ? lb_map_find(program->maps[0], name) : NULL;
    return type || !name ? type : lb_map_find(program->maps[1], name);
}

static Global *new_global(Program *program, const char *name) {
    uint32_t index = (uint32_t)program->globals.count;
    /* The stagger varies the low bits, as a real link would. */
    uint32_t address =
        SYMBOL_BASE + index * SYMBOL_SPACING + SYMBOL_SPACING / 4 + ((index + 1) * 0x1350 & 0xfff0);
    const LbType *type = program_type_of(program, name);
    PUSH(program->arena, program->globals,
         (Global){.name = name,
                  .type = type,
                  .address = address,
                  .has_volatile = type && declared_has_volatile(type),
                  .is_constant = type && declared_is_constant(type)});
    return &LAST(program->globals);
}

/* Where unnamed data ends is a guess, so a prefix will do. */
static bool holds_bytes(const Global *global, Side side, const LbDatum *datum) {
    side = global->data[side] ? side : REFERENCE;
    return global->data[side] && datum->size && global->is_writable == datum->is_writable &&
           memcmp(global->data[side], datum->bytes, MIN(global->size[side], datum->size)) == 0;
}

/* What the linker knows is known by its name, and a private constant by its bytes. A private variable must
 * start with the same value, and its name only tells apart those that do. Higher is better; 0 is no fit. */
static int fit(const Global *global, Side side, const LbDatum *datum) {
    bool is_namesake = global->name && datum->name && strcmp(global->name, datum->name) == 0;
    if (!datum->is_private)
        return is_namesake ? 2
                           : side == CANDIDATE && global->is_private && !datum->is_writable &&
                                 holds_bytes(global, side, datum);
    if (!holds_bytes(global, side, datum))
        return 0;
    if (!datum->is_writable)
        return 2;
    return is_namesake || (datum->name && global->alias && strcmp(global->alias, datum->name) == 0)
               ? 2
               : side == CANDIDATE && !global->data[side];
}

static Global *best_fit(Program *program, Side side, const LbDatum *datum) {
    Global *best = NULL;
    int highest = 0;
    for (int i = 0; i < program->globals.count && highest < 2; i++) {
        int score = fit(&program->globals.items[i], side, datum);
        best = score > highest ? &program->globals.items[i] : best;
        highest = MAX(highest, score);
    }
    return best;
}

static void put_word(const Program *program, uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> 8 * (program->big_endian ? 3 - i : i));
}

static uint32_t link_value(Program *program, Side side, const LbLink *link, int depth);

/* The datum with its bytes spelt out and its addresses filled in. What the linker knows is left out if it may
 * change or leads on to more. */
static LbDatum linked(Program *program, Side side, const LbDatum *datum, int depth) {
    LbDatum copy = *datum;
    if (!datum->is_private && (datum->is_writable || datum->has_links))
        copy.size = 0;
    if (!copy.size || (datum->bytes && !datum->has_links))
        return copy;
    uint8_t *bytes = arena_alloc(program->arena, datum->size + 4);
    if (datum->bytes)
        memcpy(bytes, datum->bytes, datum->size);
    const LbLink *links = NULL;
    size_t count = lb_datum_links(program->arena, datum, &links);
    for (size_t i = 0; i < count; i++) {
        bool is_followed = depth < DEEPEST_DATA && program->followed++ < SYMBOL_LIMIT;
        put_word(program, bytes + links[i].offset,
                 is_followed || !links[i].target ? link_value(program, side, &links[i], depth + 1) : 0);
    }
    copy.bytes = bytes;
    return copy;
}

static Global *global_for(Program *program, Side side, const LbDatum *target, int depth) {
    program->followed = depth ? program->followed : 0;
    LbDatum datum = linked(program, side, target, depth);
    Global *global = best_fit(program, side, &datum);
    /* Compilers differ on whether a table that nothing writes is writable. The reference's word holds. */
    if (!global && side == CANDIDATE && datum.is_private) {
        datum.is_writable = !datum.is_writable;
        global = best_fit(program, side, &datum);
        datum.is_writable ^= !global;
    }
    if (!global) {
        global = new_global(program, datum.name);
        global->is_private = datum.is_private;
        global->is_writable = datum.is_writable;
    }
    global->alias = side == CANDIDATE ? datum.name : global->alias;
    global->is_constant |= target->size && !datum.is_writable;
    global->is_opaque |= datum.is_writable || (side == REFERENCE && !datum.size);
    global->is_code |= datum.is_code;
    global->is_relative = datum.is_relative;
    if (datum.size > global->size[side]) {
        global->data[side] = datum.bytes;
        global->size[side] = datum.size;
    }
    return global;
}

/* Gives each global its address before any is used, since small data must move near its base. */
static void place_globals(Program *program, Side side) {
    const LbCode *code = program->images[side].code;
    for (size_t i = 0; i < code->instruction_count; i++) {
        const LbLink *link = code->instructions[i].link;
        if (!link || !link->target)
            continue;
        Global *global = global_for(program, side, link->target, 0);
        uint32_t index = (uint32_t)(global - program->globals.items);
        if (link->part == LB_PART_SMALL_DATA)
            global->address = SMALL_DATA_BASE - 0x8000 + index * SMALL_DATA_SPACING;
    }
}

static uint32_t link_value(Program *program, Side side, const LbLink *link, int depth) {
    const Image *image = &program->images[side];
    uint32_t addend = (uint32_t)link->addend;
    if (link_is_call(link))
        return image->slot + GATE_OFFSET;
    if (!link->target)
        return image->start + addend;
    const Global *global = global_for(program, side, link->target, depth);
    return global->address + (global->is_code ? addend & ~1U : addend);
}

static void relocate(Program *program, Side side, const LbInstruction *instruction) {
    Image *image = &program->images[side];
    const LbLink *link = instruction->link;
    uint32_t place = image->start + instruction->offset, value = link_value(program, side, link, 0);
    uint32_t word =
        code_read(image->code, instruction->offset, image->code->size - instruction->offset < 4 ? 2 : 4);
    if (link->part == LB_PART_SMALL_DATA)
        value -= SMALL_DATA_BASE;
    put_word(program, image->bytes + (place - image->slot),
             program->emulation->relocate(word, link, place, value));
}

/* What follows a jump or data is reached by a branch or a table, if at all. */
static void find_joins(const Program *program, Image *image) {
    const LbCode *code = image->code;
    for (const LbInstruction *row = code->instructions; row < code->instructions + code->instruction_count;
         row++) {
        Flow flow = image->instructions[row->offset / 2].probe.flow;
        uint32_t after = row->offset + row->size + (row->is_data ? 0 : program->emulation->delay);
        if ((row->is_data || flow == FLOW_AWAY) && after < code->size)
            image->instructions[after / 2].is_join = true;
        if (flow != FLOW_ONWARD && (uint32_t)row->target < code->size)
            image->instructions[row->target / 2].is_join = true;
    }
}

static void put_snippet(const Program *program, uint8_t *bytes, Snippet snippet) {
    for (int i = 0; i < snippet.count; i++)
        put_word(program, bytes + 4 * i, snippet.words[i]);
}

static void add_instruction(Program *program, Side side, const LbInstruction *row) {
    Image *image = &program->images[side];
    image->has_table |= row->link && (row->link->target ? row->link->target->is_jump_table : row->is_data);
    if (row->link && row->size >= 2)
        relocate(program, side, row);
    if (row->is_data)
        return;
    Effect effect = program->emulation->effect(image->code, row->offset);
    Instruction *instruction = &image->instructions[row->offset / 2];
    *instruction = (Instruction){
        .probe = program->emulation->probe(image->code, row->offset),
        .access = effect.access,
        .callee = link_is_call(row->link) ? link_callee(image->code, row->link) : NULL,
        .is_code = true,
    };
    image->instruction_count++;
    if (instruction->probe.kind == PROBE_REPLACED)
        put_word(program, image->bytes + (image->start - image->slot) + row->offset,
                 instruction->probe.constant);
    program->fuses |= instruction->probe.kind == PROBE_FUSED;
    program->uses_floats |= (effect.writes & ~FLAGS) >> FIRST_FLOAT != 0;
}

static void build_image(Program *program, Side side) {
    const Emulation *emulation = program->emulation;
    Image *image = &program->images[side];
    const LbCode *code = image->code;
    uint32_t offset = image->start - image->slot;
    image->size = offset + code->size + 8;
    image->bytes = arena_alloc(program->arena, image->size);
    image->instructions = NEW_ARRAY(program->arena, Instruction, code->size / 2 + 1);
    put_snippet(program, image->bytes + GATE_OFFSET, emulation->gate);
    put_snippet(program, image->bytes + EXIT_OFFSET, emulation->exit);
    put_snippet(program, image->bytes + EXIT_OFFSET + EXIT_SPACING, emulation->exit);
    put_snippet(program, image->bytes + offset - 4 * emulation->entry.count, emulation->entry);
    memcpy(image->bytes + offset, code->bytes, code->size);
    for (size_t i = 0; i < code->instruction_count; i++)
        add_instruction(program, side, &code->instructions[i]);
    find_joins(program, image);
}

const char *program_link(Program *program, const LbCode *reference, const LbCode *candidate) {
    program->big_endian = reference->big_endian;
    if (MAX(reference->size, candidate->size) > CODE_SLOT - 2 * FUNCTION_OFFSET)
        return "the function is too large to run";
    for (Side side = REFERENCE; side < SIDES; side++) {
        const LbCode *code = side == REFERENCE ? reference : candidate;
        uint32_t slot = CODE_BASE + side * CODE_SLOT;
        program->images[side] =
            (Image){.code = code, .slot = slot, .start = slot + FUNCTION_OFFSET + (code->address & 2)};
        place_globals(program, side);
    }
    build_image(program, REFERENCE);
    build_image(program, CANDIDATE);
    return program->globals.count > SYMBOL_LIMIT ? "the function names too many symbols to run" : NULL;
}

const Global *program_global_near(const Program *program, uint32_t address) {
    uint32_t index = address < SYMBOL_BASE ? (address - (SMALL_DATA_BASE - 0x8000)) / SMALL_DATA_SPACING
                                           : (address - SYMBOL_BASE) / SYMBOL_SPACING;
    if (index >= (uint32_t)program->globals.count)
        return NULL;
    const Global *global = &program->globals.items[index];
    return (global->address < SYMBOL_BASE) == (address < SYMBOL_BASE) ? global : NULL;
}

const char *program_describe(const Program *program, uint32_t address) {
    const Global *global = program_global_near(program, address);
    if (!global)
        return arena_format(program->arena, address < 10 ? "%u" : "0x%x", address);
    const char *name = global->name ? global->name : "unnamed data";
    if (address < global->address)
        return arena_format(program->arena, "%s-0x%x", name, global->address - address);
    if (address > global->address)
        return arena_format(program->arena, "%s+0x%x", name, address - global->address);
    return name;
}
