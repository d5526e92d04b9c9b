/* What a process holds while it runs rows. */
#ifndef RUN_STATE_H
#define RUN_STATE_H

#include "compile/cache.h"
#include "compile/compile.h"
#include "run/plan.h"
#include "verify/verify.h"

/* What all the rows of one process share. */
typedef struct {
    const Plan *plan;
    Cache *cache;                 /* or NULL */
    Verifier *verifier;           /* or NULL */
    VEC(struct Source *) sources; /* the units whose C has been read for the verifier */
    VEC(CacheEntry) unsaved;
    Arena *arena;
    Arena *round; /* emptied after each round */
    bool has_warned_of_batches, has_warned_of_cache;
} Workshop;

typedef enum { ATTEMPT_SEARCHING, ATTEMPT_PROVING, ATTEMPT_JUDGING, ATTEMPT_OVER } AttemptStage;

typedef struct {
    Arena *arena;
    const Job *job;
    AttemptStage stage;
    LbRequest request;
    LbSearch *search; /* NULL under another decompiler */
    Names guesses;    /* what that one printed */
    Digest identity;  /* of the compiler, the scorer and the reference */
    Result result;
    VEC(uint32_t) wrong_codes; /* the code_hash of each winner that behaved differently */
    const char *wrong_reason;  /* of the first */
    enum {
        DOUBT_NONE,
        DOUBT_OPEN,
        DOUBT_STAYS
    } doubt; /* whether a winner leaves out an argument or a result */

    /* The round's candidates. Those that the cache lacks are `wanted`, by position. */
    const LbCandidate *proposed;
    LbScore *scores;
    int *wanted, wanted_count;
    bool shuns_batches; /* much of a round failed the batch check, and so was compiled twice */
    bool is_proven;     /* the winner has matched alone */
} Attempt;

#endif
