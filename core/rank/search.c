/* The search: a climb from the primary, one batch at a time.
 *
 * Each round tries the likeliest untried moves from the current candidate, and all the moves that
 * helped in the last round at once. When single moves run out it tries seeded sets of them. A match is
 * then simplified: each choice is taken back in turn, and stays back if the text still matches.
 *
 * With a symbol map, the first round holds the primary without it. A climb that has kept the map for
 * half the budget tries its choices so far without it, and goes on from the best candidate that ignores it.
 */

#include "rank/moves.h"
#include "rank/registry.h"
#include "rank/row.h"

#include <xxhash.h>

enum {
    ROUND = 6,
    LIFTS_PER_CANDIDATE = 3, /* many moves repeat a text; this bounds the lifts that they waste */
    PAIR_POOL = 16
};

typedef struct {
    Sites chosen;
    Move move;
    bool is_single_move;
    uint64_t hash;
    int gotos, casts, lines;
    bool has_map;
} Origin;

struct LbSearch {
    Row row;
    Arena *scratch; /* one lift */
    Arena *stand;   /* the sites and moves of the current candidate */
    const Attempt *primary;
    LbStatus status;
    const char *reason;
    VEC(LbCandidate) candidates;
    VEC(Origin) origins;
    VEC(LbGateCount) gates;
    int scored; /* candidates before this one have their scores */
    int current, winner;
    Sites sites;
    Moves moves, helpful;
    int next_move;
    History history;
    uint32_t lifts;
    uint64_t random;
    enum { MAP_KEPT, MAP_ENDING, MAP_ENDED } map_stage;
};

static Sites taken_options(Arena *arena, const Sites *asked) {
    Sites taken = {0};
    EACH (i, *asked)
        if (asked->items[i].option)
            PUSH(arena, taken, asked->items[i]);
    return sites_distinct(arena, &taken);
}

static bool holds_guess(const Sites *chosen) {
    EACH (i, *chosen)
        if (is_guess(chosen->items[i].variation))
            return true;
    return false;
}

/* False if the text was seen before. */
static bool add_candidate(LbSearch *search, const Attempt *attempt, const Move *move) {
    Arena *keep = search->row.keep;
    const Printed *printed = &attempt->pipeline.printed;
    Origin origin = {.hash = XXH3_64bits(printed->text, strlen(printed->text)),
                     .gotos = printed->gotos,
                     .casts = printed->casts,
                     .lines = printed->lines,
                     .has_map = attempt->lift.map != NULL,
                     .is_single_move = move != NULL};
    EACH (i, search->origins)
        if (search->origins.items[i].hash == origin.hash)
            return false;
    origin.chosen = taken_options(keep, &attempt->lift.asked);
    if (move)
        origin.move = *move;
    PUSH(keep, search->origins, origin);
    PUSH(keep, search->candidates,
         (LbCandidate){.text = arena_string(keep, printed->text),
                       .variations = sites_describe(keep, &origin.chosen),
                       .is_guess = holds_guess(&origin.chosen)});
    return true;
}

static void take_census(LbSearch *search) {
    const Lift *lift = &search->primary->lift;
    EACH (t, lift->census) {
        const TableCount *count = &lift->census.items[t];
        for (int g = 0; g <= count->table->count; g++) {
            bool admits = g == count->table->count;
            LbGateCount entry = {count->table->name, admits ? "ADMIT" : count->table->gates[g].id,
                                 count->sites[g], admits ? 0 : count->shadowed[g]};
            if (entry.sites || entry.shadowed)
                PUSH(search->row.keep, search->gates, entry);
        }
    }
}

LbSearch *lb_search_start(const LbRequest *request) {
    Arena *keep = lb_arena_new();
    LbSearch *search = NEW(keep, LbSearch);
    search->row = (Row){.request = *request, .keep = keep};
    search->scratch = lb_arena_new();
    search->stand = lb_arena_new();
    search->random = 1;
    search->current = -1;
    search->primary = row_attempt(&search->row, keep, (Sites){0}, NULL);
    search->status = search->primary->lift.status;
    search->reason = search->primary->lift.reason;
    take_census(search);
    if (search->status == LB_LIFTED)
        add_candidate(search, search->primary, NULL);
    return search;
}

void lb_search_free(LbSearch *search) {
    lb_arena_free(search->scratch);
    lb_arena_free(search->stand);
    lb_arena_free(search->row.keep);
}

static const Attempt *attempt_with(LbSearch *search, Sites chosen, const char *stage) {
    search->lifts++;
    const Attempt *attempt = row_attempt(&search->row, search->scratch, chosen, stage);
    if (attempt->lift.status == LB_BROKEN && search->row.request.check_ir) {
        search->status = LB_BROKEN;
        search->reason = arena_string(search->row.keep, attempt->lift.reason);
    }
    return attempt;
}

static bool is_more_readable(const Origin *a, const Origin *b) {
    if (a->gotos != b->gotos)
        return a->gotos < b->gotos;
    if (a->has_map != b->has_map)
        return a->has_map;
    if (a->casts != b->casts)
        return a->casts < b->casts;
    return a->lines != b->lines ? a->lines < b->lines : a->chosen.count < b->chosen.count;
}

static bool has_matched(const LbSearch *search) {
    const LbScore *best = &search->candidates.items[search->winner].score;
    return best->compiled && best->score == 0;
}

/* After a match, a new choice has to remove a goto. */
static bool is_worth_compiling(const LbSearch *search, const Move *move, const Attempt *attempt) {
    const Printed *printed = &attempt->pipeline.printed;
    Origin origin = {.gotos = printed->gotos,
                     .casts = printed->casts,
                     .lines = printed->lines,
                     .has_map = attempt->lift.map != NULL};
    const Origin *winner = &search->origins.items[search->winner];
    return !has_matched(search) ||
           (move->site.option ? origin.gotos < winner->gotos : is_more_readable(&origin, winner));
}

static void try_moves(LbSearch *search, const Move *moves, int count) {
    arena_reset(search->scratch);
    Sites chosen = taken_options(search->scratch, &search->sites);
    for (int i = 0; i < count; i++)
        move_apply(search->scratch, &chosen, &moves[i], &search->sites);
    const Attempt *attempt = attempt_with(search, chosen, NULL);
    bool is_new = attempt->lift.status == LB_LIFTED && is_worth_compiling(search, moves, attempt) &&
                  add_candidate(search, attempt, count == 1 ? moves : NULL);
    if (!is_new && count == 1)
        history_record(search->row.keep, &search->history, moves, MOVE_NO_TEXT);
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
    return MAX((uint32_t)search->candidates.count, search->lifts / LIFTS_PER_CANDIDATE);
}

static bool can_go_on(const LbSearch *search) {
    bool has_move = has_matched(search) ? search->next_move < search->moves.count : search->moves.count > 0;
    return search->status == LB_LIFTED && has_move && budget_spent(search) < search->row.request.budget;
}

static void try_without_map(LbSearch *search) {
    EACH (i, search->moves)
        if (search->moves.items[i].site.variation == &ignore_map && can_go_on(search))
            try_moves(search, &search->moves.items[i], 1);
}

static void fill_round(LbSearch *search) {
    if (search->scored == 1 || search->map_stage == MAP_ENDING)
        try_without_map(search);
    if (search->helpful.count && can_go_on(search))
        try_moves(search, search->helpful.items, search->helpful.count);
    search->helpful.count = 0;
    while (search->candidates.count - search->scored < ROUND && can_go_on(search)) {
        if (search->next_move < search->moves.count)
            try_moves(search, &search->moves.items[search->next_move++], 1);
        else
            try_random_moves(search);
    }
}

size_t lb_search_propose(LbSearch *search, const LbCandidate **candidates) {
    if (search->scored && search->scored == search->candidates.count)
        fill_round(search);
    if (search->status != LB_LIFTED)
        return 0;
    *candidates = search->candidates.items + search->scored;
    return (size_t)(search->candidates.count - search->scored);
}

static uint64_t distance_of(const LbSearch *search, int index) {
    const LbScore *score = &search->candidates.items[index].score;
    return score->compiled ? (uint64_t)score->distance + (score->score > 0) : UINT64_MAX;
}

static bool is_nearer(const LbSearch *search, int a, int b) {
    if (distance_of(search, a) != distance_of(search, b))
        return distance_of(search, a) < distance_of(search, b);
    return is_more_readable(&search->origins.items[a], &search->origins.items[b]);
}

static bool rests_on_guess(const LbSearch *search, int index) {
    const LbCandidate *candidate = &search->candidates.items[index];
    return candidate->is_guess && (!candidate->score.compiled || candidate->score.score > 0);
}

static bool scores_better(const LbSearch *search, int a, int b) {
    const LbScore *x = &search->candidates.items[a].score, *y = &search->candidates.items[b].score;
    if (x->compiled != y->compiled)
        return x->compiled;
    if (x->score != y->score)
        return x->score < y->score;
    return is_more_readable(&search->origins.items[a], &search->origins.items[b]);
}

static void stand_on(LbSearch *search, int index) {
    search->current = index;
    search->next_move = 0;
    search->moves.count = 0;
    const LbScore *score = &search->candidates.items[index].score;
    if (search->row.request.budget < 2 || (has_matched(search) && !index && !search->origins.items[0].gotos))
        return;
    arena_reset(search->scratch);
    arena_reset(search->stand);
    const Attempt *attempt =
        index ? attempt_with(search, search->origins.items[index].chosen, NULL) : search->primary;
    search->sites = sites_distinct(search->stand, &attempt->lift.asked);
    search->moves =
        has_matched(search)
            ? moves_to_simplify(search->stand, &search->sites, search->origins.items[index].gotos > 0)
            : moves_from(search->stand, &search->sites, score, &search->row.request, &search->history);
    if (has_matched(search))
        search->helpful.count = 0;
}

static void judge_move(LbSearch *search, int index, int nearest) {
    const Origin *origin = &search->origins.items[index];
    if (!origin->is_single_move)
        return;
    uint64_t before = distance_of(search, search->current), after = distance_of(search, index);
    Verdict verdict = after < before ? MOVE_BETTER : after == before ? MOVE_LEVEL : MOVE_WORSE;
    history_record(search->row.keep, &search->history, &origin->move, verdict);
    if (verdict == MOVE_BETTER && index != nearest)
        PUSH(search->row.keep, search->helpful, origin->move);
}

static int nearest_without_map(LbSearch *search, int nearest) {
    if (!search->row.request.map || search->map_stage == MAP_ENDED ||
        budget_spent(search) < search->row.request.budget / 2 || has_matched(search))
        return nearest;
    if (search->map_stage == MAP_KEPT && search->origins.items[nearest].has_map) {
        search->map_stage = MAP_ENDING;
        return nearest;
    }
    search->map_stage = MAP_ENDED;
    int best = -1;
    EACH (i, search->origins)
        if (!search->origins.items[i].has_map && (best < 0 || is_nearer(search, i, best)))
            best = i;
    if (best < 0 || best == nearest)
        return nearest;
    search->helpful.count = 0;
    return best;
}

void lb_search_accept(LbSearch *search, const LbScore *scores) {
    int first = search->scored, nearest = MAX(search->current, 0);
    for (int i = first; i < search->candidates.count; i++) {
        search->candidates.items[i].score = scores[i - first];
        nearest = is_nearer(search, i, nearest) ? i : nearest;
        search->winner =
            scores_better(search, i, search->winner) && !rests_on_guess(search, i) ? i : search->winner;
    }
    for (int i = first; i < search->candidates.count; i++)
        judge_move(search, i, nearest);
    search->scored = search->candidates.count;
    nearest = nearest_without_map(search, nearest);
    if (nearest != search->current)
        stand_on(search, nearest);
}

LbStatus lb_search_status(const LbSearch *search, const char **reason) {
    if (reason)
        *reason = search->reason;
    return search->status;
}

const LbCandidate *lb_search_winner(const LbSearch *search) {
    return search->candidates.count ? &search->candidates.items[search->winner] : NULL;
}

size_t lb_search_tried(const LbSearch *search, const LbCandidate **candidates) {
    *candidates = search->candidates.items;
    return (size_t)MAX(search->scored, MIN(search->candidates.count, 1));
}

size_t lb_search_gates(const LbSearch *search, const LbGateCount **counts) {
    *counts = search->gates.items;
    return (size_t)search->gates.count;
}

static const Pipeline *pipeline_with_calls(LbSearch *search, const char *variations) {
    for (int i = 1; i < search->candidates.count; i++) {
        if (strcmp(search->candidates.items[i].variations, variations) != 0)
            continue;
        arena_reset(search->scratch);
        return &row_attempt(&search->row, search->scratch, search->origins.items[i].chosen, "calls")
                    ->pipeline;
    }
    return &search->primary->pipeline;
}

size_t lb_search_calls(LbSearch *search, const char *variations, const LbCall **calls, const LbCall **self) {
    const Pipeline *pipeline = pipeline_with_calls(search, variations);
    *calls = pipeline->calls.items;
    *self = pipeline->calls.count ? &LAST(pipeline->calls) : NULL;
    return (size_t)MAX(pipeline->calls.count - 1, 0);
}

const char *lb_search_dump(LbSearch *search, const char *stage) {
    Sites chosen = search->origins.count ? search->origins.items[search->winner].chosen : (Sites){0};
    arena_reset(search->scratch);
    const char *dump = row_attempt(&search->row, search->scratch, chosen, stage)->pipeline.dump;
    return dump ? arena_string(search->row.keep, dump) : NULL;
}
