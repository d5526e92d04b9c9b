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
    int pred_count;
    Label label;
};

typedef struct {
    Lift *lift;
    Arena *arena;
    Nodes nodes;
} Flow;

/* The order in which the source most likely had the blocks. */
Blocks source_order(Lift *lift, const Function *function);
Flow flow_of(Speller *speller, const Blocks *order);
void flow_renumber(Flow *flow);
/* Whether a compiler would make one test of two that || joins. */
bool would_be_folded(const Expr *first, const Expr *second);
/* Joins tests into && and ||. */
void join_conditions(Flow *flow);
/* Nested statements that keep the nodes in their order. */
Stmt *nest_regions(Flow *flow);
/* The same for a compiler that keeps every jump. False if a jump goes where no statement can. */
bool parse_jumps(const Flow *flow, const Function *function, Stmt **body);

#endif
