/* An identity holds the contents of programs and never their places, so it is the same on two machines
 * with the same compiler, and a compiler that is rebuilt in place gets a new one. */
#include "target/toolchain.h"

#include "process/template.h"
#include "util/pattern.h"
#include "util/shell.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXPANSION_SECONDS = 30 };

static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, R_OK) == 0;
}

static const char *in_folder(Arena *arena, const Toolchain *toolchain, const char *path) {
    return toolchain->folder ? path_from(arena, toolchain->folder, path) : path;
}

/* As sh finds a command. NULL if there is none. */
static const char *locate(Arena *arena, const Toolchain *toolchain, const char *name) {
    if (strchr(name, '/'))
        return is_plain_file(in_folder(arena, toolchain, name)) ? in_folder(arena, toolchain, name) : NULL;
    const char *search_path = getenv("PATH");
    Names folders = names_split(arena, search_path ? search_path : "/usr/bin:/bin", ":");
    EACH (index, folders) {
        const char *path = path_join(arena, folders.items[index], name);
        if (is_plain_file(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* What sh makes of a word. It ends in failure on a variable that is not set. */
static Ending expand(Arena *arena, const Toolchain *toolchain, const char *word) {
    if (!strchr(word, '$'))
        return (Ending){.output = word, .errors = ""};
    const char *script = arena_format(arena, "set -u; word=\"%s\" && printf %%s \"$word\"", word);
    return process_run(arena, (Script){script, toolchain->folder, EXPANSION_SECONDS});
}

static const char *require(Arena *arena, Toolchain *toolchain, const char *written) {
    Ending expanded = expand(arena, toolchain, written);
    Names unset = text_find_all(arena, expanded.errors, "\\w+(?=: (parameter not set|unbound variable))");
    const char *name = expanded.output, *path = locate(arena, toolchain, name);
    if (path) {
        digest_add_file(&toolchain->identity, path);
        return arena_format(arena, "%s%s", path[0] == '/' ? "" : "./", path);
    }
    const char *cause = unset.count       ? arena_format(arena, "%s is not set", unset.items[0])
                        : is_folder(name) ? arena_format(arena, "%s is a folder, not a program", name)
                                          : arena_format(arena, "%s was not found", name[0] ? name : written);
    toolchain->missing = toolchain->hint ? arena_format(arena, "%s; %s", cause, toolchain->hint) : cause;
    return NULL;
}

void toolchain_probe(Arena *arena, Toolchain *toolchain) {
    if (toolchain->program)
        toolchain->program_path = require(arena, toolchain, toolchain->program);
    for (int index = 0; index < toolchain->tools.count && !toolchain->missing; index++)
        require(arena, toolchain, toolchain->tools.items[index]);
}

/* The shell's own words and the usual file utilities differ between machines and compile nothing. */
static bool is_utility(const char *word) {
    return text_matches(word, "^(\\[|basename|cat|cp|dirname|echo|env|mv|printf|rm|sh|test|true)$");
}

static void add_if_file(Arena *arena, Toolchain *toolchain, const char *word) {
    if (is_utility(word) || names_find(toolchain->tools, word) >= 0)
        return;
    const char *nearby = in_folder(arena, toolchain, word);
    const char *path = is_plain_file(nearby) ? nearby : locate(arena, toolchain, word);
    if (path)
        digest_add_file(&toolchain->identity, path);
}

/* A path differs between machines, so only a program's contents stand for it. */
static void add_if_variable(Arena *arena, Toolchain *toolchain, const char *name) {
    const char *value = getenv(name);
    if (value && !path_exists(value))
        digest_add_text(&toolchain->identity, value);
    else if (value && access(value, X_OK) == 0)
        add_if_file(arena, toolchain, value);
}

/* Any name counts as a variable, since an inner shell or the compiler may be what reads it. */
void toolchain_add_command(Arena *arena, Toolchain *toolchain, const char *command) {
    digest_add_text(&toolchain->identity, command);
    Names names = text_find_all(arena, command, "\\w+"), words = shell_expanded_words(arena, command);
    EACH (index, names)
        add_if_variable(arena, toolchain, names.items[index]);
    EACH (index, words) {
        const char *value = strrchr(words.items[index], '=');
        add_if_file(arena, toolchain, words.items[index]);
        if (value)
            add_if_file(arena, toolchain, value + 1);
    }
}

Script toolchain_script(Arena *arena, const Toolchain *toolchain, const char *command, const char *input,
                        const char *output, const char *function, int timeout) {
    const Placeholder placeholders[] = {
        {"inputPath", input},
        {"outputPath", output},
        {"functionName", function},
        {"program", toolchain->program_path ? toolchain->program_path : ""},
        {0},
    };
    return (Script){template_fill(arena, command, placeholders), toolchain->folder, timeout};
}
