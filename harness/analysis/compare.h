/* Two runs, row against row. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "analysis/cause.h"
#include "analysis/filter.h"

/* Where `replay` leaves its run, inside the run whose build made it, and the setting that says what it is. */
#define REPLAY_FOLDER "replayed"
#define REPLAY_KEY "replay"
const char *replay_name(const Run *run, const Run *other);

/* In the order that they are shown. CHANGED is other text at the same score. MISSED and FOUND are a loss and
 * a gain by luck: a replay showed that the build without the match can spell it too. */
typedef enum {
    LOST,
    GAINED,
    WORSE,
    BETTER,
    CHANGED,
    MISSED,
    FOUND,
    ADDED,
    REMOVED,
    UNMOVED,
    CHANGE_COUNT
} Change;
extern const char *const change_names[CHANGE_COUNT];

typedef struct {
    Change change;
    const Row *before, *after; /* NULL for an added or a removed row */
    const Row *latest;         /* the one after, if there is one */
    const char *source_diff;   /* this and the cause come from comparison_explain */
    Cause cause;
} Pair;

typedef VEC(const Pair *) Pairs;

typedef struct {
    const Run *base, *run;
    const Run *base_replay, *replay; /* each side's build with the other's winners, or NULL */
    VEC(Pair) pairs;                 /* by id, unmoved ones included */
    long counts[CHANGE_COUNT];
    long moved;
    Rows common_before, common_after;
    Names warnings; /* ways in which the runs are not alike */
} Comparison;

Change change_between(const Row *before, const Row *after);
/* Pairs the rows that pass the filters in either run, and prints the warnings. Fails on a run
 * against itself, and if no row is in both. */
Comparison compare_filtered(const Arguments *arguments, const Run *base, const Run *run);
/* Of the one row, which at least one of the runs has. */
Comparison compare_row(const Run *base, const Run *run, const char *id);
/* Finds each move's cause, and if asked the diff of its C. */
void comparison_explain(Comparison *comparison, bool diffs_sources);
/* Such as "2 lost, 5 gained, 1 better", or "no row moved". */
const char *comparison_totals(const Comparison *comparison);

#endif
