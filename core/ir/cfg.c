/* Predecessors, dominators and natural loops. */
#include "ir/ir.h"

enum { UNSEEN = -1, SEEN = -2 };

static void order_blocks(Function *function) {
    typedef struct {
        Block *block;
        int next_edge;
    } Visit;
    int count = function->blocks.count, depth = 0, slot = count;
    Visit *stack = NEW_ARRAY(function->arena, Visit, count);
    Block **order = NEW_ARRAY(function->arena, Block *, count);
    EACH_BLOCK (block, function)
        block->rpo = UNSEEN;
    stack[depth++] = (Visit){function->blocks.items[0], 0};
    function->blocks.items[0]->rpo = SEEN;
    while (depth) {
        Visit *top = &stack[depth - 1];
        if (top->next_edge == top->block->edges.count) {
            order[--slot] = top->block;
            depth--;
            continue;
        }
        Block *next = top->block->edges.items[top->next_edge++].to;
        if (next->rpo == UNSEEN) {
            next->rpo = SEEN;
            stack[depth++] = (Visit){next, 0};
        }
    }
    function->rpo = (Blocks){order + slot, count - slot, count - slot};
    EACH (i, function->rpo)
        function->rpo.items[i]->rpo = i;
}

static void link_reachable_blocks(Function *function) {
    int kept = 0;
    EACH_BLOCK (block, function) {
        if (block->rpo == UNSEEN)
            continue;
        block->index = kept;
        block->preds.count = 0;
        block->idom = NULL;
        block->loop = NULL;
        block->tree_size = 1;
        function->blocks.items[kept++] = block;
    }
    function->blocks.count = kept;
    EACH_BLOCK (block, function)
        EACH (i, block->edges)
            PUSH(function->arena, block->edges.items[i].to->preds, block);
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->rpo > b->rpo)
            a = a->idom;
        else
            b = b->idom;
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration. */
static void find_dominators(Function *function) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 1; i < function->rpo.count; i++) {
            Block *block = function->rpo.items[i], *idom = NULL;
            EACH (j, block->preds) {
                Block *pred = block->preds.items[j];
                if (pred->idom || pred->rpo == 0)
                    idom = idom ? common_dominator(idom, pred) : pred;
            }
            changed |= idom != block->idom;
            block->idom = idom;
        }
    }
}

static void number_dominator_tree(Function *function) {
    int *next_child = NEW_ARRAY(function->arena, int, function->rpo.count);
    for (int i = function->rpo.count - 1; i > 0; i--)
        function->rpo.items[i]->idom->tree_size += function->rpo.items[i]->tree_size;
    for (int i = 1; i < function->rpo.count; i++) {
        Block *block = function->rpo.items[i];
        block->tree_index = block->idom->tree_index + 1 + next_child[block->idom->rpo];
        next_child[block->idom->rpo] += block->tree_size;
    }
}

static void find_loop(Function *function, Block *header) {
    Blocks work = {0};
    EACH (i, header->preds)
        if (ir_dominates(header, header->preds.items[i]))
            PUSH(function->arena, work, header->preds.items[i]);
    if (!work.count)
        return;
    Loop *loop = NEW(function->arena, Loop);
    *loop = (Loop){.header = header, .parent = header->loop};
    header->loop = loop;
    while (work.count) {
        Block *block = work.items[--work.count];
        if (block->loop == loop)
            continue;
        block->loop = loop;
        PUSH_ALL(function->arena, work, block->preds);
    }
    PUSH(function->arena, function->loops, loop);
}

void ir_analyse_flow(Function *function) {
    order_blocks(function);
    link_reachable_blocks(function);
    find_dominators(function);
    number_dominator_tree(function);
    function->loops.count = 0;
    EACH (i, function->rpo)
        find_loop(function, function->rpo.items[i]);
    EACH_BLOCK (block, function)
        for (Loop *loop = block->loop; loop; loop = loop->parent)
            PUSH(function->arena, loop->blocks, block);
}

bool ir_dominates(const Block *a, const Block *b) {
    return a == b || (unsigned)(b->tree_index - a->tree_index) < (unsigned)a->tree_size;
}

bool ir_loop_contains(const Loop *loop, const Block *block) {
    for (const Loop *around = block->loop; around; around = around->parent)
        if (around == loop)
            return true;
    return false;
}

int ir_param_index(const Value *param) {
    int index = 0;
    while (param->block->params.items[index] != param)
        index++;
    return index;
}

Edge *ir_edge_to(const Block *from, const Block *to) {
    EACH (i, from->edges)
        if (from->edges.items[i].to == to)
            return &from->edges.items[i];
    return NULL;
}
