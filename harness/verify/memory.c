/* The memory that a run sees: its own stores over the seeded input, constants, and devices. */
#include "verify/execution.h"

enum { WAS_WRITTEN = 8 }; /* beside the sizes that a byte was accessed in */

static bool is_aligned(uint32_t address, int size) {
    return !(address & (uint32_t)(size - 1));
}

static int byte_shift(const Execution *run, int byte, int size) {
    return 8 * (run->bench->program.big_endian ? size - 1 - byte : byte);
}

static Cell cell_at(const Execution *run, uint32_t address, int size) {
    const Global *global = program_global_near(&run->bench->program, address);
    uint32_t when = global && global->is_constant ? 0 : (uint32_t)run->call_layouts.count;
    Access reader = run->image->instructions[run->offset / 2].access;
    Role half = address & 4 ? ROLE_DOUBLE_LOW : ROLE_DOUBLE_HIGH;
    Role role = !reader.is_float ? ROLE_NUMBER : reader.size == 8 ? half : ROLE_FLOAT;
    return (Cell){FROM_MEMORY, when, address, (uint8_t)size, role, run->offset, 0};
}

void memory_note_stray(Execution *run, uint32_t address) {
    if (run->stray.cells_read)
        return;
    run->stray.address = address;
    run->stray.cells_read = run->bench->input.cells.count;
}

static void check_address(Execution *run, uint32_t address) {
    if (!is_heap(address) && !program_global_near(&run->bench->program, address))
        memory_note_stray(run, address);
    if (is_within(address, -(uint32_t)NULL_REACH, 2 * NULL_REACH) ||
        is_within(address, STACK_TOP - STACK_MARGIN, 2 * STACK_MARGIN))
        run->is_undefined = true;
    input_learn_pointer(&run->bench->input, address);
}

/* Compilers assume that pointers to different types never overlap, so an input that makes them do
 * so is one that the source did not allow for. */
static void check_aliasing(Execution *run, uint32_t address, int size, bool writes) {
    if (run->leader)
        return;
    Word *word = words_at(&run->written, address & ~3U);
    for (uint32_t byte = address & 3; byte < (address & 3) + (uint32_t)size; byte++) {
        word->marks |= ((uint32_t)size | (writes ? WAS_WRITTEN : 0)) << 4 * byte;
        uint32_t marks = word->marks >> 4 * byte;
        run->mixes_widths |= marks & WAS_WRITTEN && __builtin_popcount(marks & 7) > 1;
    }
}

static bool load_constant(Execution *run, uint32_t address, int size, uint32_t *value) {
    const Image *image = run->image;
    if (is_within(address, image->slot, image->size - 4)) {
        *value = bytes_read(image->bytes + (address - image->slot), size, image->code->big_endian);
        return true;
    }
    const Global *global = program_global_near(&run->bench->program, address);
    if (!global || global->is_opaque)
        return false;
    /* A candidate that only declares a constant would be linked with the reference's. */
    Side owner = global->data[run->side] ? run->side : REFERENCE;
    uint32_t offset = address - global->address, end = global->size[owner];
    if (offset >= end || end - offset < (uint32_t)size) {
        run->is_undefined |= global->is_private;
        return false;
    }
    *value = bytes_read(global->data[owner] + offset, size, image->code->big_endian) -
             (global->is_relative ? global->address : 0);
    return true;
}

/* A drawn number can look like a device's address. */
static void check_device(Execution *run, uint32_t address) {
    const Cells *cells = &run->bench->input.cells;
    for (int i = MAX(0, cells->count - RECENT_CELLS); i < cells->count; i++)
        run->is_undefined |=
            is_device(cells->items[i].value) && is_within(address, cells->items[i].value, 0x400);
}

static uint32_t load_afresh(Execution *run, uint32_t address, int size, uint32_t count) {
    Cell cell = cell_at(run, address, size);
    cell.source = FROM_VOLATILE;
    cell.when = hash_words(cell.when, count, 0) >> 4;
    return input_read(&run->bench->input, cell);
}

static uint32_t load_aligned(Execution *run, uint32_t address, int size) {
    uint32_t value;
    if (frame_holds(run, address))
        return frame_load(run, address, size);
    if (load_constant(run, address, size, &value))
        return value;
    uint32_t count = volatile_note_load(run, address);
    if (is_device(address))
        check_device(run, address);
    else
        check_address(run, address);
    if (count || is_device(address))
        return load_afresh(run, address, size, count);
    check_aliasing(run, address, size, false);
    int shift = lane_shift(&run->bench->program, address, size);
    const Word *word = words_find(&run->written, address & ~3U);
    uint32_t own = word ? word->known >> shift & size_mask(size) : 0;
    value = own == size_mask(size) ? 0 : input_read(&run->bench->input, cell_at(run, address, size));
    return word ? blend(value, word->value >> shift, own) : value;
}

uint32_t memory_load(Execution *run, uint32_t address, int size) {
    if (is_aligned(address, size))
        return load_aligned(run, address, size);
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value |= load_aligned(run, address + (uint32_t)i, 1) << byte_shift(run, i, size);
    return value;
}

static void store_aligned(Execution *run, uint32_t address, int size, uint32_t value) {
    if (frame_holds(run, address)) {
        frame_store(run, address, size, value);
        return;
    }
    volatile_note_store(run, address, value);
    if (is_device(address)) {
        check_device(run, address);
        frame_record(run,
                     (Event){.kind = EVENT_DEVICE, .where = address, .value = value, .mask = size_mask(size)},
                     true);
        return;
    }
    const Global *global = program_global_near(&run->bench->program, address);
    run->is_undefined |= global && global->is_constant;
    check_address(run, address);
    check_aliasing(run, address, size, true);
    int shift = lane_shift(&run->bench->program, address, size);
    Word *word = words_at(&run->written, address & ~3U);
    word->value = blend(word->value, value << shift, size_mask(size) << shift);
    word->known |= size_mask(size) << shift;
}

void memory_store(Execution *run, uint32_t address, int size, uint32_t value) {
    if (is_aligned(address, size))
        store_aligned(run, address, size, value & size_mask(size));
    else
        for (int i = 0; i < size; i++)
            store_aligned(run, address + (uint32_t)i, 1, value >> byte_shift(run, i, size) & 255);
}

static int by_key(const void *first, const void *second) {
    uint64_t one = ((const Word *)first)->key, other = ((const Word *)second)->key;
    return (one > other) - (one < other);
}

void memory_settle(Execution *run, bool is_call) {
    Words *written = &run->written;
    SORT_BY(written->all, by_key);
    EACH (i, written->all) {
        const Word *word = &written->all.items[i];
        if (!word->known)
            continue;
        Event event = {.kind = EVENT_STORE, .where = (uint32_t)word->key, .mask = UINT32_MAX};
        event.before = input_word(&run->bench->input, cell_at(run, event.where, 4));
        event.value = blend(event.before, word->value, word->known);
        frame_record(run, event, is_call);
    }
    words_clear(written);
    volatile_settle(run);
}
