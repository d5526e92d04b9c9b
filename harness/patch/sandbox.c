/* Making the copy, and comparing it with the project. */
#include "patch/sandbox.h"

#include "process/process.h"
#include "process/scratch.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* A larger file is a ROM or a program, which building one unit does not write. It is only linked. */
enum { MAX_COPIED_BYTES = 16 << 20, MAX_DIFF_BYTES = 256 << 20, DIFF_SECONDS = 600 };

static void copy_file(Arena *arena, const char *from, const char *to) {
    struct stat status;
    folder_make(path_parent(arena, to));
    bool is_copied =
        stat(from, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_COPIED_BYTES;
    if (!is_copied) {
        if (symlink(from, to) != 0)
            fail("cannot make the link %s: %s", to, strerror(errno));
        return;
    }
    int input = open(from, O_RDONLY | O_CLOEXEC);
    int output = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode | S_IWUSR);
    /* The times are kept, so that make finds nothing to do anew. */
    if (input < 0 || output < 0 || sendfile(output, input, NULL, (size_t)status.st_size) != status.st_size ||
        futimens(output, (struct timespec[]){status.st_atim, status.st_mtim}) != 0 || close(output) != 0)
        fail("cannot copy %s to %s: %s", from, to, strerror(errno));
    close(input);
}

/* Links whatever matches and is not in the folder yet. */
static void link_matches(Arena *arena, const char *from, const char *pattern, const char *folder) {
    glob_t found;
    if (glob(path_join(arena, text_replace(arena, from, "(?=[][*?\\\\])", "\\"), pattern), 0, NULL, &found) !=
        0)
        return;
    for (size_t index = 0; index < found.gl_pathc; index++) {
        const char *name = path_name(arena, found.gl_pathv[index]);
        if (strcmp(name, ".git") != 0 &&
            symlink(found.gl_pathv[index], path_join(arena, folder, name)) != 0 && errno != EEXIST)
            fail("cannot make a link in %s: %s", folder, strerror(errno));
    }
    globfree(&found);
}

/* A build may use tools in a hidden folder, or in one beside the project. */
Sandbox sandbox_open(const Tree *original) {
    Arena *arena = original->arena;
    Sandbox sandbox = {.arena = arena, .original = original, .copy = *original};
    const char *parent = scratch_path(arena, "copy");
    const char *root = path_join(arena, parent, path_name(arena, original->root));
    folder_make(root);
    sandbox.copy.root = path_absolute(arena, root);
    EACH (index, original->files) {
        copy_file(arena, path_join(arena, original->root, original->files.items[index]),
                  sandbox_path(&sandbox, original->files.items[index]));
        stop_if_asked();
    }
    link_matches(arena, original->root, ".[!.]*", root);
    link_matches(arena, path_parent(arena, original->root), "*", parent);
    return sandbox;
}

const char *sandbox_path(const Sandbox *sandbox, const char *file) {
    return path_join(sandbox->arena, sandbox->copy.root, file);
}

void sandbox_write(Sandbox *sandbox, const char *file, const char *text) {
    names_intern(sandbox->arena, &sandbox->edited, file);
    file_remove(sandbox_path(sandbox, file)); /* it may be a link to the project's own */
    if (text)
        file_write(sandbox_path(sandbox, file), text, strlen(text));
}

/* A tab ends a name that has blanks in it. */
static const char *label(Arena *arena, const char *side, const char *file) {
    return arena_format(arena, "%s/%s%s", side, file, strchr(file, ' ') ? "\t" : "");
}

static void print_file_diff(const Sandbox *sandbox, const char *file) {
    Arena *arena = sandbox->arena;
    bool is_removed = !path_exists(sandbox_path(sandbox, file));
    const char *words[] = {"diff",
                           "-au",
                           "--label",
                           label(arena, "a", file),
                           "--label",
                           is_removed ? "/dev/null" : label(arena, "b", file),
                           path_join(arena, sandbox->original->root, file),
                           is_removed ? "/dev/null" : sandbox_path(sandbox, file)};
    const char *output = scratch_path(arena, "file.diff");
    const char *command = arena_format(arena, "%s >%s", shell_join(arena, (Names){words, COUNT(words), 0}),
                                       shell_word(arena, output));
    Ending ending = process_run(arena, (Script){.text = command, .timeout = DIFF_SECONDS});
    Bytes diff = scratch_take(arena, output, MAX_DIFF_BYTES);
    if (ending.fault || ending.status > 1 || !diff.data)
        fail("cannot compare %s with its copy: %s", file, ending_complaint(arena, &ending));
    (void)fwrite(diff.data, 1, diff.size, stdout);
}

void sandbox_print_diff(const Sandbox *sandbox) {
    names_sort(sandbox->edited);
    EACH (index, sandbox->edited)
        print_file_diff(sandbox, sandbox->edited.items[index]);
}
