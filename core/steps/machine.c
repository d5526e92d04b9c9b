/* Recording the steps that an ISA gives for its instructions. */
#include "steps/machine.h"

enum { TEMPORARY_COUNT = 32 };

Machine *machine_new(Lift *lift, const LbFunction *function, const Convention *convention, Arena *keep) {
    Machine *machine = NEW(keep, Machine);
    *machine = (Machine){.lift = lift, .arena = keep, .function = function, .convention = *convention};
    machine->labels.count = (int)function->size + 1;
    machine->labels.capacity = machine->labels.count + 16;
    machine->labels.items = NEW_ARRAY(keep, int, machine->labels.capacity);
    machine->steps.capacity = 3 * function->insns.count + 16;
    machine->steps.items = NEW_ARRAY(keep, Step, machine->steps.capacity);
    return machine;
}

void machine_begin(Machine *machine, uint32_t at) {
    machine->at = at;
    machine_place(machine, at);
}

Label machine_new_label(Machine *machine) {
    PUSH(machine->arena, machine->labels, 0);
    return (Label)machine->labels.count - 1;
}

void machine_place(Machine *machine, Label label) {
    machine->labels.items[label] = machine->steps.count + 1;
}

int machine_temporary(Machine *machine) {
    return FIRST_TEMPORARY + machine->temporaries++ % TEMPORARY_COUNT;
}

Step *machine_step(Machine *machine, StepKind kind, int to, Operand a, Operand b) {
    PUSH(machine->arena, machine->steps,
         (Step){.kind = kind,
                .cls = CLASS_I32,
                .operand_cls = CLASS_I32,
                .at = machine->at,
                .to = to,
                .args = {a, b}});
    return &LAST(machine->steps);
}

Step *machine_op(Machine *machine, Opcode op, int to, Operand a, Operand b) {
    Step *step = machine_step(machine, STEP_OP, to, a, b);
    step->op = op;
    return step;
}

Step *machine_move(Machine *machine, int to, Operand from) {
    if (from.kind == OPERAND_IMMEDIATE)
        return machine_const(machine, to, from.value);
    Step *step = machine_op(machine, OP_COPY, to, from, NO_OPERAND);
    step->cls = step->operand_cls = CLASS_NONE;
    return step;
}

Step *machine_const(Machine *machine, int to, int64_t imm) {
    Step *step = machine_op(machine, OP_CONST, to, NO_OPERAND, NO_OPERAND);
    step->imm = imm;
    return step;
}

Step *machine_symbol(Machine *machine, int to, const Ref *ref) {
    Step *step = machine_op(machine, OP_SYMBOL, to, NO_OPERAND, NO_OPERAND);
    step->ref = ref;
    step->imm = ref->addend;
    return step;
}

Step *machine_load(Machine *machine, int to, Operand base, int32_t displacement, int width, bool is_signed) {
    Step *step = machine_op(machine, OP_LOAD, to, base, NO_OPERAND);
    step->imm = displacement;
    step->width = (uint8_t)width;
    step->is_signed = is_signed;
    return step;
}

Step *machine_store(Machine *machine, Operand value, Operand base, int32_t displacement, int width) {
    Step *step = machine_op(machine, OP_STORE, NO_REGISTER, base, value);
    step->cls = CLASS_NONE;
    step->imm = displacement;
    step->width = (uint8_t)width;
    return step;
}

Step *machine_flags(Machine *machine, unsigned mask, FlagsKind kind, Operand a, Operand b) {
    Step *step = machine_step(machine, STEP_FLAGS, NO_REGISTER, a, b);
    step->imm = mask;
    step->flags = kind;
    return step;
}

void machine_forget_flags(Machine *machine, unsigned mask) {
    machine_flags(machine, mask, FLAGS_UNKNOWN, NO_OPERAND, NO_OPERAND);
}

Step *machine_call(Machine *machine, const Ref *callee, Operand address) {
    Step *step = machine_step(machine, STEP_CALL, NO_REGISTER, address, NO_OPERAND);
    step->ref = callee;
    return step;
}

void machine_jump(Machine *machine, Label target) {
    machine_step(machine, STEP_JUMP, NO_REGISTER, NO_OPERAND, NO_OPERAND)->target = target;
}

void machine_branch(Machine *machine, Operand condition, Label target) {
    machine_step(machine, STEP_BRANCH, NO_REGISTER, condition, NO_OPERAND)->target = target;
}

void machine_switch(Machine *machine, Operand index, const Label *cases, int count) {
    Step *step = machine_step(machine, STEP_SWITCH, NO_REGISTER, index, NO_OPERAND);
    step->cases = cases;
    step->imm = count;
}

void machine_return(Machine *machine) {
    machine_step(machine, STEP_RETURN, NO_REGISTER, NO_OPERAND, NO_OPERAND);
}

void machine_leave(Machine *machine, Operand address) {
    machine_step(machine, STEP_LEAVE, NO_REGISTER, address, NO_OPERAND);
}

void machine_data(Machine *machine) {
    machine_step(machine, STEP_DATA, NO_REGISTER, NO_OPERAND, NO_OPERAND);
}

void machine_decline_for(Machine *machine, const char *reason) {
    machine_step(machine, STEP_DECLINE, NO_REGISTER, NO_OPERAND, NO_OPERAND)->reason = reason;
}

Operand machine_compute(Machine *machine, Opcode op, Operand a, Operand b) {
    return REG(machine_op(machine, op, machine_temporary(machine), a, b)->to);
}

Operand machine_hold(Machine *machine, Operand value) {
    return REG(machine_step(machine, STEP_BIND, machine_temporary(machine), value, NO_OPERAND)->to);
}

Operand machine_condition(Machine *machine, int flag, Opcode comparison) {
    Step *step = machine_step(machine, STEP_CONDITION, machine_temporary(machine), NO_OPERAND, NO_OPERAND);
    step->op = comparison;
    step->imm = flag;
    return REG(step->to);
}
