/* A candidate is "typed" if it takes its types from the declarations. An untyped one has ignore-map: with a
 * map it is plain C, and with a context it reaches what is declared through casts. */
#include "rank/legs.h"

#include "conform/conform.h"
#include "rank/choices.h"
#include "rank/scout.h"

enum {
    /* How many candidates with no gain end a climb: after a miss of the scout, and after a match. */
    PATIENCE = 6,
    RESCUE_PATIENCE = 32,
    FAR = 1000, /* a distance from which the types alone bring no match */
    HEAD_START_PARTS = 4
};

struct Legs {
    Effort *effort;
    Field *field;
    int leg;
    bool is_climbing; /* the leg has started its climb */
    Scout scout;
};

static Sites with_types(const Legs *legs, Sites chosen, bool is_typed) {
    Sites copy = sites_taken(legs->field->row.keep, &chosen);
    choices_set(legs->field->row.keep, &copy, (Site){.variation = &ignore_map, .option = !is_typed});
    return copy;
}

/* Whatever the budget. Returns the candidate, or -1 if the choices give no C. */
static int enter(const Legs *legs, Sites chosen) {
    const Attempt *attempt = field_lift(legs->field, chosen);
    int known = attempt ? field_find(legs->field, attempt) : -1;
    return attempt && known < 0 ? field_enter(legs->field, attempt) : known;
}

/* -1 if there is none. */
static int nearest(const Field *field, bool is_typed) {
    int best = -1;
    EACH (i, field->entries)
        if (!field->entries.items[i].is_refused && field->entries.items[i].has_map == is_typed &&
            (best < 0 || field_is_nearer(field, i, best)))
            best = i;
    return best;
}

static bool has_match(const Legs *legs) {
    return field_matches(legs->field, legs->field->winner);
}

static bool has_default_budget(const Legs *legs) {
    return legs->field->row.request.budget == LB_DEFAULT_BUDGET;
}

static bool is_promising(const Legs *legs) {
    int typed = nearest(legs->field, true);
    return scout_has_matched(&legs->scout) || !has_default_budget(legs) ||
           (typed >= 0 && legs->field->candidates.items[typed].score.distance <= FAR);
}

/* From the nearest candidate of its kind, until one of that kind matches. */
static bool climb(Legs *legs, bool is_typed, int patience, uint32_t parts) {
    int start = nearest(legs->field, is_typed);
    if (start < 0 || field_matches(legs->field, start))
        return false;
    if (!legs->is_climbing)
        effort_start_climb(legs->effort, start, parts);
    legs->is_climbing = true;
    return effort_climb_on(legs->effort, patience);
}

/* ---- The legs. Each returns true if it has more to do. ---- */

/* An explicit budget may be vast, and the scout spends it all on a function that only the types can match. */
static bool take_head_start(Legs *legs) {
    return !has_default_budget(legs) && !has_match(legs) && climb(legs, true, PATIENCE, HEAD_START_PARTS);
}

static bool scout(Legs *legs) {
    bool goes_on = !has_match(legs) && scout_on(&legs->scout, legs->field);
    legs->effort->scouted += goes_on ? (uint32_t)legs->scout.waiting : 0;
    return goes_on;
}

static bool type_scouts_winner(Legs *legs) {
    if (legs->scout.search)
        enter(legs, scout_choices(&legs->scout, legs->field));
    return false;
}

static bool conform_scouts_winner(Legs *legs) {
    if (scout_is_ahead(&legs->scout, legs->field))
        enter(legs, with_types(legs, scout_choices(&legs->scout, legs->field), false));
    return false;
}

/* Even beside an untyped match, since a typed one reads far better. */
static bool climb_typed(Legs *legs) {
    bool is_owed = scout_has_matched(&legs->scout);
    return is_promising(legs) &&
           climb(legs, true, is_owed ? RESCUE_PATIENCE : PATIENCE, is_owed && !has_match(legs) ? 2 : 1);
}

static bool climb_untyped(Legs *legs) {
    return scout_has_matched(&legs->scout) && !has_match(legs) && climb(legs, false, RESCUE_PATIENCE, 1);
}

/* The best choices of either kind may be just what the other lacks. */
static bool exchange_choices(Legs *legs) {
    int typed = nearest(legs->field, true), untyped = nearest(legs->field, false);
    if (typed < 0 || field_matches(legs->field, typed) || !is_promising(legs))
        return false;
    bool is_typed_nearer = untyped < 0 || field_is_nearer(legs->field, typed, untyped);
    enter(legs, with_types(legs, legs->field->entries.items[is_typed_nearer ? typed : untyped].chosen,
                           !is_typed_nearer));
    return false;
}

/* This candidate cannot win. If it beats those that can, polishing leaves the declarations that are in the
 * way. */
static bool defy_context(Legs *legs) {
    Field *field = legs->field;
    if (!scout_is_ahead(&legs->scout, field) || !scope_of(field->row.request.map))
        return false;
    Sites chosen = with_types(legs, scout_choices(&legs->scout, field), false);
    /* A lift that the function's own prototype cuts short has not met all the names. */
    for (int pass = 0; pass < 2; pass++) {
        arena_reset(field->scratch);
        Sites asked = row_attempt(&field->row, field->scratch, chosen, NULL)->lift.asked;
        EACH (i, asked)
            if (asked.items[i].variation == &defy_declaration)
                choices_set(field->row.keep, &chosen,
                            (Site){.variation = &defy_declaration, .at = asked.items[i].at, .option = 1});
    }
    enter(legs, chosen);
    return false;
}

bool legs_advance(Legs *legs) {
    static bool (*const order[])(Legs *) = {take_head_start,       scout,       type_scouts_winner,
                                            conform_scouts_winner, climb_typed, climb_untyped,
                                            exchange_choices,      defy_context};
    if (!order[legs->leg](legs)) {
        legs->leg++;
        legs->is_climbing = false;
    }
    return legs->leg < COUNT(order);
}

Legs *legs_new(Effort *effort) {
    Legs *legs = NEW(effort->field->row.keep, Legs);
    *legs = (Legs){.effort = effort, .field = effort->field};
    effort->has_scout = true;
    return legs;
}

void legs_free(Legs *legs) {
    if (legs->scout.search)
        lb_search_free(legs->scout.search);
}
