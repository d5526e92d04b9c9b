/* What each Thumb instruction does, as steps. */
#include "steps/thumb/thumb.h"

static const Convention aapcs = {
    .stack_pointer = SP,
    .return_address = LR,
    .arguments = REGISTERS(0, 1, 2, 3),
    .results = REGISTERS(0, 1),
    .preserved = REGISTERS(4, 5, 6, 7, 8, 9, 10, 11),
    .keeps_only_after = REGISTERS(4, 5, 6, 7),
    .spill_only_after = REGISTERS(4, 5, 6, 7, 8, 9, 10),
    .aligns_pairs = true,
};

enum {
    SETS_ZERO = 1 << FLAG_ZERO,
    SETS_SIGN = 1 << FLAG_SIGN,
    SETS_CARRY = 1 << FLAG_CARRY,
    SETS_ORDER = 1 << FLAG_ORDER
};

static const Opcode opcodes[] = {
    [THUMB_MVN] = OP_NOT, [THUMB_NEG] = OP_NEG, [THUMB_ADD] = OP_ADD, [THUMB_SUB] = OP_SUB,
    [THUMB_MUL] = OP_MUL, [THUMB_AND] = OP_AND, [THUMB_ORR] = OP_OR,  [THUMB_EOR] = OP_XOR,
    [THUMB_LSL] = OP_SHL, [THUMB_LSR] = OP_SHR, [THUMB_ASR] = OP_SAR,
};

static bool is_immediate(Operand operand) {
    return operand.kind == OPERAND_IMMEDIATE;
}

void thumb_compare(Machine *machine, const ThumbInsn *insn) {
    if (insn->op == THUMB_TST) {
        machine_flags(machine, SETS_ZERO | SETS_SIGN, FLAGS_MASK, insn->a, insn->b);
        machine_forget_flags(machine, SETS_ORDER);
    } else if (insn->op == THUMB_CMN) {
        machine_flags(machine, SETS_ZERO | SETS_CARRY | SETS_ORDER, FLAGS_SUM, insn->a, insn->b);
        machine_flags(machine, SETS_SIGN, FLAGS_SUM_SIGN, insn->a, insn->b);
    } else {
        machine_flags(machine, ~0U, FLAGS_COMPARE, insn->a, insn->b);
        if (!operand_is(insn->b, IMM(0)))
            machine_flags(machine, SETS_SIGN, FLAGS_DIFFERENCE, insn->a, insn->b);
    }
}

/* The flags that depend on the operands, which the result may overwrite. */
static void set_operand_flags(Machine *machine, const ThumbInsn *insn) {
    bool is_shift = insn->op >= THUMB_LSL && insn->op <= THUMB_ROR;
    if (insn->op == THUMB_ADD || insn->op == THUMB_SUB) {
        machine_flags(machine, SETS_CARRY | SETS_ORDER, insn->op == THUMB_ADD ? FLAGS_SUM : FLAGS_COMPARE,
                      insn->a, insn->b);
    } else if (insn->op == THUMB_NEG) {
        machine_flags(machine, SETS_CARRY | SETS_ORDER, FLAGS_COMPARE, IMM(0), insn->a);
    } else if (is_shift && is_immediate(insn->b)) {
        int last_out = insn->op == THUMB_LSL ? 32 - insn->b.value : insn->b.value - 1;
        machine_flags(machine, SETS_CARRY, FLAGS_BIT, insn->a, IMM(1U << last_out));
        machine_forget_flags(machine, SETS_ORDER);
    } else {
        machine_forget_flags(machine,
                             is_shift || insn->op == THUMB_MUL ? SETS_CARRY | SETS_ORDER : SETS_ORDER);
    }
}

static void rotate(Machine *machine, const ThumbInsn *insn) {
    Operand right = machine_compute(machine, OP_AND, insn->b, IMM(31));
    Operand low = machine_compute(machine, OP_SHR, insn->a, right);
    Operand left =
        machine_compute(machine, OP_AND, machine_compute(machine, OP_NEG, insn->b, NO_OPERAND), IMM(31));
    machine_op(machine, OP_OR, insn->to, low, machine_compute(machine, OP_SHL, insn->a, left));
}

static void with_carry(Machine *machine, const ThumbInsn *insn) {
    Opcode op = insn->op == THUMB_ADC ? OP_ADD : OP_SUB;
    Operand carry = machine_condition(machine, FLAG_CARRY, op == OP_ADD ? OP_GEU : OP_LTU);
    if (op == OP_SUB && operand_is(insn->a, insn->b))
        machine_op(machine, OP_NEG, insn->to, carry, NO_OPERAND);
    else
        machine_op(machine, op, insn->to, machine_compute(machine, op, insn->a, insn->b), carry);
}

static void test(Machine *machine, const ThumbInsn *insn, const Note *note) {
    if (note->operand.kind != OPERAND_NONE) {
        machine_op(machine, note->comparison, insn->to, note->operand, IMM(0));
        return;
    }
    machine_condition(machine, note->comparison == OP_GEU ? FLAG_CARRY : FLAG_ORDER, note->comparison);
    LAST(machine->steps).to = insn->to;
}

static void calculate(Machine *machine, const ThumbInsn *insn, const Note *note) {
    bool adds_nothing = (insn->op == THUMB_ADD || insn->op == THUMB_SUB) && operand_is(insn->b, IMM(0));
    bool shifts_all_out = insn->op >= THUMB_LSR && is_immediate(insn->b) && insn->b.value == 32;
    if (note->part == PART_TEST)
        test(machine, insn, note);
    else if (insn->op == THUMB_MOV || adds_nothing)
        machine_move(machine, insn->to, insn->a);
    else if (shifts_all_out && insn->op == THUMB_LSR)
        machine_const(machine, insn->to, 0);
    else if (insn->op == THUMB_BIC)
        machine_op(machine, OP_AND, insn->to, insn->a, machine_compute(machine, OP_NOT, insn->b, NO_OPERAND));
    else if (insn->op == THUMB_ROR)
        rotate(machine, insn);
    else if (insn->op == THUMB_ADC || insn->op == THUMB_SBC)
        with_carry(machine, insn);
    else
        machine_op(machine, opcodes[insn->op], insn->to, insn->a, shifts_all_out ? IMM(31) : insn->b);
    LAST(machine->steps).is_by_product = note->part == PART_BY_PRODUCT || note->part == PART_SCALES_INDEX;
}

void thumb_arithmetic(Machine *machine, const ThumbInsn *insn, const Note *note) {
    bool reads_flags = insn->op == THUMB_ADC || insn->op == THUMB_SBC;
    if (insn->op == THUMB_MOV && !insn->sets_flags && !is_immediate(insn->a) && insn->a.value == insn->to)
        return;
    if (note->part == PART_SCALES_INDEX)
        machine_step(machine, STEP_BIND, SWITCH_INDEX, insn->a, NO_OPERAND);
    if (insn->sets_flags && !reads_flags)
        set_operand_flags(machine, insn);
    calculate(machine, insn, note);
    if (insn->sets_flags && reads_flags)
        machine_forget_flags(machine, SETS_CARRY | SETS_ORDER);
    if (insn->sets_flags)
        machine_flags(machine, SETS_ZERO | SETS_SIGN, FLAGS_COMPARE, REG(insn->to), IMM(0));
}

void thumb_load_literal(const Thumb *thumb, int to, uint32_t offset) {
    const Ref *ref = function_ref_at(thumb->function, offset);
    if (offset >= thumb->function->size || thumb->function->size - offset < 4)
        machine_decline(thumb->machine, "literal pool outside the function");
    else if (ref)
        machine_symbol(thumb->machine, to, ref);
    else
        machine_const(thumb->machine, to, function_read(thumb->function, offset, 4));
}

static void skip_table_address(Machine *machine, const ThumbInsn *insn, const Note *note) {
    if (note->part == PART_READS_ENTRY && !note->has_index)
        machine_op(machine, OP_SHR, SWITCH_INDEX, note->operand, IMM(2));
    machine_op(machine, OP_UNDEF, insn->to, NO_OPERAND, NO_OPERAND);
    if (insn->sets_flags)
        machine_forget_flags(machine, ~0U);
}

/* A call that runs into a pool or padding never returns, but other data may be an instruction written as a
 * number. */
static void data(const Thumb *thumb, int index) {
    const Insn *row = &thumb->function->insns.items[index];
    if (thumb->notes[index].part == PART_POOL || row->ref || !row->bits)
        machine_data(thumb->machine);
    else
        machine_decline(thumb->machine, "control runs into data or past the end of the function");
}

void thumb_emit(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    switch (insn->to == PC && insn->op == THUMB_MOV ? THUMB_BX : insn->op) {
    case THUMB_DATA: data(thumb, index); break;
    case THUMB_UNDEFINED: machine_decline(machine, "undefined instruction"); break;
    case THUMB_UNMODELLED: machine_decline(machine, "unmodelled instruction: %s", insn->name); break;
    case THUMB_CMP:
    case THUMB_CMN:
    case THUMB_TST: thumb_compare(machine, insn); break;
    case THUMB_LOAD:
    case THUMB_STORE: arm_access(thumb, index); break;
    case THUMB_LITERAL: thumb_load_literal(thumb, insn->to, insn->target); break;
    case THUMB_ADR:
        if (arm_loader_of_literals(thumb, index) < 0)
            machine_decline(machine, "unmodelled instruction: adr");
        break;
    case THUMB_LDM:
    case THUMB_STM: arm_transfer_many(thumb, index); break;
    case THUMB_B: thumb_branch(thumb, index); break;
    case THUMB_BL: thumb_call(thumb, index); break;
    case THUMB_BX: thumb_jump_through(thumb, index); break;
    default: thumb_arithmetic(machine, insn, &thumb->notes[index]); break;
    }
}

static void emit_all(Thumb *thumb) {
    thumb_find_sequences(thumb);
    for (int i = 0; i < thumb->count; i++) {
        const ThumbInsn *insn = &thumb->insns[i];
        const Note *note = &thumb->notes[i];
        machine_begin(thumb->machine, insn->at);
        if (arm_reads(insn) >> PC & 1 || (insn->to == PC && insn->op != THUMB_MOV))
            machine_decline(thumb->machine, "unmodelled instruction: arithmetic on pc");
        else if (note->part == PART_TABLE_ADDRESS || note->part == PART_READS_ENTRY)
            skip_table_address(thumb->machine, insn, note);
        else
            thumb_emit(thumb, i);
    }
}

const Machine *thumb_steps(Lift *lift, const LbFunction *function, Arena *keep) {
    EACH (i, function->insns)
        if (function->foreign_mode && !function->insns.items[i].is_foreign &&
            !function->insns.items[i].is_data)
            decline(lift, "written in assembly: both Thumb and ARM mode in one function");
    if ((function->foreign_mode != NULL) != behaves(lift, BEHAVIOUR_ARM_MODE))
        decline(lift, function->foreign_mode
                          ? "ARM mode, which the target does not compile to: use agbcc_arm or gcc-arm"
                          : "Thumb, which the target does not compile to");
    Thumb thumb = {machine_new(lift, function, &aapcs, keep), function, thumb_decode(lift->arena, function),
                   NEW_ARRAY(lift->arena, Note, function->insns.count), function->insns.count};
    thumb.machine->convention.aligns_pairs = !behaves(lift, BEHAVIOUR_PACKS_PAIRS);
    thumb.machine->convention.scratch_descends = function->foreign_mode != NULL;
    thumb_mark_places(&thumb);
    (function->foreign_mode ? arm_steps : emit_all)(&thumb);
    return thumb.machine;
}
