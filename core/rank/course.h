/* The stages of one search. */
#ifndef RANK_COURSE_H
#define RANK_COURSE_H

#include "rank/legs.h"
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
    Effort effort;
    CourseStage stage;
    Polish *polish;
    Legs *legs; /* with a map or a context, the parts of COURSE_CLIMBING */
} Course;

/* Every candidate so far has its score. Enters the next round; none when the search is over. */
void course_advance(Course *course);
void course_free(Course *course);

#endif
