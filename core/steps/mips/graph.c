/* What each MIPS instruction reads and writes, and where control goes from it. */
#include "steps/mips/mips.h"

enum { MIPS_F12 = MIPS_F0 + 12, MIPS_F20 = MIPS_F0 + 20, MIPS_T8 = 24 };

bool mips_has_slot(const MipsInsn *insn) {
    return insn->kind >= MIPS_BRANCH;
}

int mips_entry(const Mips *mips, int index) {
    if (index < 0 || index >= mips->risc->count)
        return NO_NODE;
    return index + (mips_has_slot(&mips->insns[index]) && !mips->insns[index].is_likely &&
                    !mips->places[index].shares_slot);
}

/* A double takes a pair. */
static void add_operand(RegisterSet *set, int number, Class cls) {
    if (number > MIPS_ZERO)
        registers_add(set, number);
    if (cls == CLASS_F64 && number >= MIPS_F0 && number < MIPS_HI)
        registers_add(set, number | 1);
}

static void describe_operands(GraphNode *node, const MipsInsn *insn) {
    if (insn->kind == MIPS_NOP || insn->kind == MIPS_UNMODELLED)
        return;
    add_operand(&node->reads, insn->a, insn->cls);
    add_operand(&node->reads, insn->b, insn->cls);
    add_operand(&node->writes, insn->d, insn->result ? insn->result : insn->cls);
    if (insn->kind == MIPS_MOVE_IF)
        add_operand(&node->reads, insn->d, CLASS_I32);
    if (insn->kind == MIPS_MULTIPLY || insn->kind == MIPS_DIVIDE)
        registers_add_range(&node->writes, MIPS_HI, MIPS_LO);
}

/* An odd float register is live only where an instruction is seen to read it: that finds doubles. */
static void describe_call(GraphNode *node) {
    node->is_call = true;
    registers_add_range(&node->reads, MIPS_A0, MIPS_A0 + 3);
    registers_add(&node->reads, MIPS_F12);
    registers_add(&node->reads, MIPS_F12 + 2);
    registers_add(&node->reads, MIPS_SP);
    registers_add_range(&node->writes, MIPS_AT, MIPS_S0 - 1);
    registers_add_range(&node->writes, MIPS_T8, MIPS_T8 + 1);
    registers_add_range(&node->writes, MIPS_RA, MIPS_F20 - 1);
    registers_add_range(&node->writes, MIPS_HI, MIPS_CONDITION);
}

static void describe_exit(GraphNode *node) {
    registers_add_range(&node->reads, MIPS_V0, MIPS_V1);
    registers_add_range(&node->reads, MIPS_S0, MIPS_T8 - 1);
    registers_add_range(&node->reads, MIPS_GP, MIPS_F0);
    for (int number = MIPS_F20; number < MIPS_HI; number += 2)
        registers_add(&node->reads, number);
}

static void describe_transfer(const Mips *mips, Graph *graph, int index) {
    const MipsInsn *insn = &mips->insns[index];
    const Ref *table = mips->risc->tables[index];
    GraphNode *node = &graph->nodes[index];
    int target = mips->places[index].target;
    bool calls = insn->kind == MIPS_CALL || insn->kind == MIPS_CALL_REGISTER;
    bool leaves = !calls && !table && target == NO_NODE;
    bool shares_slot = mips->places[index].shares_slot;
    node->jumps_through = insn->kind == MIPS_JUMP_REGISTER && insn->a != MIPS_RA ? insn->a : 0;
    if (shares_slot) {
        describe_operands(node, insn);
        describe_operands(node, insn + 1);
        node->writes = (RegisterSet){0};
    }
    if (insn->is_likely) {
        describe_operands(node, insn);
        graph_link(graph, index, index + 1);
    } else if (!calls) {
        graph_link(graph, index, mips_entry(mips, target));
    }
    for (uint32_t i = 0; table && i < table->size / 4; i++)
        graph_link(graph, index, mips_entry(mips, (int)(table->targets[i] / 4)));
    if (calls || insn->kind == MIPS_BRANCH)
        graph_link(graph, index, mips_entry(mips, shares_slot ? index + 1 : index + 2));
    if (leaves)
        describe_exit(node);
    if (calls || (leaves && insn->a != MIPS_RA))
        describe_call(node);
}

/* A branch takes its operands before its slot runs, so the slot's node reads them. */
static void describe(const void *context, Graph *graph, int index) {
    const Mips *mips = context;
    const MipsInsn *insn = &mips->insns[index];
    if (mips_has_slot(insn)) {
        describe_transfer(mips, graph, index);
        return;
    }
    describe_operands(&graph->nodes[index], insn);
    if (!mips->places[index].is_slot) {
        graph_link(graph, index, mips_entry(mips, index + 1));
    } else if (insn[-1].is_likely) {
        graph_link(graph, index, mips_entry(mips, mips->places[index - 1].target));
    } else {
        add_operand(&graph->nodes[index].reads, insn[-1].a, CLASS_I32);
        add_operand(&graph->nodes[index].reads, insn[-1].b, CLASS_I32);
        graph_link(graph, index, index - 1);
    }
}

void mips_build_graph(Mips *mips) {
    risc_build_graph(mips->risc, mips_entry(mips, 0), 1, describe, mips);
}
