/* A worker: a forked process that claims rows, holds several at a time, and sends their results. */
#ifndef RUN_WORKER_H
#define RUN_WORKER_H

#include "process/watch.h"
#include "run/plan.h"

enum { CLAIM_FREE = 0, CLAIM_DONE = -1 };

typedef struct {
    _Atomic int holder;      /* a worker's number, counted from 1, or one of the above */
    _Atomic bool is_suspect; /* a worker died holding it, so the next one holds nothing else */
} Claim;

/* In shared memory. */
typedef struct {
    _Atomic int cursor; /* no job before it is free */
    _Atomic bool shuns_cache;
    Claim claims[]; /* one for each of the plan's jobs */
} Queue;

/* Followed by the packed result. */
typedef struct {
    uint32_t job, size;
} Envelope;

/* Besides EXIT_FINE, and EXIT_TROUBLE for what stops the whole run, such as a full disk. */
enum { EXIT_CACHE_DAMAGED = 75 };

_Noreturn void worker_run(const Plan *plan, Queue *queue, int number, int pipe);

#endif
