#include "rank/field.h"

#include "ir/caution.h"
#include "rank/choices.h"
#include "rank/registry.h"

#include <xxhash.h>

const Attempt *field_lift(Field *field, Sites chosen) {
    field->lifts++;
    arena_reset(field->scratch);
    const Attempt *attempt = row_attempt(&field->row, field->scratch, chosen, NULL);
    if (attempt->lift.status == LB_BROKEN && !field->bugs++)
        field->first_bug = arena_string(field->row.keep, attempt->lift.reason);
    field->last_reason = attempt->lift.reason;
    return attempt->lift.status == LB_LIFTED ? attempt : NULL;
}

const Attempt *field_relift(Field *field, int index) {
    Sites chosen = field->entries.items[index].chosen;
    return chosen.count ? field_lift(field, chosen) : field->primary;
}

static uint64_t text_hash(const Attempt *attempt) {
    const char *text = attempt->pipeline.printed.whole;
    return XXH3_64bits(text, strlen(text));
}

Entry entry_of(Arena *arena, const Attempt *attempt) {
    const Printed *printed = &attempt->pipeline.printed;
    Entry entry = {.chosen = sites_taken(arena, &attempt->lift.asked),
                   .text_hash = text_hash(attempt),
                   .gotos = printed->gotos,
                   .casts = printed->casts,
                   .lines = printed->lines,
                   .has_map = attempt->lift.map && attempt->lift.map == attempt->lift.request->map,
                   .obstacles = printed->obstacles ? arena_string(arena, printed->obstacles) : NULL};
    EACH (i, entry.chosen) {
        const Variation *variation = entry.chosen.items[i].variation;
        entry.guesses += is_guess(variation) && variation->kind != TIDY_GUESS;
    }
    return entry;
}

int field_find(const Field *field, const Attempt *attempt) {
    uint64_t hash = text_hash(attempt);
    EACH (i, field->entries)
        if (field->entries.items[i].text_hash == hash)
            return i;
    return -1;
}

/* Of that kind or a later one. */
static bool takes_kind(const Entry *entry, VariationKind kind) {
    EACH (i, entry->chosen)
        if (entry->chosen.items[i].variation->kind >= kind)
            return true;
    return false;
}

void field_rename(Field *field, int index, const Attempt *attempt) {
    LbCandidate *candidate = &field->candidates.items[index];
    Entry *entry = &field->entries.items[index];
    *entry = entry_of(field->row.keep, attempt);
    candidate->variations = choices_name(field->row.keep, &entry->chosen);
    candidate->is_guess = takes_kind(entry, GUESS);
}

int field_enter(Field *field, const Attempt *attempt) {
    Arena *keep = field->row.keep;
    const Printed *printed = &attempt->pipeline.printed;
    const char *text = arena_string(keep, printed->text);
    const char *whole = printed->whole == printed->text ? text : arena_string(keep, printed->whole);
    PUSH(keep, field->entries, (Entry){0});
    PUSH(keep, field->candidates, (LbCandidate){.text = text, .whole = whole});
    field_rename(field, field->candidates.count - 1, attempt);
    return field->candidates.count - 1;
}

static size_t defiance_of(const Entry *entry) {
    return entry->obstacles ? strlen(entry->obstacles) : 0;
}

bool is_more_readable(const Entry *a, const Entry *b) {
    if (defiance_of(a) != defiance_of(b))
        return defiance_of(a) < defiance_of(b);
    if (a->gotos != b->gotos)
        return a->gotos < b->gotos;
    if (a->has_map != b->has_map)
        return a->has_map;
    if (a->guesses != b->guesses)
        return a->guesses < b->guesses;
    if (a->casts != b->casts)
        return a->casts < b->casts;
    return a->lines != b->lines ? a->lines < b->lines : a->chosen.count < b->chosen.count;
}

bool field_is_nearer(const Field *field, int a, int b) {
    const LbScore *x = &field->candidates.items[a].score, *y = &field->candidates.items[b].score;
    if (x->compiled != y->compiled)
        return x->compiled;
    const Entry *own = &field->entries.items[a], *other = &field->entries.items[b];
    if (x->distance != y->distance)
        return x->distance < y->distance;
    return own->chosen.count != other->chosen.count ? own->chosen.count < other->chosen.count
                                                    : is_more_readable(own, other);
}

bool field_matches(const Field *field, int index) {
    const LbScore *score = &field->candidates.items[index].score;
    return score->compiled && score->score == 0;
}

static bool may_win(const Field *field, int index) {
    return !field->entries.items[index].is_refused &&
           (!field->candidates.items[index].is_guess || field_matches(field, index) ||
            (field->admits_guesses && !takes_kind(&field->entries.items[index], BLIND_GUESS)));
}

static bool beats(const Field *field, int a, int b) {
    const LbScore *x = &field->candidates.items[a].score, *y = &field->candidates.items[b].score;
    if (x->compiled != y->compiled)
        return x->compiled;
    if (x->score != y->score)
        return x->score < y->score;
    return is_more_readable(&field->entries.items[a], &field->entries.items[b]);
}

static void elect(Field *field, int first) {
    for (int i = first; i < field->scored; i++)
        if (may_win(field, i) &&
            (field->winner < 0 || !may_win(field, field->winner) || beats(field, i, field->winner)))
            field->winner = i;
}

void field_score(Field *field, const LbScore *scores) {
    int first = field->scored;
    for (; field->scored < field->candidates.count; field->scored++)
        field->candidates.items[field->scored].score = scores[field->scored - first];
    elect(field, first);
}

static const Attempt *lift_with(Field *field, int index, Site site) {
    Sites chosen = sites_taken(field->row.keep, &field->entries.items[index].chosen);
    choices_set(field->row.keep, &chosen, site);
    return field_lift(field, chosen);
}

/* The next cautious form of the first winner, which has no score yet; or -1. */
static int enter_cautious(Field *field) {
    while (field->caution + 1 < CAUTION_COUNT) {
        const Attempt *attempt = lift_with(field, field->first_refused,
                                           (Site){.variation = &cautious, .option = ++field->caution});
        /* Some leftovers have no C, such as a jump table's entry. */
        for (int words = DOUBT_OPTIONS - 1; !attempt && field->caution == CAUTION_WORDS && words; words--)
            attempt = lift_with(field, field->first_refused, site_of_doubt(LB_DOUBT_WORD, words));
        if (attempt && field_find(field, attempt) < 0)
            return field_enter(field, attempt);
    }
    return -1;
}

void field_refuse_winner(Field *field) {
    field->entries.items[field->winner].is_refused = true;
    field->first_refused = field->caution ? field->first_refused : field->winner;
    field->winner = enter_cautious(field);
    if (field->winner >= 0)
        return;
    elect(field, 0);
    if (field->winner < 0 || !field->candidates.items[field->winner].score.compiled) {
        field->admits_guesses = true;
        elect(field, 0);
    }
    if (field->winner >= 0 && !field->candidates.items[field->winner].score.compiled)
        field->winner = -1;
}

bool field_doubt_winner(Field *field, LbDoubt doubt) {
    int last = field->winner;
    field->winner = field->doubted = field->is_in_doubt ? field->doubted : last;
    field->is_in_doubt = false;
    while (doubt && !field->is_in_doubt && field->answers[doubt] + 1 < DOUBT_OPTIONS) {
        const Attempt *attempt = lift_with(field, last, site_of_doubt(doubt, ++field->answers[doubt]));
        field->is_in_doubt =
            attempt && strcmp(attempt->pipeline.printed.text, field->candidates.items[last].text) != 0;
        field->winner = field->is_in_doubt ? field_enter(field, attempt) : field->doubted;
    }
    return field->is_in_doubt;
}

const char *field_bar_defiant(Field *field) {
    const char *obstacles = field->entries.items[field->winner].obstacles;
    EACH (i, field->entries)
        field->entries.items[i].is_refused |= field->entries.items[i].obstacles != NULL;
    if (obstacles) {
        field->winner = -1;
        elect(field, 0);
    }
    return obstacles;
}
