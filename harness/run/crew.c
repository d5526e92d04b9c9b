/* A hand is forked after the attempt began, so it has the reference. It is sent texts and answers with
 * scores, which are plain data, and it lasts through the search so that it remembers what it assembled. */
#include "run/crew.h"

#include "process/scratch.h"
#include "process/stop.h"
#include "run/alone.h"
#include "run/progress.h"
#include "util/message.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100, REASON_BYTES = 256 };

typedef struct {
    size_t length; /* of the text that follows */
    bool stands_alone, is_last;
} Order;

typedef struct {
    BuildStatus status;
    bool stands_alone;
    char reason[REASON_BYTES];
    LbScore score;
} Answer;

typedef struct {
    pid_t id;
    int channel;
} Hand;

typedef struct {
    Workshop *workshop;
    Attempt *attempt;
    Hand hands[MAX_JOBS];
    int count, most;
} Crew;

static bool send_all(int channel, const void *bytes, size_t size) {
    return send(channel, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool receive_all(int channel, void *bytes, size_t size) {
    for (size_t taken = 0; taken < size;) {
        ssize_t more = read(channel, (char *)bytes + taken, size - taken);
        if (more <= 0)
            return false;
        taken += (size_t)more;
    }
    return true;
}

/* False when the channel closes. */
static bool serve_round(Workshop *workshop, const Attempt *attempt, int channel) {
    const LbFunction *reference = attempt->request.function;
    VEC(Build) builds = {0};
    for (Order order = {0}; !order.is_last;) {
        char *text = receive_all(channel, &order, sizeof order)
                         ? arena_alloc(workshop->round, order.length + 1)
                         : NULL;
        if (!text || !receive_all(channel, text, order.length))
            return false;
        PUSH(workshop->round, builds,
             (Build){
                 .text = text, .c_name = lb_function_c_name(reference), .stands_alone = order.stands_alone});
    }
    workshop_build(workshop, attempt->job->routine->unit->target, builds.items, builds.count);
    EACH (index, builds) {
        const Build *build = &builds.items[index];
        Answer answer = {.status = build->status, .stands_alone = build->stands_alone};
        (void)snprintf(answer.reason, sizeof answer.reason, "%s", build->reason ? build->reason : "");
        if (build->function)
            answer.score = lb_score(reference, build->function);
        if (!send_all(channel, &answer, sizeof answer))
            return false;
    }
    workshop_end_round(workshop);
    return true;
}

static void hire(Crew *crew) {
    int ends[2];
    scratch_folder();
    (void)fflush(NULL);
    pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id < 0)
        fail("cannot start a process: %s; try a smaller -j", strerror(errno));
    close(ends[id == 0 ? 0 : 1]);
    if (id > 0) {
        crew->hands[crew->count++] = (Hand){id, ends[0]};
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (int index = 0; index < crew->count; index++)
        close(crew->hands[index].channel);
    scratch_descend();
    while (serve_round(crew->workshop, crew->attempt, ends[1]))
        continue;
    scratch_remove();
    _exit(EXIT_FINE);
}

static void dismiss(Crew *crew) {
    for (int index = 0; index < crew->count; index++) {
        signal_process(crew->hands[index].id, SIGTERM);
        close(crew->hands[index].channel);
    }
    for (int index = 0; index < crew->count; index++)
        waitpid(crew->hands[index].id, NULL, 0);
}

static void show_progress(const Attempt *attempt) {
    const LbCandidate *tried;
    size_t count = lb_search_tried(attempt->search, &tried);
    LbScore best = lb_search_winner(attempt->search)->score;
    if (best.compiled)
        status_show("%zu candidate%s, best %u/%u; Ctrl-C prints it", count, plural((long)count), best.score,
                    best.max);
}

/* False if asked to stop first. */
static bool await_answer(const Hand *hand, Answer *answer) {
    struct pollfd channel = {.fd = hand->channel, .events = POLLIN};
    while (!stop_is_asked() && poll(&channel, 1, TICK_MILLISECONDS) <= 0)
        continue;
    if (!stop_is_asked() && !receive_all(hand->channel, answer, sizeof *answer))
        *answer = (Answer){.status = BUILD_FAULT, .reason = "a process that compiles candidates died"};
    return !stop_is_asked();
}

static void run_round(Crew *crew) {
    Attempt *attempt = crew->attempt;
    int count = attempt->wanted_count, used = MIN(count, crew->most);
    Build *builds = NEW_ARRAY(crew->workshop->round, Build, count);
    Answer *answers = NEW_ARRAY(crew->workshop->round, Answer, count);
    attempt_list_builds(attempt, builds);
    while (crew->count < used)
        hire(crew);
    for (int index = 0; index < count; index++) {
        Order order;
        memset(&order, 0, sizeof order);
        order.length = strlen(builds[index].text);
        order.stands_alone = builds[index].stands_alone;
        order.is_last = index + used >= count;
        int channel = crew->hands[index % used].channel;
        if (send_all(channel, &order, sizeof order))
            send_all(channel, builds[index].text, order.length);
    }
    for (int index = 0; index < count; index++) {
        Answer *answer = &answers[index];
        if (!await_answer(&crew->hands[index % used], answer))
            return;
        builds[index].status = answer->status;
        builds[index].reason = answer->reason;
        builds[index].stands_alone = answer->stands_alone;
        builds[index].score = answer->score.compiled ? &answer->score : NULL;
    }
    attempt_take_builds(crew->workshop, attempt, builds);
    workshop_end_round(crew->workshop);
}

int crew_finish(Workshop *workshop, Attempt *attempt, int hands) {
    Crew *crew = NEW(attempt->arena, Crew);
    *crew = (Crew){.workshop = workshop, .attempt = attempt, .most = hands};
    for (attempt_search(workshop, attempt); attempt->stage == ATTEMPT_SEARCHING && !stop_is_asked();
         attempt_search(workshop, attempt)) {
        show_progress(attempt);
        run_round(crew);
    }
    int signal = stop_put_off();
    dismiss(crew);
    status_clear();
    if (attempt->stage == ATTEMPT_SEARCHING)
        attempt_end_search(workshop, attempt);
    attempt_finish(workshop, attempt);
    return signal;
}
