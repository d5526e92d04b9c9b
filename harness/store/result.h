/* All that a run records about one row. A NULL string is written as an empty one, and a string
 * that was read is never NULL. */
#ifndef STORE_RESULT_H
#define STORE_RESULT_H

#include "util/names.h"

typedef enum {
    OUTCOME_MATCH,
    OUTCOME_NONMATCH,
    OUTCOME_DECLINED,
    OUTCOME_NONCOMPILE,
    OUTCOME_FAILED,
    OUTCOME_LIFTED,
    OUTCOME_COUNT
} Outcome;

typedef enum {
    VERIFIED_NOT_ASKED,
    VERIFIED_SAME,
    VERIFIED_DIFFERS,
    VERIFIED_UNKNOWN,
    VERIFIED_COUNT
} Verified;

typedef enum { STAGE_LIFT, STAGE_COMPILE, STAGE_SCORE, STAGE_VERIFY, STAGE_COUNT } Stage;

extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const verified_names[VERIFIED_COUNT];
extern const char *const stage_names[STAGE_COUNT];
enum { ALIGNED_KIND_COUNT = LB_ROW_DELETED + 1 };
extern const char *const aligned_kind_names[ALIGNED_KIND_COUNT];

/* One line of rows.csv.zst. */
typedef struct {
    const char *id, *project, *symbol, *target;
    Outcome outcome;
    uint32_t score, max_score; /* of a match or a nonmatch */
    uint32_t insns, candidates;
    const char *variations;
    const char *reason;
    Verified verified;
    const char *verify_reason;  /* why it is unknown, or the input behind a difference */
    const char *reference_hash; /* in hexadecimal */
    const char *source_hash;    /* this and the next two are derived from the source when it is stored */
    uint32_t loops, gotos;
    uint32_t bytes; /* of the reference, pools included; 0 in a run without that column */
    const char *unit;
    bool is_todo;           /* the project still has it as assembly */
    uint32_t bugs;          /* candidates that broke an invariant of the lifter, and were left out */
    const char *bug_reason; /* the first one's */
    uint64_t work;          /* of the lifter, over the whole search: see lb_search_work */
} Row;

/* One line of stages.csv.zst. */
typedef struct {
    const char *stage;
    const char *fingerprint; /* of the primary after it; empty if it changed nothing */
    const char *rulings;
} Step;

typedef struct {
    Row row;
    const char *source;
    const LbGateCount *gates;
    size_t gate_count;
    const LbAlignedRow *aligned; /* of a nonmatch */
    size_t aligned_count;
    const LbCandidate *tried; /* their variations and scores are stored, their text is not */
    size_t tried_count;
    const Step *steps;
    size_t step_count;
    uint64_t microseconds[STAGE_COUNT];
} Result;

bool row_is_scored(const Row *row);
bool row_timed_out(const Row *row);
/* It was declined because all of its candidates differ, and verify_reason says how the best one does. */
bool row_was_refused(const Row *row);
/* Refused, or marked `differs`. */
bool row_differs(const Row *row);
/* Marked `differs`, and no match. Its C is kept, but no command presents it. */
bool row_holds_wrong_c(const Row *row);
/* Such as "12/87", or the outcome of a row with no score. */
const char *row_standing(Arena *arena, const Row *row);
/* "yes" or "no", or "unknown" for a row with no C. */
const char *row_loops_word(const Row *row);

#endif
