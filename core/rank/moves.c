#include "rank/moves.h"

#include "object/function.h"
#include "rank/choices.h"
#include "rank/registry.h"

#include <stdlib.h>

/* How far from a differing instruction a site still counts as near, in bytes. */
enum { NEAR = 6, NEARBY = 24 };

static bool same_site(const Site *a, const Site *b) {
    return a->at == b->at && a->variation == b->variation && a->part == b->part;
}

static void take_option(Arena *arena, Sites *chosen, Site site, int option) {
    site.option = option;
    choices_set(arena, chosen, site);
}

void move_apply(Arena *arena, Sites *chosen, const Move *move, const Sites *sites) {
    if (!move->all_sites) {
        take_option(arena, chosen, move->site, move->site.option);
        return;
    }
    EACH (i, *sites)
        if (sites->items[i].variation == move->site.variation)
            take_option(arena, chosen, sites->items[i], move->site.option);
}

static Trial *trial_of(const History *history, const Move *move) {
    EACH (i, *history) {
        const Move *old = &history->items[i].move;
        if (old->site.variation == move->site.variation && old->all_sites == move->all_sites &&
            old->site.option == move->site.option && (move->all_sites || same_site(&old->site, &move->site)))
            return &history->items[i];
    }
    return NULL;
}

void history_record(Arena *arena, History *history, const Move *move, Verdict verdict) {
    Trial *trial = trial_of(history, move);
    if (trial)
        *trial = (Trial){*move, verdict, trial->trials + 1};
    else
        PUSH(arena, *history, (Trial){*move, verdict, 1});
}

typedef struct {
    uint32_t code_size;
    bool details_matter;
    int shape_before[LB_SCORE_ZONES + 1], operands_before[LB_SCORE_ZONES + 1];
} Differences;

static void count_zones(const uint8_t *zones, int *before) {
    for (int zone = 0; zone < LB_SCORE_ZONES; zone++)
        before[zone + 1] = before[zone] + (zones[zone / 8] >> zone % 8 & 1);
}

static bool touches(const Differences *differences, const int *before, uint32_t from, uint32_t to,
                    uint32_t margin) {
    uint64_t first = (uint64_t)(from > margin ? from - margin : 0) * LB_SCORE_ZONES / differences->code_size;
    uint64_t last = (uint64_t)(to + margin) * LB_SCORE_ZONES / differences->code_size;
    return before[MIN(last + 1, LB_SCORE_ZONES)] > before[MIN(first, LB_SCORE_ZONES)];
}

/* A difference in shape has its cause close by. One in registers may have it anywhere. */
static int closeness(const Differences *differences, const Site *site) {
    const int *shape = differences->shape_before, *operands = differences->operands_before;
    if (touches(differences, shape, site->at, site->at, NEAR))
        return 40;
    if (touches(differences, shape, site->from, site->to, NEAR))
        return 24;
    if (touches(differences, operands, site->at, site->at, 2))
        return 16;
    if (touches(differences, operands, site->from, site->to, NEAR) ||
        touches(differences, shape, site->from, site->to, NEARBY))
        return 9;
    return 2;
}

static int nearness(const Differences *differences, const Site *site) {
    return closeness(differences, site) *
           (differences->details_matter || !is_detail(site->variation) ? 6 : 1);
}

static void add_move(Arena *arena, Moves *moves, Move move, const History *history) {
    const Trial *trial = trial_of(history, &move);
    move.priority *= move.site.variation->promise * 64 / MAX(move.site.option, 1);
    if (trial && trial->verdict != MOVE_BETTER)
        move.priority /= (trial->verdict == MOVE_WORSE ? 8 : 12) * trial->trials;
    if (move.site.option == 0)
        move.priority /= 6;
    PUSH(arena, *moves, move);
}

/* Offered once for a variation, at its first site, if it has more that are near a difference. */
static void add_all_sites(Arena *arena, Moves *moves, const Sites *sites, int first,
                          const Differences *differences, const History *history) {
    const Site *site = &sites->items[first];
    int count = 0, total = 0;
    EACH (i, *sites) {
        if (sites->items[i].variation != site->variation)
            continue;
        if (i < first)
            return;
        count++;
        total += nearness(differences, &sites->items[i]);
    }
    Move move = {*site, true, total / MAX(count, 1) / 2};
    move.site.option = 1;
    if (count > 1)
        add_move(arena, moves, move, history);
}

static int by_priority(const void *left, const void *right) {
    const Move *a = left, *b = right;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    if (a->site.at != b->site.at)
        return a->site.at < b->site.at ? -1 : 1;
    if (a->site.variation != b->site.variation)
        return strcmp(a->site.variation->name, b->site.variation->name);
    if (a->site.part != b->site.part)
        return a->site.part < b->site.part ? -1 : 1;
    return a->site.option != b->site.option ? a->site.option - b->site.option : a->all_sites - b->all_sites;
}

Moves moves_from(Arena *arena, const Sites *sites, const LbScore *score, const LbRequest *request,
                 const History *history) {
    Differences differences = {.code_size = MAX(request->function->size, 1),
                               .details_matter = request->behaviours.holds[BEHAVIOUR_KEEPS_EXPRESSIONS]};
    Moves moves = {0};
    count_zones(score->shape_zones, differences.shape_before);
    count_zones(score->operand_zones, differences.operands_before);
    EACH (i, *sites) {
        Move move = {sites->items[i], false, nearness(&differences, &sites->items[i])};
        for (move.site.option = 0; move.site.option < move.site.options; move.site.option++)
            if (move.site.option != sites->items[i].option)
                add_move(arena, &moves, move, history);
        add_all_sites(arena, &moves, sites, i, &differences, history);
    }
    if (moves.count)
        qsort(moves.items, (size_t)moves.count, sizeof(Move), by_priority);
    return moves;
}

Moves moves_to_simplify(Arena *arena, const Sites *sites, bool has_goto) {
    Moves moves = {0};
    EACH (i, *sites) {
        Move move = {.site = sites->items[i]};
        bool is_taken = move.site.option;
        move.site.option = !is_taken;
        if (is_taken || has_goto)
            PUSH(arena, moves, move);
    }
    return moves;
}
