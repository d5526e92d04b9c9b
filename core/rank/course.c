#include "rank/course.h"

#include "object/function.h"
#include "rank/legs.h"
#include "rank/registry.h"

enum {
    LIFTS_PER_CANDIDATE = 4, /* many moves repeat a text; this bounds the lifts that they waste */
    /* The default budget, and how long a climb under it goes on with no gain. */
    LEAST_BUDGET = 48,
    MOST_BUDGET = 512,
    INSNS_PER_CANDIDATE = 2,
    PATIENCE = 32,
    /* A climb that is still far off after many candidates hardly ever arrives. */
    FAIR_TRIAL = 20,
    MOST_DISTANCE_TIMES_CANDIDATES = 32000,
    POLISH_BUDGET = 12,
    MISS_POLISH_BUDGET = 4,
    POLISH_SHARE = 24,
    /* Small rounds waste the fewest candidates. Those of a long search grow, to fill several cores. */
    LEAST_ROUND = 2,
    MOST_ROUND = 32,
    ROUND_GROWTH = 12
};

/* With declarations, the search without them has the whole budget, and this one half as much again. */
static uint32_t budget_of(const Course *course) {
    uint32_t budget = course->field->row.request.budget;
    return course->legs ? (budget + 1) / 2 : budget;
}

static uint32_t spent(const Course *course) {
    return (uint32_t)course->field->candidates.count - (course->legs ? legs_scouted(course->legs) : 0);
}

static bool has_budget(const Course *course) {
    return budget_of(course) == LB_DEFAULT_BUDGET || spent(course) < budget_of(course);
}

static void allot(Course *course, uint32_t by_default, uint32_t parts) {
    uint32_t left = has_budget(course) ? budget_of(course) - spent(course) : 0;
    uint32_t count = budget_of(course) == LB_DEFAULT_BUDGET ? by_default : left / parts;
    course->candidate_limit = spent(course) + count;
    course->lift_limit = course->field->lifts + count * LIFTS_PER_CANDIDATE;
}

static void enter_if_new(Course *course, Sites chosen) {
    const Attempt *attempt = has_budget(course) ? field_lift(course->field, chosen) : NULL;
    if (attempt && field_find(course->field, attempt) < 0)
        field_enter(course->field, attempt);
}

static int nearest(const Field *field) {
    int best = 0;
    EACH (i, field->entries)
        best = !field->entries.items[i].is_refused && field_is_nearer(field, i, best) ? i : best;
    return best;
}

void course_start_climb(Course *course, int start, uint32_t parts) {
    uint32_t insns = lb_function_insns(course->field->row.request.function);
    allot(course, MIN(LEAST_BUDGET + insns / INSNS_PER_CANDIDATE, MOST_BUDGET), parts);
    /* An explicit budget keeps a little back for polishing. */
    if (budget_of(course) != LB_DEFAULT_BUDGET)
        course->candidate_limit -=
            MIN((course->candidate_limit - spent(course)) / POLISH_SHARE, POLISH_BUDGET);
    PUSH(course->field->row.keep, course->climbs, climb_new(course->field, start, course->stand_arena));
}

static bool is_hopeless(const Course *course, const Climb *climb, int patience) {
    uint64_t distance = course->field->candidates.items[climb_best(climb)].score.distance;
    int count = climb->steps.count;
    return count - climb->last_gain > patience ||
           (count >= FAIR_TRIAL && distance * (uint64_t)count > MOST_DISTANCE_TIMES_CANDIDATES);
}

bool course_climb_on(Course *course, int patience) {
    Climb *climb = LAST(course->climbs);
    uint32_t stalled = (uint32_t)(climb->steps.count - climb->last_gain);
    if (spent(course) >= course->candidate_limit ||
        (budget_of(course) == LB_DEFAULT_BUDGET && is_hopeless(course, climb, patience)))
        return false;
    uint32_t round = MIN(LEAST_ROUND + stalled / ROUND_GROWTH, MOST_ROUND);
    climb_propose(climb, (int)MIN(round, course->candidate_limit - spent(course)), course->lift_limit);
    return climb->steps.count > climb->judged;
}

/* Only a match proves a guess, so the nearest candidate's other choices get a chance to win alone. */
static void drop_guesses(Course *course) {
    Field *field = course->field;
    int best = nearest(field);
    Sites sure = {0};
    EACH (i, field->entries.items[best].chosen)
        if (!is_guess(field->entries.items[best].chosen.items[i].variation))
            PUSH(field->row.keep, sure, field->entries.items[best].chosen.items[i]);
    if (field->candidates.items[best].is_guess)
        enter_if_new(course, sure);
}

static void start_polish(Course *course) {
    Field *field = course->field;
    const Entry *winner = &field->entries.items[field->winner];
    course->stage =
        (!winner->chosen.count && !winner->gotos) || !has_budget(course) ? COURSE_OVER : COURSE_POLISHING;
    if (course->stage == COURSE_OVER)
        return;
    Sites cures = {0};
    EACH (i, course->climbs)
        climb_add_cures(course->climbs.items[i], &cures);
    allot(course,
          field_matches(field, field->winner) ? POLISH_BUDGET + (uint32_t)winner->chosen.count
                                              : MISS_POLISH_BUDGET,
          1);
    course->polish = polish_new(field, &cures);
}

static bool climbs_on(Course *course) {
    if (course->legs)
        return legs_advance(course->legs);
    if (field_matches(course->field, course->field->winner) || !has_budget(course))
        return false;
    if (!course->climbs.count)
        course_start_climb(course, nearest(course->field), 1);
    return course_climb_on(course, PATIENCE);
}

static void take_step(Course *course) {
    Field *field = course->field;
    switch (course->stage) {
    case COURSE_OPENING:
        if (field->row.request.choices)
            enter_if_new(course, (Sites){0});
        if (field->row.request.map && field->row.request.budget != 1)
            course->legs = legs_new(course);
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
        if (spent(course) < course->candidate_limit)
            polish_propose(course->polish, course->lift_limit);
        if (field->scored < field->candidates.count)
            return;
    }
    course->stage++;
}

void course_advance(Course *course) {
    Field *field = course->field;
    if (course->climbs.count && LAST(course->climbs)->judged < LAST(course->climbs)->steps.count)
        climb_judge(LAST(course->climbs));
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
    lb_arena_free(course->stand_arena);
}
