/* Tries inputs until one shows a difference or there is no more to learn, and gives the verdict. */
#include "verify/verify.h"

#include "verify/force.h"

enum {
    LONG_RUN = 400000,
    SHORT_EFFORT = 60000, /* steps of all runs, beyond EFFORT_AN_INSTRUCTION for each */
    EFFORT_AN_INSTRUCTION = 1500,
    LONG_EFFORT = 2400000,
    AMPLE_PERCENT = 90, /* for not trying harder */
    SUSPECT_LIMIT = 64
};

const char *const verdict_words[] = {"same", "differs", "unknown"};

struct Verifier {
    Arena *arena; /* of one row */
    Emulator *emulators[EMULATION_COUNT];
    Survey survey; /* whose arena holds the verifier too */
};

Verifier *verifier_new(void) {
    Arena *own = lb_arena_new();
    Verifier *verifier = NEW(own, Verifier);
    *verifier = (Verifier){.arena = lb_arena_new(), .survey = {.arena = own}};
    return verifier;
}

void verifier_free(Verifier *verifier) {
    if (!verifier)
        return;
    for (int i = 0; i < EMULATION_COUNT; i++)
        emulator_close(verifier->emulators[i]);
    lb_arena_free(verifier->arena);
    lb_arena_free(verifier->survey.arena);
}

static Emulator *emulator_for(Verifier *verifier, const Emulation *emulation) {
    size_t index = 0;
    while (emulations[index] != emulation)
        index++;
    return verifier->emulators[index] = emulator_renew(verifier->emulators[index], emulation);
}

/* Where a stack object ends and what is volatile are learnt run by run, so a difference that may rest on them
 * waits. */
static bool must_wait(const Trial *trial) {
    return trial->reference.frame_read_step || trial->reference.escapes.count ||
           trial->bench.watched.all.count;
}

/* True on finding a difference. */
static bool explore(Trial *trial, uint64_t effort) {
    Bench *bench = &trial->bench;
    uint64_t end = bench->steps + effort;
    while (bench->steps < end && explorer_next(&trial->explorer)) {
        Outcome outcome = trial_run(trial);
        if (outcome == DIFFERED && !must_wait(trial))
            return true;
        if (outcome == DIFFERED && trial->suspects.count < SUSPECT_LIMIT)
            PUSH(bench->program.arena, trial->suspects,
                 (Suspect){cells_copy(bench->program.arena, &bench->input.cells), bench->input.seed});
        trial->counts[outcome]++;
        explorer_learn(&trial->explorer, &trial->reference, outcome == AGREED || outcome == DIFFERED);
    }
    return false;
}

static bool retry_suspects(Trial *trial) {
    EACH (i, trial->suspects) {
        const Suspect *suspect = &trial->suspects.items[i];
        input_begin(&trial->bench.input, suspect->cells.items, suspect->cells.count);
        trial->bench.input.seed = suspect->seed;
        Outcome outcome = trial_run(trial);
        if (outcome == DIFFERED)
            return true;
        trial->counts[outcome]++;
    }
    return false;
}

static bool search_for_difference(Trial *trial) {
    uint32_t instructions = trial->bench.program.images[REFERENCE].instruction_count;
    uint64_t effort = SHORT_EFFORT + (uint64_t)EFFORT_AN_INSTRUCTION * instructions;
    trial->step_limit = SHORT_RUN + 4 * instructions;
    if (explore(trial, effort))
        return true;
    /* Loops of a fixed, large count need longer runs; other code only more tries. */
    for (int round = 0;
         round < 2 && !trial_covers(trial, &trial->explorer, round ? ENOUGH_PERCENT : AMPLE_PERCENT) &&
         !trial->suspects.count;
         round++) {
        if (trial->counts[REFERENCE_UNFINISHED])
            trial->step_limit = round ? LONG_RUN : 16 * trial->step_limit;
        explorer_retry(&trial->explorer);
        if (explore(trial, round ? LONG_EFFORT : 4 * effort))
            return true;
    }
    return retry_suspects(trial);
}

static Verdict unknown(const char *reason) {
    return (Verdict){VERDICT_UNKNOWN, reason};
}

LbDoubt verdict_doubt(Verdict verdict) {
    return verdict.kind == VERDICT_UNKNOWN ? doubt_described(verdict.reason) : LB_NO_DOUBT;
}

static Verdict differs(const Trial *trial) {
    const Program *program = &trial->bench.program;
    const Input *input = &trial->bench.input;
    const char *what = trial_stopped_first(trial, ENDED_IN_FAULT) ? "the candidate faults"
                       : trial_stopped_first(trial, ENDED_AT_LIMIT)
                           ? "the candidate runs on where the reference waits for a volatile place to change"
                           : difference_describe(program, &trial->reference.trace, trial->difference);
    return (Verdict){VERDICT_DIFFERS, arena_format(program->arena, "%s; input%s: %s", what,
                                                   input->has_aliases ? ", with pointers that overlap" : "",
                                                   input_describe(input))};
}

static Verdict judge(Trial *trial) {
    const int *counts = trial->counts;
    if (search_for_difference(trial))
        return differs(trial);
    if (trial->doubt)
        return unknown(trial->doubt);
    if (counts[CANDIDATE_UNFINISHED])
        return unknown("the candidate runs on where the reference returns");
    if (!counts[AGREED] && counts[REFERENCE_UNFINISHED] > counts[EXCUSED] + counts[REFERENCE_FAULTED])
        return unknown("the reference does not return");
    if (!counts[AGREED] || counts[EXCUSED] > 8 * counts[AGREED])
        return unknown("the reference's behaviour is undefined on nearly all inputs");
    force_unreached_code(trial, LONG_EFFORT);
    if (!trial_covers(trial, &trial->explorer, ENOUGH_PERCENT))
        return unknown(arena_format(trial->bench.program.arena, "too few instructions were reached: %d of %d",
                                    trial_shown(trial, &trial->explorer), trial->explorer.live));
    return (Verdict){VERDICT_SAME, ""};
}

Verdict verify_candidate(Verifier *verifier, const Reference *reference, const LbFunction *candidate) {
    Arena *arena = verifier->arena;
    arena_reset(arena);
    const Routine *routine = reference->routine;
    const LbCode *ours = lb_function_code(arena, reference->function),
                 *theirs = lb_function_code(arena, candidate);
    const Emulation *emulation = emulation_for(ours);
    if (!emulation || emulation != emulation_for(theirs))
        return unknown("the code is in another instruction set");
    Trial *trial = NEW(arena, Trial);
    Bench *bench = &trial->bench;
    bench->program =
        (Program){.arena = arena, .emulation = emulation, .maps = {reference->maps[0], reference->maps[1]}};
    const char *refusal = program_link(&bench->program, ours, theirs);
    if (refusal)
        return unknown(refusal);
    bench->emulator = emulator_for(verifier, emulation);
    if (!bench->emulator)
        return unknown("Unicorn cannot run this instruction set");
    bench->abi = abi_for(arena, emulation, ours->big_endian, &routine->unit->target->behaviours);
    bench->subject = (Subject){&verifier->survey, routine, usage_of(&bench->abi, ours)};
    bench->self = interface_of_self(&bench->subject, program_type_of(&bench->program, ours->c_name));
    bench_open(bench);
    explorer_open(&trial->explorer, bench);
    execution_open(&trial->reference, bench, REFERENCE, NULL);
    execution_open(&trial->candidate, bench, CANDIDATE, &trial->reference);
    execution_open(&trial->again, bench, REFERENCE, &trial->reference);
    return judge(trial);
}
