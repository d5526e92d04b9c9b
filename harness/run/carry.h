/* Rows that a run takes over from an earlier one instead of running them. */
#ifndef RUN_CARRY_H
#define RUN_CARRY_H

#include "run/job.h"

/* --keep-skipped. The first marks the plan's settings, and the second adds the rows. */
void carry_note_skipped(Arena *arena, Plan *plan, const Run *earlier);
void carry_skipped(Arena *arena, const Plan *plan, const Run *earlier, RunWriter *writer);

/* --reuse. Fails if the earlier run had other options. */
void carry_note_reused(Arena *arena, Plan *plan, const Run *earlier);
/* A plan that only lifts each row's primary and its earlier winner. */
Plan carry_probe(Arena *arena, const Plan *plan, const Run *earlier);
/* The rows of the probe's run that a search might leave otherwise. The earlier run must hold them all. */
Names carry_disturbed(Arena *arena, const Run *earlier, const Run *probed);
/* Adds the rows for which the probe's run shows no change, and takes them out of the plan. */
void carry_unchanged(Arena *arena, Plan *plan, const Run *earlier, const Run *probed, RunWriter *writer);

#endif
