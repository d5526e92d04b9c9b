/* Both ends of a call: the function's own entry and return, and the stub behind each callee. */
#include "verify/declared.h"
#include "verify/execution.h"

enum { TRACED_CELLS = 128 }; /* how far back the origin of a pointer is looked for */

/* One call may reach callees of several types, or pass several formats. */
typedef struct {
    const LbType *prototype;
    const char *format;
    Layout layout;
} Shape;

struct Callee {
    const char *name; /* NULL for an indirect call */
    uint32_t address;
    uint32_t offset; /* of the call */
    int through;     /* the register that holds the real callee */
    const Helper *helper;
    Quirk quirk;
    const LbType *type; /* or NULL */
    VEC(Shape *) shapes;
};

static void fill_with_junk(Execution *run, const RegisterRange *ranges, int count, uint32_t when) {
    for (const RegisterRange *range = ranges; range < ranges + count && range->first; range++)
        for (int reg = range->first; reg <= range->last; reg++)
            register_set(run, reg, execution_junk(run, (uint32_t)reg, when));
}

static void fill_floats_with_junk(Execution *run, RegisterRange range, uint32_t when) {
    for (int reg = range.first; reg && reg <= range.last; reg++)
        emulator_set_wide(run->bench->emulator, reg,
                          (uint64_t)execution_junk(run, (uint32_t)reg, when) << 32);
}

static void clobber(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    uint32_t when = 2 + (uint32_t)run->call_layouts.count;
    fill_with_junk(run, emulation->scratch, COUNT(emulation->scratch), when);
    if (emulation->float_flag)
        register_set(run, emulation->float_flag, execution_junk(run, 0, when) & 15);
    fill_floats_with_junk(run, emulation->float_scratch, when);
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

static void seed_unclaimed_arguments(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    Registers claimed = layout_registers(&bench->self);
    for (int word = 0; word < argument_register_count(emulation); word++) {
        Place place = place_of_argument(emulation, word);
        uint32_t bits = hash_words((uint32_t)place.at, 0, bench->input.seed);
        if (!(claimed & place.bit))
            register_set(run, place.at, bench->input.seed % 2 ? bits : bits & 3);
    }
    for (int i = 0; i < emulation->float_argument_count; i++)
        seed_unclaimed_float(run, emulation->float_arguments[i], 0);
}

static void seed_parameter(Execution *run, uint32_t index) {
    const Operand *operand = &run->bench->self.params.items[index];
    uint32_t plot = (operand->pointee == POINTS_AT_VOLATILE ? HEAP_PLOTS - PRIVATE_PLOTS : SHARED_PLOTS) +
                    index % PRIVATE_PLOTS;
    uint32_t site = run->bench->program.images[REFERENCE].code->size + 2 * index;
    if (operand->pointee == POINTS_ANYWHERE)
        operand_seed(run, operand, (Cell){.source = FROM_ARGUMENT, .at = 8 * index, .site = site});
    else
        operand_set(run, operand, HEAP_BASE + plot * HEAP_PLOT + HEAP_PLOT / 4);
}

void calls_enter(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    clobber(run);
    fill_with_junk(run, emulation->saved, COUNT(emulation->saved), 1);
    fill_floats_with_junk(run, emulation->float_saved, 1);
    register_set(run, emulation->sp, run->stack_top);
    register_set(run, emulation->link, run->exit | emulation->code_bit);
    if (emulation->small_data)
        register_set(run, emulation->small_data, SMALL_DATA_BASE);
    if (emulation->float_status)
        register_set(run, emulation->float_status, 0);
    if (!bench->self.takes_no_more)
        seed_unclaimed_arguments(run);
    for (uint32_t i = 0; i < (uint32_t)MIN(bench->self.params.count, PARAMETER_SITES / 2); i++)
        seed_parameter(run, i);
}

static bool has_kept_saved_registers(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    const RegisterRange *saved = emulation->saved;
    for (const RegisterRange *range = saved; range < saved + COUNT(emulation->saved) && range->first; range++)
        for (int reg = range->first; reg <= range->last; reg++)
            if (register_get(run, reg) != execution_junk(run, (uint32_t)reg, 1))
                return false;
    return true;
}

void calls_leave(Execution *run) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    memory_settle(run, false);
    EACH (i, bench->self.results)
        operand_record(run, &bench->self.results.items[i], EVENT_RESULT);
    if (run->leader)
        return;
    run->is_undefined |= !has_kept_saved_registers(run);
    uint32_t flags = (run->has_truncated ? emulation->invalid_bits : 0) |
                     (bench->program.fuses ? emulation->inexact_bits : 0);
    run->is_undefined |= flags && register_get(run, emulation->float_status) & flags;
}

static uint32_t address_of(const Program *program, const char *name) {
    EACH (i, program->globals)
        if (program->globals.items[i].name && strcmp(program->globals.items[i].name, name) == 0)
            return program->globals.items[i].address;
    return CODE_BASE;
}

static Callee *meet_callee(Execution *run, uint32_t offset) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    const char *name = run->image->instructions[offset / 2].callee;
    int through = name && emulation->calls_through ? emulation->calls_through(name) : -1;
    Callee *callee = NEW(bench->program.arena, Callee);
    *callee = (Callee){.offset = offset,
                       .through = through < 0 ? 0 : emulation->register_numbered((uint32_t)through)};
    if (name && through < 0) {
        callee->name = name;
        callee->address = address_of(&bench->program, name);
        callee->helper = helper_named(&bench->abi, name);
        callee->quirk = emulation->quirk ? emulation->quirk(name) : QUIRK_NONE;
        callee->type = program_type_of(&bench->program, name);
    }
    return callee;
}

/* Thumb calls a pointer through a bx elsewhere in the function, so the return address tells the call. */
static Callee *current_callee(Execution *run) {
    const Emulation *emulation = run->bench->program.emulation;
    uint32_t offset = run->call_at;
    uint32_t linked = (register_get(run, emulation->link) & ~1U) - 4 - emulation->delay - run->image->start;
    if (!run->image->instructions[offset / 2].callee && linked < run->image->code->size &&
        !run->image->instructions[linked / 2].callee)
        offset = linked;
    Callee **known = &run->bench->callees[run->side][offset / 2];
    if (!*known)
        *known = meet_callee(run, offset);
    return *known;
}

/* The declared type of what was read as this cell, found by the pointers that led to it; or NULL. */
static const LbType *type_of_cell(const Bench *bench, int index) {
    const Cell *cell = &bench->input.cells.items[index];
    if (cell->source == FROM_ARGUMENT)
        return bench->self.params.items[cell->at / 8].type;
    bool is_volatile = false;
    const Global *global = program_global_near(&bench->program, cell->at);
    if (cell->source != FROM_MEMORY || global)
        return global && global->type
                   ? declared_part_at(global->type, cell->at - global->address, &is_volatile)
                   : NULL;
    for (int oldest = MAX(index - TRACED_CELLS, 0); index-- > oldest;) {
        uint32_t base = bench->input.cells.items[index].value;
        if (!is_heap(base) || !is_within(cell->at, base, HEAP_PLOT / 2))
            continue;
        const LbType *pointer = type_of_cell(bench, index);
        return pointer && lb_type_facts(pointer).kind == LB_POINTER
                   ? declared_part_at(lb_type_facts(pointer).target, cell->at - base, &is_volatile)
                   : NULL;
    }
    return NULL;
}

static const LbType *type_behind(const Bench *bench, uint32_t target) {
    const Global *global = program_global_near(&bench->program, target);
    if (global && global->is_code)
        return global->type;
    for (int i = bench->input.cells.count - 1; i >= MAX(bench->input.cells.count - TRACED_CELLS, 0); i--) {
        const LbType *type = bench->input.cells.items[i].value == target ? type_of_cell(bench, i) : NULL;
        if (type && lb_type_facts(type).kind == LB_POINTER && is_prototype(lb_type_facts(type).target))
            return lb_type_facts(type).target;
    }
    return NULL;
}

static const Shape *shape_of(Execution *run, Callee *callee, const LbType *prototype, FormatText format) {
    EACH (i, callee->shapes)
        if (callee->shapes.items[i]->prototype == prototype &&
            callee->shapes.items[i]->format == format.text.data)
            return callee->shapes.items[i];
    Arena *arena = run->bench->program.arena;
    Shape shape = {prototype, format.text.data,
                   interface_of_call(&run->bench->subject, callee->offset, prototype, format)};
    if (!run->bench->program.maps[0])
        interface_doubt_declared(&run->bench->subject, callee->offset, &shape.layout);
    PUSH(arena, callee->shapes, arena_copy(arena, &shape, sizeof shape));
    return LAST(callee->shapes);
}

static Bytes constant_at(const Program *program, uint32_t address) {
    const Global *global = program_global_near(program, address);
    if (!global || !global->is_constant || !is_within(address, global->address, global->size[REFERENCE]))
        return (Bytes){0};
    uint32_t offset = address - global->address;
    return (Bytes){(const char *)global->data[REFERENCE] + offset, global->size[REFERENCE] - offset};
}

/* A variadic callee's last fixed argument, or with no prototype the first text that holds a conversion. A
 * scanf's format reads like a printf's, but asks for pointers. */
static FormatText format_passed(Execution *run, const Callee *callee, const Shape *shape) {
    const Emulation *emulation = run->bench->program.emulation;
    bool is_declared = is_prototype(shape->prototype);
    if (shape->layout.takes_no_more || (callee->name && strstr(callee->name, "scanf")))
        return (FormatText){0};
    for (int word = is_declared ? MAX(shape->layout.words - 1, 0) : 0;
         word < argument_register_count(emulation); word++) {
        Bytes text =
            constant_at(&run->bench->program, register_get(run, place_of_argument(emulation, word).at));
        if (is_declared || (text.size && memchr(text.data, '%', strnlen(text.data, text.size))))
            return (FormatText){text, word};
    }
    return (FormatText){0};
}

/* Every other run reads its calls as the reference's did. */
static const Layout *layout_for(Execution *run, Callee *callee, uint32_t target) {
    static const Layout surplus = {0};
    int number = run->call_layouts.count;
    if (run->leader)
        return number < run->leader->call_layouts.count ? run->leader->call_layouts.items[number] : &surplus;
    const LbType *type = callee->name ? callee->type : type_behind(run->bench, target);
    return &shape_of(run, callee, type,
                     format_passed(run, callee, shape_of(run, callee, type, (FormatText){0})))
                ->layout;
}

static void compute(Execution *run, const Helper *helper) {
    uint64_t arguments[3] = {0};
    EACH (i, helper->layout.params)
        arguments[i] = operand_get(run, &helper->layout.params.items[i]);
    clobber(run);
    helper_run(run, helper, arguments);
}

/* Where a struct is returned is the caller's own affair. Only what it does with the bytes counts. */
static void return_struct(Execution *run, uint32_t address, uint32_t size, Cell cell) {
    frame_note_object(run, address);
    cell.size = (address | size) & 3 ? 1 : 4;
    for (cell.at = 0; cell.at < size; cell.at += cell.size)
        memory_store(run, address + cell.at, cell.size, input_read(&run->bench->input, cell));
}

static void return_from_stub(Execution *run, const Layout *layout) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    Cell cell = {.source = FROM_RESULT, .when = (uint32_t)run->call_layouts.count, .site = run->call_at};
    uint32_t destination = layout->result_bytes ? (uint32_t)operand_get(run, layout->params.items) : 0;
    clobber(run);
    for (uint32_t word = 0; !layout->gives_no_more && word < 2; word++)
        register_set(run, emulation->results[word], hash_words(word, cell.when, bench->input.seed));
    /* A callee whose integer result is read returns no float. */
    if (!layout->gives_no_more && !layout->results.count)
        seed_unclaimed_float(run, emulation->float_result, cell.when);
    if (layout->result_bytes) {
        return_struct(run, destination, layout->result_bytes, cell);
        register_set(run, emulation->results[0], destination);
    }
    EACH (i, layout->results) {
        operand_seed(run, &layout->results.items[i], cell);
        cell.at += MAX(layout->results.items[i].slot.size, 4U);
        cell.site++;
    }
}

static void stand_in(Execution *run, Callee *callee, uint32_t target) {
    Bench *bench = run->bench;
    int first_escape = run->escapes.count;
    const Layout *layout = layout_for(run, callee, target);
    memory_settle(run, true);
    execution_record(run, (Event){.kind = EVENT_CALL, .value = target, .mask = UINT32_MAX});
    EACH (i, layout->params)
        if (layout->params.items[i].pointee != POINTS_AT_RESULT)
            operand_record(run, &layout->params.items[i], EVENT_ARGUMENT);
    frame_renew(run, first_escape);
    PUSH(bench->program.arena, run->call_layouts, layout);
    return_from_stub(run, layout);
    run->steps += 8;
}

void calls_stub(Execution *run) {
    Callee *callee = current_callee(run);
    uint32_t target = callee->through ? register_get(run, callee->through)
                      : callee->name  ? callee->address
                                      : run->indirect_target;
    const Global *global = callee->name ? NULL : program_global_near(&run->bench->program, target);
    const Helper *helper = global && global->name && global->address == target
                               ? helper_named(&run->bench->abi, global->name)
                               : callee->helper;
    run->stretch++;
    if (helper) {
        compute(run, helper);
    } else if (callee->quirk != QUIRK_NONE) {
        Cpu cpu = {run, register_get, register_set, memory_load, memory_store};
        run->bench->program.emulation->run_helper(&cpu, callee->name);
        execution_note_table_jump(run);
    } else {
        stand_in(run, callee, target);
    }
}
