/* Puts the arms of a switch in order. An arm with no code of its own, because it is empty or was merged with
 * another's end, has no place in the layout. Its place still decides how the dispatch jumps. */
#include "structure/tree.h"

#include <stdlib.h>

const Variation case_order = {"case-order", "the arms of a switch were in the order of their cases", 30,
                              SPELLING};

/* A run of statements that only its labels enter, and that ends by leaving. */
typedef struct {
    Stmt *first, *last;
    uint64_t key; /* its lowest case, with the default after all */
} Arm;

typedef VEC(Arm) Arms;

static Arms arms_of(Arena *arena, Stmt *list) {
    Arms arms = {0};
    EACH_STMT (stmt, list) {
        bool is_case = stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT;
        if (!arms.count || (is_case && LAST(arms).last->kind >= STMT_GOTO))
            PUSH(arena, arms, (Arm){stmt, stmt, UINT64_MAX});
        LAST(arms).last = stmt;
        if (stmt->kind == STMT_CASE)
            LAST(arms).key = MIN(LAST(arms).key, (uint32_t)stmt->expr->value);
    }
    return arms;
}

static bool is_sorted(const Arms *arms) {
    for (int i = 1; i < arms->count; i++)
        if (arms->items[i - 1].key > arms->items[i].key)
            return false;
    return true;
}

static int by_key(const void *left, const void *right) {
    const Arm *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void order_arms(Stmt **link, void *context) {
    Lift *lift = context;
    Stmt *dispatch = *link;
    Arms arms = arms_of(lift->arena, dispatch->kind == STMT_SWITCH ? dispatch->body : NULL);
    if (is_sorted(&arms) || !varies_over(lift, &case_order, dispatch))
        return;
    Stmt *end = LAST(arms).last;
    if (end->kind < STMT_GOTO)
        LAST(arms).last = end->next = stmt_new(lift->arena, STMT_BREAK, NULL, end->at);
    SORT_BY(arms, by_key);
    Stmt **next = &dispatch->body;
    EACH (i, arms) {
        *next = arms.items[i].first;
        next = &arms.items[i].last->next;
    }
    *next = NULL;
}

static void order_cases(Lift *lift, Unit *unit) {
    if (!behaves(lift, BEHAVIOUR_KEEPS_JUMPS))
        stmts_visit(&unit->body, order_arms, lift);
}

const Respelling case_order_respelling = {"case-order", "may sort the arms of a switch by their cases",
                                          order_cases};
