/* Nests the nodes into statements without changing their order. Any edge that no if, loop or switch
 * accounts for becomes a goto, so every graph has a spelling. */
#include "structure/regions.h"

const Variation goto_loop = {"goto-loop", "a loop was written with a label and a goto", 7, SPELLING};
const Variation repeat_return = {
    "repeat-return", "a jump to a lone return is that return written again, or a goto", 20, CONTROL_FLOW};

const Variation loop_exit = {"loop-exit", "a way out of a loop is a break, or is a return or a goto", 30,
                             CONTROL_FLOW};

enum { DEEPEST = 200 };

static Stmt *nest(Flow *flow, Region region);

void emit_list(Output *out, Stmt *list) {
    *out->end = list;
    out->end = stmts_end(out->end);
}

void emit_cases(Output *out, const Expr *operand, const Edge *edge, bool needs_default, uint32_t at) {
    EACH (c, edge->cases) {
        int32_t value = edge->cases.items[c];
        emit_stmt(out, STMT_CASE,
                  expr_int(out->arena, value, value < 0 ? expr_promoted(operand) : type_int(4, true)), at);
    }
    if (edge->is_default && needs_default)
        emit_stmt(out, STMT_DEFAULT, NULL, at);
}

int one_deeper(Lift *lift, int depth) {
    if (depth == DEEPEST)
        decline(lift, "nested more than %d deep", DEEPEST);
    return depth + 1;
}

static Region part(const Flow *flow, const Region *whole, int from, int to, Node *follow) {
    Region inner = *whole;
    inner.from = from;
    inner.to = to;
    inner.follow = follow;
    inner.open_loop = NULL;
    inner.depth = one_deeper(flow->lift, whole->depth);
    return inner;
}

/* A way out of a loop that is neither its first test nor its last. */
typedef struct {
    const Node *header, *latch, *from, *exit;
} Exit;

GATES(loop_exit_table, "loop-exit", Exit, site) {
    SITE_AT(site->from->exit_at);
    DOUBT("rotated",
          "a break would have moved the loop's opening statements to its bottom, so it was a return",
          is_lone_return(site->exit) && site->latch->at >= site->header->at);
}

static bool leaves_otherwise(Flow *flow, const Region *region, const Node *from) {
    const Node *header = region->continues_to, *exit = region->breaks_to;
    if (!header || exit != region->loop_exit || from == header || from->index + 1 == region->loop_end ||
        !behaves(flow->lift, BEHAVIOUR_ROTATES_TO_LAST_BREAK))
        return false;
    Exit site = {header, flow->nodes.items[region->loop_end - 1], from, exit};
    return !admits(flow->lift, &loop_exit_table, &site, site_at(&loop_exit, from->exit_at));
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
    PUSH(arena, flow->gotos, (Goto){from, target, jump_cost(flow, region, target)});
    return stmt;
}

/* Each of these emits a node's way out, and returns the index at which the region goes on. */
static int emit_branch(Flow *flow, Output *out, const Region *region, const Node *node) {
    Node *next = node_at(flow, region, node->index + 1);
    int far_side = node->targets.items[0] == next;
    Node *far = node->targets.items[far_side], *near = node->targets.items[!far_side];
    Expr *to_far = far_side ? expr_negated(flow->arena, node->expr) : node->expr;
    int split = near == next && near != far && node->index + 1 < region->to
                    ? place_in(region, far, node->index + 1)
                    : -1;
    Stmt *stmt = emit_stmt(out, STMT_IF, to_far, node->exit_at);
    int join = split < 0 ? -1 : if_end(flow, region, node, split);
    if (join < 0) {
        stmt->body = jump(flow, region, node, far, near == far ? next : NULL);
        emit_list(out, jump(flow, region, node, near, next));
        return node->index + 1;
    }
    stmt->expr = expr_negated(flow->arena, to_far);
    stmt->body = nest(flow, part(flow, region, node->index + 1, split, node_at(flow, region, join)));
    if (join > split)
        stmt->otherwise = nest(flow, part(flow, region, split, join, node_at(flow, region, join)));
    stmt->end = flow->nodes.items[join - 1]->exit_at;
    return join;
}

static void emit_labels(Output *out, const Node *node, const Node *target, bool needs_default) {
    EACH (i, node->targets)
        if (node->targets.items[i] == target)
            emit_cases(out, node->expr, &node->block->edges.items[i], needs_default, target->at);
}

/* Cases whose code lies outside the switch jump there. */
static void emit_outside_cases(Flow *flow, Output *out, const Region *arms, const Node *node) {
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
            emit_list(out, jump(flow, arms, node, target, NULL));
    }
}

/* An arm runs on into the next only if something in it goes there. */
static void emit_arm(Flow *flow, Output *out, const Region *arms, int from, int to) {
    Node *next = node_at(flow, arms, to), *follow = any_leads_to(flow, from, to, next) ? next : arms->follow;
    Stmt *list = nest(flow, part(flow, arms, from, to, follow));
    bool breaks = follow != next && !stmts_leave(list);
    emit_list(out, list);
    if (breaks)
        emit_stmt(out, STMT_BREAK, NULL, flow->nodes.items[to - 1]->exit_at);
}

static int emit_switch(Flow *flow, Output *out, const Region *region, const Node *node) {
    int end = switch_end(flow, region, node);
    Region arms = part(flow, region, node->index + 1, end, node_at(flow, region, end));
    arms.breaks_to = arms.follow;
    Stmt *stmt = emit_stmt(out, STMT_SWITCH, node->expr, node->exit_at);
    Output body = {flow->arena, &stmt->body};
    emit_outside_cases(flow, &body, &arms, node);
    for (int from = arms.from, to = from + 1; from < end; from = to++) {
        while (to < end && !leads_to(node, flow->nodes.items[to]))
            to++;
        emit_labels(&body, node, flow->nodes.items[from], true);
        emit_arm(flow, &body, &arms, from, to);
    }
    if (stmt->body && !stmts_leave(stmt->body))
        emit_stmt(&body, STMT_BREAK, NULL, node->exit_at);
    stmt->end = flow->nodes.items[end - 1]->exit_at;
    return end;
}

static int last_latch(const Flow *flow, const Region *region, const Node *header) {
    for (int i = region->to - 1; i >= header->index; i--)
        if (leads_to(flow->nodes.items[i], header))
            return i;
    return -1;
}

static int emit_loop(Flow *flow, Output *out, const Region *region, Node *header, int latch) {
    Region body = part(flow, region, header->index, loop_end(flow, region, header, latch), header);
    body.breaks_to = node_at(flow, region, body.to);
    body.continues_to = header;
    body.loop_exit = body.breaks_to;
    body.loop_end = latch + 1;
    body.open_loop = header;
    Stmt *stmt = emit_stmt(out, STMT_WHILE, NULL, header->at);
    stmt->body = nest(flow, body);
    stmt->end = flow->nodes.items[latch]->exit_at;
    return body.to;
}

static int emit_node(Flow *flow, Output *out, const Region *region, Node *node) {
    if (node != region->open_loop) {
        emit_stmt(out, STMT_LABEL, NULL, node->at)->label = &node->label;
        int latch = heads_loop(node) ? last_latch(flow, region, node) : -1;
        if (latch >= 0 && !varies(flow->lift, &goto_loop, node->at))
            return emit_loop(flow, out, region, node, latch);
    }
    emit_list(out, node->stmts);
    if (node->exit == OP_BRANCH)
        return emit_branch(flow, out, region, node);
    if (node->exit == OP_SWITCH)
        return emit_switch(flow, out, region, node);
    if (node->exit == OP_JUMP)
        emit_list(out,
                  jump(flow, region, node, node->targets.items[0], node_at(flow, region, node->index + 1)));
    else if (node->exit == OP_RETURN)
        emit_stmt(out, STMT_RETURN, node->expr, node->exit_at);
    return node->index + 1;
}

static Stmt *nest(Flow *flow, Region region) {
    Stmt *list = NULL;
    Output out = {flow->arena, &list};
    for (int i = region.from; i < region.to;)
        i = emit_node(flow, &out, &region, flow->nodes.items[i]);
    return list;
}

Stmt *nest_regions(Flow *flow) {
    return nest(flow, (Region){.to = flow->nodes.count});
}
