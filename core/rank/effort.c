#include "rank/effort.h"

enum {
    LIFTS_PER_CANDIDATE = 4, /* many moves repeat a text; this bounds the lifts that they waste */
    /* The default budget. */
    LEAST_BUDGET = 88,
    MOST_BUDGET = 512,
    /* A climb that is still far off after many candidates hardly ever arrives, unless it is still gaining. */
    FAIR_TRIAL = 20,
    FAR_PATIENCE = 8,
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
static uint32_t budget_of(const Effort *effort) {
    uint32_t budget = effort->field->row.request.budget;
    return effort->has_scout ? (budget + 1) / 2 : budget;
}

static uint32_t spent(const Effort *effort) {
    return (uint32_t)effort->field->candidates.count - effort->scouted;
}

bool effort_has_budget(const Effort *effort) {
    return budget_of(effort) == LB_DEFAULT_BUDGET || spent(effort) < budget_of(effort);
}

uint32_t effort_left(const Effort *effort) {
    return effort->candidate_limit - MIN(spent(effort), effort->candidate_limit);
}

static void allot(Effort *effort, uint32_t by_default, uint32_t parts) {
    uint32_t left = effort_has_budget(effort) ? budget_of(effort) - spent(effort) : 0;
    uint32_t count = budget_of(effort) == LB_DEFAULT_BUDGET ? by_default : left / parts;
    effort->candidate_limit = spent(effort) + count;
    effort->lift_limit = effort->field->lifts + count * LIFTS_PER_CANDIDATE;
}

void effort_start_climb(Effort *effort, int start, uint32_t parts) {
    uint32_t insns = lb_function_insns(effort->field->row.request.function);
    allot(effort, MIN(LEAST_BUDGET + insns, MOST_BUDGET), parts);
    /* An explicit budget keeps a little back for polishing. */
    if (budget_of(effort) != LB_DEFAULT_BUDGET)
        effort->candidate_limit -= MIN(effort_left(effort) / POLISH_SHARE, POLISH_BUDGET);
    PUSH(effort->field->row.keep, effort->climbs, climb_new(effort->field, start, effort->stand_arena));
}

static bool is_hopeless(const Effort *effort, const Climb *climb, int patience) {
    uint64_t distance = effort->field->candidates.items[climb_best(climb)].score.distance;
    int count = climb->steps.count;
    bool is_far = count >= FAIR_TRIAL && distance * (uint64_t)count > MOST_DISTANCE_TIMES_CANDIDATES;
    return count - climb->last_gain > (is_far ? FAR_PATIENCE : patience);
}

bool effort_climb_on(Effort *effort, int patience) {
    Climb *climb = LAST(effort->climbs);
    uint32_t stalled = (uint32_t)(climb->steps.count - climb->last_gain);
    if (!effort_left(effort) ||
        (budget_of(effort) == LB_DEFAULT_BUDGET && is_hopeless(effort, climb, patience)))
        return false;
    uint32_t round = MIN(LEAST_ROUND + stalled / ROUND_GROWTH, MOST_ROUND);
    climb_propose(climb, (int)MIN(round, effort_left(effort)), effort->lift_limit);
    return climb->steps.count > climb->judged;
}

void effort_start_polish(Effort *effort) {
    const Field *field = effort->field;
    uint32_t choices = (uint32_t)field->entries.items[field->winner].chosen.count;
    allot(effort, field_matches(field, field->winner) ? POLISH_BUDGET + choices : MISS_POLISH_BUDGET, 1);
}
