/* Recording how a function uses each word of its stack. */
#include "ssa/flow.h"

enum { STACK_LIMIT = 1 << 22, USED_WORD_LIMIT = 1024 };
enum { SURE_REACH = 1024 }; /* of a word access from the stack pointer, on every ISA */

const StackWord *flow_word(const Flow *flow, int32_t offset) {
    int32_t covered = offset >= flow->bottom && offset < flow->top ? offset : flow->top;
    return &flow->words[(covered - flow->bottom) / 4];
}

static bool touches_stack(const Step *step, const StepFacts *facts) {
    return facts->role == ROLE_ACCESS || (facts->role == ROLE_SAVE && step->op == OP_STORE);
}

static void measure_step(Flow *flow, const Step *step, const StepFacts *facts) {
    Lift *lift = flow->machine->lift;
    if (MIN(facts->depth, facts->offset) < -STACK_LIMIT || MAX(facts->depth, facts->offset) > STACK_LIMIT)
        decline(lift, "stack frame over 4 MiB");
    if (facts->depth > 0)
        decline(lift, CLOSES_ANOTHERS_FRAME);
    if (facts->depth % 4 || (facts->depth && (step->kind == STEP_RETURN || step->kind == STEP_LEAVE)))
        decline(lift, "unbalanced stack");
    flow->bottom = MIN(flow->bottom, facts->depth);
    if (touches_stack(step, facts)) {
        flow->bottom = MIN(flow->bottom, facts->offset & ~3);
        flow->top = MAX(flow->top, (facts->offset + step->width + 3) & ~3);
    } else if (facts->role == ROLE_ADDRESS ||
               (facts->role == ROLE_PLAIN && is_stack_pointer(flow, step->args[0]))) {
        flow->takes_addresses = true;
    }
    if (facts->role != ROLE_SAVE && is_stack_pointer(flow, step->args[1]))
        flow->takes_addresses = true;
}

/* GCC may make room by pushing scratch registers, and pops them to free it: that reads no variable. */
static void record_assignment(Flow *flow, const Step *step, const StepFacts *facts) {
    if (facts->role == ROLE_ACCESS && step->op == OP_STORE && !step->is_by_product)
        flow->words[(facts->offset - flow->bottom) / 4].is_assigned = true;
}

static bool calls_since(const Flow *flow, int from, const Step *step) {
    while (--step >= flow->machine->steps.items + from)
        if (step->kind == STEP_CALL)
            return true;
    return false;
}

static void record_manner(const Flow *flow, StackWord *word, const Step *step, int32_t offset) {
    Class cls = step->op == OP_STORE ? step->operand_cls : step->cls;
    int lowest = flow->machine->function->big_endian ? 4 - step->width : 0;
    word->is_mixed |= word->last_step && word->cls != cls;
    word->is_parted |= step->op == OP_LOAD && step->width < 4 && (offset & 3) != lowest;
    word->is_reloaded = word->is_reloaded ||
                        (step->op == OP_LOAD && word->last_step && !calls_since(flow, word->last_step, step));
    word->is_unaligned |= step->is_unaligned;
    word->is_signed |= step->op == OP_LOAD && step->is_signed;
    word->cls = cls;
    word->last_step = (int)(step - flow->machine->steps.items) + 1;
}

/* A narrow parameter is stored whole on entry and narrow from then on, and is still one variable. */
static void record_store(const Flow *flow, StackWord *word, uint8_t mask) {
    unsigned both = word->stored & mask, lowest = flow->machine->function->big_endian ? 8 : 1;
    bool narrows = both & lowest && (both == mask || both == word->stored) && (word->stored | mask) == 15;
    word->is_ragged |= word->stored && word->stored != mask && !narrows;
    word->stored = (uint8_t)(narrows ? both : word->stored | mask);
}

static void record_access(Flow *flow, const Step *step, const StepFacts *facts) {
    if (!touches_stack(step, facts) ||
        (step->op == OP_LOAD && step->is_by_product && flow_word(flow, facts->offset)->is_assigned))
        return;
    unsigned bytes = ((1U << step->width) - 1) << (facts->offset & 3);
    StackWord *word = &flow->words[(facts->offset - flow->bottom) / 4];
    int holder = step->op == OP_STORE ? step->args[1].value : step->to;
    word->holder = !(word->stored | word->loaded) || word->holder == holder ? holder : NO_REGISTER;
    word->is_member |= step->width == 4 && !is_stack_pointer(flow, step->args[0]) &&
                       (step->imm || facts->offset - facts->depth < SURE_REACH);
    word->is_double |= step->width == 8;
    record_manner(flow, word, step, facts->offset);
    for (; bytes; bytes >>= 4, word++) {
        uint8_t mask = bytes & 15;
        word->is_save |= facts->role == ROLE_SAVE;
        word->is_shared |= step->width != 8;
        word->is_ragged |= facts->offset % MIN(step->width, 4) != 0;
        if (step->op == OP_STORE)
            record_store(flow, word, mask);
        else
            word->loaded |= mask;
    }
}

static void each_step(Flow *flow, void (*visit)(Flow *, const Step *, const StepFacts *)) {
    EACH (i, flow->blocks)
        for (int j = flow->blocks.items[i].first; j < flow->blocks.items[i].end; j++)
            visit(flow, &flow->machine->steps.items[j], &flow->facts[j]);
}

void flow_record_words(Flow *flow) {
    each_step(flow, measure_step);
    int count = (flow->top - flow->bottom) / 4;
    flow->words = NEW_ARRAY(flow->machine->arena, StackWord, count + 1);
    each_step(flow, record_assignment);
    each_step(flow, record_access);
    for (int i = 0, used = 0; i < count; i++) {
        StackWord *word = &flow->words[i];
        if (word->is_save) {
            flow->lowest_save = MIN(flow->lowest_save, flow->bottom + 4 * i);
            flow->saves_end = 4 * i + 4;
        }
        if ((word->stored | word->loaded) && ++used > USED_WORD_LIMIT)
            decline(flow->machine->lift, "more than %d stack words accessed directly", USED_WORD_LIMIT);
        word->is_ragged |= word->stored && (word->loaded & ~word->stored);
    }
}

/* Whether the word is live on entry to the block. Notes a store that nothing reads. */
static bool is_live_before(const Flow *flow, const StepBlock *block, int32_t offset, bool is_live,
                           bool *has_dead_store) {
    for (int i = block->end - 1; i >= block->first; i--) {
        if (flow->facts[i].role != ROLE_ACCESS || (flow->facts[i].offset & ~3) != offset)
            continue;
        bool loads = flow->machine->steps.items[i].op == OP_LOAD;
        *has_dead_store |= !loads && !is_live;
        is_live = loads;
    }
    return is_live;
}

bool flow_word_is_self_contained(const Flow *flow, Arena *arena, int32_t offset) {
    bool *is_live = NEW_ARRAY(arena, bool, flow->blocks.count), has_dead_store = false;
    for (bool changed = true; changed;) {
        changed = has_dead_store = false;
        for (int i = flow->order.count - 1; i >= 0; i--) {
            int index = flow->order.items[i];
            const StepBlock *block = &flow->blocks.items[index];
            bool is_needed = false;
            EACH (j, block->next)
                is_needed |= is_live[block->next.items[j]];
            is_needed = is_live_before(flow, block, offset, is_needed, &has_dead_store);
            changed |= is_needed != is_live[index];
            is_live[index] = is_needed;
        }
    }
    return !has_dead_store && !is_live[0];
}
