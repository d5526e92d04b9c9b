#include "rank/field.h"

#include "rank/choices.h"
#include "rank/registry.h"

#include <xxhash.h>

const Attempt *field_lift(Field *field, Sites chosen) {
    field->lifts++;
    arena_reset(field->scratch);
    const Attempt *attempt = row_attempt(&field->row, field->scratch, chosen, NULL);
    if (attempt->lift.status == LB_BROKEN && !field->bugs++)
        field->first_bug = arena_string(field->row.keep, attempt->lift.reason);
    return attempt->lift.status == LB_LIFTED ? attempt : NULL;
}

static uint64_t text_hash(const Attempt *attempt) {
    const char *text = attempt->pipeline.printed.text;
    return XXH3_64bits(text, strlen(text));
}

Entry entry_of(Arena *arena, const Attempt *attempt) {
    const Printed *printed = &attempt->pipeline.printed;
    return (Entry){.chosen = sites_taken(arena, &attempt->lift.asked),
                   .text_hash = text_hash(attempt),
                   .gotos = printed->gotos,
                   .casts = printed->casts,
                   .lines = printed->lines,
                   .has_map = attempt->lift.map != NULL};
}

int field_find(const Field *field, const Attempt *attempt) {
    uint64_t hash = text_hash(attempt);
    EACH (i, field->entries)
        if (field->entries.items[i].text_hash == hash)
            return i;
    return -1;
}

int field_enter(Field *field, const Attempt *attempt) {
    Arena *keep = field->row.keep;
    Entry entry = entry_of(keep, attempt);
    const Printed *printed = &attempt->pipeline.printed;
    const char *text = arena_string(keep, printed->text);
    LbCandidate candidate = {.text = text,
                             .whole =
                                 printed->whole == printed->text ? text : arena_string(keep, printed->whole),
                             .variations = choices_name(keep, &entry.chosen)};
    EACH (i, entry.chosen)
        candidate.is_guess |= is_guess(entry.chosen.items[i].variation);
    PUSH(keep, field->entries, entry);
    PUSH(keep, field->candidates, candidate);
    return field->candidates.count - 1;
}

bool is_more_readable(const Entry *a, const Entry *b) {
    if (a->gotos != b->gotos)
        return a->gotos < b->gotos;
    if (a->has_map != b->has_map)
        return a->has_map;
    if (a->casts != b->casts)
        return a->casts < b->casts;
    return a->lines != b->lines ? a->lines < b->lines : a->chosen.count < b->chosen.count;
}

bool field_matches(const Field *field, int index) {
    const LbScore *score = &field->candidates.items[index].score;
    return score->compiled && score->score == 0;
}

/* A guess that did not match stands only while it is all that was asked for. */
static bool may_win(const Field *field, int index) {
    return !field->entries.items[index].is_refused &&
           (!field->candidates.items[index].is_guess || field_matches(field, index) || field->scored == 1);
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

void field_refuse_winner(Field *field) {
    field->entries.items[field->winner].is_refused = true;
    field->winner = -1;
    elect(field, 0);
    if (field->winner >= 0 && !field->candidates.items[field->winner].score.compiled)
        field->winner = -1;
}
