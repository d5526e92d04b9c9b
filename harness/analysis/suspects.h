/* The rows that switching something off could move. Leaving out the rest is what makes ablation quick. */
#ifndef ANALYSIS_SUSPECTS_H
#define ANALYSIS_SUSPECTS_H

#include "analysis/filter.h"

/* The rows in which a candidate that was tried had the variation: one list for each name. */
Rows *rows_trying(const Run *run, Rows rows, Names variations);
/* The rows on a target that has the behaviour. */
Rows rows_behaving(const Run *run, Rows rows, const char *behaviour);
/* The suspects, and every row whose search went past its primary. */
Rows with_searched_rows(Arena *arena, Rows suspects, Rows rows);

#endif
