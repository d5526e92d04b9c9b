/* Both ends of a call: the function's own entry and return, and the stub behind each callee. */
#include "verify/execution.h"

struct Callee {
    const char *name; /* NULL for an indirect call */
    uint32_t address;
    int through; /* the register that holds the real callee */
    const Routine *routine;
    Layout layout;
};

static uint32_t narrowed_to_float(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    float single = (float)real;
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    return word;
}

static uint64_t widened_to_double(uint32_t word) {
    float single;
    memcpy(&single, &word, sizeof single);
    double real = single;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static uint32_t stack_address(Execution *run, Place place) {
    return emulator_get(run->bench->emulator, run->bench->program.emulation->sp) + (uint32_t)place.at;
}

static uint32_t place_get(Execution *run, Place place) {
    Emulator *emulator = run->bench->emulator;
    switch (place.kind) {
    case IN_REGISTER: return emulator_get(emulator, place.at);
    case IN_STACK: return memory_load(run, stack_address(run, place), 4);
    case IN_WIDE_HIGH: return (uint32_t)(emulator_get_wide(emulator, place.at) >> 32);
    case IN_WIDE_LOW: return (uint32_t)emulator_get_wide(emulator, place.at);
    case IN_WIDE_AS_FLOAT: return narrowed_to_float(emulator_get_wide(emulator, place.at));
    default: return 0;
    }
}

static void place_set(Execution *run, Place place, uint32_t value) {
    if (place.kind == IN_REGISTER)
        emulator_set(run->bench->emulator, place.at, value);
    else if (place.kind == IN_STACK)
        memory_store(run, stack_address(run, place), 4, value);
}

uint64_t operand_get(Execution *run, const Operand *operand) {
    return (uint64_t)place_get(run, operand->high) << 32 | place_get(run, operand->low);
}

void operand_set(Execution *run, const Operand *operand, uint64_t value) {
    if (operand->low.kind == IN_WIDE_AS_FLOAT)
        value = widened_to_double((uint32_t)value);
    if (operand->low.kind == IN_WIDE_AS_FLOAT || operand->low.kind == IN_WIDE_LOW)
        emulator_set_wide(run->bench->emulator, operand->low.at, value);
    place_set(run, operand->low, (uint32_t)value);
    place_set(run, operand->high, (uint32_t)(value >> 32));
}

/* The cell says where the value comes from; the operand says what it is. */
static void seed_operand(Execution *run, const Operand *operand, Cell cell) {
    Input *input = &run->bench->input;
    LbSlot slot = operand->slot;
    cell.size = MIN(slot.size, 4);
    cell.role = slot.is_pointer  ? ROLE_POINTER
                : !slot.is_float ? ROLE_NUMBER
                : slot.size == 8 ? ROLE_DOUBLE_LOW
                                 : ROLE_FLOAT;
    uint64_t value = input_read(input, cell);
    if (slot.is_signed && slot.size < 4)
        value = sign_extended((uint32_t)value, 8 * slot.size);
    if (slot.size == 8) {
        cell.at += 4;
        cell.site++;
        cell.role = slot.is_float ? ROLE_DOUBLE_HIGH : ROLE_NUMBER;
        value |= (uint64_t)input_read(input, cell) << 32;
    }
    operand_set(run, operand, value);
}

static void fill_with_junk(Execution *run, const RegisterRange *ranges, int count, uint32_t when) {
    for (const RegisterRange *range = ranges; range < ranges + count && range->first; range++)
        for (int reg = range->first; reg <= range->last; reg++)
            emulator_set(run->bench->emulator, reg, execution_junk(run, (uint32_t)reg, when));
}

static void clobber(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    uint32_t when = 2 + (uint32_t)run->call_layouts.count;
    fill_with_junk(run, emulation->scratch, COUNT(emulation->scratch), when);
    for (int reg = emulation->float_scratch.first; reg && reg <= emulation->float_scratch.last; reg++)
        emulator_set_wide(run->bench->emulator, reg,
                          (uint64_t)execution_junk(run, (uint32_t)reg, when) << 32);
}

/* Gives the float registers values that are the input's and not junk, so that a lifter that
 * overlooked one is found out. */
static void seed_unclaimed_float(Execution *run, FloatRegister reg, uint32_t when) {
    Emulator *emulator = run->bench->emulator;
    uint32_t word = 0x40000000 | (hash_words((uint32_t)reg.low, when, run->bench->input.seed) & 0x80700000);
    if (reg.high) {
        emulator_set(emulator, reg.low, word);
        emulator_set(emulator, reg.high, word);
    } else if (reg.low) {
        emulator_set_wide(emulator, reg.low, (uint64_t)word << 32);
    }
}

static bool claims(const Layout *layout, int reg) {
    EACH (i, layout->params) {
        const Operand *param = &layout->params.items[i];
        if ((param->low.kind == IN_REGISTER && param->low.at == reg) ||
            (param->high.kind == IN_REGISTER && param->high.at == reg))
            return true;
    }
    return false;
}

static void seed_unclaimed_arguments(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    for (int reg = emulation->arguments.first; reg <= emulation->arguments.last; reg++) {
        uint32_t bits = hash_words((uint32_t)reg, 0, bench->input.seed);
        if (!claims(&bench->self, reg))
            emulator_set(bench->emulator, reg, bench->input.seed % 2 ? bits : bits & 3);
    }
    for (int i = 0; i < emulation->float_argument_count; i++)
        seed_unclaimed_float(run, emulation->float_arguments[i], 0);
}

void calls_enter(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    uint32_t first_site = bench->program.images[REFERENCE].function->size;
    clobber(run);
    fill_with_junk(run, emulation->saved, COUNT(emulation->saved), 1);
    emulator_set(bench->emulator, emulation->sp, run->stack_top);
    emulator_set(bench->emulator, emulation->link, run->exit | emulation->code_bit);
    if (emulation->small_data)
        emulator_set(bench->emulator, emulation->small_data, SMALL_DATA_BASE);
    if (emulation->float_status)
        emulator_set(bench->emulator, emulation->float_status, 0);
    if (!bench->self.is_declared)
        seed_unclaimed_arguments(run);
    for (uint32_t i = 0; i < (uint32_t)MIN(bench->self.params.count, PARAMETER_SITES / 2); i++)
        seed_operand(run, &bench->self.params.items[i],
                     (Cell){.source = FROM_ARGUMENT, .at = 8 * i, .site = first_site + 2 * i});
}

/* The bare high half of an address, or a switch's label, is no value of the source's. */
static bool is_left_over(const Execution *run, uint32_t value) {
    return (!(value & 0xffff) && program_global_near(&run->bench->program, value)) ||
           is_within(value, run->image->start, run->image->function->size);
}

static void record_operand(Execution *run, const Operand *operand, EventKind kind, uint32_t where) {
    bool is_argument = kind == EVENT_ARGUMENT;
    Event event = {.kind = kind, .where = where, .value = place_get(run, operand->low), .mask = UINT32_MAX};
    event.is_unstable = is_left_over(run, event.value);
    if (is_argument)
        event.mask = size_mask(operand->slot.size);
    frame_record(run, event, is_argument);
    if (operand->high.kind != IN_NOTHING) {
        event.where += !is_argument;
        event.value = place_get(run, operand->high);
        event.is_unstable = is_left_over(run, event.value);
        frame_record(run, event, is_argument);
    }
}

static void record_unpassed(Execution *run, const Operand *operand, uint32_t where) {
    uint32_t value = place_get(run, operand->low);
    frame_record(run,
                 (Event){.kind = EVENT_ARGUMENT,
                         .where = where,
                         .value = value,
                         .mask = size_mask(operand->slot.size),
                         .is_doubtful = true},
                 false);
}

static bool has_kept_saved_registers(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    const RegisterRange *saved = emulation->saved;
    for (const RegisterRange *range = saved; range < saved + COUNT(emulation->saved) && range->first; range++)
        for (int reg = range->first; reg <= range->last; reg++)
            if (emulator_get(run->bench->emulator, reg) != execution_junk(run, (uint32_t)reg, 1))
                return false;
    return true;
}

void calls_leave(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    memory_settle(run, false);
    if (bench->self.result.slot.size)
        record_operand(run, &bench->self.result, EVENT_RESULT, 0);
    if (run->leader)
        return;
    run->is_undefined |= !has_kept_saved_registers(run);
    uint32_t flags = (run->has_truncated ? emulation->invalid_bits : 0) |
                     (bench->program.fuses ? emulation->inexact_bits : 0);
    run->is_undefined |= flags && emulator_get(bench->emulator, emulation->float_status) & flags;
}

/* The lifter's idea of the call at this offset. Thumb calls a pointer through a bx elsewhere in the
 * function, so the return address is tried too. */
static const LbCall *lifted_call(Execution *run, const char *name) {
    const Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    uint32_t back = (emulator_get(bench->emulator, emulation->link) & ~1U) - run->image->start;
    const LbCall *found = NULL;
    for (const LbCall *call = bench->calls; run->side == REFERENCE && call < bench->calls + bench->call_count;
         call++) {
        if (call->offset == run->call_at)
            return call;
        if (call->offset + 4 + emulation->delay == back ||
            (!found && name && call->name && strcmp(call->name, name) == 0))
            found = call;
    }
    return found;
}

static uint32_t address_of(const Program *program, const char *name) {
    EACH (i, program->globals)
        if (program->globals.items[i].name && strcmp(program->globals.items[i].name, name) == 0)
            return program->globals.items[i].address;
    return CODE_BASE;
}

static const Callee *meet_callee(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    const Ref *ref = run->image->instructions[run->call_at / 2].call;
    Callee *callee = NEW(bench->program.arena, Callee);
    if (ref) {
        callee->name =
            ref->kind == REF_SYMBOL ? ref->name : bench->program.images[REFERENCE].function->c_name;
        callee->address = address_of(&bench->program, callee->name);
        callee->through = emulation->calls_through ? emulation->calls_through(callee->name) : 0;
        callee->routine = routine_find(&bench->abi, callee->name);
    }
    if (!callee->routine)
        callee->layout = layout_of_call(&bench->abi, callee->name, lifted_call(run, callee->name));
    return callee;
}

static const Callee *current_callee(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    uint32_t key = run->call_at, link = emulator_get(run->bench->emulator, emulation->link) & ~1U;
    if (!run->image->instructions[key / 2].call &&
        is_within(link - 2, run->image->start, run->image->function->size))
        key = link - 2 - run->image->start;
    const Callee **known = &run->bench->callees[run->side][key / 2];
    if (!*known)
        *known = meet_callee(run);
    return *known;
}

static void compute(Execution *run, const Routine *routine) {
    const Layout *layout = routine_layout(routine);
    uint64_t arguments[3] = {0};
    EACH (i, layout->params)
        arguments[i] = operand_get(run, &layout->params.items[i]);
    clobber(run);
    routine_run(run, routine, arguments);
}

static void return_from_stub(Execution *run, const Layout *layout) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    Cell cell = {.source = FROM_RESULT, .when = (uint32_t)run->call_layouts.count, .site = run->call_at};
    clobber(run);
    if (!layout->is_declared && !layout->returns_nothing) {
        emulator_set(bench->emulator, emulation->results[0], hash_words(0, cell.when, bench->input.seed));
        seed_unclaimed_float(run, emulation->float_result, cell.when);
    }
    if (layout->result.slot.size)
        seed_operand(run, &layout->result, cell);
}

static void stand_in(Execution *run, const Callee *callee) {
    Bench *bench = run->bench;
    const Execution *leader = run->leader;
    int number = run->call_layouts.count, first_escape = run->escapes.count;
    const Layout *layout =
        leader && number < leader->call_layouts.count ? leader->call_layouts.items[number] : &callee->layout;
    uint32_t target = callee->through ? emulator_get(bench->emulator, callee->through)
                      : callee->name  ? callee->address
                                      : run->indirect_target;
    memory_settle(run, true);
    execution_record(run, (Event){.kind = EVENT_CALL, .value = target, .mask = UINT32_MAX});
    for (int i = 0; i < layout->passed; i++)
        record_operand(run, &layout->params.items[i], EVENT_ARGUMENT, (uint32_t)i + 1);
    for (int i = layout->passed; i < layout->params.count; i++)
        record_unpassed(run, &layout->params.items[i], (uint32_t)i + 1);
    frame_renew(run, first_escape);
    PUSH(bench->program.arena, run->call_layouts, layout);
    return_from_stub(run, layout);
    run->steps += 8;
}

void calls_stub(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    const Callee *callee = current_callee(run);
    if (callee->routine)
        compute(run, callee->routine);
    else if (callee->name && emulation->run_helper && emulation->run_helper(&run->cpu, callee->name))
        execution_note_table_jump(run);
    else
        stand_in(run, callee);
}
