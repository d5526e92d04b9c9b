/* A region is a run of nodes, and the node that control reaches by running off its end. */
#ifndef STRUCTURE_REGIONS_H
#define STRUCTURE_REGIONS_H

#include "structure/flow.h"

typedef struct {
    int from, to;
    Node *follow;
    Node *breaks_to, *continues_to;
    const Node *loop_exit; /* of the innermost loop, which ends before index loop_end */
    int loop_end;
    const Node *open_loop; /* a header whose loop is this region */
    int depth;
} Region;

/* ---- ends.c ---- */

Node *node_at(const Flow *flow, const Region *region, int index);
bool leads_to(const Node *node, const Node *target);
bool any_leads_to(const Flow *flow, int from, int to, const Node *target); /* of the nodes [from, to) */
bool is_lone_return(const Node *node);
bool heads_loop(const Node *node);
/* Where the region would go on from this node, or -1 if that is outside it. */
int place_in(const Region *region, const Node *node, int after);
/* The size of what must be written again for a jump to the target to need no goto, or GOTO_COST. */
int jump_cost(Flow *flow, const Region *region, Node *target);
/* Where an if ends whose second arm would start at `split`; -1 if its test had better be a jump. */
int if_end(Flow *flow, const Region *region, const Node *test, int split);
int loop_end(Flow *flow, const Region *region, const Node *header, int latch);
int switch_end(Flow *flow, const Region *region, const Node *node);

#endif
