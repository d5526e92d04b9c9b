#include "ir/edit.h"

Values ir_copy_values(Function *function, const Values *values) {
    return (Values){arena_copy(function->arena, values->items, sizeof(Value *) * (size_t)values->count),
                    values->count, values->count};
}

bool ir_same_values(const Values *a, const Values *b) {
    return a->count == b->count &&
           (!a->count || !memcmp(a->items, b->items, sizeof(Value *) * (size_t)a->count));
}

void ir_jump_along(Block *block, Edge edge) {
    block->edges.items[0] = edge;
    block->edges.count = 1;
    ir_become(NULL, block->last, OP_JUMP, NULL, NULL);
}

void ir_absorb(Block *block, Block *next) {
    EACH (i, next->params)
        if (!next->params.items[i]->replacement)
            ir_replace(next->params.items[i], block->edges.items[0].args.items[i]);
    ir_remove(block->last);
    EACH_OP (value, next) {
        ir_remove(value);
        ir_append(block, value);
    }
    block->edges = next->edges;
    next->edges.count = 0;
}

void ir_merge_straight_blocks(Function *function, bool only_adjacent) {
    EACH_BLOCK (block, function)
        for (int index = block->index; block->last && block->last->op == OP_JUMP; index++) {
            Block *next = block->edges.items[0].to;
            if (next->preds.count > 1 || next == block || (only_adjacent && next->index != index + 1))
                break;
            ir_absorb(block, next);
        }
}

/* A parameter that is used beyond its block needs that block. */
static bool only_jumps(const Block *block) {
    if (!block->index || block->first->op != OP_JUMP || block->edges.items[0].to == block)
        return false;
    EACH (i, block->params)
        EACH_USE (use, block->params.items[i])
            if (use->user != block->last)
                return false;
    return true;
}

static void skip_block(Function *function, Edge *edge) {
    const Block *skipped = edge->to;
    Values args = ir_copy_values(function, &skipped->edges.items[0].args);
    EACH (i, args)
        if (args.items[i]->block == skipped)
            args.items[i] = edge->args.items[ir_param_index(args.items[i])];
    edge->args = args;
    edge->to = skipped->edges.items[0].to;
}

bool ir_thread_jumps(Function *function) {
    bool is_changed = false;
    EACH_BLOCK (block, function)
        EACH (e, block->edges)
            for (int hops = 0; only_jumps(block->edges.items[e].to) && hops < function->blocks.count;
                 hops++) {
                skip_block(function, &block->edges.items[e]);
                is_changed = true;
            }
    return is_changed;
}

Block *ir_edge_block(Function *function, Block *from, int edge) {
    if (from->last->op == OP_JUMP)
        return from;
    Edge *old = &from->edges.items[edge];
    Block *block = ir_block(function, from->last->at);
    ir_append(block, ir_value(function, OP_JUMP, CLASS_NONE, NULL, NULL))->at = from->last->at;
    ir_edge(function, block, old->to)->args = old->args;
    old->to = block;
    old->args = (Values){0};
    ir_move_block_after(function, block, from);
    return block;
}

static Values counterparts(Function *copy, const Values *originals, Value *const *copies) {
    Values values = ir_copy_values(copy, originals);
    EACH (i, values)
        values.items[i] = copies[values.items[i]->id] ? copies[values.items[i]->id] : values.items[i];
    return values;
}

static Block *copy_contents(Function *copy, const Block *original, Value **copies) {
    Block *block = ir_block(copy, original->at);
    EACH (i, original->params) {
        Value *param = copies[original->params.items[i]->id] = ir_clone(copy, original->params.items[i]);
        param->block = block;
        PUSH(copy->arena, block->params, param);
    }
    EACH_OP (value, original)
        copies[value->id] = ir_append(block, ir_clone(copy, value));
    return block;
}

Block **ir_copy_blocks(Function *into, const Function *from, const Blocks *blocks) {
    Value **values = NEW_ARRAY(into->arena, Value *, from->value_count);
    Block **copies = NEW_ARRAY(into->arena, Block *, from->block_count);
    EACH (b, *blocks)
        copies[blocks->items[b]->id] = copy_contents(into, blocks->items[b], values);
    EACH (b, *blocks) {
        Block *block = copies[blocks->items[b]->id];
        EACH_OP (value, block)
            value->args = counterparts(into, &value->args, values);
        EACH (i, blocks->items[b]->edges) {
            Edge edge = blocks->items[b]->edges.items[i];
            edge.to = copies[edge.to->id] ? copies[edge.to->id] : edge.to;
            edge.args = counterparts(into, &edge.args, values);
            PUSH(into->arena, block->edges, edge);
        }
    }
    return copies;
}

Function *ir_copy(const Function *function) {
    Function *copy = arena_copy(function->arena, function, sizeof *function);
    copy->blocks = copy->rpo = (Blocks){0};
    memset(&copy->loops, 0, sizeof copy->loops);
    copy->value_count = copy->block_count = 0;
    ir_copy_blocks(copy, function, &function->blocks);
    ir_analyse(copy);
    return copy;
}
