/* The steps of PowerPC's loads and stores. */
#include "steps/ppc/ppc.h"

typedef struct {
    Operand base;
    int32_t displacement;
} Address;

static Address address_of(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Address address = {ppc_first(insn), insn->imm};
    if (insn->b == PPC_NONE)
        address.base = risc_address(ppc->risc, index, address.base, &address.displacement);
    else if (insn->a == PPC_NONE)
        address.base = REG(insn->b);
    else
        address.base = machine_compute(ppc->risc->machine, OP_ADD, REG(insn->a), REG(insn->b));
    return address;
}

/* The register moves first, as in *++p. */
static Address update_base(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    if (risc_ref(ppc->risc, index))
        risc_low(ppc->risc, index, insn->a, REG(insn->a));
    else
        machine_op(ppc->risc->machine, OP_ADD, insn->a, REG(insn->a), ppc_second(insn));
    LAST(ppc->risc->machine->steps).is_by_product = true;
    return (Address){REG(insn->a), 0};
}

static void load_reversed(Machine *machine, const PpcInsn *insn, Address address) {
    Operand word = NO_OPERAND;
    for (int i = 0; i < insn->width; i++) {
        Operand byte = REG(machine_load(machine, machine_temporary(machine), address.base, i, 1, false)->to);
        word = i ? machine_compute(machine, OP_OR, word, machine_compute(machine, OP_SHL, byte, IMM(8 * i)))
                 : byte;
    }
    LAST(machine->steps).to = insn->d;
}

static void store_reversed(Machine *machine, const PpcInsn *insn, Address address) {
    for (int i = 0; i < insn->width; i++)
        machine_store(machine, i ? machine_compute(machine, OP_SHR, REG(insn->c), IMM(8 * i)) : REG(insn->c),
                      address.base, i, 1);
}

/* What fctiwz leaves is an integer in the low word, however it is stored, and no variable. */
static void emit_store(Ppc *ppc, int index, Operand value, Address address) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    if (insn->cls != CLASS_F64 || (insn->width == 8 && ppc_writer_kind(ppc, index, insn->c) != PPC_TRUNCATE))
        machine_store(machine, value, address.base, address.displacement, insn->width)->operand_cls =
            insn->cls;
    else
        machine_store(machine, value, address.base, address.displacement + insn->width - 4, 4)
            ->is_by_product = true;
}

static void emit_multiple(Machine *machine, const PpcInsn *insn, Address address) {
    bool loads = insn->kind == PPC_LOAD_MULTIPLE;
    for (int number = loads ? insn->d : insn->c; number < PPC_F0; number++, address.displacement += 4) {
        if (loads)
            machine_load(machine, number, address.base, address.displacement, 4, false);
        else
            machine_store(machine, REG(number), address.base, address.displacement, 4);
    }
}

/* A store of the base itself, as when a frame is opened, stores its old value. */
void ppc_emit_access(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    bool updates_first = insn->updates && insn->c != insn->a;
    Address address = updates_first ? update_base(ppc, index) : address_of(ppc, index);
    if (insn->kind == PPC_LOAD_MULTIPLE || insn->kind == PPC_STORE_MULTIPLE)
        emit_multiple(machine, insn, address);
    else if (insn->reverses)
        (insn->kind == PPC_LOAD ? load_reversed : store_reversed)(machine, insn, address);
    else if (insn->kind == PPC_LOAD)
        machine_load(machine, insn->d, address.base, address.displacement, insn->width, insn->is_signed)
            ->cls = insn->cls;
    else
        emit_store(ppc, index, REG(insn->c), address);
    if (insn->updates && !updates_first)
        update_base(ppc, index);
}
