/* Liveness and reaching definitions over instructions. */
#include "steps/risc/graph.h"

/* Steps from a jump back to its table's address: a move, a sum, the load, a sum, a move or two. */
enum { TABLE_DEPTH = 6, REGISTER_LIMIT = 128 };

void registers_add(RegisterSet *set, int number) {
    if (number >= 0)
        set->words[number / 64] |= UINT64_C(1) << number % 64;
}

void registers_add_range(RegisterSet *set, int first, int last) {
    for (int number = first; number <= last; number++)
        registers_add(set, number);
}

bool registers_have(RegisterSet set, int number) {
    return number >= 0 && set.words[number / 64] >> number % 64 & 1;
}

void graph_link(Graph *graph, int from, int to) {
    if (to < 0 || to >= graph->count)
        return;
    PUSH(graph->arena, graph->nodes[from].next, to);
    PUSH(graph->arena, graph->nodes[to].previous, from);
}

static bool renew_live(Graph *graph, GraphNode *node) {
    bool changed = false;
    for (int w = 0; w < COUNT(node->live.words); w++) {
        uint64_t after = 0;
        EACH (i, node->next)
            after |= graph->nodes[node->next.items[i]].live.words[w];
        uint64_t live = node->reads.words[w] | (after & ~node->writes.words[w]);
        changed |= live != node->live.words[w];
        node->live.words[w] = live;
    }
    return changed;
}

/* A worklist, so that no order of blocks makes it slow. `visit` marks what is on it. */
static void find_live(Graph *graph) {
    int pending = 0;
    for (int i = 0; i < graph->count; i++) {
        graph->work[pending++] = i;
        graph->nodes[i].visit = 1;
    }
    while (pending) {
        GraphNode *node = &graph->nodes[graph->work[--pending]];
        node->visit = 0;
        if (!renew_live(graph, node))
            continue;
        EACH (i, node->previous) {
            if (!graph->nodes[node->previous.items[i]].visit)
                graph->work[pending++] = node->previous.items[i];
            graph->nodes[node->previous.items[i]].visit = 1;
        }
    }
}

Graph *graph_build(Arena *arena, int count, int entry, GraphDescriber *describe, const void *context) {
    Graph *graph = NEW(arena, Graph);
    *graph = (Graph){arena, NEW_ARRAY(arena, GraphNode, count),   count,
                     entry, NEW_ARRAY(arena, int, 2 * count + 2), 0};
    int pending = 0;
    graph->work[pending++] = entry;
    graph->nodes[entry].is_reached = true;
    while (pending) {
        int node = graph->work[--pending];
        describe(context, graph, node);
        EACH (i, graph->nodes[node].next) {
            int next = graph->nodes[node].next.items[i];
            if (!graph->nodes[next].is_reached)
                graph->work[pending++] = next;
            graph->nodes[next].is_reached = true;
        }
    }
    find_live(graph);
    return graph;
}

bool graph_is_live_after(const Graph *graph, int node, int number) {
    EACH (i, graph->nodes[node].next)
        if (registers_have(graph->nodes[graph->nodes[node].next.items[i]].live, number))
            return true;
    return false;
}

int graph_writers(Graph *graph, int node, int number, const int **writers) {
    int *found = graph->work + graph->count + 1, count = 0, pending = 0;
    bool has_entry = false;
    graph->visits++;
    graph->work[pending++] = node;
    while (pending) {
        int at = graph->work[--pending];
        has_entry |= at == graph->entry;
        EACH (i, graph->nodes[at].previous) {
            int previous = graph->nodes[at].previous.items[i];
            if (graph->nodes[previous].visit == graph->visits)
                continue;
            graph->nodes[previous].visit = graph->visits;
            if (registers_have(graph->nodes[previous].writes, number))
                found[count++] = previous;
            else
                graph->work[pending++] = previous;
        }
    }
    if (has_entry)
        found[count++] = NO_NODE;
    *writers = found;
    return count;
}

int graph_writer(Graph *graph, int node, int number) {
    const int *writers;
    return graph_writers(graph, node, number, &writers) == 1 ? writers[0] : NO_NODE;
}

/* Copies of one instruction in several delay slots are several writers, so the first stands for all. */
static const Ref *trace_table(Graph *graph, const LbFunction *function, int node, int number, int depth) {
    const int *writers;
    int writer = graph_writers(graph, node, number, &writers) ? writers[0] : NO_NODE;
    if (writer == NO_NODE || graph->nodes[writer].is_call)
        return NULL;
    const Ref *ref = function->insns.items[writer].ref, *table = ref && ref->kind == REF_TABLE ? ref : NULL;
    for (int read = 0; !table && depth && read < REGISTER_LIMIT; read++)
        if (registers_have(graph->nodes[writer].reads, read))
            table = trace_table(graph, function, writer, read, depth - 1);
    return table;
}

const Ref *graph_find_table(Graph *graph, const LbFunction *function, int node, int number) {
    const Ref *table = NULL;
    for (int depth = 0; !table && depth <= TABLE_DEPTH; depth++)
        table = trace_table(graph, function, node, number, depth);
    return table;
}
