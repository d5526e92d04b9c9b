/* A dead worker's rows go back in the queue. A row is blamed only if it stalled a worker, or ended one
 * that held nothing else, so a fault costs the same one row however the rows were dealt. */
#include "run/pool.h"

#include "compile/cache.h"
#include "corpus/signatures.h"
#include "process/scratch.h"
#include "run/progress.h"
#include "run/worker.h"
#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 50,
    GRACE_SECONDS = 2,
    READ_BYTES = 64 << 10,
    MAX_CACHE_DISCARDS = 2,
    MAX_BLAMELESS_DEATHS = 16
};

typedef enum { NOT_KILLED, KILLED_FOR_TIME, KILLED_FOR_MEMORY } Kill;

typedef struct {
    pid_t id; /* 0 for an empty seat */
    int pipe;
    Watch *watch;
    Text inbox;
    Kill kill;
    pid_t child; /* this and the next are as at the last check */
    uint64_t tasks_begun;
    Stopwatch stalled;  /* since either changed */
    int cache_discards; /* before it started */
} Seat;

typedef struct {
    const Plan *plan;
    RunWriter *writer;
    Queue *queue;
    Seat *seats;
    int seat_count, rows_left;
    int cache_discards, blameless_deaths;
    bool is_stopping;
    uint64_t last_checked;
    Progress progress;
} Pool;

/* For the exit handler, since a full disk ends the driver from inside the writer. */
static Pool *live_pool;

static void become_worker(const Pool *pool, Seat *seat, pid_t driver, int pipe) {
    live_pool = NULL;
    /* Out of the terminal's reach, so that the driver alone decides how a run stops. */
    setpgid(0, 0);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != driver)
        _exit(EXIT_TROUBLE);
    /* Pipes of other workers, and the run's lock, which must die with the driver. */
    pipe = dup2(pipe, STDERR_FILENO + 1);
    closefrom(pipe + 1);
    fcntl(pipe, F_SETFD, FD_CLOEXEC);
    watch_adopt(seat->watch);
    scratch_descend();
    worker_run(pool->plan, pool->queue, (int)(seat - pool->seats) + 1, pipe);
}

static void start_worker(Pool *pool, Seat *seat) {
    int ends[2];
    pid_t driver = getpid();
    *seat->watch = (Watch){0};
    (void)fflush(NULL);
    pid_t id = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (id < 0)
        fail("cannot start a worker: %s", strerror(errno));
    if (id == 0)
        become_worker(pool, seat, driver, ends[1]);
    close(ends[1]);
    *seat =
        (Seat){id, ends[0], seat->watch, {.arena = lb_arena_new()}, .cache_discards = pool->cache_discards};
}

/* A larger function has dearer candidates, and also more of them. */
static long expected_time(const Job *job) {
    return lround(pow((double)job_cost(job), 1.5));
}

static void record_result(Pool *pool, int job, Bytes packed) {
    pool->queue->claims[job].holder = CLAIM_DONE;
    pool->rows_left--;
    progress_add(&pool->progress, expected_time(&pool->plan->jobs.items[job]),
                 writer_add(pool->writer, packed));
}

/* False at the end of the pipe. */
static bool read_results(Pool *pool, Seat *seat) {
    char chunk[READ_BYTES];
    ssize_t size = read(seat->pipe, chunk, sizeof chunk);
    if (size <= 0)
        return size < 0 && errno == EINTR;
    Text *inbox = &seat->inbox;
    text_append(inbox, chunk, (size_t)size);
    size_t used = 0;
    for (Envelope envelope; inbox->length - used >= sizeof envelope;
         used += sizeof envelope + envelope.size) {
        memcpy(&envelope, inbox->chars + used, sizeof envelope);
        if (inbox->length - used - sizeof envelope < envelope.size)
            break;
        record_result(pool, (int)envelope.job, (Bytes){inbox->chars + used + sizeof envelope, envelope.size});
    }
    inbox->length -= used;
    memmove(inbox->chars, inbox->chars + used, inbox->length);
    return true;
}

/* ---- Faults ---- */

static void blame(Pool *pool, const Seat *seat, int job, int status) {
    Arena *arena = seat->inbox.arena;
    Result result = {.row = job_row(&pool->plan->jobs.items[job])};
    result.row.outcome = OUTCOME_FAILED;
    if (seat->kill != NOT_KILLED)
        result.row.reason =
            seat->kill == KILLED_FOR_TIME ? "the worker " TIMED_OUT : "the worker ran out of memory";
    else if (WIFSIGNALED(status))
        result.row.reason =
            arena_format(arena, "the worker died of %s", signal_description(arena, WTERMSIG(status)));
    else
        result.row.reason = arena_format(arena, "the worker died with status %d", WEXITSTATUS(status));
    record_result(pool, job, result_pack(arena, &result));
}

static void discard_cache(Pool *pool, const Seat *seat) {
    if (seat->cache_discards < pool->cache_discards)
        return; /* it had the one that is gone already */
    progress_clear(&pool->progress);
    warn_user("the cache in %s is damaged; discarding it", pool->plan->options.cache_folder);
    cache_discard(seat->inbox.arena, pool->plan->options.cache_folder);
    if (++pool->cache_discards == MAX_CACHE_DISCARDS)
        pool->queue->shuns_cache = true;
}

static bool is_held_by(const Pool *pool, const Seat *seat, int job) {
    return pool->queue->claims[job].holder == (int)(seat - pool->seats) + 1;
}

static void accuse_rows(Pool *pool, const Seat *seat, int status) {
    Task task = seat->watch->task;
    int accused = 0;
    EACH (job, pool->plan->jobs) {
        bool was_in_hand = task.activity == WATCH_ROW && task.subject == &pool->plan->jobs.items[job];
        if (!is_held_by(pool, seat, job) || (task.activity == WATCH_ROW && !was_in_hand))
            continue;
        accused++;
        if (pool->queue->claims[job].is_suspect || (was_in_hand && seat->kill == KILLED_FOR_TIME))
            blame(pool, seat, job, status);
        pool->queue->claims[job].is_suspect = true;
    }
    if (!accused && ++pool->blameless_deaths > MAX_BLAMELESS_DEATHS)
        fail("workers keep dying with no row in hand%s",
             seat->kill == KILLED_FOR_MEMORY ? "; raise --memory" : "");
}

static void handle_death(Pool *pool, const Seat *seat, int status) {
    Task task = seat->watch->task;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == EXIT_TROUBLE)
        pool->is_stopping = true;
    else if (code == EXIT_CACHE_DAMAGED || (task.activity == WATCH_CACHE && seat->kill != KILLED_FOR_MEMORY))
        discard_cache(pool, seat);
    else if (task.activity == WATCH_SIGNATURE && !signatures_are_given_up(task.subject))
        signatures_give_up(task.subject);
    else
        accuse_rows(pool, seat, status);
}

static void retire(Pool *pool, Seat *seat) {
    int status = 0;
    while (waitpid(seat->id, &status, 0) < 0 && errno == EINTR)
        continue;
    seat->id = 0;
    groups_kill(&seat->watch->groups);
    close(seat->pipe);
    if (status != 0 && !pool->is_stopping && !stop_is_asked())
        handle_death(pool, seat, status);
    EACH (job, pool->plan->jobs)
        if (is_held_by(pool, seat, job))
            pool->queue->claims[job].holder = CLAIM_FREE;
    pool->queue->cursor = 0;
    lb_arena_free(seat->inbox.arena);
}

/* Its own pages only: mapped objects and the cache are the kernel's to drop. */
static long private_megabytes(pid_t id) {
    char path[64], line[256] = "";
    (void)snprintf(path, sizeof path, "/proc/%ld/statm", (long)id);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return 0;
    char *field = fgets(line, sizeof line, stream) ? strchr(line, ' ') : NULL;
    (void)fclose(stream);
    long resident = field ? strtol(field, &field, 10) : 0, shared = field ? strtol(field, NULL, 10) : 0;
    return (resident - shared) * sysconf(_SC_PAGESIZE) >> 20;
}

static void check_limits(const Pool *pool, Seat *seat) {
    const RunOptions *options = &pool->plan->options;
    pid_t child = seat->watch->groups.ids[0];
    uint64_t tasks_begun = seat->watch->tasks_begun;
    if (child != seat->child || tasks_begun != seat->tasks_begun || seat->watch->task.activity == WATCH_IDLE)
        seat->stalled = (Stopwatch){0};
    seat->child = child;
    seat->tasks_begun = tasks_begun;
    /* A worker times its own child, and gets a little longer to do so. */
    uint64_t allowed = (uint64_t)(options->timeout + (child ? GRACE_SECONDS : 0)) * 1000000;
    if (stopwatch_read(&seat->stalled) > allowed)
        seat->kill = KILLED_FOR_TIME;
    else if (private_megabytes(seat->id) > options->memory_megabytes)
        seat->kill = KILLED_FOR_MEMORY;
    if (seat->kill != NOT_KILLED)
        signal_process(seat->id, SIGKILL);
}

/* ---- The loop ---- */

static bool has_free_job(const Pool *pool) {
    for (int job = pool->queue->cursor; job < pool->plan->jobs.count; job++)
        if (pool->queue->claims[job].holder == CLAIM_FREE)
            return true;
    return false;
}

static long cost_in_hand(const Pool *pool) {
    long cost = 0;
    EACH (job, pool->plan->jobs)
        if (pool->queue->claims[job].holder > CLAIM_FREE)
            cost += expected_time(&pool->plan->jobs.items[job]);
    return cost;
}

static void tend_workers(Pool *pool) {
    struct pollfd pipes[MAX_JOBS];
    for (int index = 0; index < pool->seat_count; index++) {
        Seat *seat = &pool->seats[index];
        if (!seat->id && has_free_job(pool))
            start_worker(pool, seat);
        pipes[index] = (struct pollfd){.fd = seat->id ? seat->pipe : -1, .events = POLLIN};
    }
    if (poll(pipes, (nfds_t)pool->seat_count, TICK_MILLISECONDS) == 0)
        pool->queue->cursor = 0; /* a claim that raced with a retirement may have moved it past a free job */
    bool is_check_due = clock_microseconds() - pool->last_checked > (uint64_t)TICK_MILLISECONDS * 1000;
    if (is_check_due)
        pool->last_checked = clock_microseconds();
    for (int index = 0; index < pool->seat_count; index++) {
        Seat *seat = &pool->seats[index];
        if (pipes[index].revents && !read_results(pool, seat))
            retire(pool, seat);
        else if (seat->id && is_check_due && seat->kill == NOT_KILLED)
            check_limits(pool, seat);
    }
    if (progress_is_due(&pool->progress))
        progress_show(&pool->progress, cost_in_hand(pool));
}

static bool has_workers(const Pool *pool) {
    for (int index = 0; index < pool->seat_count; index++)
        if (pool->seats[index].id)
            return true;
    return false;
}

static void signal_workers(const Pool *pool, int number) {
    for (int index = 0; index < pool->seat_count; index++)
        signal_process(pool->seats[index].id, number);
}

static void end_live_pool(void) {
    Pool *pool = live_pool;
    live_pool = NULL;
    if (!pool)
        return;
    pool->is_stopping = true;
    /* Asking first lets a worker stop at a safe point, outside the cache. */
    signal_workers(pool, SIGTERM);
    if (has_workers(pool))
        poll(NULL, 0, 2 * TICK_MILLISECONDS);
    signal_workers(pool, SIGKILL);
    for (int index = 0; index < pool->seat_count; index++)
        if (pool->seats[index].id)
            retire(pool, &pool->seats[index]);
}

static size_t queue_bytes(const Plan *plan) {
    return sizeof(Queue) + sizeof(Claim) * (size_t)plan->jobs.count;
}

static void fill_queue(Pool *pool) {
    const Jobs *jobs = &pool->plan->jobs;
    pool->queue = shared_alloc(queue_bytes(pool->plan));
    long cost = 0;
    EACH (job, *jobs) {
        if (writer_has(pool->writer, jobs->items[job].id)) {
            pool->queue->claims[job].holder = CLAIM_DONE;
        } else {
            pool->rows_left++;
            cost += expected_time(&jobs->items[job]);
        }
    }
    if (pool->rows_left < jobs->count && !pool->plan->options.is_quiet)
        note("resuming: %d of %d rows are done", jobs->count - pool->rows_left, jobs->count);
    pool->progress = progress_start(pool->rows_left, cost, pool->plan->options.is_quiet);
}

static void fit_cache(Arena *arena, const RunOptions *options) {
    if (!options->cache_folder || options->mode == MODE_LIFT ||
        !cache_exceeds(arena, options->cache_folder, options->cache_megabytes))
        return;
    note("the cache in %s is larger than --cache-size; starting it anew", options->cache_folder);
    cache_discard(arena, options->cache_folder);
}

bool pool_run(Arena *arena, const Plan *plan, RunWriter *writer) {
    static bool ends_at_exit;
    fit_cache(arena, &plan->options);
    Pool *pool = NEW(arena, Pool);
    *pool = (Pool){.plan = plan, .writer = writer};
    fill_queue(pool);
    pool->seat_count = MIN(plan->options.jobs, pool->rows_left);
    pool->seats = NEW_ARRAY(arena, Seat, pool->seat_count);
    Watch *watches = shared_alloc(sizeof(Watch) * (size_t)pool->seat_count);
    for (int index = 0; index < pool->seat_count; index++)
        pool->seats[index].watch = &watches[index];
    scratch_folder(); /* first, so that at exit it goes after the workers */
    if (!ends_at_exit)
        ends_at_exit = atexit(end_live_pool) == 0;
    live_pool = pool;
    while ((pool->rows_left || has_workers(pool)) && !pool->is_stopping && !stop_is_asked())
        tend_workers(pool);
    end_live_pool();
    progress_clear(&pool->progress);
    shared_free(watches, sizeof(Watch) * (size_t)pool->seat_count);
    shared_free(pool->queue, queue_bytes(plan));
    return !pool->rows_left;
}
