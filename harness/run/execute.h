/* A whole run, from its options to its folder. */
#ifndef RUN_EXECUTE_H
#define RUN_EXECUTE_H

#include "run/plan.h"
#include "store/run.h"

/* Returns only if the run in the plan's `out` is complete. */

void plan_execute(Arena *arena, Plan plan);

/* Plans to run rows of a stored run again, quietly, with its corpora, targets and options. However
 * often the plan is then used, the corpora are mapped and their signatures inferred just once. */
Plan rerun_plan(Arena *arena, const Run *base, Names row_ids, int jobs);
/* Runs some of the plan's rows, which are sorted. `disable`, if not NULL, is one more pass, gate,
 * variation or behaviour to switch off. The run can be read until the next call of its kind. */
const Run *rerun(Arena *arena, const Plan *plan, Names row_ids, const char *disable);
/* Those of the rows whose primary or winner is not as in the control once `disable` is off. It only lifts. */
Names rerun_disturbed(Arena *arena, const Plan *plan, const Run *control, Names row_ids, const char *disable);
/* Like `rerun`, but each row only scores the choices of its winner in another run. */
const Run *rerun_winners(Arena *arena, const Plan *plan, const Run *winners, Names row_ids,
                         const char *disable);

#endif
