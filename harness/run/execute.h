/* A whole run, from its options to its folder. */
#ifndef RUN_EXECUTE_H
#define RUN_EXECUTE_H

#include "run/options.h"
#include "store/run.h"

/* Returns only if the run in options.out is complete. */
void run_execute(Arena *arena, RunOptions options);

/* Runs rows of a stored run again, quietly, with its corpora, targets and options but without
 * --verify. `disable`, if not NULL, is one more pass, gate, variation or behaviour to switch off.
 * A run that is already in the folder is replaced. */
void rerun(Arena *arena, const Run *base, Names row_ids, const char *disable, int jobs,
           const char *out_folder);

#endif
