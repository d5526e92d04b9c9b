/* The stages of one search, and the budget of each. */
#ifndef RANK_COURSE_H
#define RANK_COURSE_H

#include "rank/climb.h"
#include "rank/polish.h"

typedef enum {
    COURSE_OPENING, /* the primary, where other choices were replayed in its place */
    COURSE_CLIMBING,
    COURSE_DROPPING_GUESSES,
    COURSE_CHOOSING,
    COURSE_POLISHING,
    COURSE_OVER
} CourseStage;

typedef struct {
    Field *field;
    Arena *stand_arena;
    CourseStage stage;
    VEC(Climb *) climbs; /* the last is under way */
    Polish *polish;
    uint32_t candidate_limit, lift_limit; /* of the stage */
    struct Legs *legs;                    /* with a map or a context, the parts of COURSE_CLIMBING */
} Course;

/* Every candidate so far has its score. Enters the next round; none when the search is over. */
void course_advance(Course *course);
void course_free(Course *course);

/* ---- For the legs ---- */

/* Under an explicit budget the climb gets one of `parts` shares of what is left. */
void course_start_climb(Course *course, int start, uint32_t parts);
/* False when the climb is over. Under the default budget, `patience` candidates with no gain end it. */
bool course_climb_on(Course *course, int patience);

#endif
