/* The function as a list of nodes, each with its statements and its way out. */
#ifndef STRUCTURE_FLOW_H
#define STRUCTURE_FLOW_H

#include "structure/speller.h"

typedef struct Node Node;
typedef VEC(Node *) Nodes;

struct Node {
    Stmt *stmts;
    Opcode exit; /* the terminator's */
    Expr *expr;  /* the condition for the first target, the switch's operand, or the result */
    Nodes targets;
    const Block *block; /* NULL for the copies on an edge */
    uint32_t at, exit_at;
    int index;
    int pred_count, last_pred; /* the latter is an index, or -1 */
    int size;                  /* about as many instructions */
    bool makes_call, tests_its_step;
    bool is_reentered;   /* it is on a cycle that comes back to it */
    Node *joined;        /* the next test of its condition */
    const Node *case_of; /* the switch being nested, if it leads here */
    int visit;
    Label label;
};

/* The most instructions that are taken to have been written twice, and the cost of anything longer. */
enum { LONGEST_COPY = 96, GOTO_COST = 1000 };

typedef struct {
    const Node *from, *to;
    int cost; /* of writing the code at the target again */
} Goto;

typedef VEC(Goto) Gotos;

typedef struct {
    Lift *lift;
    Arena *arena;
    Nodes nodes;
    Gotos gotos; /* once nested */
    int visit;
} Flow;

/* A list of statements that is being written. */
typedef struct {
    Arena *arena;
    Stmt **end;
} Output;

Stmt *emit_stmt(Output *out, StmtKind kind, Expr *expr, uint32_t at);
void emit_list(Output *out, Stmt *list);
/* The labels of one edge of a switch. */
void emit_cases(Output *out, const Expr *operand, const Edge *edge, bool needs_default, uint32_t at);
/* Declines a function that nests too deep to walk. */
int one_deeper(Lift *lift, int depth);

extern const Variation exit_arm;

/* The order in which the source most likely had the blocks. */
Blocks source_order(Lift *lift, const Function *function);
Node node_of(const Block *block); /* with no statements or targets yet */
Flow flow_of(Speller *speller, const Blocks *order);
void flow_renumber(Flow *flow);
void flow_skip_empty(Flow *flow); /* drops the nodes that came to no statement and only jump ahead */
/* Whether a compiler would make one test of two that || joins. */
bool would_be_folded(const Expr *first, const Expr *second);
/* Joins tests into && and ||. */
void join_conditions(Flow *flow);
/* Nested statements that keep the nodes in their order. */
Stmt *nest_regions(Flow *flow);
/* The jumps that would be gotos if the function were spelled now. */
Gotos outline_gotos(Lift *lift, const Function *function);
/* The same as nest_regions for a compiler that keeps every jump. False if a jump goes where no statement can.
 */
bool parse_jumps(const Flow *flow, const Function *function, Stmt **body);

#endif
