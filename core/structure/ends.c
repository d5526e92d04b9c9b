/* Where an if or a switch ends.
 *
 * A compiler merges arms that end alike, so a place where jumps meet may be the end of the statement or
 * only the shared end of two arms. Each possible end leaves some jumps astray. The one to choose is that
 * whose strays are cheapest to replace by the code that they lead to. */
#include "structure/regions.h"

const Variation early_return = {
    "early-return", "an arm ends in a return with no else, or the other arm is its else", 8, CONTROL_FLOW};

Node *node_at(const Flow *flow, const Region *region, int index) {
    return index < region->to ? flow->nodes.items[index] : region->follow;
}

bool leads_to(const Node *node, const Node *target) {
    EACH (i, node->targets)
        if (node->targets.items[i] == target)
            return true;
    return false;
}

bool any_leads_to(const Flow *flow, int from, int to, const Node *target) {
    while (from < to && !leads_to(flow->nodes.items[from], target))
        from++;
    return from < to;
}

bool is_lone_return(const Node *node) {
    return node->exit == OP_RETURN && !node->stmts;
}

bool heads_loop(const Node *node) {
    return node->block && ir_heads_loop(node->block);
}

int place_in(const Region *region, const Node *node, int after) {
    if (node->index > after && node->index < region->to)
        return node->index;
    return node == region->follow ? region->to : -1;
}

static int size_from(Flow *flow, const Region *region, Node *node, int size) {
    if (node == region->follow || node == region->breaks_to || node == region->continues_to ||
        node->visit == flow->visit)
        return size;
    if (is_lone_return(node))
        return size + (size ? 3 : node->expr && node->expr->kind != EXPR_INT);
    /* A jump to a loop's step becomes a continue. */
    if (region->continues_to && node->index + 1 == region->loop_end && !node->makes_call)
        return size + 1;
    node->visit = flow->visit;
    size += node->size;
    if (node->exit == OP_SWITCH || node->is_reentered)
        return GOTO_COST;
    for (int i = 0; i < node->targets.count && size <= LONGEST_COPY; i++)
        size = size_from(flow, region, node->targets.items[i], size);
    return size > LONGEST_COPY ? GOTO_COST : size;
}

int jump_cost(Flow *flow, const Region *region, Node *target) {
    flow->visit++;
    int size = size_from(flow, region, target, 0);
    /* Code that only this jump reaches is no shared end, and cannot leave its place. */
    bool is_free =
        !size && (!is_lone_return(target) || target == region->follow || target == region->breaks_to);
    return !is_free && target->pred_count == 1 ? GOTO_COST : size;
}

/* An if or a switch, and the region around it. */
typedef struct {
    Flow *flow;
    const Region *region;
    const Node *head;
    int split; /* of an if */
} Choice;

static bool starts_arm(const Choice *choice, int index) {
    return choice->head->exit == OP_SWITCH ? choice->flow->nodes.items[index]->case_of == choice->head
                                           : index == choice->split;
}

/* Arms that all break are likelier than some that break and some that return. */
static int stray_cost(const Choice *choice, const Region *arm, Node *target) {
    bool returns = choice->head->exit == OP_SWITCH && is_lone_return(target) && target != arm->follow;
    return jump_cost(choice->flow, arm, target) + (returns ? 3 : 0);
}

/* What an arm's jumps cost. Those that leave the region around cost the same whatever the end. */
static int arm_cost(const Choice *choice, const Region *arm, int end) {
    int cost = 0;
    for (int i = arm->from; i < arm->to; i++) {
        const Node *node = choice->flow->nodes.items[i];
        if (node->is_reentered && node->last_pred >= arm->to && node->last_pred < choice->region->to)
            cost += GOTO_COST; /* the arm would end inside a loop */
        EACH (t, node->targets) {
            Node *target = node->targets.items[t];
            int place = place_in(choice->region, target, choice->head->index);
            if (place >= arm->to && (place > arm->to || place == end || choice->head->exit != OP_SWITCH))
                cost += stray_cost(choice, arm, target);
        }
    }
    return cost;
}

/* It stops counting at the limit. */
static int end_cost(const Choice *choice, int end, int limit) {
    const Node *head = choice->head;
    Region arm = *choice->region;
    arm.follow = node_at(choice->flow, choice->region, end);
    arm.breaks_to = head->exit == OP_SWITCH ? arm.follow : arm.breaks_to;
    int cost = 0;
    EACH (i, head->targets)
        if (place_in(choice->region, head->targets.items[i], head->index) > end)
            cost += stray_cost(choice, &arm, head->targets.items[i]);
    /* With no default, a switch goes straight to its end. */
    for (int i = 0; head->exit == OP_SWITCH && i < head->targets.count; i++)
        cost += head->block->edges.items[i].is_default && head->targets.items[i] != arm.follow &&
                        head->targets.items[i]->pred_count > 1
                    ? 12
                    : 0;
    for (arm.from = head->index + 1; arm.from < end && cost < limit; arm.from = arm.to) {
        for (arm.to = arm.from + 1; arm.to < end && !starts_arm(choice, arm.to);)
            arm.to++;
        cost += arm_cost(choice, &arm, end);
    }
    return cost;
}

/* The likely end, unless one from `least` on is cheaper. Sets *cost. */
static int cheapest_end(const Choice *choice, int likely, int least, int *cost) {
    const Region *region = choice->region;
    int best = likely, farthest = least;
    *cost = end_cost(choice, likely, INT32_MAX);
    for (int end = choice->head->index + 1; *cost && end <= MAX(farthest, least); end++) {
        const Node *before = choice->flow->nodes.items[end - 1];
        EACH (t, before->targets)
            farthest = MAX(farthest,
                           place_in(region, before->targets.items[t], end - 1) * (end <= MAX(least, likely)));
        bool is_join = end == least || end == region->to || choice->flow->nodes.items[end]->pred_count > 1;
        int other = end >= least && end != likely && is_join ? end_cost(choice, end, *cost) : *cost;
        best = other < *cost ? end : best;
        *cost = MIN(other, *cost);
    }
    return best;
}

/* Where the last jump out of the first arm goes. */
static int likely_if_end(const Choice *choice) {
    Node *const *nodes = choice->flow->nodes.items;
    int split = choice->split, end = split;
    if (split == choice->region->to || leads_to(nodes[split - 1], nodes[split]))
        return split;
    for (int i = split - 1; i > choice->head->index && end == split; i--)
        EACH (t, nodes[i]->targets) {
            int place = place_in(choice->region, nodes[i]->targets.items[t], split);
            end = place > split && (end == split || place < end) ? place : end;
        }
    return end;
}

int if_end(Flow *flow, const Region *region, const Node *test, int split) {
    Choice choice = {flow, region, test, split};
    int cost, end = cheapest_end(&choice, likely_if_end(&choice), split, &cost);
    Node *far = node_at(flow, region, split);
    if (split < region->to && (cost >= GOTO_COST || is_lone_return(far)) &&
        jump_cost(flow, region, far) < cost - 1)
        return -1;
    bool may_return = end != split && is_lone_return(node_at(flow, region, end));
    return may_return && varies(flow->lift, &early_return, test->exit_at) ? split : end;
}

/* The code after a loop's last test is what that exit does before it breaks, if another exit skips it. */
int loop_end(Flow *flow, const Region *region, const Node *header, int latch) {
    const Node *arm = latch + 1 < region->to ? flow->nodes.items[latch + 1] : NULL;
    if (!arm || arm->exit != OP_JUMP || arm->pred_count > 1 || !leads_to(flow->nodes.items[latch], arm) ||
        arm->targets.items[0] != node_at(flow, region, latch + 2) || is_lone_return(arm->targets.items[0]) ||
        !any_leads_to(flow, header->index, latch, arm->targets.items[0]))
        return latch + 1;
    return varies(flow->lift, &exit_arm, arm->at) ? latch + 1 : latch + 2;
}

/* The first node, from the last arm on, that an earlier arm jumps to. */
static int likely_switch_end(const Flow *flow, const Region *region, const Node *node) {
    int last = node->index, fallback = -1;
    EACH (i, node->targets) {
        const Node *target = node->targets.items[i];
        if (target->index >= region->to || target->index <= node->index)
            continue;
        if (node->block->edges.items[i].is_default)
            fallback = target->index;
        last = MAX(last, target->index);
    }
    if (last == node->index)
        return last + 1;
    if (any_leads_to(flow, node->index + 1, last - (last != fallback), flow->nodes.items[last]))
        return last;
    if (leads_to(node, region->follow))
        return region->to;
    for (int end = last + 1; end < region->to; end++)
        if (any_leads_to(flow, 0, last, flow->nodes.items[end]))
            return end;
    return last == fallback && !any_leads_to(flow, node->index + 1, last, region->follow) ? last : region->to;
}

int switch_end(Flow *flow, const Region *region, const Node *node) {
    EACH (i, node->targets)
        node->targets.items[i]->case_of = node;
    int cost;
    return cheapest_end(&(Choice){flow, region, node, 0}, likely_switch_end(flow, region, node),
                        node->index + 1, &cost);
}
