/* Running rows again with one gate, pass, variation or behaviour off, to see what it alone decides. */
#ifndef ANALYSIS_ABLATION_H
#define ANALYSIS_ABLATION_H

#include "analysis/filter.h"

typedef struct {
    const char *name; /* as `list` prints it */
    Rows suspects;    /* the rows that it could move, by id */
    bool is_thorough; /* all are searched, even if their primary and winner stay the same */
    Rows moved, lost, gained;
} Ablation;

/* Fills in what each ablation moves among its suspects. */
void ablate(const Run *run, Ablation *const *ablations, int count, int jobs);

#endif
