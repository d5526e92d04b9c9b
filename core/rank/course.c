#include "rank/course.h"

#include "conform/conform.h"
#include "object/function.h"
#include "rank/choices.h"
#include "rank/registry.h"

enum {
    LIFTS_PER_CANDIDATE = 4, /* many moves repeat a text; this bounds the lifts that they waste */
    /* The default budget, and how long a climb under it goes on with no gain. */
    LEAST_BUDGET = 48,
    MOST_BUDGET = 512,
    INSNS_PER_CANDIDATE = 2,
    PATIENCE = 32,
    PATIENCE_WITH_MAP = 10, /* the whole search without it comes next */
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

static uint32_t budget_of(const Course *course) {
    return course->field->row.request.budget;
}

static uint32_t spent(const Course *course) {
    return (uint32_t)course->field->candidates.count;
}

static bool has_budget(const Course *course) {
    return budget_of(course) == LB_DEFAULT_BUDGET || spent(course) < budget_of(course);
}

/* Under an explicit budget a stage gets one of `parts` shares of what is left. */
static void allot(Course *course, uint32_t by_default, uint32_t parts) {
    uint32_t count =
        budget_of(course) == LB_DEFAULT_BUDGET ? by_default : (budget_of(course) - spent(course)) / parts;
    course->candidate_limit = spent(course) + count;
    course->lift_limit = course->field->lifts + count * LIFTS_PER_CANDIDATE;
}

static void enter_if_new(Course *course, Sites chosen) {
    const Attempt *attempt = has_budget(course) ? field_lift(course->field, chosen) : NULL;
    if (attempt && field_find(course->field, attempt) < 0)
        field_enter(course->field, attempt);
}

static Sites with_map(Course *course, const Sites *chosen, bool uses_map) {
    Sites copy = sites_taken(course->field->row.keep, chosen);
    choices_set(course->field->row.keep, &copy, (Site){.variation = &ignore_map, .option = !uses_map});
    return copy;
}

static const Sites *best_choices(const Course *course) {
    return &course->field->entries.items[climb_best(LAST(course->climbs))].chosen;
}

static void enter_in_defiance(Course *course, const Sites *chosen) {
    Arena *keep = course->field->row.keep;
    Sites copy = with_map(course, chosen, false);
    /* A lift that the function's own prototype cuts short has not met all the names. */
    for (int pass = 0; pass < 2; pass++) {
        arena_reset(course->field->scratch);
        Sites asked = row_attempt(&course->field->row, course->field->scratch, copy, NULL)->lift.asked;
        EACH (i, asked)
            if (asked.items[i].variation == &defy_declaration)
                choices_set(keep, &copy,
                            (Site){.variation = &defy_declaration, .at = asked.items[i].at, .option = 1});
    }
    enter_if_new(course, copy);
}

static int nearest(const Field *field, bool has_map) {
    int best = -1;
    EACH (i, field->entries)
        if (field->entries.items[i].has_map == has_map && (best < 0 || field_is_nearer(field, i, best)))
            best = i;
    return best;
}

static int nearest_of_all(const Field *field) {
    int best = 0;
    EACH (i, field->entries)
        best = field_is_nearer(field, i, best) ? i : best;
    return best;
}

/* A climb from here is the search that there would be with no map, so a map loses none of its matches. */
static int primary_without_map(Course *course) {
    const Attempt *attempt = field_lift(course->field, with_map(course, &(Sites){0}, false));
    int found = attempt ? field_find(course->field, attempt) : -1;
    return found >= 0 ? found : nearest_of_all(course->field);
}

static bool defiance_pays(const Field *field) {
    const LbScore *best = &field->candidates.items[nearest_of_all(field)].score;
    return field->entries.items[nearest_of_all(field)].obstacles &&
           4 * (uint64_t)best->distance < 3 * (uint64_t)field->candidates.items[field->winner].score.distance;
}

static void start_climb(Course *course, int start, uint32_t parts) {
    uint32_t insns = lb_function_insns(course->field->row.request.function);
    allot(course, MIN(LEAST_BUDGET + insns / INSNS_PER_CANDIDATE, MOST_BUDGET), parts);
    /* An explicit budget keeps a little back for polishing. */
    if (budget_of(course) != LB_DEFAULT_BUDGET)
        course->candidate_limit -=
            MIN((course->candidate_limit - spent(course)) / POLISH_SHARE, POLISH_BUDGET);
    PUSH(course->field->row.keep, course->climbs, climb_new(course->field, start, course->stand_arena));
}

static bool is_hopeless(const Course *course, const Climb *climb) {
    bool is_with_map = course->field->row.request.map && course->stage == COURSE_CLIMBING;
    uint64_t distance = course->field->candidates.items[climb_best(climb)].score.distance;
    int count = climb->steps.count;
    return count - climb->last_gain > (is_with_map ? PATIENCE_WITH_MAP : PATIENCE) ||
           (count >= FAIR_TRIAL && distance * (uint64_t)count > MOST_DISTANCE_TIMES_CANDIDATES);
}

/* False when the climb is over. */
static bool climb_on(Course *course) {
    Climb *climb = LAST(course->climbs);
    uint32_t stalled = (uint32_t)(climb->steps.count - climb->last_gain);
    if (spent(course) >= course->candidate_limit ||
        (budget_of(course) == LB_DEFAULT_BUDGET && is_hopeless(course, climb)))
        return false;
    uint32_t round = MIN(LEAST_ROUND + stalled / ROUND_GROWTH, MOST_ROUND);
    climb_propose(climb, (int)MIN(round, course->candidate_limit - spent(course)), course->lift_limit);
    return climb->steps.count > climb->judged;
}

/* Only a match proves a guess, so the nearest candidate's other choices get a chance to win alone. */
static void drop_guesses(Course *course) {
    Field *field = course->field;
    int best = nearest_of_all(field);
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
    bool is_replay = field->row.request.choices && field->scored == 1;
    course->stage = is_replay || (!winner->chosen.count && !winner->gotos) || !has_budget(course)
                        ? COURSE_OVER
                        : COURSE_POLISHING;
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

/* The choices of a match without the map may well match with it, which reads far better. */
static void return_to_map_or_polish(Course *course) {
    Field *field = course->field;
    const Entry *match = &field->entries.items[field->winner];
    bool is_replay = field->row.request.choices && field->scored == 1;
    if (field->row.request.map && !match->has_map && !is_replay)
        enter_if_new(course, with_map(course, &match->chosen, true));
    if (field->scored == field->candidates.count)
        start_polish(course);
}

static void take_step(Course *course) {
    Field *field = course->field;
    bool has_map = field->row.request.map != NULL;
    bool has_context = scope_of(field->row.request.map) != NULL;
    switch (course->stage) {
    case COURSE_OPENING:
        if (field->row.request.choices)
            enter_if_new(course, (Sites){0});
        /* A match without a context's types would end the search before one with them was looked for. */
        if (has_map && !has_context)
            enter_if_new(course, with_map(course, &(Sites){0}, false));
        break;
    case COURSE_CLIMBING:
        if (!course->climbs.count)
            start_climb(course, MAX(nearest(field, has_map), 0), has_map ? 2 : 1);
        if (climb_on(course))
            return;
        break;
    case COURSE_LEAVING_MAP:
        if (has_map) {
            enter_if_new(course, with_map(course, &(Sites){0}, false));
            enter_if_new(course, with_map(course, best_choices(course), false));
        }
        break;
    case COURSE_CLIMBING_WITHOUT_MAP:
        if (has_map && course->climbs.count == 1)
            start_climb(course, primary_without_map(course), 1);
        if (has_map && climb_on(course))
            return;
        break;
    case COURSE_RETURNING_TO_MAP:
        if (has_map)
            enter_if_new(course, with_map(course, best_choices(course), true));
        if (has_context) {
            enter_in_defiance(course, &(Sites){0});
            enter_in_defiance(course, best_choices(course));
        }
        break;
    case COURSE_CLIMBING_IN_DEFIANCE:
        if (course->climbs.count == 2 && defiance_pays(field))
            start_climb(course, nearest_of_all(field), 1);
        if (course->climbs.count == 3 && climb_on(course))
            return;
        break;
    case COURSE_DROPPING_GUESSES: drop_guesses(course); break;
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
    if (course->stage < COURSE_POLISHING && field_matches(field, field->winner))
        return_to_map_or_polish(course);
    /* Whatever the budget, a replayed guess that no longer matches must not be left as the winner. */
    else if (field->scored == 1 && field->candidates.items[0].is_guess)
        field_enter(field, field->primary);
    while (course->stage != COURSE_OVER && field->scored == field->candidates.count && has_budget(course))
        take_step(course);
}
