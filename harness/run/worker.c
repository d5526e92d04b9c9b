/* A round of one row's search is a few candidates, so a worker holds enough rows to fill a batch. */
#include "run/worker.h"

#include "process/scratch.h"
#include "run/workshop.h"
#include "util/message.h"

#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_HELD = 64,
    MAX_HELD_COST = 16 << 10, /* bounds the memory, and keeps a large function nearly to itself */
    USUAL_BUDGET = 512,       /* a row keeps its candidates, so past this it counts as several */
    FEW_BUILDS = 24,
    ENOUGH_BUILDS = 192,
    KEPT_HEAP_BYTES = 48 << 20,
    STARTS_PER_ROUND = 64 /* rows that need no batch still have to reach the cache */
};

typedef struct {
    Workshop workshop;
    Queue *queue;
    int number;
    FILE *results;
    Attempt *held[MAX_HELD];
    int held_count;
    bool holds_suspect;
} Worker;

/* Without the exit handlers and stream buffers that came from the driver. */
static _Noreturn void leave(int status) {
    scratch_remove();
    _exit(status);
}

static void deliver(Worker *worker, Attempt *attempt) {
    Bytes packed = result_pack(attempt->arena, &attempt->result);
    Envelope envelope = {(uint32_t)(attempt->job - worker->workshop.plan->jobs.items), (uint32_t)packed.size};
    watch_begin(WATCH_IDLE, NULL);
    if (fwrite(&envelope, sizeof envelope, 1, worker->results) != 1 ||
        fwrite(packed.data, packed.size, 1, worker->results) != 1 || fflush(worker->results) != 0)
        leave(EXIT_TROUBLE);
    attempt_free(attempt);
    stop_if_asked();
}

static void advance(Worker *worker, Attempt *attempt) {
    attempt_advance(&worker->workshop, attempt);
    if (attempt->stage == ATTEMPT_OVER)
        deliver(worker, attempt);
    else
        worker->held[worker->held_count++] = attempt;
}

static const Job *claim(Worker *worker) {
    const Jobs *jobs = &worker->workshop.plan->jobs;
    for (int index = worker->queue->cursor; index < jobs->count; index++) {
        Claim *next = &worker->queue->claims[index];
        if (next->holder == CLAIM_FREE && next->is_suspect && worker->held_count)
            return NULL;
        bool is_ours = atomic_compare_exchange_strong(&next->holder, &(int){CLAIM_FREE}, worker->number);
        atomic_compare_exchange_strong(&worker->queue->cursor, &(int){index}, index + 1);
        if (is_ours) {
            worker->holds_suspect = next->is_suspect;
            return &jobs->items[index];
        }
    }
    return NULL;
}

static bool has_room(const Worker *worker) {
    const Plan *plan = worker->workshop.plan;
    long cost = 0, builds = 0;
    for (int index = 0; index < worker->held_count; index++) {
        cost += job_cost(worker->held[index]->job) * MAX(plan->options.budget / USUAL_BUDGET, 1);
        builds += worker->held[index]->wanted_count;
    }
    /* At the start, no worker takes more than its share of the rows or of the dearest ones. */
    int share = MIN(MAX_HELD, (plan->jobs.count + plan->options.jobs - 1) / plan->options.jobs);
    /* A row stays with its worker, and nothing tells which will be long. So batches shrink as the queue does,
     * which leaves rows for whoever runs out. */
    int left = (plan->jobs.count - worker->queue->cursor) / plan->options.jobs;
    int enough = plan->options.jobs > 1 ? MIN(MAX(left, FEW_BUILDS), ENOUGH_BUILDS) : ENOUGH_BUILDS;
    return !worker->held_count || (plan->options.batches && !worker->holds_suspect &&
                                   worker->held_count < share && cost < MAX_HELD_COST && builds < enough);
}

/* False once there is nothing left to do. */
static bool run_round(Worker *worker) {
    int started = 0;
    for (; started < STARTS_PER_ROUND && has_room(worker); started++) {
        const Job *job = claim(worker);
        if (!job)
            break;
        advance(worker, attempt_start(&worker->workshop, job));
    }
    int count = worker->held_count;
    if (started < STARTS_PER_ROUND || count == MAX_HELD || !has_room(worker)) {
        workshop_compile(&worker->workshop, worker->held, count);
        worker->held_count = 0;
        for (int index = 0; index < count; index++)
            advance(worker, worker->held[index]);
    }
    workshop_end_round(&worker->workshop);
    return started || count;
}

static Cache *open_cache(Arena *arena, const Worker *worker, const RunOptions *options) {
    if (!options->cache_folder || options->mode == MODE_LIFT || worker->queue->shuns_cache)
        return NULL;
    const char *error;
    watch_begin(WATCH_CACHE, NULL);
    Cache *cache = cache_open(arena, options->cache_folder, options->cache_megabytes, &error);
    watch_begin(WATCH_IDLE, NULL);
    if (!cache && !atomic_exchange(&worker->queue->shuns_cache, true))
        warn_user("going on without the cache in %s: %s", options->cache_folder, error);
    return cache;
}

void worker_run(const Plan *plan, Queue *queue, int number, int pipe) {
    /* Arenas come and go by the thousand; their pages need not go back to the kernel each time. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES / 2);
    Arena *arena = lb_arena_new();
    Worker worker = {workshop_open(plan), queue, number, fdopen(pipe, "wb"), {0}, 0, false};
    if (!worker.results)
        leave(EXIT_TROUBLE);
    Cache *cache = worker.workshop.cache = open_cache(arena, &worker, &plan->options);
    for (bool has_work = true; has_work;) {
        has_work = run_round(&worker);
        if (cache && cache_is_damaged(cache))
            leave(EXIT_CACHE_DAMAGED);
        stop_if_asked();
    }
    workshop_close(&worker.workshop);
    lb_arena_free(arena);
    leave(EXIT_FINE);
}
