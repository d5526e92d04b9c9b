/* Chooses inputs. One that showed something new is kept, and is then changed at the values that
 * its undecided comparisons read, so that both ways of a branch and both sides of a bound get run. */
#ifndef VERIFY_EXPLORE_H
#define VERIFY_EXPLORE_H

#include "verify/execution.h"

/* A decision with an outcome still unseen, and a kept input that reaches it. */
typedef struct {
    Decision decision;
    int sample;
    int tries;
} Goal;

typedef struct {
    Bench *bench;
    uint8_t *seen; /* by half the offset, in runs that agreed and were well defined */
    bool *was_run; /* likewise, in any run that agreed */
    int *goal_at;  /* likewise: a position in goals, plus one */
    VEC(Cells) samples;
    VEC(Goal) goals;
    Cells next;
    int live, covered, visited; /* instructions: in all, in `seen` and in `was_run` */
    int repairs;                /* in a row; `next` holds one if this is not 0 */
    int plans, remixes;
    bool has_first; /* `next` holds the input to start from */
} Explorer;

void explorer_open(Explorer *explorer, Bench *bench);
/* Begins the bench's next input. False when there is nothing more worth trying. */
bool explorer_next(Explorer *explorer);
/* Only a run that the candidate agreed with covers anything. */
void explorer_learn(Explorer *explorer, const Execution *reference, bool agreed);
/* An explorer that knows what this one has covered, and starts from the given input. */
Explorer explorer_fork(const Explorer *explorer, const Cells *first);
/* Takes over the instructions that the fork covered. */
void explorer_join(Explorer *explorer, const Explorer *fork);
/* Gives every goal its tries back. */
void explorer_retry(Explorer *explorer);

Cells cells_copy(Arena *arena, const Cells *cells);

#endif
