/* An append-only file of checksummed records. It never leaves the machine's own build, so its
 * headers are in the machine's byte order. */
#include "store/journal.h"

#include "util/message.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    uint64_t size, hash;
} Header;

/* A POSIX lock, because workers do not inherit one: it goes the moment the driver dies. */
Journal journal_lock(Arena *arena, const char *folder) {
    Journal journal = {.path = path_join(arena, folder, "journal")};
    journal.file = open(journal.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    journal.is_new = journal.file >= 0;
    if (!journal.is_new && errno == EEXIST)
        journal.file = open(journal.path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (journal.file < 0)
        fail("cannot write %s: %s", journal.path, strerror(errno));
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat status;
    bool locked = fcntl(journal.file, F_SETLK, &whole) == 0;
    if ((!locked && errno != EAGAIN && errno != EACCES) || fstat(journal.file, &status) != 0)
        fail("cannot lock %s: %s", journal.path, strerror(errno));
    if (!locked || status.st_nlink == 0)
        fail("%s is in use by another run", folder);
    journal.end = status.st_size;
    return journal;
}

static void append_bytes(Journal *journal, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = pwrite(journal->file, bytes, size, journal->end);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            fail("cannot write %s: %s; the finished rows are kept for --resume", journal->path,
                 strerror(errno));
        journal->end += written;
        bytes += written;
        size -= (size_t)written;
    }
}

off_t journal_append(Journal *journal, Bytes record) {
    off_t start = journal->end;
    Header header = {record.size, XXH3_64bits(record.data, record.size)};
    append_bytes(journal, (const char *)&header, sizeof header);
    append_bytes(journal, record.data, record.size);
    return start;
}

bool journal_read(const Journal *journal, Arena *arena, off_t *offset, Bytes *record) {
    Header header;
    off_t body = *offset + (off_t)sizeof header;
    if (body > journal->end || pread(journal->file, &header, sizeof header, *offset) != sizeof header ||
        header.size > (uint64_t)(journal->end - body))
        return false;
    char *bytes = arena_alloc(arena, header.size);
    if (pread(journal->file, bytes, header.size, body) != (ssize_t)header.size ||
        XXH3_64bits(bytes, header.size) != header.hash)
        return false;
    *record = (Bytes){bytes, header.size};
    *offset = body + (off_t)header.size;
    return true;
}

void journal_truncate(Journal *journal, off_t end) {
    if (ftruncate(journal->file, end) != 0)
        fail("cannot write %s: %s", journal->path, strerror(errno));
    journal->end = end;
}

void journal_unlock(Journal *journal, bool removes) {
    if (removes)
        file_remove(journal->path);
    close(journal->file);
}
