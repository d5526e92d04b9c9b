/* The folder for temporary files. */
#include "process/scratch.h"

#include "process/stop.h"
#include "util/message.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LEAST_FREE_BYTES = 1 << 20 };

static char folder[PATH_MAX], parent_folder[PATH_MAX];
static pid_t parent;

static void make_inside(const char *place) {
    char absolute[PATH_MAX], made[PATH_MAX];
    if (!realpath(place, absolute) || snprintf(made, PATH_MAX, "%s/liftbench-XXXXXX", absolute) >= PATH_MAX ||
        !mkdtemp(made))
        fail("cannot make a temporary folder in %s: %s; set TMPDIR to another place", place, strerror(errno));
    memcpy(folder, made, sizeof folder);
}

const char *scratch_folder(void) {
    if (!folder[0]) {
        const char *place = getenv("TMPDIR");
        (void)atexit(scratch_remove);
        stop_catch_signals();
        make_inside(place && place[0] ? place : "/tmp");
    }
    return folder;
}

void scratch_descend(void) {
    memcpy(parent_folder, scratch_folder(), sizeof parent_folder);
    parent = getppid();
    folder[0] = '\0';
    make_inside(parent_folder);
}

void scratch_remove(void) {
    if (folder[0])
        folder_remove(folder);
    folder[0] = '\0';
    if (parent && getppid() != parent) /* it was killed, and cannot tidy up */
        folder_remove(parent_folder);
}

const char *scratch_path(Arena *arena, const char *name) {
    return path_join(arena, scratch_folder(), name);
}

const char *scratch_write(Arena *arena, const char *name, const char *text) {
    const char *path = scratch_path(arena, name);
    /* ext4 flushes a file that replaces another. */
    (void)unlink(path);
    file_write(path, text, strlen(text));
    return path;
}

Bytes scratch_take(Arena *arena, const char *path, size_t limit) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (Bytes){0};
    Bytes bytes = {0};
    if (S_ISREG(status.st_mode) && (size_t)status.st_size <= limit)
        bytes = file_read(arena, path, SIZE_MAX);
    folder_remove(path);
    return bytes;
}

void scratch_require_space(void) {
    struct statvfs disk;
    if (statvfs(scratch_folder(), &disk) == 0 && disk.f_blocks &&
        disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
        fail("no space left for temporary files in %s; free some, or set TMPDIR", folder);
}
