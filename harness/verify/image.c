/* Links the two functions. */
#include "verify/image.h"

#include "object/type.h"

static bool is_call(const Ref *ref) {
    return ref->part == PART_CALL && (ref->kind != REF_LABEL || ref->addend == 0);
}

static bool is_declared_constant(const LbMap *map, const char *name) {
    const Type *type = map_find(map, name);
    while (type && type->kind == TYPE_ARRAY && !type->is_const)
        type = type->target;
    return type && type->is_const && !type->is_volatile;
}

static Global *new_global(Program *program, const char *name) {
    uint32_t index = (uint32_t)program->globals.count;
    /* The stagger varies the low bits, as a real link would. */
    uint32_t address =
        SYMBOL_BASE + index * SYMBOL_SPACING + SYMBOL_SPACING / 4 + ((index + 1) * 0x1350 & 0xfff0);
    bool is_constant = name && is_declared_constant(program->map, name);
    PUSH(program->arena, program->globals,
         (Global){.name = name, .address = address, .is_constant = is_constant});
    return &LAST(program->globals);
}

static Global *global_named(Program *program, const char *name) {
    EACH (i, program->globals)
        if (program->globals.items[i].name && strcmp(program->globals.items[i].name, name) == 0)
            return &program->globals.items[i];
    return NULL;
}

static bool holds_bytes(const Global *global, Side side, const Ref *ref) {
    return global->data[side] &&
           memcmp(global->data[side], ref->data, MIN(global->size[side], ref->size)) == 0;
}

/* Unnamed data is known by its bytes. Its end is a guess, so a prefix will do. */
static Global *global_holding(Program *program, Side side, const Ref *ref) {
    EACH (i, program->globals) {
        Global *global = &program->globals.items[i];
        bool may_share = ref->kind == REF_DATA || (side == CANDIDATE && !global->name);
        if (may_share && holds_bytes(global, global->data[side] ? side : REFERENCE, ref))
            return global;
    }
    return NULL;
}

static Global *global_for(Program *program, Side side, const Ref *ref) {
    bool has_data = ref->data && ref->size;
    Global *global = ref->kind == REF_SYMBOL ? global_named(program, ref->name) : NULL;
    if (!global && has_data)
        global = global_holding(program, side, ref);
    if (!global)
        global = new_global(program, ref->kind == REF_SYMBOL ? ref->name : NULL);
    global->is_constant |= has_data;
    global->is_opaque |= !has_data;
    global->is_code |= ref->is_code;
    if (has_data && ref->size > global->size[side]) {
        global->data[side] = ref->data;
        global->size[side] = ref->size;
    }
    return global;
}

static uint32_t in_target_order(const Program *program, uint32_t word) {
    return program->big_endian ? __builtin_bswap32(word) : word;
}

static void put_word(const Program *program, uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(in_target_order(program, word) >> 8 * i);
}

static uint32_t table_address(Program *program, Side side, const Ref *ref) {
    uint8_t *entries = arena_alloc(program->arena, ref->size);
    for (uint32_t i = 0; i < ref->size / 4; i++)
        put_word(program, entries + 4 * i, program->images[side].start + ref->targets[i]);
    Global *table = global_for(program, side, &(Ref){.kind = REF_DATA, .data = entries, .size = ref->size});
    table->is_relative = ref->is_relative;
    return table->address;
}

/* Gives each global its address before any is used, since small data must move near its base. */
static void place_globals(Program *program, Side side) {
    const LbFunction *function = program->images[side].function;
    EACH (i, function->refs) {
        const Ref *ref = &function->refs.items[i];
        if (ref->kind != REF_SYMBOL && ref->kind != REF_DATA)
            continue;
        Global *global = global_for(program, side, ref);
        uint32_t index = (uint32_t)(global - program->globals.items);
        if (ref->part == PART_SMALL_DATA)
            global->address = SMALL_DATA_BASE - 0x8000 + index * SMALL_DATA_SPACING;
    }
}

static uint32_t ref_value(Program *program, Side side, const Ref *ref) {
    const Image *image = &program->images[side];
    uint32_t addend = (uint32_t)ref->addend;
    if (is_call(ref))
        return image->slot + GATE_OFFSET;
    if (ref->kind == REF_LABEL)
        return image->start + addend;
    if (ref->kind == REF_TABLE)
        return table_address(program, side, ref) + addend;
    const Global *global = global_for(program, side, ref);
    return global->address + (global->is_code ? addend & ~program->emulation->code_bit : addend);
}

static void relocate(Program *program, Side side, const Insn *insn) {
    Image *image = &program->images[side];
    uint32_t place = image->start + insn->offset, value = ref_value(program, side, insn->ref);
    int size = image->function->size - insn->offset < 4 ? 2 : 4;
    uint32_t word = function_read(image->function, insn->offset, size);
    if (insn->ref->part == PART_SMALL_DATA)
        value -= SMALL_DATA_BASE;
    put_word(program, image->bytes + (place - image->slot),
             program->emulation->relocate(word, insn->ref, place, value));
}

static void start_block(Image *image, uint32_t offset) {
    if (offset < image->function->size)
        image->instructions[offset / 2].starts_block = true;
}

/* A block starts at its first instruction that is not padding; one of padding alone is no block. */
static void find_blocks(const Program *program, Image *image) {
    const LbFunction *function = image->function;
    start_block(image, 0);
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        const Probe *probe = &image->instructions[insn->offset / 2].probe;
        if (insn->is_data || probe->flow != FLOW_ONWARD)
            start_block(image, insn->offset + insn->size + (insn->is_data ? 0 : program->emulation->delay));
        if (insn->ref && insn->ref->kind == REF_LABEL && insn->reach == REACH_BRANCH)
            start_block(image, (uint32_t)insn->ref->addend);
        else if (!insn->ref && insn->reach == REACH_BRANCH)
            start_block(image, (uint32_t)insn->target);
    }
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        Instruction *instruction = &image->instructions[insn->offset / 2];
        if (instruction->starts_block && (insn->is_data || instruction->probe.kind == PROBE_PADDING)) {
            instruction->starts_block = false;
            start_block(image, insn->offset + insn->size);
        }
    }
}

static void put_snippet(const Program *program, uint8_t *bytes, Snippet snippet) {
    for (int i = 0; i < snippet.count; i++)
        put_word(program, bytes + 4 * i, snippet.words[i]);
}

static void build_image(Program *program, Side side) {
    const Emulation *emulation = program->emulation;
    Image *image = &program->images[side];
    const LbFunction *function = image->function;
    uint32_t offset = FUNCTION_OFFSET + (function->address & 2);
    image->slot = CODE_BASE + side * CODE_SLOT;
    image->start = image->slot + offset;
    image->size = offset + function->size + 8;
    image->bytes = arena_alloc(program->arena, image->size);
    image->instructions = NEW_ARRAY(program->arena, Instruction, function->size / 2 + 1);
    put_snippet(program, image->bytes + GATE_OFFSET, emulation->gate);
    put_snippet(program, image->bytes + EXIT_OFFSET, emulation->exit);
    put_snippet(program, image->bytes + EXIT_OFFSET + EXIT_SPACING, emulation->exit);
    put_snippet(program, image->bytes + offset - 4 * emulation->entry.count, emulation->entry);
    memcpy(image->bytes + offset, function->bytes, function->size);
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        image->has_table |=
            insn->ref && (insn->ref->kind == REF_TABLE || (insn->ref->kind == REF_LABEL && insn->is_data));
        if (insn->ref && insn->size >= 2)
            relocate(program, side, insn);
        if (insn->is_data)
            continue;
        image->instruction_count++;
        image->instructions[insn->offset / 2] = (Instruction){
            .probe = emulation->probe(function, insn),
            .call = insn->ref && is_call(insn->ref) ? insn->ref : NULL,
            .is_code = true,
        };
        program->fuses |= image->instructions[insn->offset / 2].probe.kind == PROBE_FUSED;
    }
    find_blocks(program, image);
}

const char *program_link(Program *program, const LbFunction *reference, const LbFunction *candidate) {
    program->big_endian = reference->big_endian;
    program->images[REFERENCE].function = reference;
    program->images[CANDIDATE].function = candidate;
    if (reference->foreign_mode || candidate->foreign_mode || reference->isa != candidate->isa)
        return "the code is in another instruction set";
    if (MAX(reference->size, candidate->size) > CODE_SLOT - 2 * FUNCTION_OFFSET)
        return "the function is too large to run";
    place_globals(program, REFERENCE);
    place_globals(program, CANDIDATE);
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
