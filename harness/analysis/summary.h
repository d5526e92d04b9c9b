/* Rows counted by outcome, in groups. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "analysis/filter.h"
#include "util/grid.h"

typedef enum { BY_PROJECT, BY_TARGET, BY_SIZE, BY_LOOPS, BY_UNIT, BY_COUNT } GroupKey;
extern const char *const group_key_names[BY_COUNT];

typedef struct {
    GroupKey keys[BY_COUNT];
    int count;
} Grouping;

typedef struct {
    const char *labels[BY_COUNT]; /* one for each of the grouping's keys */
    long rows, outcomes[OUTCOME_COUNT], verified[VERIFIED_COUNT];
    long matches_with_goto, bugs;
    long bytes, good_bytes; /* of all the rows, and of those that match or, in lift mode, are lifted */
} Tally;

typedef VEC(Tally) Tallies;

Tally tally_of(Rows rows);
/* Sizes come in rising order, and other labels by name. */
Tallies tallies_by(Arena *arena, Rows rows, Grouping grouping);
Grid summary_grid(Arena *arena, Rows rows, Grouping grouping);
/* The table by project and target that closes a run. */
void summary_print(const Run *run);

#endif
