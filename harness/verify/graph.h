/* A function's instructions in the order in which they take effect, with a node for each call and return. */
#ifndef VERIFY_GRAPH_H
#define VERIFY_GRAPH_H

#include "verify/layout.h"

typedef enum { NODE_PLAIN, NODE_CALL, NODE_RETURN } NodeKind;

typedef struct {
    NodeKind kind;
    uint32_t offset;    /* of its instruction */
    Effect effect;      /* an offset on the stack counts from the stack pointer on entry */
    const char *callee; /* NULL for an indirect call */
    VEC(int) next;
    bool is_reached;
    int32_t depth; /* the stack pointer less its value on entry */
} Node;

typedef struct {
    const LbCode *code;
    VEC(Node) nodes; /* the entry first */
    int *order;      /* the nodes as their instructions lie, which suits a pass over them */
} Graph;

Graph graph_of_code(const Abi *abi, const LbCode *code);
/* Whether the link leaves the function, or enters it afresh. */
bool link_is_call(const LbLink *link);
const char *link_callee(const LbCode *code, const LbLink *link);

#endif
