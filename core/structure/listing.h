/* A function as the list of statements, tests and jumps that a compiler which keeps every jump wrote. */
#ifndef STRUCTURE_LISTING_H
#define STRUCTURE_LISTING_H

#include "structure/flow.h"

enum { NOWHERE = -1 };

typedef enum { ITEM_STATEMENT, ITEM_TEST, ITEM_JUMP, ITEM_RETURN, ITEM_SWITCH } ItemKind;

typedef struct {
    ItemKind kind;
    uint32_t at;
    const Stmt *stmt;
    Expr *expr; /* when a test goes to its target; the result; the switch's operand */
    int target; /* of a test or a jump; else NOWHERE */
    const Block *block;
    VEC(int) arms; /* of a switch, by the block's edges */
    bool is_dead;
    bool precedes_pool; /* or dead code, which only a jump of the source's can */
    bool is_loop_head;  /* something at or after it goes back to it */
    int entries;        /* how many items go to it */
    Label label;
} Item;

typedef struct {
    Lift *lift;
    VEC(Item) items; /* the last stands for the epilogue */
    int end;         /* of the function's body */
    int exit;        /* where a return goes */
    bool is_unparsed;
} Listing;

/* Items [start, end) are one condition, which runs on if it holds and else goes to `otherwise`. */
typedef struct {
    Expr *expr; /* NULL if there is none */
    int start, end, otherwise;
} Condition;

/* ---- listing.c ---- */

Listing *listing_of(const Flow *flow, const Function *function);
bool goes_to(const Item *item, int target);

/* ---- chains.c ---- */

/* The longest condition that starts at a test and whose other way goes forward, at most to the limit. */
Condition condition_from(const Listing *listing, int start, int limit);
/* The longest that ends at `end` and goes back to the head if it holds. */
Condition condition_until(const Listing *listing, int head, int end);

#endif
