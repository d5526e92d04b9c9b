/* Changes to the shape of the graph that several passes make. */
#ifndef IR_EDIT_H
#define IR_EDIT_H

#include "ir/ir.h"

/* For a change that may have to be given up. The two share their symbols and stack objects. */
Function *ir_copy(const Function *function);
/* Appends copies of some of a function's blocks to it or to another, and returns them by the originals' ids.
 */
Block **ir_copy_blocks(Function *into, const Function *from, const Blocks *blocks);
Values ir_copy_values(Function *function, const Values *values);
bool ir_same_values(const Values *a, const Values *b);
/* Ends a block with a jump along the edge. */
void ir_jump_along(Block *block, Edge edge);
/* Appends to a block the one that only it jumps to. */
void ir_absorb(Block *block, Block *next);
/* Joins each block to the one that only it jumps to; if asked, only where that one comes next. */
void ir_merge_straight_blocks(Function *function, bool only_adjacent);
/* Leads each edge past the blocks that only jump on. True if there were any. */
bool ir_thread_jumps(Function *function);
/* The block at whose end something can be put on this edge alone. It may be new. */
Block *ir_edge_block(Function *function, Block *from, int edge);

#endif
