/* An identity holds the contents of programs and never their places, so it is the same on two machines
 * with the same compiler, and a compiler that is rebuilt in place gets a new one. */
#include "target/toolchain.h"

#include "process/template.h"
#include "util/pattern.h"
#include "util/shell.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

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

static void add_expansions(Arena *arena, const char *word, Names *all) {
    wordexp_t words;
    if (wordexp(word, &words, WRDE_NOCMD) != 0)
        return;
    for (size_t index = 0; index < words.we_wordc; index++)
        names_intern(arena, all, arena_string(arena, words.we_wordv[index]));
    wordfree(&words);
}

void toolchain_add_command(Arena *arena, Toolchain *toolchain, const char *command) {
    digest_add_text(&toolchain->identity, command);
    Names variables = text_find_all(arena, command, "\\$\\{?\\K\\w+");
    EACH (index, variables) {
        const char *value = getenv(variables.items[index]);
        if (value && !path_exists(value))
            digest_add_text(&toolchain->identity, value);
    }
    Names words = {0}, written = shell_words_read(arena, command);
    EACH (index, written) {
        const char *word = written.items[index], *value = strrchr(word, '=');
        /* Its quotes are gone, so a variable is tried with and without. */
        add_expansions(arena, arena_format(arena, "\"%s\"", word), &words);
        if (strpbrk(word, "$~"))
            add_expansions(arena, word, &words);
        if (value)
            add_expansions(arena, value + 1, &words);
    }
    EACH (index, words)
        add_if_file(arena, toolchain, words.items[index]);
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
