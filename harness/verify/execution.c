/* Steps a run: notes what it covers and compares, and sends each call to the gate. */
#include "verify/execution.h"

enum { FRAME_WORDS = (STACK_ABOVE + STACK_BELOW) / 4 };

static void note_dropped_reads(Bench *bench) {
    const Usage *usage = &bench->subject.usage;
    Instruction *instructions = bench->program.images[REFERENCE].instructions;
    for (int pass = 0; pass < 2; pass++)
        EACH (i, usage->graph.nodes) {
            const Node *node = &usage->graph.nodes.items[i];
            Access access = node->effect.access;
            bool is_dropped = usage->facts[i].is_unread && !usage->facts[i].reaches && !access.is_multiple;
            /* A delay slot has two nodes, and a use by either counts. */
            if (node->is_reached && access.kind == ACCESS_LOAD && is_dropped == !pass)
                instructions[node->offset / 2].drops_read = is_dropped;
        }
}

/* The C has no say in such a read, so neither side's counts. */
static void note_idle_reads(const Usage *usage, Instruction *instructions) {
    const Node *load = NULL;
    for (size_t i = 0; i < usage->graph.code->instruction_count; i++) {
        const Node *node = &usage->graph.nodes.items[i];
        Access access = node->effect.access;
        if (load && access.kind == ACCESS_STORE && access.size == load->effect.access.size &&
            node->effect.reads == load->effect.reads)
            instructions[load->offset / 2].is_idle_read = true;
        if (access.kind == ACCESS_LOAD && access.size < 4 && usage->facts[i].is_unread)
            load = node;
        else if (access.kind == ACCESS_STORE ||
                 (load && access.kind == ACCESS_LOAD && node->effect.reads == load->effect.reads) ||
                 instructions[node->offset / 2].probe.flow != FLOW_ONWARD)
            load = NULL;
    }
}

/* A struct copy moves its last word singly, through the pointer that `ldm` or `stm` has stepped. */
static void note_ends_of_copies(const Usage *usage, Instruction *instructions) {
    Registers stepped = 0;
    for (size_t i = 0; i < usage->graph.code->instruction_count; i++) {
        const Node *node = &usage->graph.nodes.items[i];
        const Effect *effect = &node->effect;
        Instruction *instruction = &instructions[node->offset / 2];
        stepped = instruction->is_join ? 0 : stepped;
        instruction->access.is_multiple |= effect->access.kind != ACCESS_NONE && effect->reads & stepped;
        stepped &= ~effect->writes;
        stepped |= effect->access.is_multiple && !effect->access.on_stack ? effect->byproducts : 0;
    }
}

/* IDO leaves a dead instruction behind each that it copies into a delay slot. */
static void note_live_instructions(Bench *bench) {
    const Graph *graph = &bench->subject.usage.graph;
    EACH (i, graph->nodes) {
        Instruction *instruction =
            &bench->program.images[REFERENCE].instructions[graph->nodes.items[i].offset / 2];
        instruction->is_live |= graph->nodes.items[i].is_reached && instruction->is_code &&
                                instruction->probe.kind != PROBE_PADDING;
    }
}

void bench_open(Bench *bench) {
    Arena *arena = bench->program.arena;
    input_open(&bench->input, &bench->program);
    bench->frame = NEW_ARRAY(arena, FrameWord, FRAME_WORDS);
    bench->frame_facts = NEW_ARRAY(arena, FrameFact, FRAME_WORDS);
    bench->lowest_reads = NEW_ARRAY(arena, uint32_t, bench->program.images[REFERENCE].code->size / 2 + 1);
    bench->repetitions = arena_alloc(arena, bench->program.images[REFERENCE].code->size / 2 + 1);
    bench->watched.arena = arena;
    note_dropped_reads(bench);
    note_ends_of_copies(&bench->subject.usage, bench->program.images[REFERENCE].instructions);
    if (bench->abi.reads_before_storing) {
        Usage theirs = usage_of(&bench->abi, bench->program.images[CANDIDATE].code);
        note_idle_reads(&bench->subject.usage, bench->program.images[REFERENCE].instructions);
        note_idle_reads(&theirs, bench->program.images[CANDIDATE].instructions);
    }
    note_live_instructions(bench);
    for (Side side = REFERENCE; side < SIDES; side++) {
        const Image *image = &bench->program.images[side];
        bench->callees[side] = NEW_ARRAY(arena, Callee *, image->code->size / 2 + 1);
        emulator_install(bench->emulator, image->slot, image->bytes, image->size);
    }
    emulator_reset(bench->emulator);
}

void execution_end(Execution *run, RunEnding ending) {
    if (run->ending == STILL_RUNNING)
        run->ending = ending;
}

/* The first few kinds are those most likely to show that a value depends on junk. */
uint32_t execution_junk(const Execution *run, uint32_t where, uint32_t when) {
    uint32_t bits = hash_words(where, when, run->bench->input.seed + (run->junk < 2 ? 0 : run->junk << 16));
    switch (run->junk) {
    case 1: return ~bits;
    case 2: return 0;
    case 3: return UINT32_MAX;
    case 4: return bits & 0x03030303;
    case 5: return bits & 7;
    default: return bits;
    }
}

void execution_record(Execution *run, Event event) {
    event.is_float = run->bench->input.has_floats;
    PUSH(run->bench->program.arena, run->trace, event);
}

uint32_t register_get(const Execution *run, int reg) {
    return emulator_get(run->bench->emulator, reg);
}

void register_set(const Execution *run, int reg, uint32_t value) {
    emulator_set(run->bench->emulator, reg, value);
}

void execution_open(Execution *run, Bench *bench, Side side, const Execution *leader) {
    Arena *arena = bench->program.arena;
    const Image *image = &bench->program.images[side];
    *run = (Execution){
        .bench = bench,
        .side = side,
        .image = image,
        .leader = leader,
        .written = {.arena = arena},
        .touched = {.arena = arena},
        .seen = arena_alloc(arena, image->code->size / 2 + 1),
    };
}

static void note_comparison(Execution *run, const Probe *probe) {
    uint32_t first = register_get(run, probe->first);
    uint32_t second = probe->second ? register_get(run, probe->second) : probe->constant;
    if (probe->negates)
        second = -second;
    run->compared[0] = first;
    run->compared[1] = second;
    if (first - second + 1 <= 2)
        run->seen[run->offset / 2] |= first == second       ? SAW_EQUAL
                                      : first + 1 == second ? SAW_JUST_BELOW
                                                            : SAW_JUST_ABOVE;
}

static void check_operands(Execution *run, const Probe *probe) {
    if (probe->kind == PROBE_SHIFT && register_get(run, probe->first) > 31)
        run->is_undefined = true;
    run->has_truncated |= probe->kind == PROBE_TRUNCATE;
    if (probe->kind == PROBE_DIVIDE) {
        uint32_t divisor = register_get(run, probe->second);
        if (divisor == 0 || (divisor == UINT32_MAX && register_get(run, probe->first) == 1U << 31))
            run->is_undefined = true;
    }
}

static void note_coverage(Execution *run, const Probe *probe) {
    Arena *arena = run->bench->program.arena;
    bool is_first = !run->seen[run->offset / 2];
    run->seen[run->offset / 2] |= SAW_RUN;
    if (probe->kind == PROBE_COMPARE)
        note_comparison(run, probe);
    if (probe->flow == FLOW_BRANCH)
        run->open_branch = run->offset + 1;
    if (!is_first)
        return;
    PUSH(arena, run->visited, run->offset);
    if (probe->kind == PROBE_COMPARE || probe->flow == FLOW_BRANCH)
        PUSH(arena, run->decisions,
             (Decision){run->offset, run->compared[0], run->compared[1], run->bench->input.cells.count,
                        false});
}

static void close_branch(Execution *run, uint32_t next) {
    uint32_t branch = run->open_branch - 1, delay = run->bench->program.emulation->delay;
    if (delay && next == branch + delay)
        return;
    bool falls = next - branch == (delay ? 2 * delay : run->bench->program.emulation->code_bit ? 2 : 4);
    run->seen[branch / 2] |= falls ? SAW_UNTAKEN : SAW_TAKEN;
    run->open_branch = 0;
}

void execution_note_table_jump(Execution *run) {
    for (int i = run->decisions.count - 1; i >= MAX(0, run->decisions.count - 3); i--) {
        Decision *decision = &run->decisions.items[i];
        const Probe *probe = &run->image->instructions[decision->offset / 2].probe;
        decision->guards_table |= probe->kind == PROBE_COMPARE && probe->constant > 1;
    }
}

/* A jump out of the function is a call. Its register is borrowed to reach the gate, and is given
 * back before the next instruction, which may be a delay slot that reads it. */
static void steer_indirect(Execution *run, const Probe *probe) {
    const Image *image = run->image;
    uint32_t target = register_get(run, probe->first), code_bit = run->bench->program.emulation->code_bit;
    if (is_within(target, image->start, image->code->size))
        execution_note_table_jump(run);
    if (is_within(target, image->slot, image->size))
        return;
    /* Most likely a switch whose index ran off its table, as when a narrow argument was not extended. */
    run->is_undefined |= probe->flow == FLOW_AWAY && run->image->has_table;
    run->call_at = run->offset;
    run->indirect_target = target;
    run->borrowed = probe->first;
    register_set(run, probe->first, (image->slot + GATE_OFFSET) | code_bit);
}

static void give_back(Execution *run) {
    if (register_get(run, run->borrowed) >> 1 == (run->image->slot + GATE_OFFSET) >> 1)
        register_set(run, run->borrowed, run->indirect_target);
    run->borrowed = 0;
}

static void step_inside(Execution *run, uint32_t offset) {
    const Instruction *instruction = &run->image->instructions[offset / 2];
    const Probe *probe = &instruction->probe;
    run->offset = offset;
    run->stores_to_skip = probe->kind == PROBE_RESERVE ? probe->constant : 0;
    if (instruction->callee)
        run->call_at = offset;
    if (probe->kind == PROBE_INDIRECT)
        steer_indirect(run, probe);
    if (probe->kind == PROBE_TABLE)
        execution_note_table_jump(run);
    if (run->bench->force_count)
        forces_apply(run);
    if (!run->leader && instruction->is_join)
        volatile_note_join(run);
    if (!run->leader) {
        note_coverage(run, probe);
        check_operands(run, probe);
    }
    if (++run->steps > run->step_limit)
        execution_end(run, ENDED_AT_LIMIT);
}

static void step_outside(Execution *run, uint32_t address) {
    const Emulation *emulation = run->bench->program.emulation;
    const Image *image = run->image;
    if (address == image->slot + GATE_OFFSET + 4 * (uint32_t)emulation->gate.pause) {
        calls_stub(run);
        run->call_step = run->steps;
    } else if (address == run->exit + 4 * (uint32_t)emulation->exit.pause) {
        calls_leave(run);
        execution_end(run, ENDED_NORMALLY);
    } else if (!is_within(address, image->slot, image->start - image->slot)) {
        bool follows_call = run->call_layouts.count && run->steps - run->call_step <= 1;
        execution_end(run, follows_call ? ENDED_NORMALLY : ENDED_IN_FAULT);
    }
}

static bool on_step(Execution *run, uint32_t address) {
    uint32_t offset = address - run->image->start;
    if (run->borrowed)
        give_back(run);
    if (run->owed.reg)
        forces_undo(run);
    if (run->open_branch)
        close_branch(run, offset);
    if (run->ending == STILL_RUNNING) {
        if (offset < run->image->code->size && run->image->instructions[offset / 2].is_code)
            step_inside(run, offset);
        else
            step_outside(run, address);
    }
    return run->ending == STILL_RUNNING;
}

static void on_misaligned(Execution *run, uint32_t address) {
    run->is_undefined = true;
    memory_note_stray(run, address);
}

static void on_store(Execution *run, uint32_t address, int size, uint32_t value) {
    if (run->stores_to_skip)
        run->stores_to_skip--;
    else
        memory_store(run, address, size, value);
}

static void forget_last_run(Execution *run) {
    EACH (i, run->visited)
        run->seen[run->visited.items[i] / 2] = 0;
    run->visited.count = run->decisions.count = run->trace.count = 0;
    run->escapes.count = run->call_layouts.count = 0;
    run->steps = run->offset = run->call_at = run->open_branch = run->stores_to_skip = 0;
    run->frame_read_step = run->compared[0] = run->compared[1] = 0;
    run->borrowed = run->owed.reg = run->stray.cells_read = 0;
    memset(run->forcings, 0, sizeof run->forcings);
    run->ending = STILL_RUNNING;
    run->is_undefined = run->has_truncated = run->mixes_widths = false;
    words_clear(&run->written);
    volatile_forget(run);
    if (!run->leader)
        words_clear(&run->bench->watched);
    frame_clear(run->bench);
}

void execution_run(Execution *run, uint32_t junk, uint32_t step_limit) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    Host host = {run, on_step, on_misaligned, memory_load, on_store};
    forget_last_run(run);
    run->junk = junk;
    run->stack_top = STACK_TOP - 0x1110 * junk;
    run->exit = run->image->slot + EXIT_OFFSET + junk % 2 * EXIT_SPACING;
    run->step_limit = step_limit;
    calls_enter(run);
    emulator_run(bench->emulator, &host,
                 (run->image->start - 4 * (uint32_t)emulation->entry.count) | emulation->code_bit);
    execution_end(run, ENDED_IN_FAULT);
    execution_record(run, (Event){.kind = EVENT_END});
    run->is_undefined |= run->mixes_widths && bench->input.has_aliases;
    if (run->ending != ENDED_NORMALLY)
        emulator_reset(bench->emulator);
    bench->steps += run->steps + 40;
}
