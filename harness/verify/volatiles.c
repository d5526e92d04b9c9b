/* Memory where each access counts: devices, what is declared volatile, and what the reference treats so.
 *
 * A compiler drops a read whose value is not used, and does not read again what it has just read. Where the
 * reference does either, the place was volatile. */
#include "verify/declared.h"
#include "verify/execution.h"

#include <stdlib.h>

enum { REPEATS = 1, DOES_NOT_REPEAT = 2, SIGN_BITS = 2 };

static Touch *touch_at(Execution *run, uint32_t address) {
    Word *word = words_at(&run->touched, address);
    if (!word->value) {
        PUSH(run->bench->program.arena, run->touches, (Touch){.address = address});
        word->value = (uint32_t)run->touches.count;
    }
    return &run->touches.items[word->value - 1];
}

static bool is_declared_volatile(const Execution *run, uint32_t address) {
    const Global *global = program_global_near(&run->bench->program, address);
    bool is_volatile = is_device(address) || is_volatile_plot(address);
    if (global && global->has_volatile && address >= global->address)
        declared_part_at(global->type, address - global->address, &is_volatile);
    return is_volatile;
}

/* A compiler fills a delay slot with a copy of the branch's target, and moves the label past the original. */
static bool may_fill_slot(const Execution *run, uint32_t offset) {
    const Instruction *instructions = run->image->instructions;
    uint32_t delay = run->bench->program.emulation->delay;
    return delay && ((offset && instructions[(offset - delay) / 2].probe.flow != FLOW_ONWARD) ||
                     instructions[(offset + delay) / 2].is_join);
}

/* A narrow value is often read again only to extend it otherwise, and a float to have it in an integer
 * register. */
static bool repeats(const Execution *run, const Touch *touch, Access access) {
    Access last = touch->last;
    if (touch->stretch != run->stretch || last.kind == ACCESS_NONE || access.is_multiple ||
        last.is_multiple || last.size != access.size || last.is_float != access.is_float ||
        last.is_signed != access.is_signed)
        return false;
    if (touch->offset != run->offset &&
        (may_fill_slot(run, touch->offset) || may_fill_slot(run, run->offset)))
        return false;
    if (!run->bench->abi.reuses_memory)
        return run->lap && last.kind == ACCESS_LOAD && access.kind == ACCESS_LOAD &&
               touch->offset == run->offset;
    return access.kind == ACCESS_LOAD || (last.kind == ACCESS_STORE && run->last_touched == touch->address);
}

/* Two pointers may be equal by chance, so an instruction is believed only while it repeats an access every
 * time. The first lap of a loop does not count against one that repeats itself. */
static bool shows_volatile(Execution *run, const Touch *touch, const Instruction *instruction) {
    uint8_t *signs = &run->bench->repetitions[run->offset / 2];
    int shift = run->lap ? SIGN_BITS : 0;
    *signs |= (uint8_t)((repeats(run, touch, instruction->access) ? REPEATS : DOES_NOT_REPEAT) << shift);
    bool is_refuted = touch->offset != run->offset && *signs & DOES_NOT_REPEAT;
    return instruction->drops_read ||
           (!is_refuted && (*signs >> shift & (REPEATS | DOES_NOT_REPEAT)) == REPEATS);
}

static uint64_t key_of(const Execution *run, uint32_t address) {
    return (uint64_t)run->call_layouts.count << 32 | address;
}

/* From which access on the place is watched, counting from 1; or 0. */
static uint32_t watched_from(const Execution *run, uint32_t address) {
    if (is_declared_volatile(run, address))
        return 1;
    const Word *word = words_find(&run->bench->watched, key_of(run, address));
    return word ? word->value : 0;
}

static Touch *note_access(Execution *run, uint32_t address, bool is_store) {
    const Instruction *instruction = &run->image->instructions[run->offset / 2];
    Touch *touch = touch_at(run, address);
    *(is_store ? &touch->writes : &touch->reads) += 1;
    if (run->leader)
        return touch;
    if (shows_volatile(run, touch, instruction) && !watched_from(run, address))
        words_at(&run->bench->watched, key_of(run, address))->value = touch->reads + touch->writes;
    run->stretch += is_store;
    run->last_touched = address;
    touch->stretch = run->stretch;
    touch->last = instruction->access;
    touch->offset = run->offset;
    return touch;
}

uint32_t volatile_note_load(Execution *run, uint32_t address) {
    if (run->image->instructions[run->offset / 2].is_idle_read)
        return 0;
    const Touch *touch = note_access(run, address, false);
    uint32_t count = touch->reads + touch->writes, from = count > 1 ? watched_from(run, address) : 0;
    return from && count >= from ? count : 0;
}

void volatile_note_store(Execution *run, uint32_t address, uint32_t value) {
    Touch *touch = note_access(run, address, true);
    /* The last value is compared as any store's is. */
    touch->history = hash_words(touch->history, touch->stored, 0);
    touch->stored = frame_holds(run, value) ? STACK_POINTER_MARK : value;
}

void volatile_note_join(Execution *run) {
    run->lap = run->last_join == run->offset + 1 ? run->lap + 1 : 0;
    run->stretch += !run->lap;
    run->last_join = run->offset + 1;
}

static int by_address(const void *first, const void *second) {
    uint32_t one = ((const Event *)first)->where, other = ((const Event *)second)->where;
    return (one > other) - (one < other);
}

void volatile_settle(Execution *run) {
    int first = run->trace.count;
    EACH (i, run->touches) {
        const Touch *touch = &run->touches.items[i];
        uint32_t counts = touch->reads << 16 | (touch->writes & 0xffff);
        if (watched_from(run, touch->address))
            execution_record(run, (Event){.kind = EVENT_ACCESSES,
                                          .where = touch->address,
                                          .value = hash_words(counts, touch->history, 0),
                                          .mask = UINT32_MAX,
                                          .before = counts});
    }
    if (run->trace.count > first)
        qsort(run->trace.items + first, (size_t)(run->trace.count - first), sizeof(Event), by_address);
    volatile_forget(run);
}

void volatile_forget(Execution *run) {
    words_clear(&run->touched);
    run->touches.count = 0;
    run->last_join = run->lap = 0;
}
