/* What a run's rows cost, in counts that are the same on every machine. */
#ifndef ANALYSIS_COST_H
#define ANALYSIS_COST_H

#include "analysis/compare.h"

typedef enum { COST_CANDIDATES, COST_WORK, COST_COUNT } CostKind;
extern const char *const cost_names[COST_COUNT];

typedef struct {
    long before, after; /* over the common rows; both 0 if a run does not record it */
    long rows_moved;
} Cost;

Cost cost_total(const Comparison *comparison, CostKind kind);
long row_cost(const Row *row, CostKind kind);
/* Such as "1200 -> 1500 (+25.0%)". */
const char *cost_text(Arena *arena, long before, long after);
/* At most count of the rows whose cost grew, the largest growth first. */
Pairs cost_growers(const Comparison *comparison, CostKind kind, long count);

#endif
