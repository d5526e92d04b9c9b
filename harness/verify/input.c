/* Draws and keeps the values of one input. */
#include "verify/input.h"

#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { DESCRIBED_CELLS = 40 };

uint32_t hash_words(uint32_t first, uint32_t second, uint32_t third) {
    uint64_t pair = (uint64_t)first << 32 | second;
    return (uint32_t)XXH3_64bits_withSeed(&pair, sizeof pair, third);
}

int lane_shift(const Program *program, uint32_t address, int size) {
    int byte = (int)(address & 3);
    return 8 * (program->big_endian ? 4 - size - byte : byte);
}

static uint32_t any_bits(Input *input) {
    return (uint32_t)jrand48(input->random);
}

uint32_t input_random(Input *input, uint32_t bound) {
    return (uint32_t)((uint64_t)any_bits(input) * bound >> 32);
}

static void gather_constants(Input *input, const Image *image) {
    for (size_t i = 0; i < image->code->instruction_count; i++) {
        const LbInstruction *row = &image->code->instructions[i];
        const Probe *probe = &image->instructions[row->offset / 2].probe;
        if (probe->kind == PROBE_COMPARE && probe->constant)
            PUSH(input->program->arena, input->constants, probe->constant);
        if (row->is_data && row->size == 4 && !row->link)
            PUSH(input->program->arena, input->constants, code_read(image->code, row->offset, 4));
    }
}

void input_open(Input *input, const Program *program) {
    Arena *arena = program->arena;
    *input = (Input){
        .program = program,
        .random = {0x6c69, 0x6674, 0x6265},
        .roles = arena_alloc(arena, program->images[REFERENCE].code->size + PARAMETER_SITES + 1),
        .plot_readers = NEW_ARRAY(arena, uint32_t, HEAP_PLOTS),
        .plot_last_seen = NEW_ARRAY(arena, uint32_t, HEAP_PLOTS),
        .spare_site = program->images[REFERENCE].code->size + PARAMETER_SITES,
        .words = {.arena = arena},
    };
    PUSH(arena, input->constants, 0);
    gather_constants(input, &program->images[REFERENCE]);
    gather_constants(input, &program->images[CANDIDATE]);
}

uint32_t input_pointer(Input *input) {
    const Program *program = input->program;
    if (input->may_alias && input->cells.count && input_random(input, 2)) {
        for (int tries = 0; tries < 4; tries++) {
            uint32_t other = input->cells.items[input_random(input, (uint32_t)input->cells.count)].value;
            if (is_heap(other))
                return other + (input_random(input, 2) ? 0 : 4 * input_random(input, 8));
        }
    }
    if (input->may_alias && program->globals.count && !input_random(input, 3)) {
        const Global *global = &program->globals.items[input_random(input, (uint32_t)program->globals.count)];
        if (!global->is_constant && !global->has_volatile)
            return global->address;
    }
    return HEAP_BASE + input_random(input, SHARED_PLOTS) * HEAP_PLOT + HEAP_PLOT / 4 +
           8 * input_random(input, 512);
}

/* Mostly quarters, whose sums and products are exact however they are fused. */
static double draw_real(Input *input) {
    static const double special[] = {0, 0, 1, -1, 0.5, -0.0, 1000, -40000, 3e9, NAN, NAN};
    if (input_random(input, 4) == 0)
        return special[input_random(input, COUNT(special))];
    uint32_t reach = input_random(input, 2) ? 8 : 256;
    return ((double)input_random(input, 2 * reach + 1) - reach) / 4;
}

static uint32_t draw_boundary(Input *input, int size) {
    uint32_t sign = 1U << (8 * (1 << input_random(input, size == 4 ? 3 : (uint32_t)size)) - 1);
    const uint32_t edges[] = {sign - 1, sign, 2 * sign - 1, 2 * sign, -sign, UINT32_MAX};
    return edges[input_random(input, COUNT(edges))];
}

/* Searches and counts find something only where a value comes twice. */
static uint32_t draw_echo(Input *input) {
    int count = input->cells.count;
    for (int tries = 0; count && tries < 4; tries++) {
        uint32_t value =
            input->cells.items[input_random(input, (uint32_t)(tries % 2 ? count : MIN(count, 4)))].value;
        if (!is_heap(value))
            return value;
    }
    return 0;
}

static uint32_t draw_number(Input *input, int size) {
    if (input_random(input, 100) < input->echoes)
        return draw_echo(input);
    if (input_random(input, 100) < input->wildness)
        return any_bits(input);
    switch (input_random(input, input->wildness ? 12 : 7)) {
    case 0: return 0;
    case 1: return 1 + input_random(input, 2);
    case 2:
    case 3: return 1 + input_random(input, 7);
    case 4: return input_random(input, 32);
    case 5: return size == 4 && input_random(input, 2) ? input_pointer(input) : input_random(input, 256);
    case 6:
    case 7:
        return input->constants.items[input_random(input, (uint32_t)input->constants.count)] +
               (input_random(input, 2) ? 0 : input_random(input, 3) - 1);
    case 8: return ~input_random(input, 8);
    case 9: return input_random(input, 4096) - 2048;
    case 10: return 1U << input_random(input, 8 * (uint32_t)size);
    default: return draw_boundary(input, size);
    }
}

Role input_role(const Input *input, const Cell *cell) {
    if (cell->size < 4)
        return ROLE_NUMBER;
    return cell->role != ROLE_NUMBER ? cell->role : (Role)input->roles[cell->site];
}

uint32_t input_draw(Input *input, const Cell *cell) {
    Role role = input_role(input, cell);
    /* Nothing tells which of the words that reach a float register are floats. */
    if (role == ROLE_NUMBER && cell->size == 4 && input->program->uses_floats && input->number % 4 == 0 &&
        input_random(input, 2))
        role = ROLE_FLOAT;
    switch (role) {
    case ROLE_POINTER: return input_random(input, 12) ? input_pointer(input) : 0;
    case ROLE_FLOAT: return (Bits){.single = (float)draw_real(input)}.word;
    case ROLE_DOUBLE_HIGH: return (uint32_t)((Bits){.real = draw_real(input)}.pair >> 32);
    case ROLE_DOUBLE_LOW: return input->wildness >= 20 && !input->program->fuses ? any_bits(input) : 0;
    default: break;
    }
    /* The first input takes every word for a pointer, to learn which are. */
    if (input->number == 1 && cell->size == 4)
        return input_pointer(input);
    return draw_number(input, cell->size) & size_mask(cell->size);
}

static uint64_t key_of(const Cell *cell) {
    return (uint64_t)cell->source << 60 | (uint64_t)cell->when << 32 | (cell->at & ~3U);
}

uint32_t input_word(Input *input, Cell cell) {
    Word *word = words_at(&input->words, key_of(&cell));
    word->value =
        blend(hash_words(cell.source + 8 * cell.when, cell.at & ~3U, input->seed), word->value, word->known);
    word->known = UINT32_MAX;
    return word->value;
}

void input_begin(Input *input, const Cell *given, int count) {
    static const uint32_t wildness[] = {0, 4, 4, 20, 20, 80};
    words_clear(&input->words);
    input->seed = ++input->number;
    input->cells.count = 0;
    input->is_settled = input->has_aliases = false;
    input->wildness = wildness[input_random(input, COUNT(wildness))];
    input->echoes = input_random(input, 6) ? 5 : 60;
    input->may_alias = input->number > 4 && input_random(input, 4) == 0;
    for (const Cell *cell = given; count--; cell++) {
        int shift = lane_shift(input->program, cell->at, cell->size);
        uint32_t mask = size_mask(cell->size) << shift;
        Word *word = words_at(&input->words, key_of(cell));
        word->value = blend(word->value, cell->value << shift, mask);
        word->known |= mask;
    }
}

static void record(Input *input, Cell cell) {
    if (is_heap(cell.value)) {
        uint32_t plot = (cell.value - HEAP_BASE) / HEAP_PLOT;
        input->has_aliases |= input->plot_last_seen[plot] == input->number;
        input->plot_last_seen[plot] = input->number;
        input->plot_readers[plot] = input->may_alias ? 0 : cell.site + 1;
    }
    input->has_aliases |= program_global_near(input->program, cell.value) != NULL;
    input->has_floats |= input->program->uses_floats || input_role(input, &cell) >= ROLE_FLOAT;
    PUSH(input->program->arena, input->cells, cell);
}

/* A word's marks are the bits that some recorded cell covers. */
uint32_t input_read(Input *input, Cell cell) {
    int shift = lane_shift(input->program, cell.at, cell.size);
    uint32_t mask = size_mask(cell.size) << shift;
    if (input->is_settled)
        cell.site = input->spare_site;
    Word *word = words_at(&input->words, key_of(&cell));
    if (mask & ~word->known)
        word->value = blend(word->value, input_draw(input, &cell) << shift, mask & ~word->known);
    word->known |= mask;
    cell.value = (word->value & mask) >> shift;
    if (mask & ~word->marks)
        record(input, cell);
    word->marks |= mask;
    return cell.value;
}

void input_learn_pointer(Input *input, uint32_t address) {
    if (input->is_settled || input->has_aliases || !is_heap(address))
        return;
    uint32_t plot = (address - HEAP_BASE) / HEAP_PLOT;
    if (input->plot_last_seen[plot] == input->number && input->plot_readers[plot])
        input->roles[input->plot_readers[plot] - 1] = ROLE_POINTER;
}

void input_learn_role(Input *input, uint32_t value, Role role) {
    input->has_floats = true;
    if (input->is_settled || value < 0x10000)
        return;
    for (int i = MAX(0, input->cells.count - RECENT_CELLS); i < input->cells.count; i++)
        if (input->cells.items[i].value == value)
            input->roles[input->cells.items[i].site] = (uint8_t)role;
}

static void describe_cell(Text *text, const Program *program, const Cell *cell) {
    const char *half = cell->at & 4 ? " high" : "";
    switch (cell->source) {
    case FROM_ARGUMENT: text_format(text, "argument %u%s", cell->at / 8 + 1, half); break;
    case FROM_STACK_ARGUMENT: text_format(text, "[sp+%u]", cell->at); break;
    case FROM_RESULT: text_format(text, "result %u%s", cell->when, half); break;
    case FROM_CALLEE: text_format(text, "stack object %u+%u", cell->when, cell->at); break;
    default: text_format(text, "u%d[%s]", 8 * cell->size, program_describe(program, cell->at));
    }
    if (cell->source == FROM_MEMORY && cell->when)
        text_format(text, " after call %u", cell->when);
    text_format(text, " = %s", program_describe(program, cell->value));
}

const char *input_describe(const Input *input) {
    Text text = {.arena = input->program->arena};
    for (int i = 0; i < MIN(input->cells.count, DESCRIBED_CELLS); i++) {
        text_add(&text, i ? ", " : "");
        describe_cell(&text, input->program, &input->cells.items[i]);
    }
    if (input->cells.count > DESCRIBED_CELLS)
        text_format(&text, " and %d more", input->cells.count - DESCRIBED_CELLS);
    return input->cells.count ? text_string(&text) : "none";
}
