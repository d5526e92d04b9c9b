/* Nests the nodes into statements without changing their order.
 *
 * A region is a run of nodes, and the node that control reaches by running off its end. Any edge
 * that no if, loop or switch accounts for becomes a goto, so every graph has a spelling. */
#include "structure/flow.h"

const Variation goto_loop = {"goto-loop", "a loop was written with a label and a goto", 7};
const Variation early_return = {"early-return",
                                "an arm ends in a return with no else, or the other arm is its else", 8};
const Variation repeat_return = {"repeat-return",
                                 "a jump to a lone return is that return written again, or a goto", 20};

const Variation loop_exit = {"loop-exit", "a way out of a loop is a break, or is a return or a goto", 30};

enum { DEEPEST = 200 };

typedef struct {
    int from, to;
    Node *follow;
    Node *breaks_to, *continues_to;
    const Node *loop_exit; /* of the innermost loop, which ends before index loop_end */
    int loop_end;
    const Node *open_loop; /* a header whose loop is this region */
    int depth;
} Region;

typedef struct {
    Flow *flow;
    Stmt **end;
} Output;

static Stmt *nest(Flow *flow, Region region);

static Stmt *emit(Output *out, StmtKind kind, Expr *expr, uint32_t at) {
    Stmt *stmt = *out->end = stmt_new(out->flow->arena, kind, expr, at);
    out->end = &stmt->next;
    return stmt;
}

static void emit_list(Output *out, Stmt *list) {
    *out->end = list;
    out->end = stmts_end(out->end);
}

static Node *node_at(const Flow *flow, const Region *region, int index) {
    return index < region->to ? flow->nodes.items[index] : region->follow;
}

static Region part(const Flow *flow, const Region *whole, int from, int to, Node *follow) {
    if (whole->depth == DEEPEST)
        decline(flow->lift, "nested more than %d deep", DEEPEST);
    return (Region){from,
                    to,
                    follow,
                    whole->breaks_to,
                    whole->continues_to,
                    whole->loop_exit,
                    whole->loop_end,
                    NULL,
                    whole->depth + 1};
}

static bool is_lone_return(const Node *node) {
    return node->exit == OP_RETURN && !node->stmts;
}

/* A compiler moves a loop's opening statements to its bottom, up to the last early break. So an early
 * exit of a loop that was not rotated was a return. */
static bool leaves_otherwise(Flow *flow, const Region *region, const Node *from) {
    const Node *header = region->continues_to, *exit = region->breaks_to;
    if (!header || exit != region->loop_exit || from == header || from->index + 1 == region->loop_end ||
        !behaves(flow->lift, BEHAVIOUR_ROTATES_TO_LAST_BREAK))
        return false;
    bool is_rotated = flow->nodes.items[region->loop_end - 1]->at < header->at;
    return (is_lone_return(exit) && !is_rotated) != varies(flow->lift, &loop_exit, from->exit_at);
}

static Stmt *jump(Flow *flow, const Region *region, const Node *from, Node *target, const Node *next) {
    Arena *arena = flow->arena;
    if (target == next)
        return NULL;
    if ((target == region->breaks_to && !leaves_otherwise(flow, region, from)) ||
        target == region->continues_to)
        return stmt_new(arena, target == region->breaks_to ? STMT_BREAK : STMT_CONTINUE, NULL, from->exit_at);
    if (is_lone_return(target) && (!target->expr || !varies(flow->lift, &repeat_return, from->exit_at)))
        return stmt_new(arena, STMT_RETURN, target->expr, from->exit_at);
    Stmt *stmt = stmt_new(arena, STMT_GOTO, NULL, from->exit_at);
    stmt->label = &target->label;
    stmt->label->uses++;
    return stmt;
}

static bool leads_to(const Node *node, const Node *target) {
    EACH (i, node->targets)
        if (node->targets.items[i] == target)
            return true;
    return false;
}

/* Where the region would go on from this node, or -1 if that is outside it. */
static int place_in(const Region *region, const Node *node, int after) {
    if (node->index > after && node->index < region->to)
        return node->index;
    return node == region->follow ? region->to : -1;
}

/* Where the arms of an if meet again, given that the second starts at `split`. */
static int find_join(Flow *flow, const Region *region, int first, int split) {
    const Node *last = flow->nodes.items[split - 1];
    int join = split;
    if (leads_to(last, flow->nodes.items[split]))
        return split;
    for (int i = split - 1; i > first && join == split; i--)
        EACH (t, flow->nodes.items[i]->targets) {
            int place = place_in(region, flow->nodes.items[i]->targets.items[t], split);
            join = place > split && (join == split || place < join) ? place : join;
        }
    for (int i = first + 1; i < split - 1 && join != split; i++)
        if (leads_to(flow->nodes.items[i], flow->nodes.items[split]) &&
            is_lone_return(node_at(flow, region, join)))
            return split;
    if (join != split && is_lone_return(node_at(flow, region, join)) &&
        varies(flow->lift, &early_return, flow->nodes.items[first]->exit_at))
        return split;
    return join;
}

/* Each of these emits a node's way out, and returns the index at which the region goes on. */
static int emit_branch(Output *out, const Region *region, const Node *node) {
    Flow *flow = out->flow;
    Node *next = node_at(flow, region, node->index + 1);
    int far_side = node->targets.items[0] == next;
    Node *far = node->targets.items[far_side], *near = node->targets.items[!far_side];
    Expr *to_far = far_side ? expr_negated(flow->arena, node->expr) : node->expr;
    int split = near == next && near != far && node->index + 1 < region->to
                    ? place_in(region, far, node->index + 1)
                    : -1;
    Stmt *stmt = emit(out, STMT_IF, to_far, node->exit_at);
    if (split < 0) {
        stmt->body = jump(flow, region, node, far, near == far ? next : NULL);
        emit_list(out, jump(flow, region, node, near, next));
        return node->index + 1;
    }
    int join = split == region->to ? split : find_join(flow, region, node->index, split);
    stmt->expr = expr_negated(flow->arena, to_far);
    stmt->body = nest(flow, part(flow, region, node->index + 1, split, node_at(flow, region, join)));
    if (join > split)
        stmt->otherwise = nest(flow, part(flow, region, split, join, node_at(flow, region, join)));
    stmt->end = flow->nodes.items[join - 1]->exit_at;
    return join;
}

static bool is_entered_from_before(const Flow *flow, int index, int limit) {
    for (int i = 0; i < limit; i++)
        if (leads_to(flow->nodes.items[i], flow->nodes.items[index]))
            return true;
    return false;
}

/* The switch ends at the first node, from its last arm on, that an earlier arm jumps to. */
static int switch_end(const Flow *flow, const Region *region, const Node *node) {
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
    for (int i = node->index + 1; i < last; i++)
        if (leads_to(flow->nodes.items[i], flow->nodes.items[last]) && (i < last - 1 || last == fallback))
            return last;
    if (leads_to(node, region->follow))
        return region->to;
    for (int end = last + 1; end < region->to; end++)
        if (is_entered_from_before(flow, end, last))
            return end;
    for (int i = node->index + 1; i < last; i++)
        if (leads_to(flow->nodes.items[i], region->follow))
            return region->to;
    return last == fallback ? last : region->to;
}

static void emit_labels(Output *out, const Node *node, const Node *target, bool needs_default) {
    EACH (i, node->targets) {
        const Edge *edge = &node->block->edges.items[i];
        if (node->targets.items[i] != target)
            continue;
        EACH (c, edge->cases)
            emit(out, STMT_CASE,
                 expr_int(out->flow->arena, edge->cases.items[c],
                          edge->cases.items[c] < 0 ? expr_promoted(node->expr) : type_int(4, true)),
                 target->at);
        if (edge->is_default && needs_default)
            emit(out, STMT_DEFAULT, NULL, target->at);
    }
}

/* Cases whose code lies outside the switch jump there. */
static void emit_outside_cases(Output *out, const Region *arms, const Node *node) {
    EACH (i, node->targets) {
        Node *target = node->targets.items[i];
        bool is_repeat = false;
        for (int j = 0; j < i; j++)
            is_repeat |= node->targets.items[j] == target;
        if (is_repeat || (target->index >= arms->from && target->index < arms->to))
            continue;
        Stmt **before = out->end;
        emit_labels(out, node, target, target != arms->follow);
        if (*before)
            emit_list(out, jump(out->flow, arms, node, target, NULL));
    }
}

static int emit_switch(Output *out, const Region *region, const Node *node) {
    Flow *flow = out->flow;
    int end = switch_end(flow, region, node);
    Region arms = part(flow, region, node->index + 1, end, node_at(flow, region, end));
    arms.breaks_to = arms.follow;
    Stmt *stmt = emit(out, STMT_SWITCH, node->expr, node->exit_at);
    Output body = {flow, &stmt->body};
    emit_outside_cases(&body, &arms, node);
    for (int from = arms.from, to = from + 1; from < end; from = to++) {
        while (to < end && !leads_to(node, flow->nodes.items[to]))
            to++;
        emit_labels(&body, node, flow->nodes.items[from], true);
        emit_list(&body, nest(flow, part(flow, &arms, from, to, node_at(flow, &arms, to))));
    }
    if (stmt->body && !stmts_leave(stmt->body))
        emit(&body, STMT_BREAK, NULL, node->exit_at);
    stmt->end = flow->nodes.items[end - 1]->exit_at;
    return end;
}

static int last_latch(const Flow *flow, const Region *region, const Node *header) {
    for (int i = region->to - 1; i >= header->index; i--)
        if (leads_to(flow->nodes.items[i], header))
            return i;
    return -1;
}

static bool heads_loop(const Node *node) {
    return node->block && node->block->loop && node->block->loop->header == node->block;
}

static int emit_loop(Output *out, const Region *region, Node *header, int latch) {
    Flow *flow = out->flow;
    Region body = part(flow, region, header->index, latch + 1, header);
    body.breaks_to = node_at(flow, region, latch + 1);
    body.continues_to = header;
    body.loop_exit = body.breaks_to;
    body.loop_end = body.to;
    body.open_loop = header;
    Stmt *stmt = emit(out, STMT_WHILE, NULL, header->at);
    stmt->body = nest(flow, body);
    stmt->end = flow->nodes.items[latch]->exit_at;
    return latch + 1;
}

static int emit_node(Output *out, const Region *region, Node *node) {
    Flow *flow = out->flow;
    if (node != region->open_loop) {
        emit(out, STMT_LABEL, NULL, node->at)->label = &node->label;
        int latch = heads_loop(node) ? last_latch(flow, region, node) : -1;
        if (latch >= 0 && !varies(flow->lift, &goto_loop, node->at))
            return emit_loop(out, region, node, latch);
    }
    emit_list(out, node->stmts);
    if (node->exit == OP_BRANCH)
        return emit_branch(out, region, node);
    if (node->exit == OP_SWITCH)
        return emit_switch(out, region, node);
    if (node->exit == OP_JUMP)
        emit_list(out,
                  jump(flow, region, node, node->targets.items[0], node_at(flow, region, node->index + 1)));
    else if (node->exit == OP_RETURN)
        emit(out, STMT_RETURN, node->expr, node->exit_at);
    return node->index + 1;
}

static Stmt *nest(Flow *flow, Region region) {
    Stmt *list = NULL;
    Output out = {flow, &list};
    for (int i = region.from; i < region.to;)
        i = emit_node(&out, &region, flow->nodes.items[i]);
    return list;
}

Stmt *nest_regions(Flow *flow) {
    return nest(flow, (Region){.to = flow->nodes.count});
}
