/* The steps for halves of addresses and for jump tables. */
#include "steps/risc/risc.h"

Risc *risc_new(Lift *lift, const LbFunction *function, const Convention *convention, Arena *keep) {
    int count = (int)(function->size / 4);
    if (!function->big_endian)
        decline(lift, "little-endian code");
    if (!count || function->size % 4 || function->insns.count != count)
        decline(lift, "code that is not whole instructions");
    Risc *risc = NEW(keep, Risc);
    *risc = (Risc){.machine = machine_new(lift, function, convention, keep),
                   .function = function,
                   .count = count,
                   .words = NEW_ARRAY(keep, uint32_t, count),
                   .meanings = NEW_ARRAY(keep, uint8_t, count),
                   .names = NEW_ARRAY(keep, const char *, count),
                   .tables = NEW_ARRAY(keep, const Ref *, count)};
    for (int i = 0; i < count; i++)
        risc->words[i] = function_read(function, (uint32_t)i * 4, 4);
    return risc;
}

const Ref *risc_ref(const Risc *risc, int index) {
    return risc->function->insns.items[index].ref;
}

int risc_target(const Risc *risc, int index, uint32_t encoded_target) {
    const Ref *ref = risc_ref(risc, index);
    uint32_t target = ref ? (uint32_t)ref->addend : encoded_target;
    bool is_inside = (!ref || ref->kind == REF_LABEL) && target < risc->function->size && target % 4 == 0;
    return is_inside ? (int)(target / 4) : NO_NODE;
}

/* Each table that is found brings more code into reach. */
void risc_build_graph(Risc *risc, int entry, int delay, GraphDescriber *describe, const void *context) {
    for (bool found = true; found;) {
        Graph *graph = risc->graph =
            graph_build(risc->machine->lift->arena, risc->count, entry, describe, context);
        found = false;
        for (int i = 0; i < risc->count; i++)
            if (graph->nodes[i].jumps_through && !risc->tables[i]) {
                risc->tables[i] =
                    graph_find_table(graph, risc->function, i + delay, graph->nodes[i].jumps_through);
                found |= risc->tables[i] != NULL;
            }
    }
}

void risc_call(Risc *risc, int index) {
    const Ref *callee = risc_ref(risc, index);
    if (callee)
        machine_call(risc->machine, callee, NO_OPERAND);
    else
        machine_decline(risc->machine, "branch to an address that starts no function");
}

/* The index is found in SSA, behind the address. */
void risc_switch(Risc *risc, int index, Operand address) {
    const Ref *table = risc->tables[index];
    machine_switch(risc->machine, address, table->targets, (int)(table->size / 4));
}

bool has_low_half(const LbFunction *function, const Ref *high) {
    EACH (i, function->refs) {
        const Ref *low = &function->refs.items[i];
        if (low->part == LB_PART_LOW && (!high->name || (low->name && strcmp(low->name, high->name) == 0)))
            return true;
    }
    return false;
}

void risc_high(Risc *risc, int index, int to, Operand base) {
    risc->meanings[index] = risc_ref(risc, index)->kind == REF_TABLE ? MEANS_TABLE : MEANS_HIGH;
    if (base.kind == OPERAND_NONE)
        machine_const(risc->machine, to, 0);
    else
        machine_op(risc->machine, OP_ADD, to, IMM(0), base);
    LAST(risc->machine->steps).is_by_product = has_low_half(risc->function, risc_ref(risc, index));
}

static Operand plus_symbol(Risc *risc, const Ref *ref, int to, Operand base, int32_t addend) {
    Machine *machine = risc->machine;
    if (ref->kind == REF_TABLE) {
        machine_step(machine, STEP_BIND, to, base, NO_OPERAND);
    } else if (ref->kind == REF_LABEL) {
        machine_decline(machine, "address of a label");
    } else if (ref->part == LB_PART_SMALL_DATA) {
        machine_symbol(machine, to, ref)->imm = addend;
    } else if (ref->part == LB_PART_LOW && base.kind == OPERAND_REGISTER) {
        int symbol = machine_temporary(machine);
        machine_symbol(machine, symbol, ref)->imm = addend;
        machine_op(machine, OP_ADD, to, REG(symbol), base);
    } else {
        machine_decline(machine, "half of an address on its own");
    }
    return REG(to);
}

void risc_low(Risc *risc, int index, int to, Operand base) {
    plus_symbol(risc, risc_ref(risc, index), to, base, risc_ref(risc, index)->addend);
}

Operand risc_address(Risc *risc, int index, Operand base, int32_t *displacement) {
    const Ref *ref = risc_ref(risc, index);
    if (!ref)
        return base;
    *displacement = ref->kind == REF_TABLE ? 0 : ref->addend;
    return plus_symbol(risc, ref, machine_temporary(risc->machine), base, 0);
}

void risc_decline_word(Risc *risc, int index) {
    if (risc->names[index])
        machine_decline(risc->machine, "unmodelled instruction: %s", risc->names[index]);
    else
        machine_decline(risc->machine, "undefined instruction");
}

const Machine *risc_finish(Risc *risc) {
    machine_begin(risc->machine, risc->function->size);
    machine_data(risc->machine);
    risc->machine->risc = risc;
    return risc->machine;
}
