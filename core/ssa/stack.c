/* Following the stack pointer, and the registers that hold stack addresses or the caller's values. That
 * gives each step its role. */
#include "ssa/flow.h"

typedef struct {
    enum { HOLDS_ANYTHING, HOLDS_CONSTANT, HOLDS_ADDRESS, HOLDS_CALLERS } kind;
    int32_t value; /* the constant, the stack offset, or the register in which the caller had it */
} Held;

typedef struct {
    Held registers[FIRST_FLAG_OPERAND];
    bool is_reached;
} State;

typedef struct {
    int32_t offset;
    int owner;
} Save;

typedef struct {
    Flow *flow;
    State *on_entry; /* by block */
    VEC(Save) saves;
} Follower;

static const Held anything = {HOLDS_ANYTHING, 0};

static Held held_by(const State *state, Operand operand) {
    if (operand.kind == OPERAND_REGISTER)
        return state->registers[operand.value];
    return operand.kind == OPERAND_IMMEDIATE ? (Held){HOLDS_CONSTANT, operand.value} : anything;
}

static Held sum(Held a, Held b, bool subtracts) {
    if (a.kind == HOLDS_CONSTANT && b.kind == HOLDS_ADDRESS && !subtracts)
        return sum(b, a, false);
    if ((a.kind != HOLDS_CONSTANT && a.kind != HOLDS_ADDRESS) || b.kind != HOLDS_CONSTANT)
        return anything;
    uint32_t change = subtracts ? 0 - (uint32_t)b.value : (uint32_t)b.value;
    return (Held){a.kind, (int32_t)((uint32_t)a.value + change)};
}

/* Only what compilers use to build the size of a large frame. */
static Held evaluate(const Step *step, Held a, Held b) {
    bool are_constant = a.kind == HOLDS_CONSTANT && b.kind == HOLDS_CONSTANT;
    switch (step->kind == STEP_BIND ? OP_COPY : step->op) {
    case OP_CONST: return step->cls == CLASS_I32 ? (Held){HOLDS_CONSTANT, (int32_t)step->imm} : anything;
    case OP_COPY: return a;
    case OP_ADD: return sum(a, b, false);
    case OP_SUB: return sum(a, b, true);
    case OP_NEG: return sum((Held){HOLDS_CONSTANT, 0}, a, true);
    case OP_OR: return are_constant ? (Held){HOLDS_CONSTANT, a.value | b.value} : anything;
    case OP_SHL:
        return are_constant ? (Held){HOLDS_CONSTANT, (int32_t)((uint32_t)a.value << (b.value & 31))}
                            : anything;
    default: return anything;
    }
}

static const Save *save_at(const Follower *follower, int32_t offset) {
    EACH (i, follower->saves)
        if (follower->saves.items[i].offset == offset)
            return &follower->saves.items[i];
    return NULL;
}

/* Once saved, a register that is read before it is written is merely an uninitialised variable. */
static void note_save(Follower *follower, State *state, int32_t offset, int owner) {
    if (!save_at(follower, offset))
        PUSH(follower->flow->machine->arena, follower->saves, (Save){offset, owner});
    for (int i = 0; i < FIRST_HIDDEN && owner != follower->flow->convention->return_address; i++)
        if (state->registers[i].kind == HOLDS_CALLERS && state->registers[i].value == owner)
            state->registers[i] = anything;
}

static Held follow_access(Follower *follower, State *state, const Step *step, StepFacts *facts) {
    const Convention *convention = follower->flow->convention;
    Held stored = held_by(state, step->args[1]);
    facts->role = ROLE_ACCESS;
    facts->offset =
        sum(held_by(state, step->args[0]), (Held){HOLDS_CONSTANT, (int32_t)step->imm}, false).value;
    bool is_back_chain = is_stack_pointer(follower->flow, step->args[1]) && facts->depth == 0;
    if (stored.kind == HOLDS_CALLERS || is_back_chain) {
        facts->role = ROLE_SAVE;
        note_save(follower, state, facts->offset, is_back_chain ? convention->stack_pointer : stored.value);
    }
    const Save *save = step->op == OP_LOAD ? save_at(follower, facts->offset) : NULL;
    if (!save)
        return anything;
    facts->role = ROLE_SAVE;
    return save->owner == convention->stack_pointer ? (Held){HOLDS_ADDRESS, 0}
                                                    : (Held){HOLDS_CALLERS, save->owner};
}

static Held follow_operation(Follower *follower, State *state, const Step *step, StepFacts *facts) {
    Held a = held_by(state, step->args[0]);
    if ((step->op == OP_LOAD || step->op == OP_STORE) && a.kind == HOLDS_ADDRESS)
        return follow_access(follower, state, step, facts);
    Held result = evaluate(step, a, held_by(state, step->args[1]));
    if (result.kind == HOLDS_CALLERS)
        facts->role = ROLE_SAVE;
    if (result.kind == HOLDS_ADDRESS) {
        facts->role = ROLE_ADDRESS;
        facts->offset = result.value;
    }
    return result;
}

/* Code that forgets to save its return address around a call still means to return. */
static bool is_unsaved_return(const Flow *flow, const Step *step) {
    int link = flow->convention->return_address;
    bool is_link = false;
    for (int i = 0; step->kind == STEP_LEAVE && i < flow->machine->steps.count; i++) {
        const Step *other = &flow->machine->steps.items[i];
        if (other->to == link)
            return false;
        is_link |= other <= step && other->at == step->at && other->args[0].kind == OPERAND_REGISTER &&
                   other->args[0].value == link;
    }
    return is_link;
}

static void follow_step(Follower *follower, State *state, int index) {
    const Flow *flow = follower->flow;
    const Step *step = &flow->machine->steps.items[index];
    StepFacts *facts = &flow->facts[index];
    Held result = anything, target = held_by(state, step->args[0]);
    facts->role = ROLE_PLAIN;
    facts->depth = state->registers[flow->convention->stack_pointer].value;
    facts->returns = (target.kind == HOLDS_CALLERS && target.value == flow->convention->return_address) ||
                     is_unsaved_return(flow, step);
    if (step->kind == STEP_OP || step->kind == STEP_BIND)
        result = follow_operation(follower, state, step, facts);
    for (int i = 0; step->kind == STEP_CALL && i < FIRST_HIDDEN; i++)
        if (!flow->is_preserved[i])
            state->registers[i] = anything;
    if (step->to == flow->convention->stack_pointer) {
        facts->role = ROLE_ADJUST;
        if (result.kind != HOLDS_ADDRESS)
            decline(flow->machine->lift, "stack frame of no fixed size");
    }
    if (step->to != NO_REGISTER)
        state->registers[step->to] = result;
}

/* True if the block's state on entry changed. */
static bool merge_into(const Flow *flow, State *into, const State *from) {
    int stack_pointer = flow->convention->stack_pointer;
    bool changed = false;
    if (!into->is_reached) {
        *into = *from;
        return true;
    }
    if (into->registers[stack_pointer].value != from->registers[stack_pointer].value)
        decline(flow->machine->lift, "paths meet with different stack depths");
    for (int i = 0; i < FIRST_FLAG_OPERAND; i++) {
        Held *held = &into->registers[i];
        if (held->kind &&
            (held->kind != from->registers[i].kind || held->value != from->registers[i].value)) {
            *held = anything;
            changed = true;
        }
    }
    return changed;
}

static void follow_blocks(Follower *follower) {
    const Flow *flow = follower->flow;
    bool *is_settled = NEW_ARRAY(flow->machine->lift->arena, bool, flow->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (i, flow->order) {
            int index = flow->order.items[i];
            const StepBlock *block = &flow->blocks.items[index];
            if (is_settled[index])
                continue;
            State state = follower->on_entry[index];
            is_settled[index] = changed = true;
            for (int j = block->first; j < block->end; j++)
                follow_step(follower, &state, j);
            EACH (j, block->next)
                if (merge_into(flow, &follower->on_entry[block->next.items[j]], &state))
                    is_settled[block->next.items[j]] = false;
        }
    }
}

static bool saves_all(const Follower *follower, const Registers *registers) {
    int saved = 0;
    EACH (i, follower->saves)
        saved += registers_find(registers, follower->saves.items[i].owner) >= 0;
    return saved >= registers->count;
}

void flow_follow_stack(Flow *flow) {
    const Convention *convention = flow->convention;
    Follower follower = {.flow = flow,
                         .on_entry = NEW_ARRAY(flow->machine->lift->arena, State, flow->blocks.count)};
    State *entry = &follower.on_entry[0];
    entry->is_reached = true;
    EACH (i, convention->preserved)
        entry->registers[convention->preserved.items[i]] =
            (Held){HOLDS_CALLERS, convention->preserved.items[i]};
    entry->registers[convention->return_address] = (Held){HOLDS_CALLERS, convention->return_address};
    entry->registers[convention->stack_pointer] = (Held){HOLDS_ADDRESS, 0};
    follow_blocks(&follower);
    flow_record_words(flow);
    EACH (i, follower.saves)
        flow->saved_registers += follower.saves.items[i].owner != convention->return_address;
    flow->may_keep = saves_all(&follower, &convention->keeps_only_after);
    flow->may_spill = saves_all(&follower, &convention->spill_only_after);
}
