/* Puts the blocks in the order of the source.
 *
 * A compiler that keeps that order only rotates loops and moves their exits out of line. For one that
 * does not, any order will do in which branches nest and loops are whole. */
#include "structure/flow.h"

const Variation block_order = {
    "block-order", "blocks are put in address order, or in the order in which they nest", 24, CONTROL_FLOW};
const Variation loop_rotation = {
    "loop-rotation", "a loop that is entered at its bottom was written so, with a goto", 12, CONTROL_FLOW};
const Variation exit_arm = {"exit-arm", "code that leaves a loop was written inside it, or after it", 34,
                            CONTROL_FLOW};

static int index_in(const Blocks *order, const Block *block) {
    int index = 0;
    while (order->items[index] != block)
        index++;
    return index;
}

static void move_to(Blocks *order, int from, int to) {
    Block *block = order->items[from];
    for (; from < to; from++)
        order->items[from] = order->items[from + 1];
    for (; from > to; from--)
        order->items[from] = order->items[from - 1];
    order->items[to] = block;
}

static void span_of(const Blocks *order, const Loop *loop, int *first, int *last) {
    *first = -1;
    *last = 0;
    EACH (i, *order)
        if (ir_loop_contains(loop, order->items[i])) {
            *first = *first < 0 ? i : *first;
            *last = i;
        }
}

static bool is_only_return(const Block *block) {
    return block->last->op == OP_RETURN && block->first == block->last;
}

/* Whether an arm ends as a break does: it goes where another way out of the loop goes. The loop's own
 * test is no break. */
static bool ends_in_break(const Function *function, const Loop *loop, const Block *arm) {
    EACH_BLOCK (after, function) {
        bool from_arm = false, from_loop = false;
        EACH (i, after->preds) {
            const Block *other = after->preds.items[i];
            from_arm |= ir_dominates(arm, other);
            from_loop |= !ir_dominates(arm, other) &&
                         (ir_loop_contains(loop, other) ||
                          (other->preds.count == 1 && ir_loop_contains(loop, other->idom)));
        }
        if (from_arm && from_loop && after != arm && !is_only_return(after))
            return arm->idom != loop->header;
    }
    return false;
}

static bool starts_before(const Blocks *order, const Block *arm, int first) {
    for (int i = 0; i < first; i++)
        if (ir_dominates(arm, order->items[i]))
            return true;
    return false;
}

/* The blocks that only one way out of a loop leads to. */
typedef struct {
    const Function *function;
    const Blocks *order;
    const Loop *loop;
    const Block *arm;
    int first, last, place; /* of the loop and of the arm, in the order */
} ExitArm;

GATES(exit_arm_table, "exit-arm", ExitArm, site) {
    SITE_AT(site->arm->at);
    GATE("not-the-sequel", "it follows the loop or goes on to branch, and no other way out skips it",
         (site->place == site->last + 1 || site->arm->edges.count > 1) &&
             !ends_in_break(site->function, site->loop, site->arm) &&
             !starts_before(site->order, site->arm, site->first));
}

static void move_arm(const Function *function, Blocks *order, const Block *arm, const Block *after) {
    for (int i = arm->rpo; i < function->rpo.count; i++) {
        const Block *block = function->rpo.items[i];
        if (!ir_dominates(arm, block))
            continue;
        int from = index_in(order, block), to = index_in(order, after);
        move_to(order, from, from < to ? to : to + 1);
        after = block;
    }
}

/* Moves each way out that only one block of the loop reaches to just after that block. */
static void gather_exit_arms(Lift *lift, const Function *function, Blocks *order, const Loop *loop) {
    EACH (i, loop->blocks) {
        const Block *block = loop->blocks.items[i];
        for (int e = 0; e < block->edges.count && block->loop == loop; e++) {
            const Block *arm = block->edges.items[e].to;
            if (ir_loop_contains(loop, arm) || arm->preds.count > 1 || is_only_return(arm))
                continue;
            ExitArm site = {function, order, loop, arm, .place = index_in(order, arm)};
            span_of(order, loop, &site.first, &site.last);
            if ((site.place < site.first || site.place > site.last) &&
                !refuses(lift, &exit_arm_table, &site) && !varies(lift, &exit_arm, arm->at))
                move_arm(function, order, arm, block);
        }
    }
}

static void rotate_to_header(Lift *lift, Blocks *order, const Loop *loop) {
    int first = 0, last = 0;
    span_of(order, loop, &first, &last);
    if (order->items[first] == loop->header || varies(lift, &loop_rotation, loop->header->at))
        return;
    while (order->items[first] != loop->header)
        move_to(order, last, first);
}

static Blocks address_order(Lift *lift, const Function *function) {
    Blocks order = function->blocks;
    order.items = arena_copy(lift->arena, order.items, sizeof(Block *) * (size_t)order.count);
    EACH (i, function->loops) {
        gather_exit_arms(lift, function, &order, function->loops.items[i]);
        rotate_to_header(lift, &order, function->loops.items[i]);
        gather_exit_arms(lift, function, &order, function->loops.items[i]);
    }
    return order;
}

typedef struct {
    Lift *lift;
    Blocks order, ready;
    int *waiting;  /* by block index: forward edges not yet placed */
    int *unplaced; /* by a header's block index: blocks of its loop */
} Nesting;

static bool leaves_from_latch(const Block *exit, const Loop *loop) {
    EACH (i, exit->preds)
        if (ir_edge_to(exit->preds.items[i], loop->header) && ir_loop_contains(loop, exit->preds.items[i]))
            return true;
    return false;
}

GATES(inner_exit_table, "exit-inside", ExitArm, site) {
    SITE_AT(site->arm->at);
    GATE("not-from-latch", "what the loop's own test leads to is its sequel",
         leaves_from_latch(site->arm, site->loop));
    GATE("more-than-a-return", "a bare return is the end of the function", is_only_return(site->arm));
}

static bool belongs_in(Nesting *nesting, const Block *block, const Loop *loop) {
    if (ir_loop_contains(loop, block))
        return true;
    bool is_arm = block->preds.count == 1 && block->edges.count <= 1 && ir_loop_contains(loop, block->idom);
    return is_arm && !refuses(nesting->lift, &inner_exit_table, &(ExitArm){.loop = loop, .arm = block}) &&
           !varies(nesting->lift, &exit_arm, block->at);
}

/* The block that became ready last, unless a loop is still open and it lies outside. */
static int next_ready(Nesting *nesting, const Function *function) {
    const Loop *open = NULL;
    EACH (i, function->loops) {
        const Loop *loop = function->loops.items[i];
        int left = nesting->unplaced[loop->header->index];
        open = left && left < loop->blocks.count ? loop : open;
    }
    for (int i = nesting->ready.count - 1; i >= 0 && open; i--)
        if (belongs_in(nesting, nesting->ready.items[i], open))
            return i;
    return nesting->ready.count - 1;
}

/* Of the blocks that one block makes ready, the one to place first sorts last. A join waits for
 * the arms, and an exit goes ahead of the rest of its loop. */
static bool goes_first(const Lift *lift, const Block *from, const Block *a, const Block *b) {
    if (from->last->op == OP_SWITCH && !behaves(lift, BEHAVIOUR_SWITCH_ARMS_IN_LAYOUT_ORDER))
        return ir_edge_to(from, b)->is_default ||
               (!ir_edge_to(from, a)->is_default && ir_edge_to(from, a) < ir_edge_to(from, b));
    if ((a->preds.count > 1 && !ir_heads_loop(a)) != (b->preds.count > 1 && !ir_heads_loop(b)))
        return a->preds.count == 1 || ir_heads_loop(a);
    if (from->loop && ir_loop_contains(from->loop, a) != ir_loop_contains(from->loop, b))
        return !ir_loop_contains(from->loop, a);
    return a->index < b->index;
}

static void place(Nesting *nesting, Block *block) {
    Arena *arena = nesting->lift->arena;
    PUSH(arena, nesting->order, block);
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        nesting->unplaced[loop->header->index]--;
    int first = nesting->ready.count;
    EACH (e, block->edges) {
        Block *next = block->edges.items[e].to;
        if (next->rpo <= block->rpo || --nesting->waiting[next->index])
            continue;
        PUSH(arena, nesting->ready, next);
        for (int i = nesting->ready.count - 1;
             i > first && goes_first(nesting->lift, block, nesting->ready.items[i - 1], next); i--)
            move_to(&nesting->ready, i, i - 1);
    }
}

static Blocks nested_order(Lift *lift, const Function *function) {
    Nesting nesting = {.lift = lift,
                       .waiting = NEW_ARRAY(lift->arena, int, function->blocks.count),
                       .unplaced = NEW_ARRAY(lift->arena, int, function->blocks.count)};
    EACH_BLOCK (block, function)
        EACH (i, block->preds)
            nesting.waiting[block->index] += block->preds.items[i]->rpo < block->rpo;
    EACH (i, function->loops)
        nesting.unplaced[function->loops.items[i]->header->index] = function->loops.items[i]->blocks.count;
    place(&nesting, function->blocks.items[0]);
    while (nesting.ready.count) {
        int next = next_ready(&nesting, function);
        Block *block = nesting.ready.items[next];
        REMOVE_AT(nesting.ready, next);
        place(&nesting, block);
    }
    return nesting.order;
}

static bool has_switch(const Function *function) {
    EACH_BLOCK (block, function)
        if (block->last->op == OP_SWITCH)
            return true;
    return false;
}

GATES(address_order_table, "address-order", Function, function) {
    SITE_AT(LAST(function->blocks)->at);
    DOUBT("compiler-keeps-order", "this compiler lays blocks out as it likes",
          !behaves(lift, BEHAVIOUR_BLOCKS_IN_ORDER));
    DOUBT("no-moved-arms", "this compiler moves the arms of a switch",
          !behaves(lift, BEHAVIOUR_SWITCH_ARMS_IN_LAYOUT_ORDER) && has_switch(function));
}

Blocks source_order(Lift *lift, const Function *function) {
    Site site = site_over(&block_order, LAST(function->blocks)->at, function->blocks.count > 3 ? 2 : 1, 0,
                          LAST(function->blocks)->at);
    bool by_address = admits(lift, &address_order_table, function, site);
    return by_address ? address_order(lift, function) : nested_order(lift, function);
}
