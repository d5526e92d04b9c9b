#include "rank/climb.h"

#include "rank/choices.h"

/* What a detour to a candidate as near as the best is expected to bring, until it has been looked at. */
static const double detour_promise = 0.03;

enum {
    STALL = 10,
    FEW_CHOICES = 6,
    DROPS_ONE_IN = 4,
    DETOUR_HALF = 40,
    SLOW_DOUBT = 16,
    LONG_STALL = 40,
    SEED_NOISE = 12,
    MOST_NOISE = 56,
    MOST_TRIALS = 40
};

static const LbScore *score_of(const Climb *climb, int step) {
    return &climb->field->candidates.items[climb->steps.items[step].index].score;
}

int climb_best(const Climb *climb) {
    return climb->steps.items[climb->record].index;
}

Climb *climb_new(Field *field, int start, Arena *stand_arena) {
    Arena *keep = field->row.keep;
    Climb *climb = NEW(keep, Climb);
    *climb = (Climb){.field = field, .judged = 1, .standing = -1};
    climb->stand = stand_new(field, stand_arena);
    PUSH(keep, climb->steps, (Try){.index = start, .promise = 1});
    return climb;
}

/* ---- Judging ---- */

static void judge_step(Climb *climb, Try *step, const LbScore *score) {
    credit_probes(climb->stand.arena, &climb->stand.scene, score, step->probes, step->probe_count);
    for (int i = 0; i < step->probe_count; i++)
        history_note(&step->probes[i]);
}

static bool repeats_code(const Climb *climb, int step) {
    for (int i = 0; i < step; i++)
        if (score_of(climb, i)->code_hash == score_of(climb, step)->code_hash)
            return true;
    return false;
}

/* A candidate with the best one's code is worth a look too, since its choices open other sites. */
static double first_promise(const Climb *climb, int step) {
    const LbScore *score = score_of(climb, step), *best = score_of(climb, climb->best);
    if (!score->compiled)
        return 0;
    double gap = (double)(score->distance - MIN(best->distance, score->distance)) / DETOUR_HALF;
    double novelty = !repeats_code(climb, step) ? 1 : score->code_hash == best->code_hash ? 0.3 : 0.05;
    return detour_promise * novelty / (1 + gap) /
           (1 + 0.3 * MAX(climb->steps.items[step].probe_count - 1, 0));
}

static bool meets_a_cure(const Climb *climb, const Probe *probe) {
    EACH (i, climb->cures)
        if (!site_compare(&climb->cures.items[i].site, &probe->move.site) ||
            climb->cures.items[i].all_sites || probe->move.all_sites ||
            !site_gap(&climb->cures.items[i].site, probe->move.site.at, probe->move.site.at))
            return true;
    return false;
}

static int gain_of(const Try *step) {
    int gain = 0;
    for (const Probe *probe = step->probes; probe < step->probes + step->probe_count; probe++)
        gain = MAX(gain, -probe->change);
    return gain;
}

/* Two candidates may cure one difference in two ways. The greater gain has first pick. */
static void gather_cures(Climb *climb, int first) {
    Arena *arena = climb->stand.arena;
    bool *is_taken = NEW_ARRAY(arena, bool, climb->steps.count - first);
    for (;;) {
        int top = -1;
        for (int i = first; i < climb->steps.count; i++)
            if (!is_taken[i - first] &&
                gain_of(&climb->steps.items[i]) > (top < 0 ? 0 : gain_of(&climb->steps.items[top])))
                top = i;
        if (top < 0)
            return;
        is_taken[top - first] = true;
        const Try *step = &climb->steps.items[top];
        Moves own = {0};
        for (const Probe *probe = step->probes; probe < step->probes + step->probe_count; probe++)
            if (probe->verdict == VERDICT_BETTER && !meets_a_cure(climb, probe))
                PUSH(arena, own, probe->move);
        EACH (i, own)
            PUSH(arena, climb->cures, own.items[i]);
    }
}

static bool improves_on(const Climb *climb, int step, int other) {
    return !score_of(climb, other)->compiled ||
           score_of(climb, step)->distance < score_of(climb, other)->distance;
}

static void take_as_best(Climb *climb, int step) {
    const Try *steps = climb->steps.items;
    climb->steps.items[step].is_gain = improves_on(climb, step, climb->best);
    climb->last_progress = steps[step].is_gain ? climb->steps.count : climb->last_progress;
    climb->last_gain = improves_on(climb, step, climb->record) ? climb->steps.count : climb->last_gain;
    climb->record =
        field_is_nearer(climb->field, steps[step].index, steps[climb->record].index) ? step : climb->record;
    climb->best = step;
    climb->standing = -1;
    for (int i = 0; i < climb->judged; i++)
        if (steps[i].promise > 0)
            climb->steps.items[i].promise = MIN(steps[i].promise, first_promise(climb, i) / 2);
}

static void start_from(Climb *climb, int step) {
    EACH (i, climb->steps)
        climb->steps.items[i].promise = i == step;
    take_as_best(climb, step);
    climb->last_progress = climb->judged = climb->steps.count;
}

void climb_judge(Climb *climb) {
    if (LAST(climb->steps).is_fresh_start) {
        start_from(climb, climb->steps.count - 1);
        return;
    }
    int first = climb->judged, best = climb->best;
    for (int i = first; i < climb->steps.count; i++) {
        judge_step(climb, &climb->steps.items[i], score_of(climb, i));
        best = field_is_nearer(climb->field, climb->steps.items[i].index, climb->steps.items[best].index)
                   ? i
                   : best;
    }
    if (!climb->stand.detour || best != climb->best)
        gather_cures(climb, first);
    if (best != climb->best)
        take_as_best(climb, best);
    for (; climb->judged < climb->steps.count; climb->judged++)
        climb->steps.items[climb->judged].promise =
            climb->judged == best ? 1 : first_promise(climb, climb->judged);
}

/* ---- Proposing ---- */

/* Moves that give no C, or a text that was tried before, are judged at once. */
static void try_group(Climb *climb, const Group *group) {
    Field *field = climb->field;
    Move moves[MAX_GROUP];
    Try step = {.probes = NEW_ARRAY(field->row.keep, Probe, group->count),
                .probe_count = group->count,
                .is_detour = climb->stand.detour > 0};
    for (int i = 0; i < group->count; i++) {
        step.probes[i] = group->items[i]->probe;
        moves[i] = step.probes[i].move;
        group->items[i]->is_spent = true;
    }
    const Attempt *attempt =
        field_lift(field, moves_apply(climb->stand.arena, &climb->stand.sites, moves, group->count));
    int known = attempt ? field_find(field, attempt) : -1;
    if (attempt && known < 0) {
        step.index = field_enter(field, attempt);
        PUSH(field->row.keep, climb->steps, step);
    } else if (known < field->scored) {
        judge_step(climb, &step, attempt ? &field->candidates.items[known].score : &(LbScore){0});
        PUSH(field->row.keep, climb->repeats, step);
    }
}

/* The cures of a round without the moves that came with them. */
static bool try_cures(Climb *climb) {
    Field *field = climb->field;
    Moves cures = climb->cures;
    memset(&climb->cures, 0, sizeof climb->cures);
    if (!cures.count)
        return false;
    const Attempt *attempt =
        field_lift(field, moves_apply(climb->stand.arena, &climb->stand.sites, cures.items, cures.count));
    if (!attempt || field_find(field, attempt) >= 0)
        return false;
    PUSH(field->row.keep, climb->steps, (Try){.index = field_enter(field, attempt)});
    return true;
}

/* A choice that helps may only imitate the right one, and then stands in its way. So a stalled climb starts
 * afresh, from its nearest candidate less some of that one's choices. */
static void start_afresh(Climb *climb) {
    Field *field = climb->field;
    const Sites *chosen = &field->entries.items[climb_best(climb)].chosen;
    bool drops_all = !climb->starts++ && chosen->count <= FEW_CHOICES;
    int surely = stand_random(&climb->stand, chosen->count);
    Sites kept = {0};
    EACH (i, *chosen)
        if (!is_movable(chosen->items[i].variation) ||
            (!drops_all && i != surely && stand_random(&climb->stand, DROPS_ONE_IN)))
            PUSH(climb->stand.arena, kept, chosen->items[i]);
    const Attempt *attempt = field_lift(field, kept);
    int known = attempt ? field_find(field, attempt) : climb_best(climb);
    climb->last_progress = climb->steps.count;
    if (known < 0)
        PUSH(field->row.keep, climb->steps,
             (Try){.index = field_enter(field, attempt), .is_fresh_start = true});
    EACH (i, climb->steps)
        if (climb->steps.items[i].index == known && i != climb->best)
            start_from(climb, i);
}

static int most_promising(const Climb *climb) {
    int top = climb->best;
    EACH (i, climb->steps)
        top = climb->steps.items[i].promise > climb->steps.items[top].promise ? i : top;
    return top;
}

/* A move that adds less than this share of the likeliest one's chance is not worth the clutter. A climb that
 * has stalled minds clutter less. */
static double least_gain(const Climb *climb) {
    return 0.15 / (1 + climb->steps.count - MAX(climb->last_progress, 1));
}

/* A long stall shows that the odds are wrong for this row, so they count for less and less. */
static int noise(const Climb *climb) {
    int stalled = climb->steps.count - climb->last_progress;
    int doubt = stalled / SLOW_DOUBT + MAX(stalled - LONG_STALL, 0);
    return MIN(doubt + (climb->field->row.request.seed ? SEED_NOISE : 0), MOST_NOISE);
}

/* A move that shared the blame with another may be tried again once the history knows of it. */
static void release_suspects(Stand *stand) {
    EACH (i, stand->prospects) {
        Prospect *prospect = &stand->prospects.items[i];
        const MoveRecord *record = prospect->probe.record;
        bool is_settled = record->trials && !is_unproven(record) &&
                          !memcmp(&record->surroundings, &prospect->probe.surroundings, sizeof(Surroundings));
        prospect->is_spent = is_settled || record->trials >= MOST_TRIALS;
    }
}

void climb_propose(Climb *climb, int count, uint32_t lift_limit) {
    Stand *stand = &climb->stand;
    Field *field = climb->field;
    if (try_cures(climb))
        return;
    while (climb->steps.count == climb->judged && field->lifts < lift_limit) {
        int step = most_promising(climb);
        bool is_spent = climb->steps.items[step].promise <= 0;
        bool is_stalled = is_spent || climb->steps.count - climb->last_progress > STALL;
        if (is_stalled && field->entries.items[climb_best(climb)].chosen.count) {
            start_afresh(climb);
            continue;
        }
        if (is_spent)
            return;
        if (step != climb->standing)
            stand_on(stand, field, climb->steps.items[step].index, climb->steps.items[climb->best].index);
        climb->standing = step;
        release_suspects(stand);
        stand_weigh(stand, noise(climb));
        Group group = stand_group(stand, least_gain(climb));
        double first_worth = group.worth;
        uint32_t lifts = field->lifts;
        while (group.count && climb->steps.count - climb->judged < count && field->lifts < lift_limit &&
               group.worth >= first_worth / 4) {
            try_group(climb, &group);
            group = stand_group(stand, least_gain(climb));
        }
        climb->steps.items[step].promise = field->lifts == lifts ? 0 : MAX(group.worth, first_worth / 8);
    }
}

/* ---- Afterwards ---- */

void climb_add_cures(const Climb *climb, Sites *cures) {
    for (const Try *step = climb->steps.items; step < climb->steps.items + climb->judged; step++)
        for (const Probe *probe = step->probes; probe < step->probes + step->probe_count; probe++)
            if (probe->verdict == VERDICT_BETTER && probe->share == 1)
                choices_set(climb->field->row.keep, cures, probe->move.site);
}

/* A cure counts in full only if the row's match keeps it. It is -1 where other moves may have hidden it. */
static void log_step(const Climb *climb, const Try *step, Text *log) {
    const Field *field = climb->field;
    const Sites *kept = field->winner >= 0 && field_matches(field, field->winner)
                            ? &field->entries.items[field->winner].chosen
                            : &(Sites){0};
    for (const Probe *probe = step->probes; probe < step->probes + step->probe_count; probe++) {
        const Site *final = site_find(kept, &probe->move.site);
        bool is_kept = final && final->option == probe->move.site.option;
        bool is_cure = probe->verdict == VERDICT_BETTER && (!step->is_detour || step->is_gain);
        bool is_harm = probe->verdict == VERDICT_WORSE || probe->verdict == VERDICT_WORSE_SHARED;
        double cure = is_kept ? (is_cure ? 1 : 0.4) : is_cure ? probe->share * (kept->count ? 0.25 : 0.5) : 0;
        bool is_hidden = !is_kept && (probe->verdict == VERDICT_MASKED || (is_harm && probe->share < 0.7));
        Outcome outcome = {is_hidden ? -1 : (int)(100 * cure), is_harm ? (int)(100 * probe->share) : 0};
        odds_log(log, outcome, 0, probe->move.site.variation, &probe->features);
    }
}

void climb_log(const Climb *climb, Text *log) {
    for (int i = 0; i < climb->judged; i++)
        log_step(climb, &climb->steps.items[i], log);
    EACH (i, climb->repeats)
        log_step(climb, &climb->repeats.items[i], log);
    text_add(log, "\n");
}
