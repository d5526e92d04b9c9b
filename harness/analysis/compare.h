/* Two runs, row against row. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "analysis/filter.h"

/* In the order that they are shown. CHANGED is other text at the same score. */
typedef enum { LOST, GAINED, WORSE, BETTER, CHANGED, ADDED, REMOVED, UNMOVED, CHANGE_COUNT } Change;
extern const char *const change_names[CHANGE_COUNT];

typedef struct {
    Change change;
    const Row *before, *after; /* NULL for an added or a removed row */
    const char *id;
    const char *source_diff; /* once comparison_diff_sources has run */
} Pair;

typedef struct {
    const Run *base, *run;
    VEC(Pair) pairs; /* by id, unmoved ones included */
    long counts[CHANGE_COUNT];
    long moved;
    Rows common_before, common_after;
    Names warnings; /* ways in which the runs are not alike */
} Comparison;

Change change_between(const Row *before, const Row *after);
/* Pairs the rows that pass the filters in either run, and prints the warnings. Fails on a run
 * against itself, and if no row is in both. */
Comparison compare_filtered(const Arguments *arguments, const Run *base, const Run *run);
void comparison_diff_sources(Comparison *comparison);
/* Such as "2 lost, 5 gained, 1 better", or "no row moved". */
const char *comparison_totals(const Comparison *comparison);

#endif
