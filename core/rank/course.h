/* The stages of one search, and how the budget is shared among them. */
#ifndef RANK_COURSE_H
#define RANK_COURSE_H

#include "rank/climb.h"
#include "rank/polish.h"

typedef enum {
    COURSE_OPENING, /* the primary, and the primary without the map */
    COURSE_CLIMBING,
    COURSE_LEAVING_MAP, /* the choices so far, without the map */
    COURSE_CLIMBING_WITHOUT_MAP,
    COURSE_RETURNING_TO_MAP, /* the choices so far, with the map; and against a context, to learn what is in
                                the way */
    COURSE_CLIMBING_IN_DEFIANCE,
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
} Course;

/* Every candidate so far has its score. Enters the next round; none when the search is over. */
void course_advance(Course *course);

#endif
