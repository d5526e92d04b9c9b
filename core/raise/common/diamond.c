/* Finding and folding the branches inside one operation. */
#include "raise/common/diamond.h"

#include "ir/edit.h"

enum { REMAKE_DEPTH = 4 };

static bool is_private_and_pure(const Block *block) {
    if (block->preds.count != 1 || block->params.count)
        return false;
    for (const Value *value = block->first; value != block->last; value = value->next)
        if (ir_has_effect(value))
            return false;
    return true;
}

Edge *past_arm(Edge *edge) {
    while (edge->to->last->op == OP_JUMP && is_private_and_pure(edge->to))
        edge = &edge->to->edges.items[0];
    return edge;
}

Block *test_after(Edge *edge) {
    Block *block = past_arm(edge)->to;
    return block->last->op == OP_BRANCH && is_private_and_pure(block) ? block : NULL;
}

int only_difference(const Edge *a, const Edge *b) {
    int index = -1;
    if (a->to != b->to)
        return -1;
    EACH (i, a->args) {
        if (same_value(a->args.items[i], b->args.items[i]))
            continue;
        if (index >= 0)
            return -1;
        index = i;
    }
    return index;
}

bool find_diamond(Block *head, Diamond *diamond) {
    if (head->last->op != OP_BRANCH)
        return false;
    *diamond = (Diamond){head, {past_arm(&head->edges.items[0]), past_arm(&head->edges.items[1])}, 0};
    diamond->index = only_difference(diamond->arrives[0], diamond->arrives[1]);
    return diamond->index >= 0 && can_bypass(head, diamond->arrives[0], diamond->index);
}

Value *diamond_value(const Diamond *diamond, int way) {
    return ir_source(diamond->arrives[way]->args.items[diamond->index]);
}

static bool can_remake(const Value *place, Value *value, int depth) {
    value = ir_resolve(value);
    if (is_available_at(value, place))
        return true;
    if (!depth || value->op == OP_PARAM || op_is(value->op, READS | WRITES | TRAPS))
        return false;
    EACH (i, value->args)
        if (!can_remake(place, value->args.items[i], depth - 1))
            return false;
    return true;
}

static Value *remake(Function *function, Value *place, Value *value) {
    value = ir_resolve(value);
    if (is_available_at(value, place))
        return value;
    Value *clone = ir_clone(function, value);
    EACH (i, clone->args)
        clone->args.items[i] = remake(function, place, clone->args.items[i]);
    return ir_insert_before(place, clone);
}

Value *value_at(Function *function, Value *place, Value *value) {
    return can_remake(place, value, REMAKE_DEPTH) ? remake(function, place, value) : NULL;
}

bool can_bypass(const Block *head, const Edge *edge, int except) {
    EACH (i, edge->args)
        if (i != except && !can_remake(head->last, edge->args.items[i], REMAKE_DEPTH))
            return false;
    return true;
}

Edge bypass(Function *function, Block *head, const Edge *edge, int index, Value *value) {
    Edge direct = {.to = edge->to};
    EACH (i, edge->args) {
        Value *argument = i == index ? value : remake(function, head->last, edge->args.items[i]);
        PUSH(function->arena, direct.args, argument);
    }
    return direct;
}

void jump_instead(const Function *function, Block *head, Edge edge, Values *jumps) {
    ir_jump_along(head, edge);
    PUSH(function->arena, *jumps, head->last);
}

void fold_diamond(Function *function, const Diamond *diamond, Value *value, Values *jumps) {
    Block *head = diamond->head;
    const Value *param = diamond->arrives[0]->to->params.items[diamond->index];
    if (value->home == HOME_NONE)
        value->home = param->home;
    jump_instead(function, head, bypass(function, head, diamond->arrives[0], diamond->index, value), jumps);
}

void join_folded(Function *function, const Values *jumps) {
    if (!jumps->count)
        return;
    ir_analyse_flow(function);
    EACH (i, *jumps) {
        Block *block = jumps->items[i]->block;
        if (block->edges.items[0].to->preds.count == 1)
            ir_absorb(block, block->edges.items[0].to);
    }
    ir_analyse(function);
}
