#include "rank/course.h"

#include "rank/registry.h"

/* Under the default budget, how long a climb goes on with no gain. */
enum { PATIENCE = 120 };

static void enter_if_new(Course *course, Sites chosen) {
    const Attempt *attempt =
        effort_has_budget(&course->effort) ? field_lift(course->effort.field, chosen) : NULL;
    if (attempt && field_find(course->effort.field, attempt) < 0)
        field_enter(course->effort.field, attempt);
}

static int nearest(const Field *field) {
    int best = 0;
    EACH (i, field->entries)
        best = !field->entries.items[i].is_refused && field_is_nearer(field, i, best) ? i : best;
    return best;
}

/* Only a match proves a guess, so the nearest candidate's other choices get a chance to win alone. */
static void drop_guesses(Course *course) {
    Field *field = course->effort.field;
    int best = nearest(field);
    Sites sure = {0};
    EACH (i, field->entries.items[best].chosen)
        if (!is_guess(field->entries.items[best].chosen.items[i].variation))
            PUSH(field->row.keep, sure, field->entries.items[best].chosen.items[i]);
    if (field->candidates.items[best].is_guess)
        enter_if_new(course, sure);
}

static bool may_be_tidied(const Field *field) {
    const Entry *winner = &field->entries.items[field->winner];
    EACH (i, field->primary->lift.asked)
        if (field->primary->lift.asked.items[i].variation->kind == TIDY_GUESS)
            return true;
    return winner->chosen.count || winner->gotos;
}

static void start_polish(Course *course) {
    Field *field = course->effort.field;
    course->stage =
        may_be_tidied(field) && effort_has_budget(&course->effort) ? COURSE_POLISHING : COURSE_OVER;
    if (course->stage == COURSE_OVER)
        return;
    Sites cures = {0};
    EACH (i, course->effort.climbs)
        climb_add_cures(course->effort.climbs.items[i], &cures);
    effort_start_polish(&course->effort);
    course->polish = polish_new(field, &cures);
}

static bool climbs_on(Course *course) {
    if (course->legs)
        return legs_advance(course->legs);
    if (field_matches(course->effort.field, course->effort.field->winner) ||
        !effort_has_budget(&course->effort))
        return false;
    if (!course->effort.climbs.count)
        effort_start_climb(&course->effort, nearest(course->effort.field), 1);
    return effort_climb_on(&course->effort, PATIENCE);
}

static void take_step(Course *course) {
    Field *field = course->effort.field;
    switch (course->stage) {
    case COURSE_OPENING:
        if (field->row.request.choices)
            enter_if_new(course, (Sites){0});
        if (field->row.request.map && field->row.request.budget != 1)
            course->legs = legs_new(&course->effort);
        break;
    case COURSE_CLIMBING:
        if (climbs_on(course))
            return;
        break;
    case COURSE_DROPPING_GUESSES:
        if (!field_matches(field, field->winner))
            drop_guesses(course);
        break;
    case COURSE_CHOOSING: start_polish(course); return;
    default:
        if (effort_left(&course->effort))
            polish_propose(course->polish, course->effort.lift_limit);
        if (field->scored < field->candidates.count)
            return;
    }
    course->stage++;
}

void course_advance(Course *course) {
    Field *field = course->effort.field;
    Climb *climb = course->effort.climbs.count ? LAST(course->effort.climbs) : NULL;
    if (climb && climb->judged < climb->steps.count)
        climb_judge(climb);
    if (field->scored == 1 && field->row.request.choices && field_matches(field, 0))
        course->stage = COURSE_OVER;
    /* Whatever the budget, a replayed guess that no longer matches must not be left as the winner. */
    else if (field->scored == 1 && field->candidates.items[0].is_guess)
        field_enter(field, field->primary);
    while (course->stage != COURSE_OVER && field->scored == field->candidates.count)
        take_step(course);
}

void course_free(Course *course) {
    if (course->legs)
        legs_free(course->legs);
    lb_arena_free(course->effort.stand_arena);
}
