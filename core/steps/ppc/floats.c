/* PowerPC's float arithmetic. Its registers hold singles as doubles, and one instruction compares or
 * truncates either, so the conversions that this implies are taken out again in SSA. */
#include "steps/ppc/ppc.h"

static Operand compute(Machine *machine, Opcode op, Class cls, int to, Operand a, Operand b) {
    Step *step = machine_op(machine, op, to, a, b);
    step->cls = step->operand_cls = cls;
    return REG(to);
}

/* A compiler may fuse a product and a sum, so C needs no way to ask for it. */
static void emit_multiply_add(Machine *machine, const PpcInsn *insn) {
    Operand product =
        compute(machine, OP_MUL, insn->cls, machine_temporary(machine), REG(insn->a), REG(insn->c));
    if (insn->reverses && insn->op == OP_SUB) {
        compute(machine, OP_SUB, insn->cls, insn->d, REG(insn->b), product);
        return;
    }
    compute(machine, insn->op, insn->cls, insn->d, product, REG(insn->b));
    if (insn->reverses)
        compute(machine, OP_NEG, insn->cls, insn->d, REG(insn->d), NO_OPERAND);
}

static void emit_conversion(Machine *machine, const PpcInsn *insn, Class result) {
    Step *step = machine_op(machine, OP_CONVERT, insn->d, REG(insn->a), NO_OPERAND);
    step->cls = result;
    step->operand_cls = CLASS_F64;
    step->is_signed = result == CLASS_I32;
}

void ppc_emit_float(Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    Machine *machine = ppc->risc->machine;
    if (insn->kind == PPC_MULTIPLY_ADD) {
        emit_multiply_add(machine, insn);
    } else if (insn->kind == PPC_ROUND_TO_SINGLE || insn->kind == PPC_TRUNCATE) {
        emit_conversion(machine, insn, insn->kind == PPC_TRUNCATE ? CLASS_I32 : CLASS_F32);
    } else {
        compute(machine, insn->op, insn->cls, insn->d, REG(insn->a),
                insn->b == PPC_NONE ? NO_OPERAND : REG(insn->b));
    }
}
