/* Makes each block's statements, and the copies that its edges still need. */
#include "structure/flow.h"

#include "ir/alias.h"
#include "ir/slots.h"

#include <stdlib.h>

Stmt *emit_stmt(Output *out, StmtKind kind, Expr *expr, uint32_t at) {
    Stmt *stmt = *out->end = stmt_new(out->arena, kind, expr, at);
    out->end = &stmt->next;
    return stmt;
}

static int variable_demand(const Variable *variable) {
    return variable->width ? variable->width : 8;
}

static Expr *assign_variable(Speller *speller, Variable *variable, Expr *value) {
    return expr_assign(speller->arena, expr_name(speller->arena, variable_name(speller, variable, value)),
                       value);
}

static Expr *spell_move(Speller *speller, const Value *move) {
    Arena *arena = speller->arena;
    Expr *sides[2] = {spell_use(speller, ARG(move, 0), 4), spell_use(speller, ARG(move, 1), 4)};
    const Type *block = type_pointer(arena, block_type(&speller->layout, (uint32_t)move->imm, move->width));
    Expr *copy = expr_record_copy(arena, sides[0], sides[1], block->target);
    if (copy)
        return copy;
    for (int i = 0; i < 2; i++)
        sides[i] = expr_deref(arena, expr_cast(arena, block, sides[i]));
    return expr_assign(arena, sides[0], sides[1]);
}

/* NULL if the value needs no statement after all. */
static Expr *spell_statement(Speller *speller, const Value *value) {
    Variable *variable = FACTS(speller->facts, value)->variable;
    if (value->op == OP_UNDEF || (value->op == OP_COPY && ARG(value, 0)->op == OP_UNDEF))
        return NULL;
    if (value->op == OP_COPY && is_named(speller->facts, ARG(value, 0)) &&
        FACTS(speller->facts, ARG(value, 0))->variable == variable)
        return NULL;
    if (variable) {
        Expr *definition = spell_definition(speller, value, variable_demand(variable));
        bool is_idle = is_mention(definition, variable->name) && variable->name &&
                       behaves(speller->lift, BEHAVIOUR_RESERVES_SLOTS);
        return is_idle ? NULL : assign_variable(speller, variable, definition);
    }
    if (value->op == OP_MOVE)
        return spell_move(speller, value);
    if (value->op != OP_STORE)
        return spell_definition(speller, value, 1);
    if (slot_receives_parameter(value) && speller->object_names[slot_accessed(value)->id] ==
                                              FACTS(speller->facts, ARG(value, 1))->variable->name)
        return NULL;
    Expr *place = spell_access(speller, value);
    Expr *assignment = expr_assign(speller->arena, place, spell_use(speller, ARG(value, 1), value->width));
    assignment->is_no_step = value->form & FORM_NO_STEP;
    return assignment;
}

/* As in `--p->timer == 0`. */
static bool tests_its_step(const Block *block) {
    const Value *store = NULL, *tested = block->last->op == OP_BRANCH ? ARG(block->last, 0) : NULL;
    EACH_OP (value, block) {
        if (op_is(value->op, WRITES) && (store || value->op != OP_STORE))
            return false;
        store = value->op == OP_STORE ? value : store;
    }
    while (store && tested && tested != ARG(store, 1) && tested->op != OP_LOAD && tested->op != OP_CALL &&
           tested->args.count)
        tested = ARG(tested, 0);
    return store && tested && (ARG(store, 1)->op == OP_ADD || ARG(store, 1)->op == OP_SUB) &&
           ARG(ARG(store, 1), 1)->op == OP_CONST && llabs(ARG(ARG(store, 1), 1)->imm) == 1 &&
           (tested == ARG(store, 1) || (tested->op == OP_LOAD && ir_same_place(tested, store)));
}

Node node_of(const Block *block) {
    Node node = {
        .exit = block->last->op, .block = block, .at = block->at, .exit_at = block->last->at, .size = 1};
    EACH (i, block->preds)
        node.is_reentered |= block->preds.items[i]->rpo >= block->rpo;
    node.tests_its_step = tests_its_step(block);
    EACH_OP (value, block) {
        node.size += value->op == OP_CALL ? 3 : value->home != HOME_NONE || op_is(value->op, WRITES);
        node.makes_call |= value->op == OP_CALL;
    }
    return node;
}

static Name *filled_local(Speller *speller, const Value *copy) {
    if ((copy->op != OP_MOVE && !ir_is_memcpy(copy)) || ARG(copy, 0)->op != OP_FRAME ||
        ARG(copy, 1)->op != OP_SYMBOL || ARG(copy, 0)->object->initial != ARG(copy, 1)->symbol)
        return NULL;
    Name *local = object_name(speller, ARG(copy, 0)->object);
    return local->initialiser ? local : NULL;
}

static Node *spell_block(Speller *speller, const Block *block) {
    Node *node = NEW(speller->arena, Node);
    const Value *exit = block->last;
    *node = node_of(block);
    Output out = {speller->arena, &node->stmts};
    EACH_OP (value, block) {
        Expr *expr =
            value != exit && is_statement(speller->facts, value) ? spell_statement(speller, value) : NULL;
        if (!expr)
            continue;
        Stmt *stmt = emit_stmt(&out, STMT_EXPR, expr, value->at);
        stmt->is_mid_statement =
            FACTS(speller->facts, value)->is_mid_statement || value->form & FORM_OVERLAPPED;
        stmt->fills = filled_local(speller, value);
    }
    const Type *result = speller->unit->result;
    if (exit->op == OP_BRANCH)
        node->expr = spell_condition(speller, ARG(exit, 0));
    else if (exit->op == OP_SWITCH)
        node->expr = spell_switch_operand(speller, exit);
    else if (exit->args.count && ARG(exit, 0)->op != OP_UNDEF)
        node->expr =
            expr_convert(speller->arena, result, spell_use(speller, ARG(exit, 0), (int)result->size));
    return node;
}

/* Emits a parallel copy: first what nothing else reads, and a cycle by saving one of its variables. */
static Stmt *sequence_copies(Speller *speller, Exprs *copies, uint32_t at) {
    Arena *arena = speller->arena;
    Stmt *list = NULL;
    Output out = {arena, &list};
    while (copies->count) {
        int ready = -1;
        for (int i = 0; i < copies->count && ready < 0; i++) {
            int readers = 0;
            EACH (j, *copies)
                readers += j != i && expr_count(copies->items[j]->b, is_mention, copies->items[i]->a->name);
            ready = readers ? -1 : i;
        }
        if (ready < 0) {
            Expr *old = copies->items[ready = 0]->a,
                 *saved = expr_name(arena, unit_name(speller->unit, NAME_LOCAL, old->type));
            saved->name->at = at;
            emit_stmt(&out, STMT_EXPR, expr_assign(arena, saved, old), at);
            EACH (j, *copies)
                copies->items[j]->b = expr_substitute(arena, copies->items[j]->b, old->name, saved);
        }
        emit_stmt(&out, STMT_EXPR, copies->items[ready], at);
        REMOVE_AT(*copies, ready);
    }
    return list;
}

static Stmt *edge_copies(Speller *speller, const Edge *edge, uint32_t at) {
    Exprs copies = {0};
    EACH (i, edge->args) {
        const Value *value = edge->args.items[i];
        Variable *variable = FACTS(speller->facts, edge->to->params.items[i])->variable;
        if (value->op != OP_UNDEF && FACTS(speller->facts, value)->variable != variable)
            PUSH(speller->arena, copies,
                 assign_variable(speller, variable, spell_use(speller, value, variable_demand(variable))));
    }
    return sequence_copies(speller, &copies, at);
}

static Node *copy_node(Speller *speller, Stmt *copies, Node *target) {
    Node *node = NEW(speller->arena, Node);
    *node = (Node){.stmts = copies, .exit = OP_JUMP, .at = copies->at, .exit_at = copies->at, .size = 2};
    PUSH(speller->arena, node->targets, target);
    return node;
}

void flow_renumber(Flow *flow) {
    EACH (i, flow->nodes) {
        flow->nodes.items[i]->index = i;
        flow->nodes.items[i]->pred_count = 0;
        flow->nodes.items[i]->last_pred = -1;
    }
    EACH (i, flow->nodes)
        EACH (t, flow->nodes.items[i]->targets) {
            flow->nodes.items[i]->targets.items[t]->pred_count++;
            flow->nodes.items[i]->targets.items[t]->last_pred = i;
        }
}

static bool only_jumps(const Node *node) {
    return node->index && node->exit == OP_JUMP && !node->stmts && node->last_pred < node->index &&
           node->targets.items[0]->index > node->index;
}

void flow_skip_empty(Flow *flow) {
    int kept = 0;
    EACH (i, flow->nodes)
        EACH (t, flow->nodes.items[i]->targets)
            for (Node **target = &flow->nodes.items[i]->targets.items[t]; only_jumps(*target);)
                *target = (*target)->targets.items[0];
    EACH (i, flow->nodes)
        if (!only_jumps(flow->nodes.items[i]))
            flow->nodes.items[kept++] = flow->nodes.items[i];
    flow->nodes.count = kept;
    flow_renumber(flow);
}

/* Where the else of a branch would stand: after all that only the branch leads to, or else at the target. */
static const Block *else_place(const Blocks *order, int index, const Block *target) {
    const Block *branch = order->items[index];
    while (order->items[index] != target && ir_dominates(branch, order->items[index]))
        index++;
    return order->items[index];
}

/* The copies on an edge of a branch get a node of their own: as an else if the target comes later in the same
 * loop, and otherwise just after the branch. `ahead` is by block index. */
static void link_block(Speller *speller, Flow *flow, Node **nodes, Nodes *ahead, const Blocks *order,
                       int index) {
    const Block *block = order->items[index];
    Node *node = nodes[block->index];
    for (int i = ahead[block->index].count - 1; i >= 0; i--)
        PUSH(flow->arena, flow->nodes, ahead[block->index].items[i]);
    PUSH(flow->arena, flow->nodes, node);
    node->index = flow->nodes.count;
    EACH (e, block->edges) {
        const Edge *edge = &block->edges.items[e];
        Node *target = nodes[edge->to->index];
        Stmt *copies = edge_copies(speller, edge, block->last->at);
        if (copies && node->exit == OP_JUMP) {
            *stmts_end(&node->stmts) = copies;
        } else if (copies) {
            bool leaves_loop = block->loop && !ir_loop_contains(block->loop, edge->to);
            Nodes *list = target->index || leaves_loop ? &flow->nodes
                                                       : &ahead[else_place(order, index, edge->to)->index];
            target = copy_node(speller, copies, target);
            PUSH(flow->arena, *list, target);
        }
        PUSH(flow->arena, node->targets, target);
    }
}

Flow flow_of(Speller *speller, const Blocks *order) {
    const Function *function = speller->facts->function;
    Flow flow = {.lift = speller->lift, .arena = speller->arena};
    Node **nodes = NEW_ARRAY(flow.arena, Node *, function->blocks.count);
    /* Definitions are spelled before their uses, since a variable may take its type from the first. */
    EACH (i, function->rpo)
        nodes[function->rpo.items[i]->index] = spell_block(speller, function->rpo.items[i]);
    Nodes *ahead = NEW_ARRAY(flow.arena, Nodes, function->blocks.count);
    EACH (i, *order)
        link_block(speller, &flow, nodes, ahead, order, i);
    flow_renumber(&flow);
    return flow;
}
