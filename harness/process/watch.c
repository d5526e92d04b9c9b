/* What a worker is doing. */
#include "process/watch.h"

#include "util/message.h"

#include <errno.h>
#include <sys/mman.h>

static Watch unwatched;
static Watch *watch = &unwatched;

void watch_adopt(Watch *shared) {
    watch = shared;
    process_keep_groups_in(&shared->groups);
}

Task watch_begin(Activity activity, const void *subject) {
    Task before = watch->task;
    watch->tasks_begun++;
    watch->task.activity = WATCH_IDLE; /* never a subject of the wrong kind */
    watch->task.subject = subject;
    watch->task.activity = activity;
    return before;
}

void watch_resume(Task task) {
    watch_begin(task.activity, task.subject);
}

void *shared_alloc(size_t size) {
    void *memory = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail("cannot share memory with the workers: %s", strerror(errno));
    return memory;
}

void shared_free(void *memory, size_t size) {
    munmap(memory, MAX(size, 1));
}
