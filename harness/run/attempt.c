/* One row on its way. */
#include "run/attempt.h"

#include "context/paste.h"
#include "corpus/callers.h"
#include "process/watch.h"
#include "run/source_lines.h"
#include "run/verdict.h"
#include "store/steps.h"
#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const Target *target_of(const Attempt *attempt) {
    return attempt->job->routine->unit->target;
}

static void charge(Attempt *attempt, Stage stage, uint64_t start) {
    attempt->result.microseconds[stage] += clock_microseconds() - start;
}

static void conclude(Attempt *attempt, Outcome outcome, const char *reason) {
    attempt->stage = ATTEMPT_OVER;
    attempt->wanted_count = 0;
    attempt->result.row.outcome = outcome;
    attempt->result.row.work = attempt->search ? lb_search_work(attempt->search) : 0;
    attempt->result.row.reason = reason ? arena_string(attempt->arena, reason) : NULL;
}

/* ---- Lifting ---- */

static void fill_request(Attempt *attempt, const RunOptions *options) {
    LbRequest *request = &attempt->request;
    request->behaviours = target_of(attempt)->behaviours;
    request->map = routine_map(attempt->arena, attempt->job->routine, request->function);
    request->signatures = signatures_seen_from(attempt->job->routine);
    request->budget = options->mode == MODE_RANKED ? options->budget : 1;
    request->choices = attempt->job->choices;
    request->seed = attempt->job->seed;
    request->disabled = options->disabled.items;
    request->disabled_count = (size_t)options->disabled.count;
    request->takes_lessons = options->move_log != NULL;
    request->check_ir = options->verification == VERIFY_ALL;
    EACH (index, options->disabled)
        lb_behaviour_set(&request->behaviours, options->disabled.items[index], false);
}

static void identify(Attempt *attempt) {
    const LbFunction *reference = attempt->request.function;
    Digest digest;
    lb_function_digest(reference, digest.bytes);
    attempt->result.row.reference_hash = digest_hex(attempt->arena, digest);
    attempt->result.row.insns = lb_function_insns(reference);
    attempt->result.row.bytes = lb_function_bytes(reference);
    attempt->identity = target_of(attempt)->toolchain.identity;
    digest_add(&attempt->identity, &digest, sizeof digest);
    digest_add_text(&attempt->identity, lb_scorer_identity());
    digest_add_text(&attempt->identity, lb_function_c_name(reference));
}

static void lift_here(Attempt *attempt) {
    attempt->search = lb_search_start(&attempt->request);
    const char *reason = NULL;
    LbStatus status = lb_search_status(attempt->search, &reason);
    attempt->result.gate_count = lb_search_gates(attempt->search, &attempt->result.gates);
    attempt->result.step_count = steps_of_search(attempt->arena, attempt->search, &attempt->result.steps);
    if (status != LB_LIFTED) {
        conclude(attempt, status == LB_DECLINED ? OUTCOME_DECLINED : OUTCOME_FAILED, reason);
        return;
    }
    attempt->result.source = lb_search_winner(attempt->search)->text;
    attempt->result.row.variations = lb_search_winner(attempt->search)->variations;
    if (attempt->job->seed && lb_search_lost_choices(attempt->search))
        warn_user("%s starts from only part of its winner: %s", attempt->job->id,
                  lb_search_lost_choices(attempt->search));
}

static void lift_outside(Attempt *attempt, const Plan *plan) {
    Arena *arena = attempt->arena;
    Ending ending = outside_lift(arena, plan->outside, attempt->request.function, target_of(attempt),
                                 plan->options.timeout);
    attempt->guesses = names_split(arena, ending.output, "\f");
    if (ending.fault)
        conclude(attempt, OUTCOME_FAILED, arena_format(arena, "the lifter %s", ending.fault));
    else if (ending.status != 0)
        conclude(attempt, OUTCOME_DECLINED, ending_complaint(arena, &ending));
    else if (!attempt->guesses.count)
        conclude(attempt, OUTCOME_DECLINED, "the lifter printed nothing");
    else
        attempt->result.source = attempt->guesses.items[0];
}

static void lift(Attempt *attempt, const Plan *plan) {
    identify(attempt);
    fill_request(attempt, &plan->options);
    if (plan->outside)
        lift_outside(attempt, plan);
    else
        lift_here(attempt);
    if (attempt->stage == ATTEMPT_OVER)
        return;
    attempt->result.row.candidates = 1;
    if (plan->options.mode == MODE_LIFT)
        conclude(attempt, OUTCOME_LIFTED, NULL);
    else if (plan->options.mode == MODE_PRIMARY || plan->outside)
        attempt->stage = ATTEMPT_JUDGING;
}

Attempt *attempt_start(Workshop *workshop, const Job *job) {
    uint64_t start = clock_microseconds();
    watch_begin(WATCH_ROW, job);
    Arena *arena = lb_arena_new();
    Attempt *attempt = NEW(arena, Attempt);
    *attempt = (Attempt){.arena = arena, .job = job, .result.row = job_row(job)};
    const char *error = NULL;
    attempt->request.function = routine_load(arena, job->routine, &error);
    if (attempt->request.function)
        lift(attempt, workshop->plan);
    else
        conclude(attempt, OUTCOME_DECLINED, error);
    charge(attempt, STAGE_LIFT, start);
    return attempt;
}

void attempt_free(Attempt *attempt) {
    if (attempt->search)
        lb_search_free(attempt->search);
    lb_arena_free(attempt->arena);
}

/* ---- The cache ---- */

static Bytes recall(Workshop *workshop, const Attempt *attempt, const char *text, CacheKind kind) {
    if (!workshop->cache)
        return (Bytes){0};
    CacheKey key = cache_key(attempt->identity, text, kind);
    Task interrupted = watch_begin(WATCH_CACHE, NULL);
    Bytes value = cache_get(workshop->round, workshop->cache, key);
    watch_resume(interrupted);
    return value;
}

/* The value must last until the round ends. */
static void remember(Workshop *workshop, const Attempt *attempt, const char *text, CacheKind kind,
                     Bytes value) {
    if (workshop->cache)
        PUSH(workshop->round, workshop->unsaved,
             (CacheEntry){cache_key(attempt->identity, text, kind), value});
}

static CacheKind score_kind(const Workshop *workshop, const Attempt *attempt) {
    return workshop->plan->options.batches && attempt->stage != ATTEMPT_PROVING ? CACHED_BATCH_SCORE
                                                                                : CACHED_LONE_SCORE;
}

/* ---- Verifying ---- */

static Verdict verify(Workshop *workshop, Attempt *attempt, const LbFunction *candidate, LbScore score) {
    uint64_t start = clock_microseconds();
    Verdict verdict = score.score ? verdict_on(workshop, attempt, candidate) : (Verdict){VERDICT_SAME, ""};
    charge(attempt, STAGE_VERIFY, start);
    return verdict;
}

/* Under --verify-all, a row keeps the first difference of any candidate. */
static void verify_loser(Workshop *workshop, Attempt *attempt, const LbFunction *candidate, LbScore score,
                         const char *variations) {
    Row *row = &attempt->result.row;
    Verdict verdict = row->verified == VERIFIED_DIFFERS ? (Verdict){VERDICT_SAME, ""}
                                                        : verify(workshop, attempt, candidate, score);
    if (verdict.kind == VERDICT_DIFFERS) {
        row->verified = VERIFIED_DIFFERS;
        row->verify_reason = arena_format(attempt->arena, "[%s] %s", variations, verdict.reason);
    }
}

/* False if it behaves differently, and so cannot win. A guess that stands in for such must be shown not to.
 */
static bool take_verdict(Attempt *attempt, Verdict verdict, LbScore score) {
    Row *row = &attempt->result.row;
    if (verdict.kind == VERDICT_UNKNOWN && attempt->wrong_reason && attempt->search &&
        attempt->doubt != DOUBT_OPEN && lb_search_winner(attempt->search)->is_guess)
        return false;
    if (verdict.kind == VERDICT_DIFFERS) {
        attempt->wrong_reason = attempt->wrong_reason ? attempt->wrong_reason : verdict.reason;
        PUSH(attempt->arena, attempt->wrong_codes, score.code_hash);
    } else if (row->verified != VERIFIED_DIFFERS) {
        row->verified = verdict.kind == VERDICT_SAME ? VERIFIED_SAME : VERIFIED_UNKNOWN;
        row->verify_reason = verdict.reason;
    }
    return verdict.kind != VERDICT_DIFFERS;
}

static bool is_known_wrong(const Attempt *attempt, LbScore score) {
    EACH (index, attempt->wrong_codes)
        if (score.compiled && attempt->wrong_codes.items[index] == score.code_hash)
            return true;
    return false;
}

static const char *obstacles_of(const Attempt *attempt) {
    const char *obstacles = attempt->search ? lb_search_obstacles(attempt->search) : NULL;
    return obstacles ? arena_format(attempt->arena, "a declaration is in the way: %s", obstacles) : NULL;
}

/* Makes the next best the result, or declines the row if none is left. */
static void refuse_winner(Attempt *attempt) {
    Result *result = &attempt->result;
    LbSearch *search = attempt->search;
    if (search) {
        do
            lb_search_refuse_winner(search);
        while (lb_search_status(search, NULL) == LB_LIFTED &&
               is_known_wrong(attempt, lb_search_winner(search)->score));
    } else {
        int guess = names_find(attempt->guesses, result->source);
        REMOVE_AT(attempt->guesses, guess);
    }
    const LbCandidate *next =
        search && lb_search_status(search, NULL) == LB_LIFTED ? lb_search_winner(search) : NULL;
    result->source = next ? next->text : NULL;
    result->row.variations = next ? next->variations : NULL;
    if (next || attempt->guesses.count)
        return;
    result->row.verified = VERIFIED_NOT_ASKED;
    result->row.verify_reason = attempt->wrong_reason;
    /* Then there is right C, but the context forbids it. */
    if (obstacles_of(attempt))
        conclude(attempt, OUTCOME_NONMATCH, obstacles_of(attempt));
    else
        conclude(attempt, OUTCOME_DECLINED, "every candidate does something else than the reference");
}

/* To pass or return a value does no harm, so a form that leaves no doubt is taken even at a worse score. */
static void doubt_winner(Attempt *attempt, LbDoubt doubt) {
    attempt->doubt = lb_search_doubt_winner(attempt->search, doubt) ? DOUBT_OPEN : DOUBT_STAYS;
    attempt->result.source = lb_search_winner(attempt->search)->text;
    attempt->result.row.variations = lb_search_winner(attempt->search)->variations;
}

/* False if another candidate is to be judged in its place, or none is left. */
static bool verify_winner(Workshop *workshop, Attempt *attempt, const LbFunction *candidate, LbScore score) {
    Verdict verdict = verify(workshop, attempt, candidate, score);
    if ((verdict_doubt(verdict) && attempt->search && attempt->doubt != DOUBT_STAYS) ||
        (verdict.kind == VERDICT_DIFFERS && attempt->doubt == DOUBT_OPEN)) {
        doubt_winner(attempt, verdict_doubt(verdict));
        return false;
    }
    if (take_verdict(attempt, verdict, score))
        return true;
    attempt->result.row.score = obstacles_of(attempt) ? score.score : 0;
    attempt->result.row.max_score = obstacles_of(attempt) ? score.max : 0;
    refuse_winner(attempt);
    return false;
}

/* ---- Searching ---- */

static bool is_match(LbScore score) {
    return score.compiled && !score.score;
}

static void accept_scores(Attempt *attempt) {
    uint64_t start = clock_microseconds();
    if (attempt->stage == ATTEMPT_PROVING) {
        attempt->is_proven = is_match(attempt->scores[0]);
        attempt->stage = ATTEMPT_JUDGING;
    } else {
        lb_search_accept(attempt->search, attempt->scores);
    }
    attempt->wanted_count = 0;
    charge(attempt, STAGE_LIFT, start);
}

/* One write, so that the workers' lines stay whole. */
static void log_moves(const char *path, LbSearch *search) {
    const char *lines = lb_search_move_log(search);
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || write(file, lines, strlen(lines)) != (ssize_t)strlen(lines) || close(file) != 0)
        warn_user("cannot write to %s: %s", path, strerror(errno));
}

void attempt_end_search(const Workshop *workshop, Attempt *attempt) {
    if (workshop->plan->options.move_log)
        log_moves(workshop->plan->options.move_log, attempt->search);
    const LbCandidate *winner = lb_search_winner(attempt->search);
    Result *result = &attempt->result;
    result->source = winner->text;
    result->row.variations = winner->variations;
    result->tried_count = lb_search_tried(attempt->search, &result->tried);
    result->row.candidates = (uint32_t)result->tried_count;
    result->row.bugs = (uint32_t)lb_search_bugs(attempt->search, &result->row.bug_reason);
    attempt->stage = ATTEMPT_JUDGING;
}

static void want_unknown(Workshop *workshop, Attempt *attempt, int count) {
    attempt->scores = NEW_ARRAY(attempt->arena, LbScore, count);
    attempt->wanted = NEW_ARRAY(attempt->arena, int, count);
    for (int index = 0; index < count; index++) {
        Bytes known = {0};
        if (workshop->plan->options.verification != VERIFY_ALL)
            known = recall(workshop, attempt, attempt->proposed[index].whole, score_kind(workshop, attempt));
        if (known.data && known.size <= sizeof(LbScore))
            memcpy(&attempt->scores[index], known.data, known.size);
        else
            attempt->wanted[attempt->wanted_count++] = index;
    }
    if (!attempt->wanted_count)
        accept_scores(attempt);
}

/* A match is judged by its score alone, so it needs no object of its own, and can share a round's assembler.
 */
static void prove_match(Workshop *workshop, Attempt *attempt) {
    const LbCandidate *winner = lb_search_winner(attempt->search);
    if (!is_match(winner->score) || !workshop->plan->options.batches ||
        attempt->job->routine->unit->context || !compiles_in_steps(target_of(attempt), winner->text))
        return;
    attempt->stage = ATTEMPT_PROVING;
    attempt->proposed = winner;
    want_unknown(workshop, attempt, 1);
}

static void propose(Workshop *workshop, Attempt *attempt) {
    uint64_t start = clock_microseconds();
    watch_begin(WATCH_ROW, attempt->job);
    int count = (int)lb_search_propose(attempt->search, &attempt->proposed);
    charge(attempt, STAGE_LIFT, start);
    if (count) {
        want_unknown(workshop, attempt, count);
    } else {
        attempt_end_search(workshop, attempt);
        prove_match(workshop, attempt);
    }
}

void attempt_list_builds(const Attempt *attempt, Build *builds) {
    bool is_winner = attempt->stage == ATTEMPT_PROVING;
    for (int index = 0; index < attempt->wanted_count; index++)
        builds[index] = (Build){.text = attempt->proposed[attempt->wanted[index]].whole,
                                .stands_alone = attempt->shuns_batches || is_winner,
                                .is_winner = is_winner,
                                .c_name = lb_function_c_name(attempt->request.function)};
}

static LbScore score_build(Attempt *attempt, const Build *build) {
    uint64_t start = clock_microseconds();
    watch_begin(WATCH_ROW, attempt->job);
    LbScore score = lb_score(attempt->request.function, build->function);
    charge(attempt, STAGE_SCORE, start);
    return score;
}

/* From about a quarter on, compiling those twice costs more than the batch saves on the others. */
static bool often_stand_alone(const Build *builds, int count) {
    int alone = 0;
    for (int index = 0; index < count; index++)
        alone += builds[index].stands_alone;
    return 4 * alone >= count;
}

/* A refusal is not cached: its cause may be the machine's, and pass. */
void attempt_take_builds(Workshop *workshop, Attempt *attempt, const Build *builds) {
    attempt->shuns_batches = often_stand_alone(builds, attempt->wanted_count);
    for (int index = 0; index < attempt->wanted_count; index++) {
        const Build *build = &builds[index];
        if (build->status == BUILD_FAULT) {
            attempt->result.source = arena_string(attempt->arena, build->text);
            conclude(attempt, OUTCOME_FAILED, build->reason);
            return;
        }
        if (!build->function && !build->score)
            continue;
        LbScore *score = &attempt->scores[attempt->wanted[index]];
        *score = build->score ? *build->score : score_build(attempt, build);
        size_t size = offsetof(LbScore, differences) + score->difference_count * sizeof(LbDifference);
        remember(workshop, attempt, build->text, score_kind(workshop, attempt),
                 (Bytes){arena_copy(workshop->round, score, size), size});
        if (workshop->plan->options.verification == VERIFY_ALL &&
            !attempt->proposed[attempt->wanted[index]].is_guess)
            verify_loser(workshop, attempt, build->function, *score,
                         attempt->proposed[attempt->wanted[index]].variations);
    }
    watch_begin(WATCH_ROW, attempt->job);
    accept_scores(attempt);
}

/* ---- Judging the winner ---- */

static Build build_alone(Workshop *workshop, Attempt *attempt, const char *text) {
    uint64_t start = clock_microseconds();
    Build build = {.text = text, .c_name = lb_function_c_name(attempt->request.function)};
    /* Another decompiler's text may include files, which the key cannot see. */
    bool is_cacheable = !strstr(build.text, "include");
    Context *context = attempt->job->routine->unit->context;
    const char *key = context ? arena_format(workshop->round, "%s %s\n%s", context->digest,
                                             target_of(attempt)->strict_flags, text)
                              : text;
    build.object = is_cacheable ? recall(workshop, attempt, key, CACHED_OBJECT) : (Bytes){0};
    if (build.object.data) {
        build_load(workshop->round, &build);
    } else {
        Compiler compiler = {workshop->round, target_of(attempt), workshop->plan->options.timeout};
        if (context && workshop->plan->jobs.count > 1)
            compile_in_reached_context(&compiler, context, &build);
        else if (context)
            compile_in_context(&compiler, context, &build);
        else
            compile_alone(&compiler, &build);
        if (build.function && is_cacheable)
            remember(workshop, attempt, key, CACHED_OBJECT, build.object);
    }
    charge(attempt, STAGE_COMPILE, start);
    return build;
}

/* The first of another decompiler's guesses with the lowest score. */
static Build best_guess(Workshop *workshop, Attempt *attempt) {
    Build best = {0};
    uint32_t lowest = UINT32_MAX;
    for (int index = 0; index < attempt->guesses.count && lowest; index++) {
        Build build = build_alone(workshop, attempt, attempt->guesses.items[index]);
        attempt->result.row.candidates = MAX(attempt->result.row.candidates, (uint32_t)index + 1);
        if (build.status == BUILD_FAULT)
            return build;
        uint32_t score = build.function ? score_build(attempt, &build).score : UINT32_MAX;
        if (!index || score < lowest) {
            best = build;
            lowest = score;
            attempt->result.source = build.text;
        }
    }
    return best;
}

static void check_batching(Workshop *workshop, const Attempt *attempt, LbScore alone) {
    if (!attempt->result.tried_count || workshop->has_warned_of_batches ||
        attempt->job->routine->unit->context)
        return;
    LbScore searched = lb_search_winner(attempt->search)->score;
    if (!searched.compiled || (searched.score == alone.score && searched.distance == alone.distance))
        return;
    workshop->has_warned_of_batches = true;
    warn_user(
        "%s compiles to other code in a batch than alone; its target needs a batch-check, or batch: false",
        attempt->job->id);
}

static void judge(Workshop *workshop, Attempt *attempt) {
    watch_begin(WATCH_ROW, attempt->job);
    Build build = attempt->is_proven       ? (Build){.function = attempt->request.function}
                  : attempt->guesses.count ? best_guess(workshop, attempt)
                                           : build_alone(workshop, attempt, attempt->result.source);
    /* A cautious form has not been compiled before. */
    bool is_refused = !build.function && build.status != BUILD_FAULT && attempt->search;
    if (is_refused && attempt->doubt == DOUBT_OPEN) {
        doubt_winner(attempt, LB_NO_DOUBT);
        return;
    }
    if (is_refused && attempt->wrong_reason) {
        refuse_winner(attempt);
        return;
    }
    if (!build.function) {
        conclude(attempt, build.status == BUILD_FAULT ? OUTCOME_FAILED : OUTCOME_NONCOMPILE, build.reason);
        return;
    }
    Result *result = &attempt->result;
    LbScore score = score_build(attempt, &build);
    check_batching(workshop, attempt, score);
    if (workshop->verifier && !verify_winner(workshop, attempt, build.function, score))
        return;
    result->row.score = score.score;
    result->row.max_score = score.max;
    result->aligned_count =
        lb_align(attempt->arena, attempt->request.function, build.function, &result->aligned);
    if (attempt->search)
        result->aligned =
            with_source_lines(attempt->arena, attempt->request.function,
                              lb_search_result(attempt->search, lb_search_winner(attempt->search)),
                              result->aligned, result->aligned_count);
    if (!result->tried_count) {
        result->tried =
            arena_copy(attempt->arena, &(LbCandidate){.text = build.text, .variations = "", .score = score},
                       sizeof(LbCandidate));
        result->tried_count = 1;
    }
    conclude(attempt, score.score ? OUTCOME_NONMATCH : OUTCOME_MATCH,
             score.score ? obstacles_of(attempt) : NULL);
}

void attempt_search(Workshop *workshop, Attempt *attempt) {
    while (attempt->stage == ATTEMPT_SEARCHING && !attempt->wanted_count)
        propose(workshop, attempt);
}

void attempt_advance(Workshop *workshop, Attempt *attempt) {
    attempt_search(workshop, attempt);
    while (attempt->stage == ATTEMPT_JUDGING)
        judge(workshop, attempt);
}
