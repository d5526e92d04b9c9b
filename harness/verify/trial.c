/* Judges one input. */
#include "verify/trial.h"

enum { JUNK_KINDS = 12 };

static bool find_difference(Trial *trial) {
    trial->difference = trace_compare(&trial->reference.trace, &trial->candidate.trace);
    return trial->difference.events[REFERENCE] || trial->difference.events[CANDIDATE];
}

static bool candidate_agrees(Trial *trial) {
    return !find_difference(trial) &&
           (trial->candidate.ending == ENDED_NORMALLY || trial->difference.is_moot);
}

bool trial_stopped_first(const Trial *trial, RunEnding ending) {
    const Event *theirs = trial->difference.events[CANDIDATE];
    return trial->candidate.ending == ending && (!theirs || theirs->kind == EVENT_END);
}

static bool has_reread_volatile(const Trial *trial) {
    const Event *ours = trial->difference.events[REFERENCE];
    EACH (i, trial->reference.trace) {
        const Event *event = &trial->reference.trace.items[i];
        if (ours && event >= ours && event->kind == EVENT_ACCESSES && event->before >> 16 > 1)
            return true;
    }
    return false;
}

/* Runs the reference again with other junk in its uninitialised storage and its stack elsewhere.
 * What changes then is nothing that a candidate has to reproduce. */
static Outcome examine(Trial *trial) {
    for (uint32_t junk = 1; junk < JUNK_KINDS; junk++) {
        execution_run(&trial->again, junk, trial->step_limit);
        if (trial->again.ending != ENDED_NORMALLY ||
            !trace_mark_unstable(&trial->reference.trace, &trial->again.trace))
            return EXCUSED;
        if (candidate_agrees(trial) && !trial->difference.doubt)
            return AGREED;
    }
    if (candidate_agrees(trial)) {
        trial->doubt = doubt_describe(&trial->bench.program, trial->difference.doubt);
        return AGREED;
    }
    /* A loop that waits for a volatile place to change never ends if it reads the place once. */
    return trial_stopped_first(trial, ENDED_AT_LIMIT) && !has_reread_volatile(trial) ? CANDIDATE_UNFINISHED
                                                                                     : DIFFERED;
}

bool trial_follow(Trial *trial) {
    trial->bench.input.is_settled = true;
    execution_run(&trial->candidate, 0, 16 * trial->reference.steps + 4 * SHORT_RUN);
    return candidate_agrees(trial);
}

Outcome trial_run(Trial *trial) {
    Execution *reference = &trial->reference;
    execution_run(reference, 0, trial->step_limit);
    if (reference->ending != ENDED_NORMALLY)
        return reference->ending == ENDED_AT_LIMIT ? REFERENCE_UNFINISHED : REFERENCE_FAULTED;
    if (trial_follow(trial) && (!trial->difference.doubt || trial->doubt || reference->is_undefined))
        return AGREED;
    return reference->is_undefined ? EXCUSED : examine(trial);
}

/* A run with undefined behaviour shows something only as long as none has had to be excused. */
int trial_shown(const Trial *trial, const Explorer *explorer) {
    return trial->counts[EXCUSED] ? explorer->covered : explorer->visited;
}

bool trial_covers(const Trial *trial, const Explorer *explorer, int percent) {
    int shown = trial_shown(trial, explorer);
    return shown && 100 * shown >= percent * explorer->live;
}
