/* An identity holds the contents of programs and never their places, so it is the same on two machines
 * with the same compiler, and a compiler that is rebuilt in place gets a new one. */
#include "target/toolchain.h"

#include "process/template.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXPANSION_SECONDS = 30 };

static const char name_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, R_OK) == 0;
}

static const char *in_folder(Arena *arena, const Toolchain *toolchain, const char *path) {
    return toolchain->folder && path[0] != '/' ? path_join(arena, toolchain->folder, path) : path;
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

/* Reads the $NAME or ${NAME} at the cursor and moves past it. The name is empty for any other use of $. */
static const char *variable_at(Arena *arena, const char **cursor) {
    const char *name = *cursor + 1 + ((*cursor)[1] == '{');
    size_t length = strspn(name, name_letters);
    *cursor = name + length + (name[length] == '}');
    return arena_format(arena, "%.*s", (int)length, name);
}

static const char *first_unset_variable(Arena *arena, const char *text) {
    for (const char *cursor = strchr(text, '$'); cursor; cursor = strchr(cursor, '$')) {
        const char *name = variable_at(arena, &cursor);
        const char *value = getenv(name);
        if (name[0] && *cursor != ':' && *cursor != '-' && !(value && value[0]))
            return name;
    }
    return NULL;
}

static const char *expand(Arena *arena, const Toolchain *toolchain, const char *text) {
    if (!strchr(text, '$'))
        return text;
    Script script = {arena_format(arena, "printf %%s \"%s\"", text), toolchain->folder, EXPANSION_SECONDS};
    return process_run(arena, script).output;
}

static const char *require(Arena *arena, Toolchain *toolchain, const char *written) {
    const char *unset = first_unset_variable(arena, written);
    const char *name = unset ? "" : expand(arena, toolchain, written);
    const char *path = locate(arena, toolchain, name);
    if (path) {
        digest_add_file(&toolchain->identity, path);
        return arena_format(arena, "%s%s", path[0] == '/' ? "" : "./", path);
    }
    const char *cause = unset             ? arena_format(arena, "%s is not set", unset)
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

/* The word with its variables filled in. Values that are no paths, such as flags, join the identity. */
static const char *fill_variables(Arena *arena, Toolchain *toolchain, const char *word) {
    Text filled = {.arena = arena};
    for (const char *sign = strchr(word, '$'); sign; sign = strchr(word, '$')) {
        text_append(&filled, word, (size_t)(sign - word));
        word = sign;
        const char *value = getenv(variable_at(arena, &word));
        text_add(&filled, value ? value : "");
        if (value && !path_exists(value))
            digest_add_text(&toolchain->identity, value);
    }
    text_add(&filled, word);
    return text_string(&filled);
}

/* The shell's own words and the usual file utilities differ between machines and compile nothing. */
static bool is_utility(Arena *arena, const char *word) {
    return names_find(names_split(arena, "[ basename cat cp dirname echo env mv printf rm sh test true", " "),
                      word) >= 0;
}

void toolchain_add_command(Arena *arena, Toolchain *toolchain, const char *command) {
    digest_add_text(&toolchain->identity, command);
    Names words = names_split(arena, command, " \t\n\"'`;&|<>()\\=");
    EACH (index, words) {
        const char *word = fill_variables(arena, toolchain, words.items[index]);
        if (is_utility(arena, word) || names_find(toolchain->tools, word) >= 0)
            continue;
        const char *nearby = in_folder(arena, toolchain, word);
        const char *path = is_plain_file(nearby) ? nearby : locate(arena, toolchain, word);
        /* A file that the command appends to is its log, and no part of it. */
        bool is_written = strstr(command, arena_format(arena, "> %s", words.items[index])) ||
                          strstr(command, arena_format(arena, ">%s", words.items[index]));
        if (path && !is_written)
            digest_add_file(&toolchain->identity, path);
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
