/* Children write to files in the scratch folder, so nothing that they leave behind can hold a pipe open. */
#include "process/process.h"

#include "process/scratch.h"
#include "util/escape.h"
#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_OUTPUT = 16 << 20,
    MAX_COMPLAINT = 200,
    CHECK_NANOSECONDS = 50 * 1000 * 1000,
    SECONDS_TO_STOP = 5,
    SHELL_CANNOT_RUN = 126,
    SHELL_SIGNAL_BASE = 128
};

/* No core files, no file over 256 MB, no more than 4 GB of heap. */
static const char limits[] = "{ ulimit -c 0; ulimit -f 524288; ulimit -d 4194304; } 2>/dev/null; ";

/* A shell waits until its group is on record. Nobody could kill it if its parent died before that. */
static const char await_go[] = "read -r _ || exit; exec </dev/null; ";

static Groups own_groups;
static Groups *running = &own_groups;
static volatile sig_atomic_t stop_signal;

uint64_t clock_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void process_keep_groups_in(Groups *shared) {
    running = shared;
}

void groups_kill(Groups *groups) {
    for (int index = 0; index < MAX_CHILDREN; index++) {
        if (groups->ids[index] > 0)
            kill(-groups->ids[index], SIGKILL);
        groups->ids[index] = 0;
    }
}

static void kill_children(void) {
    groups_kill(running);
}

/* The alarm ends a process that is too busy ever to notice. */
static void ask_to_stop(int number) {
    stop_signal = number;
    alarm(SECONDS_TO_STOP);
}

void stop_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static bool caught;
    if (caught)
        return;
    caught = true;
    for (int index = 0; index < COUNT(numbers); index++) {
        struct sigaction before, action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
        sigaction(numbers[index], NULL, &before);
        if (numbers[index] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(numbers[index], &action, NULL);
    }
    (void)signal(SIGCHLD, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)atexit(kill_children);
}

bool stop_is_asked(void) {
    return stop_signal != 0;
}

void stop_if_asked(void) {
    if (!stop_signal)
        return;
    kill_children();
    scratch_remove();
    (void)signal(stop_signal, SIG_DFL);
    (void)raise(stop_signal);
    _exit(SHELL_SIGNAL_BASE + stop_signal);
}

static const char *stream_path(Arena *arena, int child, int descriptor) {
    return scratch_path(arena, arena_format(arena, "child%d.fd%d", child, descriptor));
}

static void spawn_shell(Arena *arena, int index, char *text) {
    int go[2];
    if (pipe2(go, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, go[0], STDIN_FILENO);
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&files, descriptor, stream_path(arena, index, descriptor),
                                         O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    sigset_t none, ignored;
    sigemptyset(&none);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char *words[] = {arena_string(arena, "sh"), arena_string(arena, "-c"), text, NULL};
    pid_t id = 0;
    int error = posix_spawn(&id, "/bin/sh", &files, &attributes, words, environ);
    running->ids[index] = error ? 0 : id;
    if (!error && write(go[1], "\n", 1) != 1)
        error = errno;
    close(go[0]);
    close(go[1]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error)
        fail("cannot start sh in %s: %s", scratch_folder(), strerror(error));
}

Child process_start(Arena *arena, Script script) {
    stop_if_asked();
    int index = 0;
    while (running->ids[index] && index < MAX_CHILDREN - 1)
        index++;
    Text text = {.arena = arena};
    /* A compiler's own temporary files go with ours, and its messages read the same everywhere. */
    text_format(&text, "%s%sexport LC_ALL=C TMPDIR=%s; ", await_go, limits,
                shell_word(arena, scratch_folder()));
    if (script.folder)
        text_format(&text, "cd -- %s || exit; ", shell_word(arena, script.folder));
    text_add(&text, script.text);
    spawn_shell(arena, index, text.chars);
    return (Child){index, script.timeout};
}

static bool has_exited(pid_t id) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static bool is_flooded(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > MAX_OUTPUT;
}

/* Leaves the child unreaped, so that its group's id cannot pass to another process. */
static const char *await_exit(Child child, const char *output, const char *errors) {
    uint64_t deadline = clock_microseconds() + (uint64_t)child.timeout * 1000000;
    sigset_t exits;
    sigemptyset(&exits);
    sigaddset(&exits, SIGCHLD);
    sigprocmask(SIG_BLOCK, &exits, NULL);
    for (;;) {
        stop_if_asked();
        bool exited = has_exited(running->ids[child.index]);
        if (is_flooded(output) || is_flooded(errors))
            return "flooded its output";
        if (exited)
            return NULL;
        if (clock_microseconds() > deadline)
            return "timed out";
        sigtimedwait(&exits, NULL, &(struct timespec){.tv_nsec = CHECK_NANOSECONDS});
    }
}

static const char *take_stream(Arena *arena, const char *path) {
    Bytes bytes = scratch_take(arena, path, MAX_OUTPUT);
    const char *folder = arena_format(arena, "%s/", scratch_folder());
    Text text = {.arena = arena};
    const char *rest = bytes.data ? bytes.data : "";
    for (const char *found = strstr(rest, folder); found; found = strstr(rest, folder)) {
        text_append(&text, rest, (size_t)(found - rest));
        rest = found + strlen(folder);
    }
    text_add(&text, rest);
    return text_string(&text);
}

const char *signal_description(Arena *arena, int number) {
    const char *name = sigabbrev_np(number);
    return name ? arena_format(arena, "SIG%s", name) : arena_format(arena, "signal %d", number);
}

static const char *fault_of_status(Arena *arena, int status) {
    int code = WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    if (code > SHELL_SIGNAL_BASE && code < SHELL_SIGNAL_BASE + SIGRTMIN)
        return code == SHELL_SIGNAL_BASE + SIGXFSZ
                   ? "flooded its output"
                   : arena_format(arena, "died of %s", signal_description(arena, code - SHELL_SIGNAL_BASE));
    return code == SHELL_CANNOT_RUN || code == SHELL_CANNOT_RUN + 1 ? "could not be started" : NULL;
}

Ending process_finish(Arena *arena, Child child) {
    const char *output = stream_path(arena, child.index, STDOUT_FILENO);
    const char *errors = stream_path(arena, child.index, STDERR_FILENO);
    const char *fault = await_exit(child, output, errors);
    pid_t id = running->ids[child.index];
    kill(-id, SIGKILL);
    running->ids[child.index] = 0;
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR)
        continue;
    return (Ending){.fault = fault ? fault : fault_of_status(arena, status),
                    .status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                    .output = take_stream(arena, output),
                    .errors = take_stream(arena, errors)};
}

Ending process_run(Arena *arena, Script script) {
    return process_finish(arena, process_start(arena, script));
}

bool ending_is_success(const Ending *ending) {
    return !ending->fault && ending->status == 0;
}

static bool is_aside(const char *line) {
    return strcasestr(line, "warning") || strstr(line, "note:") || ends_with(line, ":") || line[0] == ' ';
}

const char *ending_complaint(Arena *arena, const Ending *ending) {
    if (ending->fault && ending->status != SHELL_CANNOT_RUN && ending->status != SHELL_CANNOT_RUN + 1)
        return ending->fault;
    Names lines = names_split(arena, arena_format(arena, "%s\n%s", ending->errors, ending->output), "\r\n");
    if (!lines.count)
        return arena_format(arena, "exit status %d", ending->status);
    int chosen = 0;
    while (chosen < lines.count - 1 && is_aside(lines.items[chosen]))
        chosen++;
    return terminal_text(arena, arena_format(arena, "%.*s", MAX_COMPLAINT, lines.items[chosen]));
}
