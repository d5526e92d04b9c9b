/* A primary's way through the pipeline, as a run stores it. */
#ifndef STORE_STEPS_H
#define STORE_STEPS_H

#include "store/result.h"

#define STAGES_KEY "stages"

/* Every stage that this build has, in order and joined by blanks, for run.csv. */
const char *stage_order(Arena *arena);
/* The stages that changed the function or asked a gate. */
size_t steps_of_search(Arena *arena, const LbSearch *search, const Step **steps);
bool steps_are_equal(const Result *left, const Result *right);
/* Whether both have a primary on record, and it is the same. */
bool steps_end_alike(const Result *left, const Result *right);

typedef struct {
    const char *table;
    const char *gate; /* NULL if the site was admitted */
    uint32_t offset;
} Decision;

/* Takes the first off a step's rulings. False at their end. */
bool decision_next(Arena *arena, const char **rulings, Decision *decision);

#endif
