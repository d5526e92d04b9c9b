/* What ARM mode adds to an instruction: shifted operands, long products, and more ways to address memory.
 * Thumb's loads and stores are the plainest of these. */
#include "steps/thumb/thumb.h"

/* The operands of the subtraction whose borrow an sbcs takes up. */
enum { LOW_FIRST = SWITCH_INDEX + 1, LOW_SECOND, WIDE_SHIFT_REACH = 10 };

static bool offsets_count_by_32(const ThumbInsn *insn, bool is_reversed) {
    return insn->op == THUMB_SUB && insn->is_reversed == is_reversed && operand_is(insn->b, IMM(32));
}

/* GCC shifts 64 bits by n with shifts by n, 32 - n and n - 32, and relies on what a large count gives. */
static bool shifts_wide_value(const Thumb *thumb, int index) {
    bool has_either[2] = {false, false};
    for (int i = MAX(index - WIDE_SHIFT_REACH, 0); i < MIN(index + WIDE_SHIFT_REACH, thumb->count); i++)
        for (int way = 0; way < 2; way++)
            has_either[way] |= offsets_count_by_32(&thumb->insns[i], way);
    return has_either[0] && has_either[1];
}

static Operand shift_fully(Machine *machine, ThumbOp shift, Operand value, Operand count) {
    Opcode op = shift == THUMB_LSL ? OP_SHL : shift == THUMB_LSR ? OP_SHR : OP_SAR;
    Operand fits =
        machine_compute(machine, OP_LTU, machine_compute(machine, OP_AND, count, IMM(255)), IMM(32));
    Operand within = machine_compute(machine, op, value, machine_compute(machine, OP_AND, count, IMM(31)));
    Operand beyond = op == OP_SAR ? machine_compute(machine, op, value, IMM(31)) : IMM(0);
    Step *choice = machine_op(machine, OP_SELECT, machine_temporary(machine), fits, within);
    choice->args[2] = beyond;
    return REG(choice->to);
}

static Operand shifted(const Thumb *thumb, int index, ThumbOp shift, Operand value, Operand count) {
    Machine *machine = thumb->machine;
    if (shift == NO_SHIFT)
        return value;
    if (shift == THUMB_RRX)
        return machine_compute(
            machine, OP_OR, machine_compute(machine, OP_SHR, value, IMM(1)),
            machine_compute(machine, OP_SHL, machine_condition(machine, FLAG_CARRY, OP_GEU), IMM(31)));
    if (count.kind == OPERAND_REGISTER && shift != THUMB_ROR && shifts_wide_value(thumb, index))
        return shift_fully(machine, shift, value, count);
    ThumbInsn alone = {.op = shift, .to = machine_temporary(machine), .a = value, .b = count};
    thumb_arithmetic(machine, &alone, &(Note){0});
    return REG(alone.to);
}

/* The same operation in Thumb's terms, with plain operands. */
static ThumbInsn plain_form(const Thumb *thumb, int index) {
    ThumbInsn insn = thumb->insns[index];
    bool is_shift =
        insn.op == THUMB_RRX || (insn.op >= THUMB_LSL && insn.op <= THUMB_ASR &&
                                 insn.b.kind == OPERAND_REGISTER && shifts_wide_value(thumb, index));
    Operand second = is_shift ? shifted(thumb, index, insn.op, insn.a, insn.b)
                              : shifted(thumb, index, insn.shift, insn.b, insn.count);
    insn.op = is_shift ? THUMB_MOV : insn.op;
    bool comes_first = insn.is_reversed || is_shift || (insn.op == THUMB_MVN && insn.shift);
    insn.b = insn.is_reversed ? insn.a : comes_first ? NO_OPERAND : second;
    insn.a = comes_first ? second : insn.a;
    if (insn.op == THUMB_SUB && insn.a.kind == OPERAND_IMMEDIATE && !insn.a.value)
        return (ThumbInsn){.op = THUMB_NEG, .to = insn.to, .a = insn.b, .sets_flags = insn.sets_flags};
    if (insn.op == THUMB_BIC && insn.b.kind == OPERAND_IMMEDIATE)
        return (ThumbInsn){.op = THUMB_AND,
                           .to = insn.to,
                           .a = insn.a,
                           .b = IMM(~insn.b.value),
                           .sets_flags = insn.sets_flags};
    return insn;
}

/* The next instruction that sets the flags, if nothing jumps in or out before it. */
static const ThumbInsn *next_setter(const Thumb *thumb, int index) {
    while (++index < thumb->count && !thumb->notes[index].is_target && thumb->insns[index].op < THUMB_B)
        if (thumb->insns[index].sets_flags || thumb->insns[index].op == THUMB_SBC)
            return &thumb->insns[index];
    return NULL;
}

static bool starts_wide_comparison(const Thumb *thumb, int index) {
    const ThumbInsn *insn = &thumb->insns[index], *next = next_setter(thumb, index);
    return (insn->op == THUMB_CMP || insn->op == THUMB_SUB) && insn->sets_flags &&
           insn->condition == COND_ALWAYS && next && next->op == THUMB_SBC && next->sets_flags;
}

static bool ends_wide_comparison(const Thumb *thumb, int index) {
    for (int i = index - 1; i >= 0 && thumb->insns[index].op == THUMB_SBC; i--)
        if (thumb->insns[i].sets_flags)
            return starts_wide_comparison(thumb, i) && next_setter(thumb, i) == &thumb->insns[index];
    return false;
}

static Operand paired(Machine *machine, int low, Operand high) {
    Step *pair = machine_op(machine, OP_PAIR, machine_temporary(machine), REG(low), high);
    pair->cls = CLASS_I64;
    return REG(pair->to);
}

/* `cmp` of the low words and `sbcs` of the high ones leave the carry and the order of 64-bit values. */
static void end_wide_comparison(Machine *machine, const ThumbInsn *insn) {
    Operand first = paired(machine, LOW_FIRST, insn->a), second = paired(machine, LOW_SECOND, insn->b);
    thumb_arithmetic(machine, insn, &(Note){.part = PART_BY_PRODUCT});
    machine_flags(machine, 1 << FLAG_CARRY | 1 << FLAG_ORDER, FLAGS_COMPARE, first, second)->operand_cls =
        CLASS_I64;
}

static void compute(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    ThumbInsn insn = plain_form(thumb, index);
    bool is_logical = insn.op == THUMB_MOV || insn.op == THUMB_MVN || insn.op == THUMB_TST ||
                      (insn.op >= THUMB_AND && insn.op <= THUMB_BIC);
    if (starts_wide_comparison(thumb, index)) {
        machine_step(machine, STEP_BIND, LOW_FIRST, insn.op == THUMB_NEG ? IMM(0) : insn.a, NO_OPERAND);
        machine_step(machine, STEP_BIND, LOW_SECOND, insn.op == THUMB_NEG ? insn.a : insn.b, NO_OPERAND);
    }
    if (insn.op == THUMB_TEQ) {
        machine_forget_flags(machine, ~0U);
        machine_flags(machine, 1 << FLAG_ZERO, FLAGS_COMPARE, insn.a, insn.b);
    } else if (insn.to == NO_REGISTER) {
        thumb_compare(machine, &insn);
    } else if (ends_wide_comparison(thumb, index)) {
        end_wide_comparison(machine, &insn);
    } else {
        thumb_arithmetic(machine, &insn, &thumb->notes[index]);
    }
    /* The shifter may have set the carry. */
    if (is_logical && insn.sets_flags)
        machine_forget_flags(machine, 1 << FLAG_CARRY);
}

static void multiply_long(Machine *machine, const ThumbInsn *insn) {
    Operand a = machine_hold(machine, insn->a), b = machine_hold(machine, insn->b);
    Opcode high_half = insn->is_signed ? OP_MULH : OP_MULHU;
    if (insn->addend.kind == OPERAND_NONE) {
        machine_op(machine, OP_MUL, insn->to, a, b)->is_by_product = true;
        machine_op(machine, high_half, insn->high, a, b);
    } else {
        Operand low = machine_compute(machine, OP_MUL, a, b),
                high = machine_compute(machine, high_half, a, b);
        machine_op(machine, OP_ADD, insn->to, low, REG(insn->to))->is_by_product = true;
        Operand carry = machine_compute(machine, OP_LTU, REG(insn->to), low);
        machine_op(machine, OP_ADD, insn->high, machine_compute(machine, OP_ADD, high, REG(insn->high)),
                   carry);
    }
    if (insn->sets_flags)
        machine_forget_flags(machine, ~0U);
}

static void multiply(Machine *machine, const ThumbInsn *insn) {
    ThumbInsn last = *insn;
    if (insn->addend.kind != OPERAND_NONE)
        last = (ThumbInsn){.op = THUMB_ADD,
                           .to = insn->to,
                           .a = machine_compute(machine, OP_MUL, insn->a, insn->b),
                           .b = insn->addend,
                           .sets_flags = insn->sets_flags};
    thumb_arithmetic(machine, &last, &(Note){0});
    if (insn->sets_flags)
        machine_forget_flags(machine, 1 << FLAG_CARRY | 1 << FLAG_ORDER);
}

void arm_access(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    Operand offset = shifted(thumb, index, insn->shift, insn->b, insn->count), base = insn->a;
    Opcode step = insn->descends ? OP_SUB : OP_ADD;
    int32_t displacement = 0;
    if (insn->writes_back && !insn->steps_after)
        machine_op(machine, step, base.value, base, offset)->is_by_product = true;
    else if (!insn->writes_back && offset.kind == OPERAND_IMMEDIATE)
        displacement = insn->descends ? -offset.value : offset.value;
    else if (!insn->writes_back)
        base = machine_compute(machine, step, base, offset);
    else if (operand_is(offset, REG(insn->to)))
        offset = machine_hold(machine, offset);
    if (insn->op == THUMB_LOAD)
        machine_load(machine, insn->to, base, displacement, insn->width, insn->is_signed);
    else
        machine_store(machine, REG(insn->to), base, displacement, insn->width);
    LAST(machine->steps).is_by_product = insn->writes_back && base.value == SP;
    if (insn->steps_after)
        machine_op(machine, step, base.value, base, offset)->is_by_product = true;
}

/* How far the frame pointer lies under the stack pointer on entry, or -1 if there is none. */
static int32_t frame_pointer_depth(const Thumb *thumb) {
    for (int i = 0; i < thumb->count; i++)
        if (thumb->insns[i].op == THUMB_SUB && thumb->insns[i].to == FP &&
            operand_is(thumb->insns[i].a, REG(IP)) && thumb->insns[i].b.kind == OPERAND_IMMEDIATE)
            return thumb->insns[i].b.value;
    return -1;
}

/* The old convention also saves the stack pointer, by way of ip, and pc. Only a debugger reads those. */
static unsigned backtrace_registers(const Thumb *thumb, const ThumbInsn *insn) {
    bool saves = insn->op == THUMB_STM && insn->a.value == SP && insn->list >> PC & 1;
    bool restores = insn->op == THUMB_LDM && insn->a.value == FP && insn->list >> SP & 1;
    return (!saves && !restores) || frame_pointer_depth(thumb) < 0 ? 0
           : saves                                                 ? 1U << IP | 1U << PC
                                                                   : 1U << SP;
}

/* A 64-bit constant is an `adr`, and then an `ldmia` that overwrites the address. */
int arm_loader_of_literals(const Thumb *thumb, int address) {
    const ThumbInsn *insn = &thumb->insns[address];
    for (int i = address + 1; i < thumb->count && !thumb->notes[i].is_target && thumb->insns[i].op != THUMB_B;
         i++) {
        const ThumbInsn *next = &thumb->insns[i];
        if (!((arm_reads(next) | arm_writes(next)) >> insn->to & 1))
            continue;
        bool loads = next->op == THUMB_LDM && next->a.value == insn->to && next->list >> insn->to & 1;
        return loads && !next->descends && next->steps_after && next->condition == insn->condition ? i : -1;
    }
    return -1;
}

static bool load_literals(const Thumb *thumb, int index) {
    for (int address = index - 1; address >= 0; address--) {
        if (thumb->insns[address].op != THUMB_ADR || arm_loader_of_literals(thumb, address) != index)
            continue;
        uint32_t offset = thumb->insns[address].target;
        for (unsigned list = thumb->insns[index].list; list; list &= list - 1, offset += 4)
            thumb_load_literal(thumb, __builtin_ctz(list), offset);
        return true;
    }
    return false;
}

void arm_transfer_many(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    bool loads = insn->op == THUMB_LDM, overwrites_base = loads && insn->list >> insn->a.value & 1;
    if (overwrites_base && load_literals(thumb, index))
        return;
    bool steps = insn->writes_back && !overwrites_base;
    unsigned skipped = backtrace_registers(thumb, insn);
    int32_t size = 4 * __builtin_popcount(insn->list), offset = insn->descends == insn->steps_after ? 4 : 0;
    Operand base = overwrites_base ? machine_hold(machine, insn->a) : insn->a;
    if (insn->list & ~skipped & (loads ? 1U << SP : 1U << PC))
        machine_decline(machine, "unmodelled instruction: transfer of sp or pc");
    if (insn->descends && steps)
        machine_op(machine, OP_SUB, base.value, base, IMM(size))->is_by_product = true;
    offset -= insn->descends && !steps ? size : 0;
    for (unsigned list = insn->list; list; list &= list - 1, offset += 4) {
        int number = __builtin_ctz(list);
        if (skipped >> number & 1)
            continue;
        Step *step = loads ? machine_load(machine, number, base, offset, 4, false)
                           : machine_store(machine, REG(number), base, offset, 4);
        step->is_by_product = skipped || (insn->a.value == SP && steps);
    }
    if (!insn->descends && steps)
        machine_op(machine, OP_ADD, base.value, base, IMM(size))->is_by_product = true;
    if (loads && skipped)
        machine_op(machine, OP_ADD, SP, base, IMM(frame_pointer_depth(thumb)));
    if (loads && insn->list >> PC & 1)
        machine_leave(machine, REG(PC));
}

static bool sets_return_address(const ThumbInsn *insn) {
    return insn->op == THUMB_MOV && insn->to == LR && operand_is(insn->a, REG(PC));
}

/* `bx`, or any write of pc. After `mov lr, pc` it is a call. */
static void jump(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    const Note *note = &thumb->notes[index];
    if (note->cases.count) {
        machine_switch(machine, insn->b, note->cases.items, note->cases.count);
        return;
    }
    if (insn->op != THUMB_BX && insn->op != THUMB_MOV && (insn->op != THUMB_LOAD || insn->a.value == PC))
        machine_decline(machine, "unmodelled instruction: arithmetic on pc");
    if (insn->op == THUMB_LOAD)
        arm_access(thumb, index);
    Operand target = insn->op == THUMB_LOAD ? REG(PC) : insn->a;
    machine_forget_flags(machine, ~0U);
    if (index && sets_return_address(insn - 1) && insn[-1].condition == insn->condition)
        machine_call(machine, NULL, target);
    else
        machine_leave(machine, target);
}

static bool is_jump(const ThumbInsn *insn) {
    return insn->op == THUMB_BX ||
           (insn->to == PC && insn->op != THUMB_STORE && insn->op != THUMB_UNMODELLED);
}

/* The list of a push may hold pc. */
static bool misuses_pc(const ThumbInsn *insn) {
    if (insn->op == THUMB_STM)
        return insn->a.value == PC;
    return insn->op != THUMB_UNMODELLED && (arm_reads(insn) >> PC & 1 || insn->high == PC);
}

void arm_emit(const Thumb *thumb, int index) {
    Machine *machine = thumb->machine;
    const ThumbInsn *insn = &thumb->insns[index];
    if (sets_return_address(insn) && index + 1 < thumb->count && is_jump(insn + 1))
        return;
    if (is_jump(insn)) {
        jump(thumb, index);
    } else if (misuses_pc(insn)) {
        machine_decline(machine, "unmodelled instruction: arithmetic on pc");
    } else if (insn->op == THUMB_MUL || insn->op == THUMB_MULL) {
        (insn->op == THUMB_MUL ? multiply : multiply_long)(machine, insn);
    } else if (insn->op >= THUMB_MOV && insn->op <= THUMB_TST) {
        compute(thumb, index);
    } else {
        thumb_emit(thumb, index);
    }
}
