/* What each PowerPC instruction reads and writes, and where control goes from it. */
#include "steps/ppc/ppc.h"

#include <fnmatch.h>

enum { FIELD_BITS = 4, PPC_CR2 = PPC_CR + 8, PPC_CR5 = PPC_CR + 20 };

SaveHelper ppc_save_helper(const Ppc *ppc, int index) {
    static const char *const names[] = {"_save[gf]pr_[1-3][0-9]", "_rest[gf]pr_[1-3][0-9]",
                                        "_save32[gf]pr_[1-3][0-9]", "_rest32[gf]pr_[1-3][0-9]"};
    const Ref *callee = risc_ref(ppc->risc, index);
    if (!callee || callee->kind != REF_SYMBOL || callee->name[0] != '_')
        return NO_SAVE_HELPER;
    for (int i = 0; i < COUNT(names); i++)
        if (fnmatch(names[i], callee->name, 0) == 0)
            return SAVES_OR_RESTORES;
    return fnmatch("_rest[gf]pr_[1-3][0-9]_x", callee->name, 0) == 0 ? RESTORES_AND_RETURNS : NO_SAVE_HELPER;
}

int ppc_target(const Ppc *ppc, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    return insn->a != PPC_NONE || insn->links ? NO_NODE : risc_target(ppc->risc, index, insn->target);
}

static void add_field(RegisterSet *set, int first) {
    registers_add_range(set, first, first + FIELD_BITS - 1);
}

/* Liveness is asked only of the carry and of condition bits, so a call's arguments are left out. */
static void describe_call(GraphNode *node) {
    node->is_call = true;
    registers_add(&node->writes, 0);
    registers_add_range(&node->writes, PPC_R3, 12);
    registers_add_range(&node->writes, PPC_F0, PPC_F0 + 13);
    registers_add_range(&node->writes, PPC_LR, PPC_CR2 - 1);
    registers_add_range(&node->writes, PPC_CR5, PPC_REGISTERS - 1);
}

static void describe_branch(const Ppc *ppc, Graph *graph, int index) {
    const PpcInsn *insn = &ppc->insns[index];
    const Ref *table = ppc->risc->tables[index];
    registers_add(&graph->nodes[index].reads, insn->bit);
    graph->nodes[index].jumps_through = insn->a == PPC_CTR && !insn->links ? PPC_CTR : 0;
    if (insn->counts)
        registers_add(&graph->nodes[index].writes, PPC_CTR);
    if (insn->links && !ppc_save_helper(ppc, index))
        describe_call(&graph->nodes[index]);
    graph_link(graph, index, ppc_target(ppc, index));
    for (uint32_t i = 0; table && i < table->size / 4; i++)
        graph_link(graph, index, (int)(table->targets[i] / 4));
    if (insn->links || insn->counts || insn->bit != PPC_NONE)
        graph_link(graph, index, index + 1);
}

static void describe_writes(RegisterSet *writes, const PpcInsn *insn) {
    registers_add(writes, insn->d);
    registers_add(writes, insn->updates ? insn->a : PPC_NONE);
    if (insn->sets_carry || insn->kind == PPC_ADD_CARRY || insn->kind == PPC_SUBTRACT_CARRY)
        registers_add(writes, PPC_CARRY);
    if (insn->records)
        add_field(writes, PPC_CR);
    if (insn->kind == PPC_COMPARE || insn->kind == PPC_MOVE_FIELD)
        add_field(writes, insn->d);
    if (insn->kind == PPC_LOAD_MULTIPLE)
        registers_add_range(writes, insn->d, PPC_F0 - 1);
    for (int field = 0; insn->kind == PPC_WRITE_CONDITIONS && field < 8; field++)
        if (insn->mask & 0x80U >> field)
            add_field(writes, PPC_CR + FIELD_BITS * field);
}

static void describe(const void *context, Graph *graph, int index) {
    const Ppc *ppc = context;
    const PpcInsn *insn = &ppc->insns[index];
    GraphNode *node = &graph->nodes[index];
    if (insn->kind == PPC_BRANCH) {
        describe_branch(ppc, graph, index);
        return;
    }
    if (insn->kind == PPC_UNMODELLED)
        return;
    registers_add(&node->reads, insn->a);
    registers_add(&node->reads, insn->b);
    registers_add(&node->reads, insn->c);
    if (insn->kind == PPC_ADD_CARRY || insn->kind == PPC_SUBTRACT_CARRY)
        registers_add(&node->reads, PPC_CARRY);
    if (insn->kind == PPC_MOVE_FIELD)
        add_field(&node->reads, insn->a);
    describe_writes(&node->writes, insn);
    graph_link(graph, index, index + 1);
}

void ppc_build_graph(Ppc *ppc) {
    risc_build_graph(ppc->risc, 0, 0, describe, ppc);
}

PpcKind ppc_writer_kind(Ppc *ppc, int index, int number) {
    int writer = graph_writer(ppc->risc->graph, index, number);
    return writer == NO_NODE ? PPC_UNMODELLED : ppc->insns[writer].kind;
}
