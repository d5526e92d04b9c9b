/* Shell commands as children: each in its own process group, with a time limit and bounded output. */
#ifndef PROCESS_PROCESS_H
#define PROCESS_PROCESS_H

#include "base/arena.h"
#include "process/stop.h"

#include <sys/types.h>

enum { MAX_CHILDREN = 32 };

/* How the reason ends for all that ran out of time. */
#define TIMED_OUT "timed out"

typedef struct {
    const char *text;
    const char *folder; /* to run in, or NULL */
    int timeout;        /* seconds */
} Script;

typedef struct {
    int index; /* among this process's children */
    int timeout;
} Child;

typedef struct {
    const char *fault; /* such as "timed out": it did not end in a way that it chose. Else NULL */
    int status;
    const char *output, *errors; /* never NULL; the scratch folder's path is taken out */
} Ending;

/* Fails if MAX_CHILDREN are running. */
Child process_start(Arena *arena, Script script);
/* Also ends whatever the child left running. */
Ending process_finish(Arena *arena, Child child);
Ending process_run(Arena *arena, Script script);

bool ending_is_success(const Ending *ending);
/* One line on why it failed: the fault, or the most telling line that it printed. */
const char *ending_complaint(Arena *arena, const Ending *ending);
const char *signal_description(Arena *arena, int number);

/* The process groups that are running. A worker keeps them where the driver can read them. */
typedef struct {
    volatile pid_t ids[MAX_CHILDREN];
} Groups;

void process_keep_groups_in(Groups *shared);
void groups_kill(Groups *groups);
/* Does nothing unless the id is that of a single process other than init. */
void signal_process(pid_t id, int number);

/* If asked to stop: ends the children, removes the scratch folder, and dies of the signal. */
void stop_if_asked(void);

uint64_t clock_microseconds(void);

/* Time in which this process was awake. It starts, zeroed, at its first reading and must be read many
 * times a second: a longer gap means that the process was suspended, and hardly counts. */
typedef struct {
    uint64_t last_read, elapsed;
} Stopwatch;

uint64_t stopwatch_read(Stopwatch *stopwatch); /* microseconds */

#endif
