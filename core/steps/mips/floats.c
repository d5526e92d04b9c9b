/* The steps of the MIPS float instructions. A double lies in a pair of registers and is known by the
 * even one, but it may be written and read a word at a time: its low word then waits in a hidden one. */
#include "steps/mips/mips.h"

/* How far apart a scheduler puts the two reads of one double. */
enum { HALVES_SPAN = 16 };

static int low_word_of(int number) {
    return FIRST_HIDDEN + (number - MIPS_F0) / 2;
}

static bool is_word_access(const MipsInsn *insn) {
    return insn->kind == MIPS_MOVE ||
           ((insn->kind == MIPS_LOAD || insn->kind == MIPS_STORE) && insn->width == 4);
}

/* A double for a call or a return is never seen read, but its other half is written just before or after. */
static bool is_beside_odd_half(const Mips *mips, int index, bool looks_ahead) {
    const GraphNode *nodes = mips->risc->graph->nodes, *node = &nodes[index];
    int even = mips->insns[index].d;
    for (int steps = 0; steps < HALVES_SPAN && (looks_ahead ? node->next.count : node->previous.count) == 1;
         steps++) {
        node = &nodes[looks_ahead ? node->next.items[0] : node->previous.items[0]];
        if (registers_have(node->writes, even) || registers_have(node->reads, looks_ahead ? even : even + 1))
            return false;
        if (registers_have(node->writes, even + 1))
            return true;
    }
    return false;
}

/* The next instruction of a straight run that reads the register; NO_NODE if one writes it first. */
static int next_reader(const Graph *graph, int index, int number) {
    for (int steps = 0; steps < HALVES_SPAN && graph->nodes[index].next.count == 1; steps++) {
        index = graph->nodes[index].next.items[0];
        if (registers_have(graph->nodes[index].reads, number))
            return index;
        if (registers_have(graph->nodes[index].writes, number))
            break;
    }
    return NO_NODE;
}

/* Whether the float register was last written by arithmetic on singles. */
static bool holds_single(const Mips *mips, int index, int even) {
    Graph *graph = mips->risc->graph;
    int writer = graph_writer(graph, index, even);
    return writer != NO_NODE && !graph->nodes[writer].is_call && !is_word_access(&mips->insns[writer]) &&
           !registers_have(graph->nodes[writer].writes, even + 1);
}

/* A return seems to read the odd half even where its delay slot is still to write it. */
static bool is_next_read_as_single(const Mips *mips, int index) {
    const Graph *graph = mips->risc->graph;
    int even = mips->insns[index].d & ~1, reader = next_reader(graph, index, even);
    if (reader == NO_NODE || registers_have(graph->nodes[reader].reads, even + 1) ||
        graph->nodes[reader].is_call)
        return false;
    return is_word_access(&mips->insns[reader]) ? holds_single(mips, reader, even)
                                                : class_size(mips->insns[reader].cls) == 4;
}

static bool completes_double(const Mips *mips, int index) {
    int number = mips->insns[index].d;
    return !is_next_read_as_single(mips, index) &&
           (number % 2 || graph_is_live_after(mips->risc->graph, index, number + 1) ||
            is_beside_odd_half(mips, index, false));
}

/* Whether it writes the even half of a double whose odd half has yet to be read as a word. */
static bool parts_double(const Mips *mips, int index) {
    Graph *graph = mips->risc->graph;
    int even = mips->insns[index].d;
    if (even % 2 || registers_have(graph->nodes[index].writes, even + 1))
        return false;
    int writer = graph_writer(graph, index, even + 1);
    if (writer == NO_NODE || graph->nodes[writer].is_call || writer != graph_writer(graph, index, even))
        return false;
    int reader = next_reader(graph, index, even + 1);
    return reader != NO_NODE && is_word_access(&mips->insns[reader]);
}

void mips_keep_odd_half(Mips *mips, int index) {
    int odd = mips->insns[index].d + 1;
    if (parts_double(mips, index))
        machine_step(mips->risc->machine, STEP_BIND, odd, mips_float_word(mips, index, odd), NO_OPERAND);
}

int mips_word_target(Mips *mips, int index) {
    int number = mips->insns[index].d;
    bool is_low_word =
        number % 2 == 0 && (completes_double(mips, index) ||
                            (is_beside_odd_half(mips, index, true) && !is_next_read_as_single(mips, index)));
    return is_low_word ? low_word_of(number) : number;
}

static void join_halves(Machine *machine, int even) {
    int bits = machine_temporary(machine);
    machine_op(machine, OP_PAIR, bits, REG(low_word_of(even)), REG(even + 1))->cls = CLASS_I64;
    Step *step = machine_op(machine, OP_BITCAST, even, REG(bits), NO_OPERAND);
    step->cls = CLASS_F64;
    step->operand_cls = CLASS_I64;
}

void mips_settle_word(Mips *mips, int index) {
    int number = mips->insns[index].d;
    if (completes_double(mips, index))
        join_halves(mips->risc->machine, number & ~1);
    else if (number % 2 == 0 && mips_word_target(mips, index) == number)
        machine_step(mips->risc->machine, STEP_BIND, low_word_of(number), REG(number), NO_OPERAND);
}

/* Where nothing shows what a register holds, a read of its other half nearby does. */
static bool holds_double(Mips *mips, int index, int even) {
    Graph *graph = mips->risc->graph;
    int writer = graph_writer(graph, index, even);
    if (writer != NO_NODE && !graph->nodes[writer].is_call && !is_word_access(&mips->insns[writer]))
        return registers_have(graph->nodes[writer].writes, even + 1);
    for (int i = MAX(0, index - HALVES_SPAN); i < MIN(graph->count, index + HALVES_SPAN); i++)
        if (is_word_access(&mips->insns[i]) && registers_have(graph->nodes[i].reads, even + 1) &&
            graph_writer(graph, i, even) == writer)
            return true;
    return false;
}

Operand mips_float_word(Mips *mips, int index, int number) {
    Machine *machine = mips->risc->machine;
    int writer = graph_writer(mips->risc->graph, index, number & ~1);
    if (number % 2 ? writer != NO_NODE && mips->insns[writer].d == number - 1 && parts_double(mips, writer)
                   : !holds_double(mips, index, number))
        return REG(number);
    int bits = machine_temporary(machine);
    Step *step = machine_op(machine, OP_BITCAST, bits, REG(number & ~1), NO_OPERAND);
    step->cls = CLASS_I64;
    step->operand_cls = CLASS_F64;
    step =
        machine_op(machine, number % 2 ? OP_HIGH : OP_LOW, machine_temporary(machine), REG(bits), NO_OPERAND);
    step->operand_cls = CLASS_I64;
    return REG(step->to);
}

static bool makes_integer(const MipsInsn *insn) {
    return (insn->kind == MIPS_TRUNCATE || insn->kind == MIPS_CONVERT) && insn->result == CLASS_I32;
}

void mips_find_integers(Mips *mips) {
    for (int i = 0; i < mips->risc->count; i++) {
        const MipsInsn *insn = &mips->insns[i];
        bool converts = insn->kind == MIPS_CONVERT && insn->cls == CLASS_I32;
        bool stores = insn->kind == MIPS_STORE && insn->cls == CLASS_F32;
        const int *writers = NULL;
        int count = converts || stores
                        ? graph_writers(mips->risc->graph, i, converts ? insn->a : insn->b, &writers)
                        : 0;
        for (int j = 0; j < count && writers[j] != NO_NODE; j++)
            mips->places[converts ? writers[j] : i].moves_integer |=
                converts || makes_integer(&mips->insns[writers[j]]);
    }
}

static void emit_operation(Mips *mips, const MipsInsn *insn, Opcode op, Class result) {
    if (insn->a % 2 || (insn->b != MIPS_NONE && insn->b % 2) || (insn->d < MIPS_HI && insn->d % 2)) {
        machine_decline(mips->risc->machine, "arithmetic in an odd float register");
        return;
    }
    Step *step = machine_op(mips->risc->machine, op, insn->d, REG(insn->a),
                            insn->b == MIPS_NONE ? NO_OPERAND : REG(insn->b));
    step->cls = result;
    step->operand_cls = insn->cls;
    step->is_signed = insn->is_signed && (insn->cls == CLASS_I32 || result == CLASS_I32);
}

static void emit_comparison(Mips *mips, const MipsInsn *insn) {
    if (!op_is(insn->op, UNSIGNED)) {
        emit_operation(mips, insn, insn->op, CLASS_I32);
        return;
    }
    emit_operation(mips, insn, insn->op == OP_LTU ? OP_GE : OP_GT, CLASS_I32);
    machine_op(mips->risc->machine, OP_EQ, insn->d, REG(insn->d), IMM(0));
}

void mips_emit_float(Mips *mips, int index) {
    const MipsInsn *insn = &mips->insns[index];
    if (insn->kind == MIPS_FLOAT) {
        emit_operation(mips, insn, insn->op, insn->cls);
    } else if (insn->kind == MIPS_FLOAT_COMPARE) {
        emit_comparison(mips, insn);
    } else if (insn->kind == MIPS_TRUNCATE || (insn->kind == MIPS_CONVERT && insn->result != CLASS_I32)) {
        emit_operation(mips, insn, OP_CONVERT, insn->result);
    } else if (insn->kind == MIPS_READ_CONTROL) {
        mips->risc->meanings[index] = MEANS_OPAQUE;
        machine_op(mips->risc->machine, OP_UNDEF, insn->d, NO_OPERAND, NO_OPERAND);
    } else {
        risc_decline_word(mips->risc, index);
    }
}
