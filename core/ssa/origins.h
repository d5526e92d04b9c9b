/* Where each value of a draft comes from, and whether anything reads it. An open
 * place is an operand that a call or a return might pass. */
#ifndef SSA_ORIGINS_H
#define SSA_ORIGINS_H

#include "ssa/draft.h"

/* What reaches a register, over all paths. */
enum {
    FROM_NOWHERE = 1 << 0,     /* nothing, or what a call clobbered */
    FROM_WRITE = 1 << 1,       /* a write that only this place can explain */
    FROM_SHARED = 1 << 2,      /* a write that only this or another open place can explain */
    FROM_SCRATCH = 1 << 3,     /* a write that is also read */
    FROM_ACCUMULATOR = 1 << 4, /* a write that only its own loop reads */
    FROM_IDLE_READ = 1 << 5,   /* a load that nothing reads, beside a store to the same place */
    FROM_PARAMETER = 1 << 6,
    FROM_RESULT = 1 << 7,       /* of a call, and not read */
    FROM_KNOWN_RESULT = 1 << 8, /* the same, where the callee is known to give one */
    FROM_HELPER = 1 << 9,       /* half of a 64-bit result or sum, and not read */
    FROM_OTHER_RESULT = 1 << 10 /* a call's second or float result register, not read */
};

typedef struct {
    Draft *draft;
    Lift *lift;
    int *certain;            /* by call or return: how many of its operands are certain, plus one; 0 if all */
    bool *is_read;           /* by value: a certain use reads it, if only through block parameters */
    const Value **open_user; /* by value: an open place that it reaches */
    bool *is_shared;         /* by value: it reaches more than one */
    bool *is_needed;         /* by value: some effect depends on it, open places aside */
    bool *makes_word;        /* by value: the first result word depends on it, and not as on its other half */
    bool *makes_float;       /* likewise the float result */
    uint16_t *origins;       /* by value */
} Judge;

typedef enum { NO, UNLIKELY, LIKELY, YES } Verdict;

/* These two fill in the draft: arguments.c, results.c. */
void judge_calls(const Judge *judge);
void judge_returns(const Judge *judge);

Judge judge_origins(Lift *lift, Draft *draft);
bool is_open_use(const Judge *judge, const Use *use);

#endif
