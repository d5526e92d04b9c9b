/* Writes the nodes out as items, with the dead jumps in their places. */
#include "structure/listing.h"

const Variation far_test = {
    "far-test", "a branch over a jump was one test whose target the compiler took to be out of reach", 70,
    SPELLING};

/* From about here a Thumb branch may not reach, and the compiler branches over a jump instead. It judges by
 * the longest that the code between could be. */
enum { FAR = 246, MAYBE_FAR = 150 };

typedef struct {
    Listing *listing;
    const Function *function;
    Arena *arena;
    int *starts;        /* by node */
    VEC(uint32_t) dead; /* for each dead jump in order, the offset that it goes to */
    int next_jump;      /* the first of the function's that is not yet passed */
} Writer;

static Item *add(Writer *writer, ItemKind kind, uint32_t at, Expr *expr, int target) {
    PUSH(writer->arena, writer->listing->items,
         (Item){.kind = kind, .at = at, .expr = expr, .target = target});
    return &LAST(writer->listing->items);
}

/* Whatever their targets, they change nothing so long as nothing runs into them. */
static void add_dead_jumps(Writer *writer, uint32_t before) {
    const Listing *listing = writer->listing;
    bool is_cut_off = listing->items.count && LAST(listing->items).kind >= ITEM_JUMP;
    for (; writer->next_jump < writer->function->jumps.count; writer->next_jump++) {
        const WrittenJump *jump = &writer->function->jumps.items[writer->next_jump];
        if (jump->at >= before)
            return;
        if (!jump->is_dead || !is_cut_off)
            continue;
        if (jump->has_result && writer->function->returns == CLASS_I32) {
            add(writer, ITEM_RETURN, jump->at, expr_word(writer->arena, jump->result), NOWHERE);
            continue;
        }
        add(writer, ITEM_JUMP, jump->at, NULL, NOWHERE)->is_dead = true;
        PUSH(writer->arena, writer->dead, jump->target);
    }
}

/* Until all are written, a target is the index of a node. */
static void add_node(Writer *writer, const Node *node, const Node *following) {
    bool is_last = !following;
    add_dead_jumps(writer, node->at);
    writer->starts[node->index] = writer->listing->items.count;
    EACH_STMT (stmt, node->stmts)
        add(writer, ITEM_STATEMENT, stmt->at, NULL, NOWHERE)->stmt = stmt;
    if (node->exit == OP_BRANCH)
        add(writer, ITEM_TEST, node->exit_at, node->expr, node->targets.items[0]->index);
    if (node->exit == OP_BRANCH || node->exit == OP_JUMP) {
        int next = LAST(node->targets)->index;
        bool jumps = node->block && ir_ends_in_written_jump(writer->function, node->block);
        if (jumps || next != node->index + 1)
            add(writer, ITEM_JUMP, node->exit_at, NULL, next)->precedes_pool =
                is_last || following->at > node->exit_at + 2;
    } else if (node->exit == OP_SWITCH) {
        Item *item = add(writer, ITEM_SWITCH, node->exit_at, node->expr, NOWHERE);
        item->block = node->block;
        EACH (i, node->targets)
            PUSH(writer->arena, item->arms, node->targets.items[i]->index);
    } else if (node->exit == OP_RETURN &&
               (node->expr || !is_last || node->exit_at < LAST(writer->function->jumps).at)) {
        add(writer, ITEM_RETURN, node->exit_at, node->expr, NOWHERE);
    }
}

static int index_at(const Listing *listing, uint32_t offset) {
    int index = 0;
    while (index < listing->exit && listing->items.items[index].at < offset)
        index++;
    return index;
}

static void link_items(const Writer *writer) {
    Listing *listing = writer->listing;
    int dead = 0;
    EACH (i, listing->items) {
        Item *item = &listing->items.items[i];
        if (item->is_dead)
            item->target = index_at(listing, writer->dead.items[dead++]);
        else if (item->target != NOWHERE)
            item->target = writer->starts[item->target];
        EACH (a, item->arms)
            item->arms.items[a] = writer->starts[item->arms.items[a]];
    }
}

static void count_entries(Listing *listing) {
    Item *items = listing->items.items;
    EACH (i, listing->items)
        items[i].entries = 0;
    EACH (i, listing->items) {
        EACH (a, items[i].arms)
            items[items[i].arms.items[a]].entries++;
        if (items[i].target == NOWHERE)
            continue;
        items[items[i].target].entries++;
        items[items[i].target].is_loop_head |= items[i].target <= i;
    }
}

typedef struct {
    const Item *test, *jump, *target;
} Hop;

GATES(far_test_table, "far-test", Hop, hop) {
    SITE_AT(hop->test->at);
    GATE("not-before-a-pool", "the jump is there to pass a literal pool", hop->jump->precedes_pool);
    GATE("maybe-out-of-reach", "a branch would have reached the target",
         hop->target->at <= hop->test->at + MAYBE_FAR);
}

static bool is_far_test(const Listing *listing, int index) {
    const Item *test = &listing->items.items[index], *jump = test + 1;
    if (test->kind != ITEM_TEST || test->target != index + 2 || jump->kind != ITEM_JUMP || jump->entries ||
        jump->at != test->at + 2 || jump->target <= index)
        return false;
    const Item *target = &listing->items.items[jump->target];
    return !refuses(listing->lift, &far_test_table, &(Hop){test, jump, target}) &&
           (target->at > test->at + FAR || !varies(listing->lift, &far_test, test->at));
}

static void shorten_far_tests(Listing *listing) {
    Item *items = listing->items.items;
    int *places = NEW_ARRAY(listing->lift->arena, int, listing->items.count), kept = 0;
    EACH (i, listing->items) {
        bool is_far = i < listing->exit && is_far_test(listing, i);
        Item item = items[i];
        places[i] = kept;
        if (is_far) {
            item.expr = expr_negated(listing->lift->arena, item.expr);
            item.target = items[++i].target;
        }
        items[kept++] = item;
    }
    listing->items.count = kept;
    listing->exit = kept - 1;
    EACH (i, listing->items) {
        items[i].target = items[i].target == NOWHERE ? NOWHERE : places[items[i].target];
        EACH (a, items[i].arms)
            items[i].arms.items[a] = places[items[i].arms.items[a]];
    }
}

Listing *listing_of(const Flow *flow, const Function *function) {
    Listing *listing = NEW(flow->arena, Listing);
    Writer writer = {listing, function, flow->arena, NEW_ARRAY(flow->arena, int, flow->nodes.count), {0}, 0};
    listing->lift = flow->lift;
    EACH (i, flow->nodes)
        add_node(&writer, flow->nodes.items[i], i + 1 < flow->nodes.count ? flow->nodes.items[i + 1] : NULL);
    add_dead_jumps(&writer, function->jumps.count ? LAST(function->jumps).at : 0);
    listing->exit = listing->items.count;
    add(&writer, ITEM_RETURN, function->jumps.count ? LAST(function->jumps).at : 0, NULL, NOWHERE);
    link_items(&writer);
    count_entries(listing);
    shorten_far_tests(listing);
    count_entries(listing);
    const Item *last = listing->exit ? &listing->items.items[listing->exit - 1] : NULL;
    bool closes = last && (last->kind == ITEM_JUMP ? last->target == listing->exit
                                                   : last->kind == ITEM_RETURN && !last->expr);
    listing->end = listing->exit - (closes && behaves(flow->lift, BEHAVIOUR_JUMPS_TO_EPILOGUE));
    return listing;
}

bool goes_to(const Item *item, int target) {
    EACH (a, item->arms)
        if (item->arms.items[a] == target)
            return true;
    return item->target == target;
}
