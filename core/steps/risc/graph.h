/* How registers flow between four-byte instructions. A lifter asks this before there is any SSA: which
 * table a jump goes through, which successor a delay slot serves, what set a condition bit. */
#ifndef STEPS_RISC_GRAPH_H
#define STEPS_RISC_GRAPH_H

#include "object/function.h"

enum { NO_NODE = -1 };

typedef struct {
    uint64_t words[2];
} RegisterSet;

/* One instruction. Calls and returns read every register that they might. */
typedef struct {
    RegisterSet reads, writes;
    RegisterSet live; /* on entry */
    VEC(int) next, previous;
    bool is_reached, is_call;
    int jumps_through; /* the register of a jump that may have a table, or 0 */
    int visit;
} GraphNode;

typedef struct {
    Arena *arena;
    GraphNode *nodes;
    int count, entry;
    int *work, visits;
} Graph;

/* Fills in one node's reads, writes and successors. */
typedef void GraphDescriber(const void *context, Graph *graph, int node);

/* These three take any negative number as no register. */
void registers_add(RegisterSet *set, int number);
void registers_add_range(RegisterSet *set, int first, int last);
bool registers_have(RegisterSet set, int number);

/* Describes what the entry reaches, and finds what is live. */
Graph *graph_build(Arena *arena, int count, int entry, GraphDescriber *describe, const void *context);
/* Ignores a successor outside the function. */
void graph_link(Graph *graph, int from, int to);
bool graph_is_live_after(const Graph *graph, int node, int number);

/* The instructions whose write of a register can reach a node, with NO_NODE for the caller's value.
 * The list lasts until the next question. */
int graph_writers(Graph *graph, int node, int number, const int **writers);
/* The only one, or NO_NODE. */
int graph_writer(Graph *graph, int node, int number);

/* The jump table from which a register's value was loaded, or NULL. */
const Ref *graph_find_table(Graph *graph, const LbFunction *function, int node, int number);

#endif
