/* Rows that a run takes over from an earlier one instead of running them. */
#ifndef RUN_CARRY_H
#define RUN_CARRY_H

#include "run/job.h"

/* --keep-skipped. The first marks the plan's settings, and the second adds the rows. */
void carry_note_skipped(Arena *arena, Plan *plan, const Run *earlier);
void carry_skipped(Arena *arena, const Plan *plan, const Run *earlier, RunWriter *writer);

/* --reuse. Fails if the earlier run had other options. Returns a plan that only lifts each row's primary
 * and its earlier winner. */
Plan carry_probe(Arena *arena, Plan *plan, const Run *earlier);
/* Adds the rows for which the probe's run shows no change, and takes them out of the plan. */
void carry_unchanged(Arena *arena, Plan *plan, const Run *earlier, const Run *probed, RunWriter *writer);

#endif
