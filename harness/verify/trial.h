/* Runs both sides on the bench's input, and says what came of it. */
#ifndef VERIFY_TRIAL_H
#define VERIFY_TRIAL_H

#include "verify/explore.h"

enum {
    SHORT_RUN = 1200,   /* steps, beyond four for each instruction */
    ENOUGH_PERCENT = 75 /* of the instructions, for a verdict */
};

typedef enum {
    AGREED,
    DIFFERED,
    EXCUSED, /* they differed, but the reference's behaviour was undefined */
    REFERENCE_FAULTED,
    REFERENCE_UNFINISHED,
    CANDIDATE_UNFINISHED,
    OUTCOMES
} Outcome;

typedef struct {
    Cells cells;
    uint32_t seed;
} Suspect;

typedef struct {
    Bench bench;
    Explorer explorer;
    Execution reference, candidate, again;
    uint32_t step_limit;
    int counts[OUTCOMES];
    Difference difference;
    const char *doubt;     /* the first */
    VEC(Suspect) suspects; /* inputs to judge again once more is known of the frame */
} Trial;

Outcome trial_run(Trial *trial);
/* Runs only the candidate, against the reference's last run. Nothing is excused. */
bool trial_follow(Trial *trial);
/* Whether the candidate showed no difference before it ended in that way. */
bool trial_stopped_first(const Trial *trial, RunEnding ending);
/* The number of instructions that the explorer's runs vouch for. */
int trial_shown(const Trial *trial, const Explorer *explorer);
bool trial_covers(const Trial *trial, const Explorer *explorer, int percent);

#endif
