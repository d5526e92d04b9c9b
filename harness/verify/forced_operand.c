/* Replaces the operand of a forced comparison. */
#include "verify/execution.h"

static bool is_among(const Emulation *emulation, Registers registers, int reg) {
    for (uint32_t rest = (uint32_t)registers; rest; rest &= rest - 1)
        if (emulation->register_numbered((uint32_t)__builtin_ctz(rest)) == reg)
            return true;
    return false;
}

bool instruction_reads(const Execution *run, uint32_t offset, int reg) {
    const Emulation *emulation = run->bench->program.emulation;
    Effect effect = emulation->effect(run->image->code, offset);
    return is_among(emulation, effect.reads | effect.operand, reg);
}

/* What the instruction compares, if this register is to be replaced. */
static Forcing forcing_of(Execution *run, int reg) {
    const Probe *probe = &run->image->instructions[run->offset / 2].probe;
    int other = reg == probe->first ? probe->second : probe->first;
    return (Forcing){.is_met = true,
                     .operand = reg,
                     .truth = register_get(run, reg),
                     .other = other ? register_get(run, other) : probe->constant};
}

/* A follower must compare the same values as the reference did, though `< 5` may stand for `<= 4`. */
static Forcing follow(Execution *run, const Forcing *led) {
    const Probe *probe = &run->image->instructions[run->offset / 2].probe;
    const int operands[] = {probe->first, probe->second};
    for (int i = 0; led->operand && i < COUNT(operands); i++) {
        if (!instruction_reads(run, run->offset, operands[i]))
            continue;
        Forcing own = forcing_of(run, operands[i]);
        if (own.truth == led->truth && own.other - led->other + 1 <= 2)
            return own;
    }
    return (Forcing){.is_met = true};
}

static void apply(Execution *run, int force) {
    Bench *bench = run->bench;
    const Emulation *emulation = bench->program.emulation;
    run->forcings[force] = run->leader ? follow(run, &run->leader->forcings[force])
                                       : forcing_of(run, bench->forces[force].operand);
    int reg = run->forcings[force].operand;
    if (!reg)
        return;
    Cell cell = {FROM_FORCE, (uint32_t)force, .size = 4, .site = run->offset};
    register_set(run, reg, input_read(&bench->input, cell));
    if (!bench->forces[force].lasts &&
        !is_among(emulation, emulation->effect(run->image->code, run->offset).writes, reg)) {
        run->owed.reg = reg;
        run->owed.value = run->forcings[force].truth;
    }
}

void forces_apply(Execution *run) {
    for (int i = 0; i < run->bench->force_count; i++)
        if (run->bench->forces[i].offsets[run->side] == run->offset && !run->forcings[i].is_met)
            apply(run, i);
}

void forces_undo(Execution *run) {
    register_set(run, run->owed.reg, run->owed.value);
    run->owed.reg = 0;
}
