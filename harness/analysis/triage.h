/* The rows that are not yet right, in classes that one change might fix together. */
#ifndef ANALYSIS_TRIAGE_H
#define ANALYSIS_TRIAGE_H

#include "analysis/filter.h"

/* Faults come first, however few. */
typedef enum { WRONG_BEHAVIOUR, FAILURE, BUG, NONCOMPILE, NEAR_MISS, DECLINE, TROUBLE_COUNT } Trouble;
extern const char *const trouble_names[TROUBLE_COUNT];

typedef struct {
    Trouble trouble;
    const char *name; /* the kind of difference, or the reason */
    Rows rows;
    long bytes; /* of those rows */
} TriageClass;

/* A row with a bug is in that class besides any other. By trouble, then by rows, most first. */
typedef VEC(TriageClass) Triage;

Triage triage_take(const Run *run, Rows rows);
/* Within each trouble, puts the classes that hold the most code first. */
void triage_rank_by_code(Triage triage);

#endif
