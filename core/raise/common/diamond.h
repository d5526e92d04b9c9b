/* Branches that a compiler made for one operation, and folding them away again. */
#ifndef RAISE_DIAMOND_H
#define RAISE_DIAMOND_H

#include "raise/common/pattern.h"

/* A branch whose two ways meet again with no effect on either. */
typedef struct {
    Block *head;
    Edge *arrives[2]; /* at the merge: where the branch's operand is not 0, and where it is */
    int index;        /* of the one parameter that the two ways set differently */
} Diamond;

/* The edge that follows any effect-free blocks that only this edge leads to. */
Edge *past_arm(Edge *edge);
/* The block that an edge leads to, if only this edge does and it holds nothing but a test. */
Block *test_after(Edge *edge);
/* The one argument in which two edges to one block differ, or -1. */
int only_difference(const Edge *a, const Edge *b);
bool find_diamond(Block *head, Diamond *diamond);
Value *diamond_value(const Diamond *diamond, int way);

/* A value made of leaves and pure operations, computed anew before the place where it is not
 * available there. NULL if it depends on anything else that isn't. */
Value *value_at(Function *function, Value *place, Value *value);
/* Whether value_at would succeed for every argument of the edge but one. */
bool can_bypass(const Block *head, const Edge *edge, int except);
/* A copy of an edge further on, for the head to take, with one argument replaced unless index is -1. */
Edge bypass(Function *function, Block *head, const Edge *edge, int index, Value *value);
/* Each ends the head with a jump, and notes it. The second goes to the merge with this value. */
void jump_instead(const Function *function, Block *head, Edge edge, Values *jumps);
void fold_diamond(Function *function, const Diamond *diamond, Value *value, Values *jumps);
/* Joins the blocks on the two sides of each jump, where nothing else arrives. Renews the analysis. */
void join_folded(Function *function, const Values *jumps);

#endif
