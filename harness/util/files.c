/* Files and folders. */
#include "util/files.h"

#include "util/message.h"
#include "util/pattern.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 64 * 1024, OPEN_FOLDERS = 16 };

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

const char *path_from(Arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : path_join(arena, folder, path);
}

const char *path_name(Arena *arena, const char *path) {
    return basename(arena_string(arena, path));
}

const char *path_parent(Arena *arena, const char *path) {
    return dirname(arena_string(arena, path));
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && dot > path && !strchr(dot, '/') ? dot : path + strlen(path);
}

const char *path_without_extension(Arena *arena, const char *path) {
    return arena_slice(arena, path, path_extension(path));
}

const char *path_absolute(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        fail("%s: %s", path, strerror(errno));
    return arena_string(arena, resolved);
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Bytes file_read(Arena *arena, const char *path, size_t limit) {
    struct stat status;
    FILE *stream = fopen(path, "rbe");
    if (!stream || fstat(fileno(stream), &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    bool too_large = (size_t)status.st_size > limit;
    Text text = {.arena = arena, .capacity = too_large ? 1 : (size_t)status.st_size + 1};
    text.chars = arena_alloc(arena, text.capacity);
    char chunk[READ_CHUNK];
    while (!too_large && !feof(stream) && !ferror(stream)) {
        text_append(&text, chunk, fread(chunk, 1, sizeof chunk, stream));
        too_large = text.length > limit;
    }
    if (ferror(stream))
        fail("cannot read %s: %s", path, strerror(errno));
    (void)fclose(stream);
    if (too_large)
        fail("%s is larger than the limit of %zu bytes", path, limit);
    return (Bytes){text.chars, text.length};
}

void file_write(const char *path, const void *bytes, size_t size) {
    Draft draft = draft_open(path);
    (void)fwrite(bytes, 1, size, draft.stream);
    draft_commit(&draft);
}

void file_remove(const char *path) {
    if (unlink(path) != 0 && errno != ENOENT)
        fail("cannot remove %s: %s", path, strerror(errno));
}

Draft draft_open(const char *path) {
    /* A device, a pipe or a link is written through, since renaming would replace it. */
    struct stat status;
    bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    Draft draft = {.path = strdup(path)};
    /* The draft takes a name that no file has. */
    for (int tries = 0; !draft.stream && (!tries || (!in_place && errno == EEXIST)); tries++) {
        free(draft.draft_path);
        if (!draft.path || asprintf(&draft.draft_path, "%s%s%.0d", path, in_place ? "" : ".part", tries) < 0)
            abort();
        draft.stream = fopen(draft.draft_path, in_place ? "wbe" : "wbxe");
    }
    if (!draft.stream)
        fail("cannot write %s: %s", path, strerror(errno));
    return draft;
}

void draft_commit(Draft *draft) {
    bool in_place = !strcmp(draft->path, draft->draft_path);
    bool written = !ferror(draft->stream);
    written &= fclose(draft->stream) == 0;
    if (!written || (!in_place && rename(draft->draft_path, draft->path) != 0)) {
        int cause = errno;
        if (!in_place)
            (void)unlink(draft->draft_path);
        fail("cannot write %s: %s", draft->path, strerror(cause));
    }
    free(draft->path);
    free(draft->draft_path);
    *draft = (Draft){0};
}

bool folder_try_make(const char *path) {
    errno = 0;
    if (is_folder(path))
        return true;
    if (errno == ENOENT && strchr(path, '/') && !folder_try_make(dirname(strdupa(path))))
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path));
}

void folder_make(const char *path) {
    if (!folder_try_make(path))
        fail("cannot make the folder %s: %s", path, strerror(errno));
}

Names folder_list(Arena *arena, const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        fail("cannot read the folder %s: %s", path, strerror(errno));
    Names names = {0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (entry->d_name[0] != '.')
            PUSH(arena, names, arena_string(arena, entry->d_name));
    closedir(folder);
    names_sort(names);
    return names;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path) {
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void folder_empty_if_larger(Arena *arena, const char *path, size_t limit) {
    Names files = is_folder(path) && access(path, R_OK) == 0 ? folder_list(arena, path) : (Names){0};
    Names kept = {0};
    size_t total = 0;
    EACH (index, files) {
        struct stat status;
        const char *file = path_join(arena, path, files.items[index]);
        if (!text_matches(files.items[index], "^[0-9a-f]{32}(\\.\\d+)?$") || stat(file, &status) != 0)
            continue;
        PUSH(arena, kept, file);
        total += (size_t)status.st_size;
    }
    for (int index = 0; index < kept.count && total > limit; index++)
        (void)unlink(kept.items[index]);
}

void file_try_keep(Arena *arena, const char *path, Bytes bytes) {
    const char *draft = arena_format(arena, "%s.%ld", path, (long)getpid());
    FILE *stream = folder_try_make(path_parent(arena, path)) ? fopen(draft, "wbe") : NULL;
    if (!stream)
        return;
    bool written = fwrite(bytes.data, bytes.size, 1, stream) == 1;
    if (fclose(stream) != 0 || !written || rename(draft, path) != 0)
        (void)unlink(draft);
}
