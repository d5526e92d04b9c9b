#include "rank/polish.h"

#include "rank/choices.h"

static void stand_on_winner(Polish *polish) {
    Field *field = polish->field;
    polish->base = field->winner;
    polish->sites = sites_sorted(field->row.keep, &field_relift(field, field->winner)->lift.asked);
}

static void offer(Polish *polish, VariationKind kind) {
    EACH (i, polish->sites) {
        Move move = {.site = polish->sites.items[i]};
        if (move.site.option || move.site.variation->kind != kind)
            continue;
        for (move.site.option = 1; move.site.option < move.site.options; move.site.option++)
            PUSH(polish->field->row.keep, polish->offers, move);
    }
}

/* First the choices that only came along, all at once. Then the others, and moves that may tidy up. */
Polish *polish_new(Field *field, const Sites *needed) {
    Arena *keep = field->row.keep;
    Polish *polish = NEW(keep, Polish);
    const Entry *entry = &field->entries.items[field->winner];
    Moves passengers = {0};
    polish->field = field;
    stand_on_winner(polish);
    bool is_match = field_matches(field, field->winner);
    if (is_match && entry->gotos)
        offer(polish, CONTROL_FLOW);
    EACH (i, entry->chosen) {
        Move undo = {.site = entry->chosen.items[i]};
        undo.site.option = 0;
        PUSH(keep, *(site_find(needed, &undo.site) ? &polish->offers : &passengers), undo);
    }
    if (passengers.count)
        PUSH(keep, polish->queue, passengers);
    if (is_match)
        offer(polish, TIDY_GUESS);
    if (is_match && entry->chosen.count)
        offer(polish, CLUTTER);
    return polish;
}

static bool has_difference(const LbScore *score, const LbDifference *difference) {
    for (uint32_t i = 0; i < score->difference_count; i++)
        if (memcmp(&score->differences[i], difference, sizeof *difference) == 0)
            return true;
    return false;
}

/* To the nearest difference that the base lacks. */
static uint32_t gap_to_differences(const Polish *polish, const LbScore *score, const Site *site) {
    const LbScore *base = &polish->field->candidates.items[polish->base].score;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < score->difference_count; i++)
        if (!has_difference(base, &score->differences[i]))
            least = MIN(least, site_gap(site, score->differences[i].offset, score->differences[i].offset));
    return least;
}

/* Some of the moves made the code worse. Those beside the new differences are tried apart from the rest. */
static void split(Polish *polish, Moves moves, const LbScore *score) {
    Arena *keep = polish->field->row.keep;
    Moves far = {0}, near = {0};
    uint32_t least = UINT32_MAX;
    EACH (i, moves)
        least = MIN(least, gap_to_differences(polish, score, &moves.items[i].site));
    EACH (i, moves)
        PUSH(keep, *(gap_to_differences(polish, score, &moves.items[i].site) > least ? &far : &near),
             moves.items[i]);
    if (!far.count) {
        far = (Moves){near.items + near.count / 2, near.count - near.count / 2, 0};
        near.count /= 2;
    }
    PUSH(keep, polish->queue, far);
    PUSH(keep, polish->queue, near);
}

static bool is_tidier(const Entry *entry, const Entry *winner, bool counts_choices) {
    Entry text_alone = *entry;
    text_alone.chosen = counts_choices ? entry->chosen : winner->chosen;
    return is_more_readable(&text_alone, winner);
}

static bool try_moves(Polish *polish, Moves moves, bool counts_choices) {
    Field *field = polish->field;
    const Attempt *attempt =
        field_lift(field, moves_apply(field->row.keep, &polish->sites, moves.items, moves.count));
    Entry entry = attempt ? entry_of(field->scratch, attempt) : (Entry){0};
    int known = attempt ? field_find(field, attempt) : -1;
    if (known == field->winner && counts_choices) {
        field_rename(field, known, attempt);
        stand_on_winner(polish);
        return false;
    }
    if (attempt && known < 0 && is_tidier(&entry, &field->entries.items[field->winner], counts_choices)) {
        field_enter(field, attempt);
        polish->pending = moves;
        return true;
    }
    if (moves.count > 1)
        split(polish, moves, known < 0 ? &(LbScore){0} : &field->candidates.items[known].score);
    return false;
}

void polish_propose(Polish *polish, uint32_t lift_limit) {
    Field *field = polish->field;
    if (polish->base != field->winner)
        stand_on_winner(polish);
    else if (polish->pending.count > 1)
        split(polish, polish->pending, &LAST(field->candidates).score);
    polish->pending.count = 0;
    while (polish->next < polish->queue.count && field->lifts < lift_limit)
        if (try_moves(polish, polish->queue.items[polish->next++], true))
            return;
    while (polish->next_offer < polish->offers.count && field->lifts < lift_limit) {
        Move *move = &polish->offers.items[polish->next_offer++];
        bool is_idle = move->site.variation->kind == CONTROL_FLOW && move->site.option &&
                       !field->entries.items[field->winner].gotos;
        if (!is_idle && try_moves(polish, (Moves){move, 1, 0}, false))
            return;
    }
}
