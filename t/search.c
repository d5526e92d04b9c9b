/* The search as a state machine, refereed by made-up scorers. */
#include "lib/assemble.h"
#include "rank/choices.h"
#include "rank/registry.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

/* Two ifs with an else each, so each has a flip-join site of its own. */
static const char two_choices[] = "push {r4, lr}; movs r4, r1;"
                                  "cmp r0, #0; beq 1f; bl Walk; b 2f; 1: bl Idle; 2:"
                                  "cmp r4, #0; beq 3f; bl Open; b 4f; 3: bl Shut; 4:"
                                  "movs r0, #0; bl Finish; pop {r4}; pop {r0}; bx r0";

/* A conversion, and a jump that can be written as a goto. */
static const char narrow_loop[] = "push {r4, lr}; bl Random; lsls r0, #24; lsrs r4, r0, #24;"
                                  "1: movs r0, r4; bl Step; cmp r0, #0; bne 1b;"
                                  "movs r0, r4; bl Draw; pop {r4}; pop {r0}; bx r0";

enum { DOES_NOT_COMPILE = -1, AMPLE = 200 };

/* The number of differing rows, or DOES_NOT_COMPILE. */
typedef int Referee(const LbCandidate *candidate);

typedef struct {
    Arena *arena;
    LbRequest request;
    LbSearch *search;
    const LbCandidate *tried;
    size_t count;
} Trial;

static int open_trial(void **state) {
    Arena *arena = lb_arena_new();
    Trial *trial = *state = NEW(arena, Trial);
    trial->arena = arena;
    trial->request.check_ir = true;
    return !lb_behaviour_set(&trial->request.behaviours, "blocks-in-source-order", true) ||
           !lb_behaviour_set(&trial->request.behaviours, "epilogue-shows-void", true);
}

static int close_trial(void **state) {
    Trial *trial = *state;
    if (trial->search)
        lb_search_free(trial->search);
    lb_arena_free(trial->arena);
    return 0;
}

static void start(Trial *trial, const char *body, uint32_t budget) {
    if (trial->search)
        lb_search_free(trial->search);
    trial->request.function = assemble_thumb(trial->arena, body);
    trial->request.budget = budget;
    assert_non_null(trial->request.function);
    trial->search = lb_search_start(&trial->request);
}

static LbScore score_of(int rows) {
    LbScore score = {.compiled = rows != DOES_NOT_COMPILE, .max = 100};
    score.score = score.distance = (uint32_t)MAX(rows, 0);
    score.code_hash = score.score;
    return score;
}

static const LbCandidate *play(Trial *trial, const char *body, uint32_t budget, Referee *referee) {
    const LbCandidate *batch;
    start(trial, body, budget);
    for (size_t count; (count = lb_search_propose(trial->search, &batch));) {
        LbScore *scores = NEW_ARRAY(trial->arena, LbScore, count);
        for (size_t i = 0; i < count; i++)
            scores[i] = score_of(referee(&batch[i]));
        lb_search_accept(trial->search, scores);
    }
    assert_int_equal(lb_search_status(trial->search, NULL), LB_LIFTED);
    trial->count = lb_search_tried(trial->search, &trial->tried);
    return lb_search_winner(trial->search);
}

static bool precedes(const LbCandidate *candidate, const char *first, const char *second) {
    return strstr(candidate->text, first) < strstr(candidate->text, second);
}

static int is_indifferent(const LbCandidate *candidate) {
    (void)candidate;
    return 7;
}

static int takes_anything(const LbCandidate *candidate) {
    (void)candidate;
    return 0;
}

static int is_erratic(const LbCandidate *candidate) {
    unsigned hash = 0;
    for (const char *c = candidate->text; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    return 1 + (int)(hash % 50);
}

static int wants_second_flipped(const LbCandidate *candidate) {
    return !precedes(candidate, "Walk", "Idle") + !precedes(candidate, "Shut", "Open");
}

static int wants_both_flipped(const LbCandidate *candidate) {
    return !precedes(candidate, "Idle", "Walk") + !precedes(candidate, "Shut", "Open");
}

static bool is_unsigned(const LbCandidate *candidate) {
    return strstr(candidate->text, "u32 arg0");
}

static int hides_progress(const LbCandidate *candidate) {
    return wants_second_flipped(candidate) == 0 && is_unsigned(candidate) ? 0 : 7;
}

static int refuses_primary(const LbCandidate *candidate) {
    return *candidate->variations ? 90 : DOES_NOT_COMPILE;
}

static int refuses_variations(const LbCandidate *candidate) {
    return *candidate->variations ? DOES_NOT_COMPILE : 90;
}

static int wants_goto(const LbCandidate *candidate) {
    return strstr(candidate->text, "goto") ? 6 : 7;
}

static int matches_guess(const LbCandidate *candidate) {
    return strstr(candidate->variations, "arity") ? 0 : 7;
}

static int favours_guess(const LbCandidate *candidate) {
    return matches_guess(candidate) + 1;
}

static void the_primary_comes_first_and_alone(void **state) {
    Trial *trial = *state;
    const LbCandidate *batch;
    start(trial, two_choices, AMPLE);
    assert_int_equal(lb_search_propose(trial->search, &batch), 1);
    assert_string_equal(batch->variations, "");
    assert_ptr_equal(lb_search_winner(trial->search), batch);
}

static void the_budget_counts_candidates(void **state) {
    Trial *trial = *state;
    for (uint32_t budget = 1; budget <= 9; budget++) {
        play(trial, two_choices, budget, is_erratic);
        assert_int_equal(trial->count, budget);
    }
}

static void no_text_is_proposed_twice(void **state) {
    Trial *trial = *state;
    play(trial, two_choices, AMPLE, is_erratic);
    assert_in_range(trial->count, 20, AMPLE);
    for (size_t i = 0; i < trial->count; i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(trial->tried[i].text, trial->tried[j].text);
}

static void a_function_with_few_spellings_ends_early(void **state) {
    Trial *trial = *state;
    play(trial, "bx lr", AMPLE, is_indifferent);
    assert_in_range(trial->count, 1, 4);
}

static const char *transcript(Trial *trial) {
    Text text = {.arena = trial->arena};
    play(trial, two_choices, AMPLE, is_erratic);
    for (size_t i = 0; i < trial->count; i++)
        text_format(&text, "%s\n%s", trial->tried[i].variations, trial->tried[i].text);
    return text_string(&text);
}

static void the_same_scores_give_the_same_search(void **state) {
    const char *first = transcript(*state);
    assert_string_equal(transcript(*state), first);
}

static void a_matching_primary_ends_it(void **state) {
    Trial *trial = *state;
    assert_string_equal(play(trial, two_choices, AMPLE, takes_anything)->variations, "");
    assert_int_equal(trial->count, 1);
}

static void one_site_varies_without_the_other(void **state) {
    Trial *trial = *state;
    const LbCandidate *winner = play(trial, two_choices, AMPLE, wants_second_flipped);
    assert_int_equal(winner->score.score, 0);
    assert_non_null(strstr(winner->variations, "flip-join@14"));
    assert_null(strstr(winner->variations, "flip-join@6"));
    assert_false(winner->is_guess);
}

static void a_match_ends_it_long_before_the_budget(void **state) {
    Trial *trial = *state;
    assert_int_equal(play(trial, two_choices, AMPLE, wants_both_flipped)->score.score, 0);
    assert_in_range(trial->count, 2, 20);
}

static void two_choices_that_only_help_together_are_found(void **state) {
    assert_int_equal(play(*state, two_choices, AMPLE, hides_progress)->score.score, 0);
}

/* Flipping the first branch helps at once, and then hides the match. */
static int lays_a_trap(const LbCandidate *candidate) {
    return precedes(candidate, "Idle", "Walk") ? 1 : is_unsigned(candidate) ? 0 : 7;
}

static void a_choice_that_only_imitates_a_cure_is_taken_back(void **state) {
    assert_int_equal(play(*state, two_choices, AMPLE, lays_a_trap)->score.score, 0);
}

static void leave_out_guesses(Trial *trial) {
    static const char *const guesses[] = {"arity", "returns-value", "narrow-argument"};
    trial->request.disabled = guesses;
    trial->request.disabled_count = COUNT(guesses);
}

static void a_guess_wins_only_by_matching(void **state) {
    assert_null(strstr(play(*state, two_choices, AMPLE, favours_guess)->variations, "arity"));
    assert_non_null(strstr(play(*state, two_choices, AMPLE, matches_guess)->variations, "arity"));
}

static void the_winner_has_the_lowest_score(void **state) {
    Trial *trial = *state;
    leave_out_guesses(trial);
    const LbCandidate *winner = play(trial, two_choices, AMPLE, is_erratic);
    for (size_t i = 0; i < trial->count; i++)
        assert_true(winner->score.score <= trial->tried[i].score.score);
}

static void what_compiles_beats_what_does_not(void **state) {
    assert_true(play(*state, two_choices, AMPLE, refuses_primary)->score.compiled);
    assert_string_equal(play(*state, two_choices, AMPLE, refuses_variations)->variations, "");
}

static void a_better_score_is_worth_a_goto(void **state) {
    assert_non_null(strstr(play(*state, narrow_loop, AMPLE, wants_goto)->text, "goto"));
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Gotos, then casts, then the body's lines, then choices, as one number. */
static int clutter(const LbCandidate *candidate) {
    const char *body = strstr(candidate->text, "\n{\n");
    int casts = occurrences(body, "8)") + occurrences(body, "16)") + occurrences(body, "32)");
    return (occurrences(body, "goto") * 10000 + casts * 100 + occurrences(body, "\n")) * 100 +
           occurrences(candidate->variations, "@");
}

static void a_tie_goes_to_the_first_of_the_most_readable(void **state) {
    Trial *trial = *state;
    leave_out_guesses(trial);
    const LbCandidate *winner = play(trial, narrow_loop, AMPLE, refuses_primary);
    bool has_goto = false, has_cast = false;
    for (const LbCandidate *other = trial->tried + 1; other < trial->tried + trial->count; other++) {
        assert_true(clutter(winner) + (other < winner) <= clutter(other));
        has_goto |= clutter(other) >= 1000000;
        has_cast |= clutter(other) % 1000000 >= 10000;
    }
    assert_true(has_goto && has_cast);
}

static void every_name_rebuilds_its_candidate(void **state) {
    Trial *trial = *state;
    play(trial, narrow_loop, AMPLE, is_erratic);
    assert_true(trial->count > 10);
    for (const LbCandidate *candidate = trial->tried; candidate < trial->tried + trial->count; candidate++) {
        LbRequest request = trial->request;
        request.choices = candidate->variations;
        LbSearch *replay = lb_search_start(&request);
        assert_null(lb_search_lost_choices(replay));
        assert_string_equal(lb_search_winner(replay)->text, candidate->text);
        assert_string_equal(lb_search_winner(replay)->variations, candidate->variations);
        lb_search_free(replay);
    }
}

static void a_replayed_match_costs_one_candidate(void **state) {
    Trial *trial = *state;
    trial->request.choices = " Flip-Join@14,flip-join@6\n";
    assert_string_equal(play(trial, two_choices, AMPLE, takes_anything)->variations,
                        "flip-join@6 flip-join@14");
    assert_int_equal(trial->count, 1);
}

static void a_choice_with_no_site_is_reported_and_not_moved(void **state) {
    Trial *trial = *state;
    trial->request.choices = "flip-join@12 flip-join@6";
    start(trial, two_choices, 1);
    assert_string_equal(lb_search_lost_choices(trial->search), "the function has no choice flip-join@12");
    assert_string_equal(lb_search_winner(trial->search)->variations, "flip-join@6");
}

static void a_replayed_guess_that_fails_does_not_win(void **state) {
    Trial *trial = *state;
    trial->request.choices =
        arena_string(trial->arena, play(trial, two_choices, AMPLE, matches_guess)->variations);
    assert_string_equal(play(trial, two_choices, 1, favours_guess)->variations, "");
}

static void a_refused_winner_gives_way_with_guesses_last(void **state) {
    Trial *trial = *state;
    uint32_t score = play(trial, two_choices, 8, is_erratic)->score.score;
    bool is_guess = false;
    for (const LbCandidate *winner; (winner = lb_search_winner(trial->search));) {
        if (!strstr(winner->variations, "cautious")) {
            assert_true(winner->is_guess == is_guess ? winner->score.score >= score : winner->is_guess);
            score = winner->score.score;
            is_guess = winner->is_guess;
        }
        lb_search_refuse_winner(trial->search);
        assert_ptr_not_equal(lb_search_winner(trial->search), winner);
    }
    assert_int_equal(lb_search_status(trial->search, NULL), LB_DECLINED);
}

static int nearly_matches_narrow(const LbCandidate *candidate) {
    return strstr(candidate->variations, "narrow-argument") ? 1 : 2;
}

static int matches_narrow(const LbCandidate *candidate) {
    return nearly_matches_narrow(candidate) - 1;
}

static void a_guess_that_the_check_cannot_see_wins_only_by_matching(void **state) {
    static const char indexes[] = "lsls r0, #2; ldr r1, =table; ldr r0, [r1, r0]; bx lr; .pool";
    Trial *trial = *state;
    assert_non_null(strstr(play(trial, indexes, AMPLE, matches_narrow)->text, "16 arg0"));
    play(trial, indexes, AMPLE, nearly_matches_narrow);
    for (const LbCandidate *winner; (winner = lb_search_winner(trial->search));
         lb_search_refuse_winner(trial->search))
        assert_null(strstr(winner->text, "16 arg0"));
}

static void a_doubted_winner_passes_one_more_value_each_time(void **state) {
    Trial *trial = *state;
    const char *first =
        play(trial, "push {lr}; movs r0, #1; bl Step; movs r0, #0; pop {pc}", 1, is_erratic)->text;
    assert_true(lb_search_doubt_winner(trial->search, LB_DOUBT_WORD));
    assert_non_null(strstr(lb_search_winner(trial->search)->text, "Step(1, arg1)"));
    assert_true(lb_search_doubt_winner(trial->search, LB_DOUBT_WORD));
    assert_non_null(strstr(lb_search_winner(trial->search)->text, "Step(1, arg1, arg2)"));
    assert_false(lb_search_doubt_winner(trial->search, LB_DOUBT_FLOAT));
    assert_string_equal(lb_search_winner(trial->search)->text, first);
}

static void assert_line(const LbResult *result, uint32_t offset, const char *start) {
    const char *line = result->candidate.text;
    for (uint32_t number = lb_result_line(result, offset); number > 1; number--)
        line = strchr(line, '\n') + 1;
    assert_memory_equal(line + strspn(line, " "), start, strlen(start));
}

static void each_call_is_traced_to_its_instruction(void **state) {
    Trial *trial = *state;
    start(trial, two_choices, 1);
    const LbResult *result = lb_search_result(trial->search, lb_search_winner(trial->search));
    assert_line(result, 0xe, "Idle(");
    size_t found = 0;
    for (const LbOrigin *origin = result->origins; origin < result->origins + result->origin_count; origin++)
        found += origin->offset == 0xe && !strncmp(result->candidate.text + origin->begin, "Idle(", 5);
    assert_int_equal(found, 2);
}

static void a_constant_is_traced_to_the_line_that_holds_it(void **state) {
    Trial *trial = *state;
    start(trial,
          "push {r4, lr}; movs r4, #0; 1: movs r0, #7; movs r1, r4; bl Step;"
          "adds r4, #1; cmp r4, #4; ble 1b; pop {r4}; pop {r0}; bx r0",
          1);
    const LbResult *result = lb_search_result(trial->search, lb_search_winner(trial->search));
    assert_line(result, 2, "for (");
    assert_line(result, 4, "Step(7, ");
}

static void every_part_of_a_site_reads_back(void **state) {
    static const uint32_t parts[] = {0, 7, SITE_OF_OPERATION + OP_ADD, SITE_OF_PARAMETER, UINT32_MAX};
    Arena *arena = ((Trial *)*state)->arena;
    for (int i = 0; i < COUNT(parts); i++) {
        Sites written = {0}, read = {0};
        choices_set(
            arena, &written,
            (Site){.variation = variation_named("flip-join"), .at = 0x1c, .part = parts[i], .option = 1});
        assert_null(choices_read(arena, choices_name(arena, &written), &read));
        assert_int_equal(read.items[0].part, parts[i]);
    }
}

/* Each arm's pair of calls is a difference of its own, as a real scorer would report it. */
static LbScore score_by_region(const LbCandidate *candidate, int ifs, uint32_t stride) {
    LbScore score = {.compiled = true, .max = 100};
    for (int i = 0; i < ifs; i++) {
        char first[] = {'A', (char)('a' + i), '(', 0}, second[] = {'B', (char)('a' + i), '(', 0};
        const char *body = strstr(candidate->text, "\n{\n");
        if (strstr(body, second) < strstr(body, first))
            continue;
        score.differences[score.difference_count++] =
            (LbDifference){4 + (uint32_t)i * stride, 0xd000, LB_DIFFERENT_FORM, 30};
        score.code_hash |= 1U << i;
    }
    score.score = score.difference_count;
    score.distance = 30 * score.score;
    return score;
}

static void distant_differences_are_cured_together(void **state) {
    enum { IFS = 16, STRIDE = 46 };
    Trial *trial = *state;
    Text body = {.arena = trial->arena};
    text_add(&body, "push {r4, lr};");
    for (int i = 0; i < IFS; i++)
        text_format(&body, "cmp r0, #0; beq 1f; bl A%c; b 2f; 1: bl B%c; 2: .rept 8; bl Next; .endr;",
                    'a' + i, 'a' + i);
    text_add(&body, "pop {r4}; pop {r0}; bx r0");
    start(trial, text_string(&body), AMPLE);
    const LbCandidate *batch;
    size_t spent = 0;
    for (size_t count; !spent || lb_search_winner(trial->search)->score.score; spent += count) {
        count = lb_search_propose(trial->search, &batch);
        assert_true(count > 0);
        LbScore *scores = NEW_ARRAY(trial->arena, LbScore, count);
        for (size_t i = 0; i < count; i++)
            scores[i] = score_by_region(&batch[i], IFS, STRIDE);
        lb_search_accept(trial->search, scores);
    }
    assert_in_range(spent, 2, IFS);
}

static void a_disabled_variation_is_never_tried(void **state) {
    Trial *trial = *state;
    trial->request.disabled = (const char *[]){"flip-join"};
    trial->request.disabled_count = 1;
    play(trial, two_choices, AMPLE, wants_both_flipped);
    assert_true(trial->count > 1);
    for (size_t i = 0; i < trial->count; i++)
        assert_null(strstr(trial->tried[i].variations, "flip-join"));
}

/* The arms would have a flip-join site, were the function lifted. */
static void a_declined_primary_has_no_candidates(void **state) {
    Trial *trial = *state;
    const LbCandidate *batch;
    const char *reason;
    start(trial, "push {lr}; cmp r0, #0; beq 1f; bl Walk; b 2f; 1: .inst.n 0xde00; 2: pop {r0}; bx r0",
          AMPLE);
    assert_int_equal(lb_search_status(trial->search, &reason), LB_DECLINED);
    assert_non_null(strstr(reason, "instruction"));
    assert_int_equal(lb_search_propose(trial->search, &batch), 0);
    assert_null(lb_search_winner(trial->search));
}

static void the_census_does_not_grow_with_the_budget(void **state) {
    Trial *trial = *state;
    uint32_t sites[2] = {0};
    for (int i = 0; i < 2; i++) {
        const LbGateCount *counts;
        play(trial, two_choices, i ? AMPLE : 1, is_erratic);
        for (size_t gate = lb_search_gates(trial->search, &counts); gate--;)
            sites[i] += counts[gate].sites;
    }
    assert_true(sites[0] > 0);
    assert_int_equal(sites[0], sites[1]);
}

#define TRIAL(test) cmocka_unit_test_setup_teardown(test, open_trial, close_trial)

static bool has_map(const LbCandidate *candidate) {
    return strstr(candidate->text, "Walk(s16)");
}

static int prefers_map_at_first(const LbCandidate *candidate) {
    if (has_map(candidate))
        return 3;
    return 5 * wants_both_flipped(candidate) + 5 * !is_unsigned(candidate);
}

static const LbCandidate *play_with_map(Trial *trial, Referee *referee) {
    trial->request.map = map_of_source(trial->arena, "void Walk(short steps) {}");
    return play(trial, two_choices, AMPLE, referee);
}

static void the_map_wins_a_tie(void **state) {
    assert_true(has_map(play_with_map(*state, is_indifferent)));
}

static void a_match_without_the_map_is_reached_from_a_worse_start(void **state) {
    assert_int_equal(play_with_map(*state, prefers_map_at_first)->score.score, 0);
}

static int matches_plain_c_by_chance(const LbCandidate *candidate) {
    return has_map(candidate) ? 1 : is_erratic(candidate) < 8 ? 0 : is_erratic(candidate);
}

static void a_map_loses_no_match_under_any_budget(void **state) {
    Trial *trial = *state;
    const LbMap *map = map_of_source(trial->arena, "void Walk(short steps) {}");
    int matches = 0;
    for (uint32_t budget = 0; budget < 24; budget++) {
        trial->request.map = NULL;
        uint32_t without = play(trial, two_choices, budget, matches_plain_c_by_chance)->score.score;
        trial->request.map = map;
        uint32_t with = play(trial, two_choices, budget, matches_plain_c_by_chance)->score.score;
        assert_true(without || !with);
        matches += !without;
    }
    assert_in_range(matches, 1, 23);
}

static int shows_the_way_only_without_map(const LbCandidate *candidate) {
    int wrong = wants_both_flipped(candidate) + !is_unsigned(candidate);
    return has_map(candidate) && wrong ? DOES_NOT_COMPILE : wrong;
}

static void the_choices_of_a_match_without_the_map_are_tried_with_it(void **state) {
    const LbCandidate *winner = play_with_map(*state, shows_the_way_only_without_map);
    assert_true(has_map(winner) && winner->score.compiled && !winner->score.score);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(the_primary_comes_first_and_alone),
        TRIAL(the_budget_counts_candidates),
        TRIAL(no_text_is_proposed_twice),
        TRIAL(a_function_with_few_spellings_ends_early),
        TRIAL(the_same_scores_give_the_same_search),
        TRIAL(a_matching_primary_ends_it),
        TRIAL(one_site_varies_without_the_other),
        TRIAL(a_match_ends_it_long_before_the_budget),
        TRIAL(two_choices_that_only_help_together_are_found),
        TRIAL(a_choice_that_only_imitates_a_cure_is_taken_back),
        TRIAL(a_guess_wins_only_by_matching),
        TRIAL(the_winner_has_the_lowest_score),
        TRIAL(what_compiles_beats_what_does_not),
        TRIAL(a_better_score_is_worth_a_goto),
        TRIAL(a_tie_goes_to_the_first_of_the_most_readable),
        TRIAL(the_map_wins_a_tie),
        TRIAL(a_match_without_the_map_is_reached_from_a_worse_start),
        TRIAL(a_map_loses_no_match_under_any_budget),
        TRIAL(the_choices_of_a_match_without_the_map_are_tried_with_it),
        TRIAL(every_name_rebuilds_its_candidate),
        TRIAL(a_replayed_match_costs_one_candidate),
        TRIAL(a_choice_with_no_site_is_reported_and_not_moved),
        TRIAL(a_replayed_guess_that_fails_does_not_win),
        TRIAL(a_refused_winner_gives_way_with_guesses_last),
        TRIAL(a_guess_that_the_check_cannot_see_wins_only_by_matching),
        TRIAL(a_doubted_winner_passes_one_more_value_each_time),
        TRIAL(each_call_is_traced_to_its_instruction),
        TRIAL(every_part_of_a_site_reads_back),
        TRIAL(a_constant_is_traced_to_the_line_that_holds_it),
        TRIAL(distant_differences_are_cured_together),
        TRIAL(a_disabled_variation_is_never_tried),
        TRIAL(a_declined_primary_has_no_candidates),
        TRIAL(the_census_does_not_grow_with_the_budget),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests_name("search", tests, NULL, NULL);
}
