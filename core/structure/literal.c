/* Control flow for a compiler that keeps every jump. Such code is its source written out as a list of
 * statements, tests and jumps, so this parses the list. Any parse that accounts for each test and each jump
 * compiles to the same code, and a jump that nothing else explains is a goto.
 *
 *     if (c) A else B      !c -> L1; A; jump L2; L1: B; L2:
 *     for (;;) A           L: A; jump L
 *     do A while (c)       L: A; c -> L */
#include "structure/listing.h"

/* Items [from, to). Running off the end reaches `to`. */
typedef struct {
    int from, to;
    int breaks_to, continues_to; /* or NOWHERE */
    int open_loop;               /* an item whose label, and whose jumps back, are already accounted for */
    int depth;
} Span;

static Stmt *parse(Listing *listing, Span span);

static Span within(const Listing *listing, const Span *whole, int from, int to) {
    return (Span){
        from, to, whole->breaks_to, whole->continues_to, NOWHERE, one_deeper(listing->lift, whole->depth)};
}

static Stmt *jump(Listing *listing, const Span *span, const Item *item) {
    Arena *arena = listing->lift->arena;
    if (item->target == span->breaks_to || item->target == span->continues_to)
        return stmt_new(arena, item->target == span->breaks_to ? STMT_BREAK : STMT_CONTINUE, NULL, item->at);
    if (item->target == listing->exit)
        return stmt_new(arena, STMT_RETURN, NULL, item->at);
    Stmt *stmt = stmt_new(arena, STMT_GOTO, NULL, item->at);
    stmt->label = &listing->items.items[item->target].label;
    stmt->label->uses++;
    return stmt;
}

/* Where the else that starts at `split` ends, or NOWHERE if the jump before it is a statement. */
static int end_of_else(const Listing *listing, const Span *span, int body, int split) {
    const Item *last = &listing->items.items[split - 1];
    if (split == body || last->kind != ITEM_JUMP || last->target < split || last->target > span->to)
        return NOWHERE;
    bool has_name = last->target == span->breaks_to || last->target == span->continues_to ||
                    last->target == listing->exit;
    for (int i = body; i < split; i++)
        if (goes_to(&listing->items.items[i], split))
            return NOWHERE;
    return split - 1 == body && has_name ? NOWHERE : last->target;
}

static Expr *nothing(Arena *arena) {
    return expr_cast(arena, type_void(), expr_word(arena, 0));
}

/* An empty statement, as a macro leaves one, keeps a store out of the delay slot of the jump after it. */
static bool ends_apart(const Listing *listing, int body, int index) {
    const Item *jump = &listing->items.items[index];
    return behaves(listing->lift, BEHAVIOUR_FILLS_FROM_STATEMENT) && index > body && !jump->entries &&
           jump[-1].kind == ITEM_STATEMENT && jump[-1].at + 4 == jump->at;
}

static int emit_if(Listing *listing, Output *out, const Span *span, int index) {
    const Item *item = &listing->items.items[index];
    Condition condition = condition_from(listing, index, span->to);
    if (!condition.expr) {
        emit_stmt(out, STMT_IF, item->expr, item->at)->body = jump(listing, span, item);
        return index + 1;
    }
    int split = condition.otherwise, join = end_of_else(listing, span, condition.end, split);
    Stmt *stmt = emit_stmt(out, STMT_IF, condition.expr, listing->items.items[condition.end - 1].at);
    stmt->body = parse(listing, within(listing, span, condition.end, join == NOWHERE ? split : split - 1));
    if (join == NOWHERE) {
        stmt->end = listing->items.items[split - 1].at;
        return split;
    }
    Output body = {out->arena, stmts_end(&stmt->body)};
    if (ends_apart(listing, condition.end, split - 1))
        emit_stmt(&body, STMT_EXPR, nothing(out->arena), stmt->at);
    emit_stmt(&body, STMT_LABEL, NULL, stmt->at)->label = &listing->items.items[split - 1].label;
    stmt->otherwise = parse(listing, within(listing, span, split, join));
    /* An empty else still costs its jump. */
    if (!stmt->otherwise)
        stmt->otherwise = stmt_new(out->arena, STMT_EXPR, nothing(out->arena), stmt->at);
    stmt->end = listing->items.items[join - 1].at;
    return join;
}

/* The first place past the last label that an arm jumps to; failing that, the default if it is last. */
static int end_of_switch(const Listing *listing, const Span *span, int index) {
    const Item *items = listing->items.items, *item = &items[index];
    int last = index + 1, fallback = NOWHERE, end = span->to;
    EACH (i, item->arms) {
        last = MAX(last, item->arms.items[i]);
        fallback = item->block->edges.items[i].is_default ? item->arms.items[i] : fallback;
    }
    bool is_left = false;
    for (int i = index + 1; i < end; i++) {
        bool is_break = items[i].kind == ITEM_JUMP && (i < last || items[i].target == i + 1);
        if (is_break && items[i].target >= last && items[i].target <= end) {
            end = items[i].target;
            is_left = true;
        }
    }
    return last == fallback && !is_left ? last : end;
}

static void emit_labels(Output *out, const Item *item, int index, bool needs_default) {
    const Edge *edges = item->block->edges.items;
    EACH (i, item->arms)
        if (item->arms.items[i] == index)
            emit_cases(out, item->expr, &edges[i], needs_default, edges[i].to->at);
}

static int emit_switch(Listing *listing, Output *out, const Span *span, int index) {
    const Item *item = &listing->items.items[index];
    EACH (i, item->arms)
        listing->is_unparsed |= item->arms.items[i] <= index || item->arms.items[i] > span->to;
    if (listing->is_unparsed)
        return span->to;
    int end = end_of_switch(listing, span, index);
    Span arms = within(listing, span, index + 1, end);
    arms.breaks_to = end;
    Stmt *stmt = emit_stmt(out, STMT_SWITCH, item->expr, item->at);
    Output body = {out->arena, &stmt->body};
    for (int from = index + 1, to = from + 1; from < end; from = to++) {
        while (to < end && !goes_to(item, to))
            to++;
        emit_labels(&body, item, from, true);
        emit_list(&body, parse(listing, within(listing, &arms, from, to)));
    }
    emit_labels(&body, item, end, false);
    stmt->end = listing->items.items[end - 1].at;
    return end;
}

/* In `while (1)`, a jump passes over the dead one that would leave the loop. */
static bool tests_truth(const Listing *listing, const Span *body) {
    const Item *items = &listing->items.items[body->from];
    return body->to - body->from >= 2 && items[0].kind == ITEM_JUMP && items[0].target == body->from + 2 &&
           items[1].kind == ITEM_JUMP && items[1].target == body->breaks_to && items[1].is_dead;
}

/* The index past the loop that starts at an item, or NOWHERE if none does. */
static int emit_loop(Listing *listing, Output *out, const Span *span, int index) {
    Item *items = listing->items.items;
    int latch = items[index].is_loop_head ? span->to - 1 : NOWHERE;
    while (latch >= index &&
           !(items[latch].target == index && (items[latch].kind == ITEM_TEST || index != span->open_loop)))
        latch--;
    if (latch < index)
        return NOWHERE;
    Span body = within(listing, span, index, latch);
    body.breaks_to = latch + 1;
    body.continues_to = body.open_loop = index;
    Stmt *stmt = emit_stmt(out, STMT_WHILE, NULL, items[index].at);
    stmt->end = items[latch].at;
    if (items[latch].kind == ITEM_TEST) {
        Condition condition = condition_until(listing, index, latch + 1);
        stmt->kind = STMT_DO;
        stmt->expr = condition.expr;
        body.continues_to = body.to = condition.start;
    } else if (tests_truth(listing, &body)) {
        stmt->expr = expr_word(out->arena, 1);
        body.from += 2;
    }
    stmt->body = parse(listing, body);
    Output inside = {out->arena, stmts_end(&stmt->body)};
    if (body.to > index)
        emit_stmt(&inside, STMT_LABEL, NULL, stmt->end)->label = &items[body.to].label;
    return latch + 1;
}

static int emit_item(Listing *listing, Output *out, const Span *span, int index) {
    Item *item = &listing->items.items[index];
    if (index != span->open_loop)
        emit_stmt(out, STMT_LABEL, NULL, item->at)->label = &item->label;
    int next = emit_loop(listing, out, span, index);
    if (next != NOWHERE)
        return next;
    switch (item->kind) {
    case ITEM_TEST: return emit_if(listing, out, span, index);
    case ITEM_SWITCH: return emit_switch(listing, out, span, index);
    case ITEM_RETURN: emit_stmt(out, STMT_RETURN, item->expr, item->at); break;
    case ITEM_STATEMENT: *emit_stmt(out, STMT_EXPR, NULL, 0) = *item->stmt; break;
    case ITEM_JUMP: *emit_stmt(out, STMT_GOTO, NULL, 0) = *jump(listing, span, item); break;
    }
    *out->end = NULL;
    return index + 1;
}

static Stmt *parse(Listing *listing, Span span) {
    Stmt *list = NULL;
    Output out = {listing->lift->arena, &list};
    for (int i = span.from; i < span.to;)
        i = emit_item(listing, &out, &span, i);
    return list;
}

static int count_labels(Stmt *list, const Label *label) {
    int count = 0;
    EACH_STMT (stmt, list)
        count += (stmt->kind == STMT_LABEL && stmt->label == label) + count_labels(stmt->body, label) +
                 count_labels(stmt->otherwise, label);
    return count;
}

bool parse_jumps(const Flow *flow, const Function *function, Stmt **body) {
    Listing *listing = listing_of(flow, function);
    Item *items = listing->items.items;
    *body = parse(listing, (Span){0, listing->end, NOWHERE, NOWHERE, NOWHERE, 0});
    Output out = {flow->arena, stmts_end(body)};
    emit_stmt(&out, STMT_LABEL, NULL, items[listing->end].at)->label = &items[listing->end].label;
    EACH (i, listing->items)
        listing->is_unparsed |= items[i].label.uses && count_labels(*body, &items[i].label) != 1;
    return !listing->is_unparsed;
}
