#include "rank/scout.h"

#include "rank/choices.h"

static void report_scores(Scout *scout, Field *field) {
    LbScore *scores = NEW_ARRAY(field->scratch, LbScore, scout->waiting);
    for (int i = 0; i < scout->waiting; i++)
        scores[i] = field->candidates.items[field->candidates.count - scout->waiting + i].score;
    if (scout->waiting)
        lb_search_accept(scout->search, scores);
    scout->waiting = 0;
}

static Sites choices_of(Arena *keep, const LbCandidate *candidate) {
    Sites chosen = {0};
    choices_read(keep, candidate->variations, &chosen);
    return chosen;
}

static void enter_as_guest(Field *field, LbCandidate candidate) {
    Arena *keep = field->row.keep;
    Entry entry = {.chosen = choices_of(keep, &candidate), .is_refused = true};
    choices_set(keep, &entry.chosen, (Site){.variation = &ignore_map, .option = 1});
    candidate.variations = choices_name(keep, &entry.chosen);
    PUSH(keep, field->entries, entry);
    PUSH(keep, field->candidates, candidate);
}

static void hand_over_accounts(const Scout *scout, Field *field) {
    const char *first_bug = NULL;
    field->bugs += (uint32_t)lb_search_bugs(scout->search, &first_bug);
    field->first_bug = field->first_bug ? field->first_bug : first_bug;
    field->row.work += lb_search_work(scout->search);
}

bool scout_on(Scout *scout, Field *field) {
    LbRequest request = field->row.request;
    request.map = NULL;
    scout->search = scout->search ? scout->search : lb_search_start(&request);
    report_scores(scout, field);
    const LbCandidate *round = NULL;
    scout->waiting = scout_has_matched(scout) ? 0 : (int)lb_search_propose(scout->search, &round);
    for (int i = 0; i < scout->waiting; i++)
        enter_as_guest(field, round[i]);
    if (!scout->waiting)
        hand_over_accounts(scout, field);
    return scout->waiting > 0;
}

Sites scout_choices(const Scout *scout, Field *field) {
    const LbCandidate *winner = lb_search_winner(scout->search);
    return winner ? choices_of(field->row.keep, winner) : (Sites){0};
}

static uint32_t rows_wrong(const LbCandidate *candidate) {
    return candidate && candidate->score.compiled ? candidate->score.score : UINT32_MAX;
}

bool scout_has_matched(const Scout *scout) {
    return scout->search && !rows_wrong(lb_search_winner(scout->search));
}

bool scout_is_ahead(const Scout *scout, const Field *field) {
    return scout->search &&
           rows_wrong(lb_search_winner(scout->search)) < rows_wrong(&field->candidates.items[field->winner]);
}
