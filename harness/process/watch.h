/* What a worker is doing, in memory that it shares with the driver. When the worker dies or stalls,
 * this is how the driver knows what to blame. */
#ifndef PROCESS_WATCH_H
#define PROCESS_WATCH_H

#include "process/process.h"

typedef enum {
    WATCH_IDLE,      /* or waiting for the driver */
    WATCH_ROW,       /* the subject is a Job */
    WATCH_BATCH,     /* any of the rows that it holds */
    WATCH_SIGNATURE, /* the subject is a Routine */
    WATCH_CACHE
} Activity;

typedef struct {
    Activity activity;
    const void *subject; /* made before the fork, so the driver has it at the same address */
} Task;

typedef struct {
    volatile Task task;
    _Atomic uint64_t tasks_begun;
    Groups groups;
} Watch;

void watch_adopt(Watch *shared);
/* Returns the task that it interrupts. */
Task watch_begin(Activity activity, const void *subject);
void watch_resume(Task task);

/* Zeroed memory that stays shared across forks. */
void *shared_alloc(size_t size);
void shared_free(void *memory, size_t size);

#endif
