#include "pass_cases.h"

#include <glob.h>
#include <stdio.h>

static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static Text *start_section(Case *test, const char *name) {
    if (strcmp(name, "input") == 0 || strcmp(name, "thumb") == 0 || strcmp(name, "mips") == 0) {
        test->isa = strcmp(name, "input") == 0 ? NULL : arena_string(test->input.arena, name);
        return &test->input;
    }
    if (strcmp(name, "has") == 0 || strcmp(name, "lacks") == 0)
        return strcmp(name, "has") == 0 ? &test->present : &test->absent;
    test->expectation = strcmp(name, "unchanged") == 0  ? EXPECTS_NO_CHANGE
                        : strcmp(name, "declined") == 0 ? EXPECTS_DECLINE
                        : strcmp(name, "broken") == 0   ? EXPECTS_FAULT
                                                        : EXPECTS_TEXT;
    return &test->expected;
}

/* A case with no input takes that of the one before. */
static Case *start_case(Arena *arena, Cases *cases, const char *title) {
    Text empty = {.arena = arena};
    Case *test = NEW(arena, Case);
    *test = (Case){.title = title, .input = empty, .expected = empty, .present = empty, .absent = empty};
    if (cases->count) {
        test->input = LAST(*cases)->input;
        test->isa = LAST(*cases)->isa;
    }
    PUSH(arena, *cases, test);
    return test;
}

/* `behaviour a b` stands for two lines. */
static void add_setting(Arena *arena, Case *test, const char *line) {
    const char *names = after(line, "behaviour ");
    if (!names)
        PUSH(arena, test->settings, arena_string(arena, line));
    for (; names && *names; names += strspn(names, " ")) {
        int length = (int)strcspn(names, " ");
        PUSH(arena, test->settings, arena_format(arena, "behaviour %.*s", length, names));
        names += length;
    }
}

static void start_variant(Arena *arena, Cases *cases, const char *place, const char *settings) {
    const Case *base = LAST(*cases)->base ? LAST(*cases)->base : LAST(*cases);
    Case *test = start_case(arena, cases, arena_format(arena, "%s: with %s", place, settings));
    test->base = base;
    EACH (i, base->settings)
        PUSH(arena, test->settings, base->settings.items[i]);
    for (; *settings; settings += strspn(settings, ", ")) {
        int length = (int)strcspn(settings, ",");
        add_setting(arena, test, arena_format(arena, "%.*s", length, settings));
        settings += length;
    }
}

static void read_file(Arena *arena, const char *path, Cases *cases) {
    FILE *file = fopen(path, "r");
    char line[1024];
    Text *section = NULL;
    int first = cases->count;
    for (int number = 1; file && fgets(line, sizeof line, file); number++) {
        line[strcspn(line, "\r\n")] = 0;
        if (after(line, "=== ")) {
            start_case(arena, cases, arena_format(arena, "%s:%d: %s", path, number, line + 4));
            section = NULL;
        } else if (cases->count == first) {
            continue;
        } else if (after(line, "--- with ")) {
            start_variant(arena, cases, arena_format(arena, "%s:%d", path, number), after(line, "--- with "));
            section = NULL;
        } else if (after(line, "--- ")) {
            section = start_section(LAST(*cases), line + 4);
            *section = (Text){.arena = arena};
        } else if (section) {
            text_format(section, "%s\n", line);
        } else if (line[0] && line[0] != ';') {
            add_setting(arena, LAST(*cases), line);
        }
    }
    if (file)
        (void)fclose(file);
}

Cases read_pass_cases(Arena *arena, const char *file_pattern) {
    Cases cases = {0};
    glob_t files = {0};
    glob(file_pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        read_file(arena, files.gl_pathv[i], &cases);
    globfree(&files);
    return cases;
}
