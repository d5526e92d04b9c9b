/* The search: a climb from the primary, one batch at a time.
 *
 * Each round tries the likeliest untried moves from the current candidate, and all the moves that
 * helped in the last round at once. When single moves run out it tries seeded sets of them. A match is
 * then simplified: each choice is taken back in turn, and stays back if the text still matches.
 *
 * With a symbol map, the first round holds the primary without it. A climb that has kept the map for
 * half the budget tries its choices so far without it, and goes on from the best candidate that ignores it.
 */

#include "rank/choices.h"
#include "rank/field.h"
#include "rank/moves.h"
#include "rank/result.h"

enum {
    ROUND = 6,
    LIFTS_PER_CANDIDATE = 3, /* many moves repeat a text; this bounds the lifts that they waste */
    PAIR_POOL = 16
};

typedef struct {
    Move move;
    bool is_single_move;
} Origin;

struct LbSearch {
    Field field;
    Arena *stand; /* the sites and moves of the current candidate */
    const Attempt *primary;
    const LbResult *census;
    LbStatus status;
    const char *reason, *lost_choices;
    VEC(Origin) origins;
    int current;
    Sites sites;
    Moves moves, helpful;
    int next_move;
    History history;
    uint64_t random;
    enum { MAP_KEPT, MAP_ENDING, MAP_ENDED } map_stage;
};

/* False if the text was seen before. */
static bool add_candidate(LbSearch *search, const Attempt *attempt, const Move *move) {
    if (field_find(&search->field, attempt) >= 0)
        return false;
    field_enter(&search->field, attempt);
    PUSH(search->field.row.keep, search->origins, move ? (Origin){*move, true} : (Origin){0});
    return true;
}

static const char *first_lost(Arena *arena, const Sites *wanted, const Sites *taken) {
    EACH (i, *wanted)
        if (!site_find(taken, &wanted->items[i]))
            return arena_format(arena, "the function has no choice %s",
                                choices_name(arena, &(Sites){&wanted->items[i], 1, 1}));
    return NULL;
}

static void replay(LbSearch *search, const char *name) {
    Arena *keep = search->field.row.keep;
    Sites wanted = {0};
    search->lost_choices = choices_read(keep, name, &wanted);
    const Attempt *attempt = wanted.count ? field_lift(&search->field, wanted) : search->primary;
    add_candidate(search, attempt ? attempt : search->primary, NULL);
    if (!search->lost_choices)
        search->lost_choices = attempt ? first_lost(keep, &wanted, &search->field.entries.items[0].chosen)
                                       : "these choices together give no C";
}

LbSearch *lb_search_start(const LbRequest *request) {
    Arena *keep = lb_arena_new();
    LbSearch *search = NEW(keep, LbSearch);
    search->field = (Field){.row = {.request = *request, .keep = keep}, .scratch = lb_arena_new()};
    search->stand = lb_arena_new();
    search->random = 1 + request->seed;
    search->current = -1;
    search->primary = row_attempt(&search->field.row, keep, (Sites){0}, "");
    search->status = search->primary->lift.status;
    search->reason = search->primary->lift.reason;
    search->census = result_of(keep, search->primary);
    if (search->status == LB_LIFTED)
        replay(search, request->choices ? request->choices : "");
    return search;
}

void lb_search_free(LbSearch *search) {
    lb_arena_free(search->field.scratch);
    lb_arena_free(search->stand);
    lb_arena_free(search->field.row.keep);
}

static bool has_matched(const LbSearch *search) {
    return field_matches(&search->field, search->field.winner);
}

/* After a match, a new choice has to remove a goto. */
static bool is_worth_compiling(const LbSearch *search, const Move *move, const Attempt *attempt) {
    Entry entry = entry_of(search->stand, attempt);
    const Entry *winner = &search->field.entries.items[search->field.winner];
    return !has_matched(search) ||
           (move->site.option ? entry.gotos < winner->gotos : is_more_readable(&entry, winner));
}

static void try_moves(LbSearch *search, const Move *moves, int count) {
    Sites chosen = sites_taken(search->stand, &search->sites);
    for (int i = 0; i < count; i++)
        move_apply(search->stand, &chosen, &moves[i], &search->sites);
    const Attempt *attempt = field_lift(&search->field, chosen);
    bool is_new = attempt && is_worth_compiling(search, moves, attempt) &&
                  add_candidate(search, attempt, count == 1 ? moves : NULL);
    if (!is_new && count == 1)
        history_record(search->field.row.keep, &search->history, moves, MOVE_NO_TEXT);
}

static int random_below(LbSearch *search, int bound) {
    search->random = search->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((search->random >> 33) % (uint64_t)bound);
}

/* The pool widens with each set that is drawn from it. */
static void try_random_moves(LbSearch *search) {
    Move moves[3];
    int count = 2 + (random_below(search, 4) == 0),
        pool = PAIR_POOL + search->next_move++ - search->moves.count;
    for (int i = 0; i < count; i++)
        moves[i] = search->moves.items[random_below(search, MIN(search->moves.count, pool))];
    try_moves(search, moves, count);
}

static uint32_t budget_spent(const LbSearch *search) {
    return MAX((uint32_t)search->field.candidates.count, search->field.lifts / LIFTS_PER_CANDIDATE);
}

static bool can_go_on(const LbSearch *search) {
    bool has_move = has_matched(search) ? search->next_move < search->moves.count : search->moves.count > 0;
    return search->status == LB_LIFTED && has_move && budget_spent(search) < search->field.row.request.budget;
}

static void try_without_map(LbSearch *search) {
    EACH (i, search->moves)
        if (search->moves.items[i].site.variation == &ignore_map && can_go_on(search))
            try_moves(search, &search->moves.items[i], 1);
}

static void fill_round(LbSearch *search) {
    if (search->field.scored == 1 && can_go_on(search))
        add_candidate(search, search->primary, NULL);
    if (search->field.scored == 1 || search->map_stage == MAP_ENDING)
        try_without_map(search);
    if (search->helpful.count && can_go_on(search))
        try_moves(search, search->helpful.items, search->helpful.count);
    search->helpful.count = 0;
    while (search->field.candidates.count - search->field.scored < ROUND && can_go_on(search)) {
        if (search->next_move < search->moves.count)
            try_moves(search, &search->moves.items[search->next_move++], 1);
        else
            try_random_moves(search);
    }
}

size_t lb_search_propose(LbSearch *search, const LbCandidate **candidates) {
    if (search->field.scored && search->field.scored == search->field.candidates.count)
        fill_round(search);
    if (search->status != LB_LIFTED)
        return 0;
    *candidates = search->field.candidates.items + search->field.scored;
    return (size_t)(search->field.candidates.count - search->field.scored);
}

static uint64_t distance_of(const LbSearch *search, int index) {
    const LbScore *score = &search->field.candidates.items[index].score;
    return score->compiled ? (uint64_t)score->distance + (score->score > 0) : UINT64_MAX;
}

static bool is_nearer(const LbSearch *search, int a, int b) {
    if (distance_of(search, a) != distance_of(search, b))
        return distance_of(search, a) < distance_of(search, b);
    return is_more_readable(&search->field.entries.items[a], &search->field.entries.items[b]);
}

static void stand_on(LbSearch *search, int index) {
    search->current = index;
    search->next_move = 0;
    search->moves.count = 0;
    const Entry *entry = &search->field.entries.items[index];
    const LbRequest *request = &search->field.row.request;
    if (request->budget < 2 || (has_matched(search) && !index && (!entry->gotos || request->choices)))
        return;
    arena_reset(search->stand);
    const Attempt *attempt =
        entry->chosen.count ? field_lift(&search->field, entry->chosen) : search->primary;
    search->sites = sites_sorted(search->stand, &attempt->lift.asked);
    search->moves = has_matched(search)
                        ? moves_to_simplify(search->stand, &search->sites, entry->gotos > 0)
                        : moves_from(search->stand, &search->sites,
                                     &search->field.candidates.items[index].score, request, &search->history);
    if (has_matched(search))
        search->helpful.count = 0;
}

static void judge_move(LbSearch *search, int index, int nearest) {
    const Origin *origin = &search->origins.items[index];
    if (!origin->is_single_move)
        return;
    uint64_t before = distance_of(search, search->current), after = distance_of(search, index);
    Verdict verdict = after < before ? MOVE_BETTER : after == before ? MOVE_LEVEL : MOVE_WORSE;
    history_record(search->field.row.keep, &search->history, &origin->move, verdict);
    if (verdict == MOVE_BETTER && index != nearest)
        PUSH(search->field.row.keep, search->helpful, origin->move);
}

static int nearest_without_map(LbSearch *search, int nearest) {
    if (!search->field.row.request.map || search->map_stage == MAP_ENDED ||
        budget_spent(search) < search->field.row.request.budget / 2 || has_matched(search))
        return nearest;
    if (search->map_stage == MAP_KEPT && search->field.entries.items[nearest].has_map) {
        search->map_stage = MAP_ENDING;
        return nearest;
    }
    search->map_stage = MAP_ENDED;
    int best = -1;
    EACH (i, search->origins)
        if (!search->field.entries.items[i].has_map && (best < 0 || is_nearer(search, i, best)))
            best = i;
    if (best < 0 || best == nearest)
        return nearest;
    search->helpful.count = 0;
    return best;
}

void lb_search_accept(LbSearch *search, const LbScore *scores) {
    int first = search->field.scored, nearest = MAX(search->current, 0);
    field_score(&search->field, scores);
    for (int i = first; i < search->field.candidates.count; i++)
        nearest = is_nearer(search, i, nearest) ? i : nearest;
    for (int i = first; i < search->field.candidates.count; i++)
        judge_move(search, i, nearest);
    nearest = nearest_without_map(search, nearest);
    if (nearest != search->current)
        stand_on(search, nearest);
}

LbStatus lb_search_status(const LbSearch *search, const char **reason) {
    if (reason)
        *reason = search->reason;
    return search->status;
}

const char *lb_search_lost_choices(const LbSearch *search) {
    return search->lost_choices;
}

size_t lb_search_bugs(const LbSearch *search, const char **first) {
    if (first)
        *first = search->field.first_bug;
    return search->field.bugs;
}

const LbCandidate *lb_search_winner(const LbSearch *search) {
    return search->status == LB_LIFTED ? &search->field.candidates.items[search->field.winner] : NULL;
}

void lb_search_refuse_winner(LbSearch *search) {
    field_refuse_winner(&search->field);
    if (search->field.winner >= 0)
        return;
    search->status = LB_DECLINED;
    search->reason = "every candidate does something else than the reference";
}

size_t lb_search_tried(const LbSearch *search, const LbCandidate **candidates) {
    *candidates = search->field.candidates.items;
    return (size_t)MAX(search->field.scored, MIN(search->field.candidates.count, 1));
}

size_t lb_search_gates(const LbSearch *search, const LbGateCount **counts) {
    *counts = search->census->gates;
    return search->census->gate_count;
}

const LbResult *lb_search_result(LbSearch *search, const LbCandidate *candidate) {
    Row *row = &search->field.row;
    Sites chosen = search->field.entries.items[candidate - search->field.candidates.items].chosen;
    LbResult *result =
        result_of(row->keep, chosen.count ? row_attempt(row, row->keep, chosen, "") : search->primary);
    result->candidate = *candidate;
    return result;
}

size_t lb_search_calls(LbSearch *search, const char *variations, const LbCall **calls, const LbCall **self) {
    const LbResult *result = search->census;
    EACH (i, search->field.candidates)
        if (strcmp(search->field.candidates.items[i].variations, variations) == 0)
            result = lb_search_result(search, &search->field.candidates.items[i]);
    *calls = result->calls;
    *self = result->call_count ? &result->calls[result->call_count - 1] : NULL;
    return result->call_count - (result->call_count > 0);
}

const char *lb_search_dump(LbSearch *search, const char *stage) {
    Sites chosen =
        search->status == LB_LIFTED ? search->field.entries.items[search->field.winner].chosen : (Sites){0};
    arena_reset(search->field.scratch);
    const char *dump = row_attempt(&search->field.row, search->field.scratch, chosen, stage)->pipeline.dump;
    return dump ? arena_string(search->field.row.keep, dump) : NULL;
}
