/* The stack. The two sides lay out their frames differently, so an address in one is never
 * compared: the object behind it is, and what a callee puts there is found by its offset. */
#include "verify/execution.h"

enum { OBJECT_REACH = 512 };

/* Counts words downward, so that a small frame touches few. */
static uint32_t position_of(const Execution *run, uint32_t address) {
    return (run->stack_top + STACK_ABOVE - 1 - address) / 4;
}

static uint32_t lane_mask(const Execution *run, uint32_t address, int size) {
    return size_mask(size) << lane_shift(&run->bench->program, address, size);
}

bool frame_holds(const Execution *run, uint32_t address) {
    return is_within(address, run->stack_top - STACK_BELOW, STACK_BELOW + STACK_ABOVE);
}

void frame_clear(Bench *bench) {
    memset(bench->frame, 0, bench->frame_used * sizeof *bench->frame);
    bench->frame_used = 0;
}

/* The number of the latest escape of the nearest object at or below the address, or 0. */
static int escape_covering(const Execution *run, uint32_t address) {
    int found = 0;
    EACH (i, run->escapes) {
        uint32_t start = run->escapes.items[i].address;
        if (start <= address && (!found || start >= run->escapes.items[found - 1].address))
            found = i + 1;
    }
    return found;
}

static uint32_t read_callees_bytes(Execution *run, int escape, uint32_t address, int size) {
    uint32_t offset = address - run->escapes.items[escape - 1].address, value = 0;
    int piece = offset % (uint32_t)size ? 1 : size;
    for (int i = 0; i < size; i += piece) {
        Cell cell = {FROM_CALLEE, (uint32_t)escape, offset + (uint32_t)i, (uint8_t)piece,
                     .site = run->offset};
        value |= input_read(&run->bench->input, cell)
                 << 8 * (run->bench->program.big_endian ? size - piece - i : i);
    }
    return value;
}

static uint32_t read_unwritten(Execution *run, uint32_t address, int size) {
    Bench *bench = run->bench;
    uint32_t above = address - run->stack_top;
    if (above < STACK_ABOVE && above >= bench->program.emulation->stack_arguments &&
        !bench->self.takes_no_more)
        return input_read(&bench->input,
                          (Cell){FROM_STACK_ARGUMENT, 0, above, (uint8_t)size, .site = run->offset});
    int escape = escape_covering(run, address);
    if (escape)
        return read_callees_bytes(run, escape, address, size);
    return execution_junk(run, position_of(run, address), 0) >> lane_shift(&bench->program, address, size);
}

static bool is_written(const Execution *run, uint32_t address) {
    return run->bench->frame[position_of(run, address)].written & lane_mask(run, address, 1);
}

static bool starts_object(const Execution *run, uint32_t address) {
    return run->bench->frame_facts[position_of(run, address)].escapes & lane_mask(run, address, 1);
}

static bool holds_return_address(const Execution *run, uint32_t address) {
    return is_within(run->bench->frame[position_of(run, address)].value, run->exit, 2);
}

/* A load that reads many places indexes an array. One that gets there across bytes that nothing
 * wrote, the start of another object or the saved return address has run off its end. */
static void check_index(Execution *run, uint32_t address) {
    Bench *bench = run->bench;
    uint32_t depth = run->stack_top + STACK_ABOVE - address;
    if (run->leader || run->steps == run->frame_read_step)
        return;
    uint32_t *deepest = &bench->lowest_reads[run->offset / 2];
    run->frame_read_step = run->steps;
    *deepest = MAX(*deepest, depth);
    uint32_t start = address - MIN(*deepest - depth, OBJECT_REACH);
    bool is_own = is_written(run, start);
    for (uint32_t passed = start + 1; passed <= address && !run->is_undefined; passed++) {
        run->is_undefined = (is_own && !is_written(run, passed)) || starts_object(run, passed) ||
                            holds_return_address(run, passed);
        is_own |= is_written(run, passed);
    }
}

uint32_t frame_load(Execution *run, uint32_t address, int size) {
    Bench *bench = run->bench;
    uint32_t position = position_of(run, address);
    FrameWord *word = &bench->frame[position];
    int shift = lane_shift(&bench->program, address, size);
    uint32_t own = word->written >> shift & size_mask(size);
    if (run->side == REFERENCE)
        bench->frame_facts[position].reloaded |= own << shift;
    check_index(run, address);
    /* Only an index that ran off its array reads part of the saved return address. */
    if (size < 4 && holds_return_address(run, address))
        run->is_undefined = true;
    uint32_t other = own == size_mask(size) ? 0 : read_unwritten(run, address, size);
    return blend(other, word->value >> shift, own) & size_mask(size);
}

void frame_store(Execution *run, uint32_t address, int size, uint32_t value) {
    Bench *bench = run->bench;
    uint32_t position = position_of(run, address), mask = lane_mask(run, address, size);
    FrameWord *word = &bench->frame[position];
    word->value = blend(word->value, value << lane_shift(&bench->program, address, size), mask);
    word->written |= mask;
    word->sizes[address & 3] = (uint8_t)size;
    bench->frame_used = MAX(bench->frame_used, position + 1);
}

/* The four bytes at an offset in an object that starts with `unit` bytes and ends at `end`. */
static Event pointee_at(const Execution *run, uint32_t start, uint32_t offset, uint32_t unit, uint32_t end) {
    const Bench *bench = run->bench;
    Event event = {.kind = EVENT_POINTEE, .where = offset};
    for (uint32_t i = 0; i < 4 && start + offset + i < end; i++) {
        uint32_t address = start + offset + i, position = position_of(run, address);
        const FrameWord *word = &bench->frame[position];
        int from = lane_shift(&bench->program, address, 1), to = lane_shift(&bench->program, i, 1);
        /* Nothing says where an object ends. Past its first member, what the reference reads back
         * itself is taken for a spill, and what it only writes must be meant for the callee. */
        bool is_spill = run->side == REFERENCE && offset + i >= unit &&
                        ((!unit && !offset) || frame_holds(run, word->value) ||
                         is_within(word->value, run->image->start, run->image->size) ||
                         bench->frame_facts[position].reloaded >> from & 1);
        event.value |= (word->value >> from & 255) << to;
        event.mask |= is_spill ? 0 : (word->written >> from & 255) << to;
    }
    if (frame_holds(run, event.value))
        event.value = STACK_POINTER_MARK;
    return event;
}

/* The saved return address bounds an object, and so does any other that the reference has ever handed out. */
static uint32_t object_end(const Execution *run, uint32_t start) {
    /* A parameter's home does not run on into the arguments that the caller wrote. */
    uint32_t homes_end = run->stack_top + run->bench->program.emulation->stack_arguments;
    uint32_t top = start < run->stack_top ? run->stack_top
                   : start < homes_end    ? homes_end
                                          : run->stack_top + STACK_ABOVE;
    uint32_t end = MIN(start + OBJECT_REACH, top);
    for (uint32_t address = start + 1; run->side == REFERENCE && address < end; address++)
        if (starts_object(run, address) || holds_return_address(run, address))
            return address;
    return end;
}

/* A spill is read back on some path, if not on one that has been run. */
static void note_reloads(Execution *run) {
    Bench *bench = run->bench;
    uint32_t sp = register_get(run, bench->program.emulation->sp);
    for (uint32_t i = 0; i < run->image->code->size / 2; i++) {
        Access access = run->image->instructions[i].access;
        bool is_word = access.size == 4 && !access.is_float && !access.is_multiple;
        uint32_t address = sp + (uint32_t)access.offset;
        if (access.kind == ACCESS_LOAD && access.on_stack && is_word && frame_holds(run, address))
            bench->frame_facts[position_of(run, address)].reloaded = UINT32_MAX;
    }
    bench->knows_reloads = true;
}

/* The reference may have put back what an earlier callee left in the first member. That is no change, so a
 * candidate that did not hands out the callee's value. */
static void keep_callees_member(Execution *run, uint32_t start, int size) {
    int escape = escape_covering(run, start);
    if (size && start % (uint32_t)size == 0 && escape && run->escapes.items[escape - 1].address == start &&
        !(run->bench->frame[position_of(run, start)].written & lane_mask(run, start, size)))
        frame_store(run, start, size, read_callees_bytes(run, escape, start, size));
}

void frame_store_argument(Execution *run, uint32_t address, uint32_t value) {
    if (!frame_holds(run, address))
        return;
    frame_store(run, address, 4, value);
    run->bench->frame_facts[position_of(run, address)].reloaded = UINT32_MAX;
}

void frame_note_object(Execution *run, uint32_t start) {
    if (run->side == REFERENCE && frame_holds(run, start))
        run->bench->frame_facts[position_of(run, start)].escapes |= lane_mask(run, start, 1);
}

static void record_object(Execution *run, uint32_t start, bool is_doubtful) {
    if (!run->leader && !run->bench->knows_reloads)
        note_reloads(run);
    const Escape *followed = run->leader && run->escapes.count < run->leader->escapes.count
                                 ? &run->leader->escapes.items[run->escapes.count]
                                 : NULL;
    if (followed)
        keep_callees_member(run, start, (int)followed->renewed);
    Bench *bench = run->bench;
    const FrameWord *first = &bench->frame[position_of(run, start)];
    uint32_t unit = first->written & lane_mask(run, start, 1) ? first->sizes[start & 3] : 0;
    uint32_t end = object_end(run, start);
    frame_note_object(run, start);
    for (uint32_t offset = 0; start + offset < end; offset += 4) {
        Event event = pointee_at(run, start, offset, unit, end);
        event.is_doubtful = is_doubtful;
        if (event.mask)
            execution_record(run, event);
    }
    PUSH(bench->program.arena, run->escapes, (Escape){start, followed ? followed->renewed : unit});
}

void frame_record(Execution *run, Event event, bool is_read) {
    uint32_t address = event.value;
    bool points_in = event.mask == UINT32_MAX && frame_holds(run, address);
    if (points_in)
        event.value = STACK_POINTER_MARK;
    execution_record(run, event);
    if (points_in && is_read)
        record_object(run, address, event.is_doubtful);
}

void frame_renew(Execution *run, int first_escape) {
    for (int i = first_escape; i < run->escapes.count; i++) {
        const Escape *escape = &run->escapes.items[i];
        for (uint32_t address = escape->address; address < escape->address + escape->renewed; address++)
            if (frame_holds(run, address))
                run->bench->frame[position_of(run, address)].written &= ~lane_mask(run, address, 1);
    }
}
