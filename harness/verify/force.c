/* Finds the comparisons to force, and their partners. */
#include "verify/force.h"

enum {
    FLAG_REACH = 4, /* instructions from a MIPS slt to its branch */
    LARGEST_TABLE = 256
};

typedef struct {
    Trial *trial;
    uint64_t last_step;
    Cells opening; /* an input on which the newest force leads to new code */
} Forcer;

static void force_from(Forcer *forcer, Explorer *explorer);

static bool is_done(const Forcer *forcer, const Explorer *explorer) {
    return forcer->trial->bench.steps >= forcer->last_step ||
           trial_covers(forcer->trial, explorer, ENOUGH_PERCENT);
}

static Force *newest_force(Bench *bench) {
    return &bench->forces[bench->force_count - 1];
}

/* Forcing such a branch would hide a wrong bound in the comparison before it. */
static bool tests_earlier_comparison(const Bench *bench, uint32_t offset) {
    const Emulation *emulation = bench->program.emulation;
    const Image *image = &bench->program.images[REFERENCE];
    Registers tested = emulation->effect(image->code, offset).reads;
    bool tests_zero = emulation->delay && __builtin_popcountll(tested) == 1;
    for (uint32_t back = 1; tests_zero && back <= MIN(FLAG_REACH, offset / 4); back++) {
        const Instruction *before = &image->instructions[(offset - 4 * back) / 2];
        Registers writes = before->is_code ? emulation->effect(image->code, offset - 4 * back).writes : 0;
        if (writes & tested && before->probe.kind == PROBE_COMPARE)
            return true;
        tested &= ~writes;
    }
    return false;
}

static bool opens_new_code(const Forcer *forcer, const Explorer *explorer) {
    Trial *trial = forcer->trial;
    const Execution *run = &trial->reference;
    input_begin(&trial->bench.input, forcer->opening.items, forcer->opening.count);
    execution_run(&trial->reference, 0, trial->step_limit);
    for (int i = 0; run->ending == ENDED_NORMALLY && i < run->visited.count; i++)
        if (!explorer->was_run[run->visited.items[i] / 2])
            return true;
    return false;
}

/* Tries the values around the other operand, and each case of a switch. */
static bool find_opening(Forcer *forcer, const Explorer *explorer, const Goal *goal, uint32_t other) {
    Bench *bench = &forcer->trial->bench;
    forcer->opening = cells_copy(bench->program.arena, &explorer->samples.items[goal->sample]);
    PUSH(bench->program.arena, forcer->opening,
         (Cell){FROM_FORCE, (uint32_t)bench->force_count - 1, .size = 4});
    uint32_t count = 3 + (goal->decision.guards_table ? MIN(other, LARGEST_TABLE) : 0);
    for (uint32_t step = 0; step < count; step++) {
        LAST(forcer->opening).value = other + 1 - step;
        if (opens_new_code(forcer, explorer))
            return true;
    }
    return false;
}

/* The two comparisons are not of the same thing if their operands ever differ. */
static bool is_mismatched(const Trial *trial) {
    int newest = trial->bench.force_count - 1;
    Forcing theirs = trial->candidate.forcings[newest];
    return trial->reference.forcings[newest].operand && theirs.is_met && !theirs.operand;
}

static bool always_agrees(Forcer *forcer, Explorer *fork) {
    Trial *trial = forcer->trial;
    while (explorer_next(fork)) {
        Outcome outcome = trial_run(trial);
        bool has_doubt = trial->doubt || (outcome == AGREED && is_mismatched(trial));
        trial->doubt = NULL;
        if (outcome == DIFFERED || outcome == CANDIDATE_UNFINISHED || has_doubt ||
            trial->bench.steps >= forcer->last_step)
            return false;
        explorer_learn(fork, &trial->reference, outcome == AGREED);
    }
    return true;
}

static bool try_partner(Forcer *forcer, Explorer *explorer) {
    Explorer fork = explorer_fork(explorer, &forcer->opening);
    if (!always_agrees(forcer, &fork))
        return false;
    force_from(forcer, &fork);
    explorer_join(explorer, &fork);
    return true;
}

/* The last partner tried is none at all, which is right where the code has no effect. */
static bool find_partner(Forcer *forcer, Explorer *explorer) {
    Trial *trial = forcer->trial;
    const Image *image = &trial->bench.program.images[CANDIDATE];
    bool is_stale = true;
    for (uint32_t offset = 0; offset <= image->code->size && !is_done(forcer, explorer); offset += 2) {
        bool is_none = offset == image->code->size;
        if (!is_none && image->instructions[offset / 2].probe.kind != PROBE_COMPARE)
            continue;
        if (is_stale && !opens_new_code(forcer, explorer))
            return false;
        newest_force(&trial->bench)->offsets[CANDIDATE] = offset;
        is_stale = trial_follow(trial) &&
                   (is_none || trial->candidate.forcings[trial->bench.force_count - 1].operand);
        if (is_stale && try_partner(forcer, explorer))
            return true;
    }
    return false;
}

static bool force_operand(Forcer *forcer, Explorer *explorer, const Goal *goal, int operand, uint32_t other) {
    Bench *bench = &forcer->trial->bench;
    if (!instruction_reads(&forcer->trial->reference, goal->decision.offset, operand))
        return false;
    bool is_forced = false;
    bench->force_count++;
    for (int lasts = 0; lasts < 2 && !is_forced; lasts++) {
        *newest_force(bench) = (Force){{goal->decision.offset}, operand, lasts};
        is_forced = find_opening(forcer, explorer, goal, other) && find_partner(forcer, explorer);
    }
    bench->force_count--;
    return is_forced;
}

static bool is_forced_already(const Bench *bench, uint32_t offset) {
    for (int i = 0; i < bench->force_count; i++)
        if (bench->forces[i].offsets[REFERENCE] == offset)
            return true;
    return false;
}

static void force_from(Forcer *forcer, Explorer *explorer) {
    const Bench *bench = &forcer->trial->bench;
    for (int i = 0;
         i < explorer->goals.count && bench->force_count < MOST_FORCES && !is_done(forcer, explorer); i++) {
        const Goal *goal = &explorer->goals.items[i];
        uint32_t offset = goal->decision.offset;
        const Probe *probe = &bench->program.images[REFERENCE].instructions[offset / 2].probe;
        if (probe->kind == PROBE_COMPARE && !is_forced_already(bench, offset) &&
            !tests_earlier_comparison(bench, offset) &&
            !force_operand(forcer, explorer, goal, probe->first, goal->decision.second))
            force_operand(forcer, explorer, goal, probe->second, goal->decision.first);
    }
}

void force_unreached_code(Trial *trial, uint64_t effort) {
    Forcer forcer = {trial, trial->bench.steps + effort, {0}};
    force_from(&forcer, &trial->explorer);
}
