#include "rank/stand.h"

#include "object/function.h"
#include "rank/choices.h"

enum { MEETING_GAP = 7, LIKELIEST = 96, ORDINARY_ODDS = -48, UNDOUBTED_NOISE = 16, FULL_DOUBT = 80 };

/* How much of a distant move's harm hides a cure: little of one that shows in the instructions, most of
 * one that shows only in the registers. */
static const double hides_local = 0.04, hides_global = 0.75;
/* The weights are too sure of the moves that they have seldom seen do harm. */
static const double least_harm = 0.15;

static bool moves_meet(const Scene *scene, const Move *a, const Move *b) {
    return site_gap(&a->site, b->site.from, b->site.to) <= MEETING_GAP * scene->unit;
}

static void add_unshared(Arena *arena, Moves *moves, const Sites *own, const Sites *other) {
    EACH (i, *own) {
        const Site *twin = site_find(other, &own->items[i]);
        if (!twin || twin->option != own->items[i].option)
            PUSH(arena, *moves, (Move){own->items[i], false});
    }
}

/* On a detour, a move back to the best candidate would only lead round in a circle. */
static void add_prospect(Stand *stand, const Move *move, const Moves *detour) {
    Prospect prospect = {.probe = {.move = *move}, .fixed_odds = odds_prior(move->site.variation)};
    EACH (i, *detour) {
        if (detour->count == 1 && !site_compare(&detour->items[i].site, &move->site))
            return;
        prospect.is_near_detour |=
            !site_gap(&move->site, detour->items[i].site.from, detour->items[i].site.to);
    }
    prospect.probe.features = move_features(&stand->scene, move);
    prospect.fixed_count = prospect.probe.features.count;
    odds_add(&prospect.fixed_odds, stand->weights, move->site.variation, prospect.probe.features.items,
             prospect.fixed_count);
    prospect.probe.record = history_find(&stand->history, move, &prospect.probe.features);
    prospect.probe.surroundings = surroundings_of(&stand->scene, &stand->chosen, &move->site);
    prospect.is_local = !move->all_sites && has_shape_difference_around(&stand->scene, &move->site);
    PUSH(stand->arena, stand->prospects, prospect);
}

Stand stand_new(Field *field, Arena *arena) {
    return (Stand){.arena = arena,
                   .weights = weights_new(field->row.keep),
                   .history = {.arena = field->row.keep},
                   .random = field->row.request.seed};
}

void stand_on(Stand *stand, Field *field, int index, int best) {
    Arena *arena = stand->arena;
    arena_reset(arena);
    const Attempt *attempt = field_relift(field, index);
    uint32_t least = field->candidates.items[best].score.distance;
    stand->index = index;
    stand->score = field->candidates.items[index].score;
    stand->sites = sites_sorted(arena, &attempt->lift.asked);
    for (int i = stand->sites.count - 1; i >= 0; i--)
        if (!stand->sites.items[i].variation->promise && !stand->sites.items[i].option)
            REMOVE_AT(stand->sites, i);
    stand->scene = scene_of(arena, attempt, &stand->sites, &stand->score);
    stand->chosen = field->entries.items[index].chosen;
    stand->detour = index == best ? 0
                    : stand->score.code_hash == field->candidates.items[best].score.code_hash
                        ? 1
                        : 2 + magnitude((MAX(stand->score.distance, least) - least) / 8, 7);
    memset(&stand->likeliest, 0, sizeof stand->likeliest);
    Moves detour = {0}, moves = moves_from(arena, &stand->sites, stand->scene.reference->size);
    add_unshared(arena, &detour, &stand->chosen, &field->entries.items[best].chosen);
    add_unshared(arena, &detour, &field->entries.items[best].chosen, &stand->chosen);
    /* They are many and large, so the list is not left to grow. */
    stand->prospects.items = NEW_ARRAY(arena, Prospect, moves.count);
    stand->prospects.capacity = moves.count;
    stand->prospects.count = 0;
    EACH (i, moves)
        add_prospect(stand, &moves.items[i], &detour);
}

int stand_random(Stand *stand, int bound) {
    stand->random = stand->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((stand->random >> 33) % (uint64_t)bound);
}

static void weigh(Stand *stand, Prospect *prospect, int noise) {
    Features *features = &prospect->probe.features;
    const MoveRecord *record = prospect->probe.record;
    features->count = prospect->fixed_count;
    if (record->trials)
        features->items[features->count++] = tried_feature(record, prospect->probe.surroundings);
    else if (record->kin->trials)
        features->items[features->count++] = kin_feature(record);
    if (record->family->trials)
        features->items[features->count++] = FEATURE(FATIGUE, magnitude(record->family->trials, 7));
    if (stand->detour)
        features->items[features->count++] = FEATURE(DETOUR, stand->detour << 1 | prospect->is_near_detour);
    Odds odds = prospect->fixed_odds;
    if (features->count > prospect->fixed_count)
        odds_add(&odds, stand->weights, prospect->probe.move.site.variation,
                 features->items + prospect->fixed_count, features->count - prospect->fixed_count);
    /* Noise that stands for doubt also draws the odds toward those of an ordinary move. */
    odds.cure -= (odds.cure - ORDINARY_ODDS) * MAX(noise - UNDOUBTED_NOISE, 0) / FULL_DOUBT;
    prospect->probe.cure = chance(odds.cure + (noise ? stand_random(stand, noise) - noise / 2 : 0));
    prospect->probe.harm = chance(odds.harm) * (1 - prospect->probe.cure);
}

/* Keeps the list short and in order. */
static void shortlist(Stand *stand, Prospect *prospect) {
    if (stand->likeliest.count == LIKELIEST && LAST(stand->likeliest)->probe.cure >= prospect->probe.cure)
        return;
    if (stand->likeliest.count < LIKELIEST)
        PUSH(stand->arena, stand->likeliest, prospect);
    int place = stand->likeliest.count - 1;
    for (; place && stand->likeliest.items[place - 1]->probe.cure < prospect->probe.cure; place--)
        stand->likeliest.items[place] = stand->likeliest.items[place - 1];
    stand->likeliest.items[place] = prospect;
}

void stand_weigh(Stand *stand, int noise) {
    stand->likeliest.count = 0;
    EACH (i, stand->prospects) {
        Prospect *prospect = &stand->prospects.items[i];
        if (prospect->is_spent)
            continue;
        weigh(stand, prospect, noise);
        shortlist(stand, prospect);
    }
}

static double hiding(const Stand *stand, const Prospect *cure, const Prospect *other) {
    if (!site_compare(&cure->probe.move.site, &other->probe.move.site) || cure->probe.move.all_sites ||
        other->probe.move.all_sites)
        return 1;
    if (moves_meet(&stand->scene, &cure->probe.move, &other->probe.move))
        return is_unproven(cure->probe.record) ? 1 : MAX(other->probe.harm, least_harm);
    return MAX(other->probe.harm, least_harm) * (cure->is_local ? hides_local : hides_global);
}

/* A move joins if the cure that it may bring outweighs those that it may hide. */
Group stand_group(const Stand *stand, double least_gain) {
    Group group = {0};
    double worths[MAX_GROUP];
    for (int i = 0; i < stand->likeliest.count && group.count < MAX_GROUP; i++) {
        Prospect *prospect = stand->likeliest.items[i];
        double own = prospect->probe.cure, loss = 0, hidden[MAX_GROUP];
        for (int j = 0; j < group.count; j++) {
            own *= 1 - hiding(stand, prospect, group.items[j]);
            hidden[j] = worths[j] * hiding(stand, group.items[j], prospect);
            loss += hidden[j];
        }
        if (prospect->is_spent || (group.count && own - loss < least_gain * worths[0]))
            continue;
        for (int j = 0; j < group.count; j++)
            worths[j] -= hidden[j];
        worths[group.count] = own;
        group.items[group.count++] = prospect;
        group.worth += own - loss;
    }
    return group;
}
