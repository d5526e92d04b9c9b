/* Reads a run of tests as && and ||, by following how a compiler writes them. It hands each operand the
 * place to go to if it fails, the place if it holds, or both:
 *
 *     a && b, failing to F     a fails to F;  b fails to F
 *     a || b, failing to F     a holds to T;  b holds to T and fails to F;  T:
 *
 * A test that is handed both is a branch and then a jump, or one branch if either place comes next. */
#include "structure/listing.h"

enum { LONGEST_CHAIN = 64 };

typedef struct {
    int fails, holds; /* NOWHERE: run on */
} Ways;

static Expr *read_leaf(const Listing *listing, int from, int to, Ways ways) {
    const Item *test = &listing->items.items[from];
    int other = to == from + 2 ? test[1].target : to;
    if (to == from + 2 && (ways.fails == NOWHERE || ways.holds == NOWHERE))
        return NULL;
    int fails = ways.fails == NOWHERE ? to : ways.fails, holds = ways.holds == NOWHERE ? to : ways.holds;
    if (test->target == fails && other == holds)
        return expr_negated(listing->lift->arena, test->expr);
    return test->target == holds && other == fails ? test->expr : NULL;
}

/* The last place at which the run can be cut so that what lies before leaves only for the exit. */
static int last_cut(const Listing *listing, int from, int to, int exit) {
    const Item *items = listing->items.items;
    int cut = NOWHERE, reach = from;
    for (int i = from; i + 1 < to; i++) {
        if (items[i].target != exit && items[i].target <= i)
            break;
        reach = items[i].target == exit ? reach : MAX(reach, items[i].target);
        if (reach <= i + 1 && items[i + 1].kind == ITEM_TEST)
            cut = i + 1;
    }
    return cut;
}

static Expr *read_run(const Listing *listing, int from, int to, Ways ways) {
    const Item *items = listing->items.items;
    if (to == from + 1 || (to == from + 2 && items[from + 1].kind == ITEM_JUMP))
        return read_leaf(listing, from, to, ways);
    Ways left = {ways.fails == NOWHERE ? to : ways.fails, ways.holds == NOWHERE ? to : ways.holds};
    int and_cut = last_cut(listing, from, to, left.fails), or_cut = last_cut(listing, from, to, left.holds);
    bool is_and = and_cut > or_cut;
    int cut = MAX(and_cut, or_cut);
    if (cut == NOWHERE)
        return NULL;
    Ways right = is_and ? (Ways){left.fails, ways.holds} : (Ways){ways.fails, left.holds};
    *(is_and ? &left.holds : &left.fails) = NOWHERE;
    Expr *a = read_run(listing, from, cut, left), *b = a ? read_run(listing, cut, to, right) : NULL;
    return b ? expr_new(listing->lift->arena, is_and ? EXPR_AND : EXPR_OR, type_int(4, true), a, b) : NULL;
}

/* Whether nothing from outside goes into the middle of the run. */
static bool is_closed(const Listing *listing, int from, int to) {
    const Item *items = listing->items.items;
    int outside = 0;
    for (int i = from; i < to; i++)
        outside += (i > from ? items[i].entries : 0) - (items[i].target > from && items[i].target < to);
    return !outside;
}

static bool is_link(const Item *item) {
    return item->kind == ITEM_TEST ||
           (item->kind == ITEM_JUMP && !item->is_dead && item[-1].kind == ITEM_TEST);
}

static bool was_nested(const Lift *lift, const Expr *chain) {
    if (chain->kind != EXPR_AND)
        return false;
    Expr *a = expr_negated(lift->arena, chain->a), *b = expr_negated(lift->arena, chain->b);
    return (behaves(lift, BEHAVIOUR_FOLDS_PAIRED_TESTS) && would_be_folded(a, b)) ||
           (behaves(lift, BEHAVIOUR_REUSES_WITHIN_STATEMENT) && !expr_count(chain->a, is_effect, NULL) &&
            reads_again(chain->a, chain->b, false) && !reads_again(chain->a, chain->b, true)) ||
           was_nested(lift, chain->a);
}

GATES(written_chain_table, "written-chain", Expr, chain) {
    SITE_AT(chain->at);
    GATE("not-nested", "the compiler would have made one test of two, or kept a value from one for the next",
         was_nested(lift, chain));
}

static bool has_else(const Listing *listing, int body, int otherwise, int limit) {
    const Item *last = &listing->items.items[otherwise - 1];
    return otherwise > body && last->kind == ITEM_JUMP && last->target > otherwise && last->target <= limit &&
           last->target != listing->exit;
}

Condition condition_from(const Listing *listing, int start, int limit) {
    const Item *items = listing->items.items;
    int end = start + 1;
    while (end < MIN(limit, start + LONGEST_CHAIN) && is_link(&items[end]))
        end++;
    for (; end > start; end--) {
        int otherwise = end;
        for (int i = start; i < end; i++)
            otherwise = MAX(otherwise, items[i].target);
        if (otherwise > limit || !is_closed(listing, start, end))
            continue;
        Expr *expr = read_run(listing, start, end, (Ways){otherwise, NOWHERE});
        if (expr &&
            (has_else(listing, end, otherwise, limit) || !refuses(listing->lift, &written_chain_table, expr)))
            return (Condition){expr, start, end, otherwise};
    }
    return (Condition){0};
}

Condition condition_until(const Listing *listing, int head, int end) {
    int start = end - 1;
    while (start > MAX(head, end - LONGEST_CHAIN) && listing->items.items[start - 1].kind == ITEM_TEST)
        start--;
    for (;; start++) {
        Expr *expr =
            is_closed(listing, start, end) ? read_run(listing, start, end, (Ways){NOWHERE, head}) : NULL;
        if (expr)
            return (Condition){expr, start, end, end};
    }
}
