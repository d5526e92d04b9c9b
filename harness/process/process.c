/* Children write to files in the scratch folder, so nothing that they leave behind can hold a pipe open. */
#include "process/process.h"

#include "process/scratch.h"
#include "util/escape.h"
#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_OUTPUT = 16 << 20,
    MAX_COMPLAINT = 200,
    CHECK_NANOSECONDS = 50 * 1000 * 1000,
    LONGEST_GAP_MICROSECONDS = 250 * 1000,
    SHELL_CANNOT_RUN = 126,
    SHELL_SIGNAL_BASE = 128
};

static const struct {
    unsigned resource;
    rlim_t most;
} limits[] = {
    {RLIMIT_CORE, 0},
    {RLIMIT_FSIZE, (rlim_t)256 << 20},
/* Some children are our own programs, and a sanitized one reserves terabytes of address space. */
#ifndef __SANITIZE_ADDRESS__
    {RLIMIT_DATA, (rlim_t)4 << 30},
#endif
};

/* All that a child needs between vfork and exec, where it may allocate nothing. */
typedef struct {
    volatile pid_t *group;
    const char *folder, *streams[3];
    char **plain_words; /* NULL if the command needs a shell */
    char **shell_words, **environment;
} Launch;

static Groups own_groups;
static Groups *running = &own_groups;

uint64_t clock_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t stopwatch_read(Stopwatch *stopwatch) {
    uint64_t now = clock_microseconds();
    if (stopwatch->last_read)
        stopwatch->elapsed += MIN(now - stopwatch->last_read, LONGEST_GAP_MICROSECONDS);
    stopwatch->last_read = now;
    return stopwatch->elapsed;
}

/* To kill(), 0 is the caller's own group and -1 is every process. */
void signal_process(pid_t id, int number) {
    if (id > 1)
        kill(id, number);
}

static void kill_group(pid_t id) {
    if (id > 1)
        kill(-id, SIGKILL);
}

void process_keep_groups_in(Groups *shared) {
    running = shared;
}

void groups_kill(Groups *groups) {
    for (int index = 0; index < MAX_CHILDREN; index++) {
        kill_group(groups->ids[index]);
        groups->ids[index] = 0;
    }
}

static void kill_children(void) {
    groups_kill(running);
}

void stop_if_asked(void) {
    if (!stop_signal())
        return;
    kill_children();
    scratch_remove();
    (void)signal(stop_signal(), SIG_DFL);
    (void)raise(stop_signal());
    _exit(SHELL_SIGNAL_BASE + stop_signal());
}

static const char *stream_path(Arena *arena, int child, int descriptor) {
    return scratch_path(arena, arena_format(arena, "child%d.fd%d", child, descriptor));
}

static char **word_list(Arena *arena, Names words) {
    char **list = NEW_ARRAY(arena, char *, words.count + 1);
    EACH (index, words)
        list[index] = arena_string(arena, words.items[index]);
    return list;
}

/* As in make, a command with nothing in it that sh would interpret is started without one. */
static char **plain_words(Arena *arena, const char *command) {
    Names words = names_split(arena, command, " \t\n");
    size_t plain = strcspn(command, "|&;<>()$`\\\"'*?[]#~{}!\n");
    bool is_plain = !command[plain + strspn(command + plain, " \t\n")];
    return is_plain && words.count && !strchr(words.items[0], '=') ? word_list(arena, words) : NULL;
}

/* A compiler's own temporary files go with ours, and its messages read the same everywhere. */
static char **child_environment(Arena *arena) {
    Names variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "LC_ALL=") && !starts_with(*variable, "TMPDIR="))
            PUSH(arena, variables, *variable);
    PUSH(arena, variables, "LC_ALL=C");
    PUSH(arena, variables, arena_format(arena, "TMPDIR=%s", scratch_folder()));
    return word_list(arena, variables);
}

static bool redirect(int descriptor, const char *path) {
    int file =
        open(path, descriptor == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    return file == descriptor || (file >= 0 && dup2(file, descriptor) >= 0 && close(file) == 0);
}

/* The child puts its own group on record, so it can be killed whenever its parent dies. */
static _Noreturn void become_child(const Launch *launch) {
    setpgid(0, 0);
    *launch->group = getpid();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    for (int index = 0; index < COUNT(limits); index++)
        setrlimit(limits[index].resource, &(struct rlimit){limits[index].most, limits[index].most});
    for (int descriptor = 0; descriptor < COUNT(launch->streams); descriptor++)
        if (!redirect(descriptor, launch->streams[descriptor]))
            _exit(SHELL_CANNOT_RUN);
    if (launch->folder && chdir(launch->folder) != 0)
        _exit(SHELL_CANNOT_RUN);
    if (launch->plain_words)
        execvpe(launch->plain_words[0], launch->plain_words, launch->environment);
    /* The shell knows its own commands, and says what is wrong with any other. */
    execve("/bin/sh", launch->shell_words, launch->environment);
    _exit(SHELL_CANNOT_RUN);
}

static int free_slot(void) {
    for (int index = 0; index < MAX_CHILDREN; index++)
        if (!running->ids[index])
            return index;
    fail("cannot run more than %d commands at once", MAX_CHILDREN);
}

/* posix_spawn can neither set limits nor put the child on record before it runs. */
static void start_child(const Launch *launch) {
    pid_t id = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (id == 0)
        become_child(launch); /* NOLINT(clang-analyzer-unix.Vfork) */
    if (id < 0)
        fail("cannot start a command: %s", strerror(errno));
    *launch->group = id;
}

Child process_start(Arena *arena, Script script) {
    static bool kills_at_exit;
    (void)scratch_folder(); /* first, so that at exit the children go before their folder */
    kills_at_exit = kills_at_exit || !atexit(kill_children);
    stop_if_asked();
    int index = free_slot();
    const char *shell[] = {"sh", "-c", script.text};
    start_child(&(Launch){.group = &running->ids[index],
                          .folder = script.folder,
                          .streams = {"/dev/null", stream_path(arena, index, STDOUT_FILENO),
                                      stream_path(arena, index, STDERR_FILENO)},
                          .plain_words = plain_words(arena, script.text),
                          .shell_words = word_list(arena, (Names){shell, COUNT(shell), COUNT(shell)}),
                          .environment = child_environment(arena)});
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
    Stopwatch waited = {0};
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
        if (stopwatch_read(&waited) > (uint64_t)child.timeout * 1000000)
            return TIMED_OUT;
        sigtimedwait(&exits, NULL, &(struct timespec){.tv_nsec = CHECK_NANOSECONDS});
    }
}

static const char *take_stream(Arena *arena, const char *path) {
    Bytes bytes = scratch_take(arena, path, MAX_OUTPUT);
    return replace_plain(arena, bytes.data ? bytes.data : "", scratch_path(arena, ""), "");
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
    pid_t id = running->ids[child.index];
    if (id <= 0)
        fail("a command was waited for twice");
    const char *fault = await_exit(child, output, errors);
    kill_group(id);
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
