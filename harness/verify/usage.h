/* What one function's code shows about the values that cross its calls, its entry and its returns.
 *
 * A compiler writes no register without a purpose. So a value that no instruction reads, and that can only
 * reach one call, is surely an argument of it. A value that is also read may be one, or may be left over. */
#ifndef VERIFY_USAGE_H
#define VERIFY_USAGE_H

#include "verify/graph.h"

enum { STACK_WORDS = 32 }; /* of arguments that are looked for */

/* The registers that are read later. Each set holds the one before it. */
typedef struct {
    Registers whole, half, byte;
    Registers maybe; /* only saved on the stack, or handed to an unknown callee */
} Demand;

/* What holds just before a node. */
typedef struct {
    Registers set_for;    /* written for this call or return alone */
    Registers defined;    /* no call has clobbered them, on any path */
    Registers written;    /* by this function since the last call, on some path */
    Registers spent;      /* since they were written, computed with, tested or used as an address */
    Registers based;      /* since they were written, used as an address */
    Registers arrived;    /* argument registers that are as they were on entry, on every path */
    uint32_t outgoing;    /* words of stack arguments stored since the last call, on every path */
    Registers read_after; /* by an instruction, after the node */
    bool is_unread;       /* no instruction reads what the node writes */
    Registers reaches; /* of its writes, those that then stand at a call or a return where they could count */
} Facts;

typedef struct {
    const Abi *abi;
    Graph graph;
    Facts *facts; /* by node */
} Usage;

Usage usage_of(const Abi *abi, const LbCode *code);

/* `crossing` gives what each call and return takes, by node, or is NULL for nothing. Returns the demand
 * before each node. */
Demand *usage_demands(const Usage *usage, const Demand *crossing);
Demand demand_after(const Usage *usage, const Demand *before, int node);

#endif
