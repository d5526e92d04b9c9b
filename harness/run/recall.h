/* From the rows of a stored run back to the functions that they are about. */
#ifndef RUN_RECALL_H
#define RUN_RECALL_H

#include "run/plan.h"
#include "store/run.h"

/* For running these rows, which are sorted, quietly. Fails if the run does not say where its corpora are. */
RunOptions options_for_rows(const Run *run, Names ids);
/* The run's own options and corpora, with a job for each row. Fails if a corpus is gone. */
Plan plan_recall(const Run *run, Names ids, bool with_contexts);
/* Fails if the corpus no longer holds the code that the row was about. */
const Routine *recalled_routine(const Run *run, const Plan *plan, const Row *row);

#endif
