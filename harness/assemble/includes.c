/* A build names includes from the project's root or from an include folder in it. Neither is known here,
 * so each folder above the file is tried as the root. */
#include "assemble/includes.h"

#include "util/files.h"
#include "util/message.h"
#include "util/pattern.h"

enum { MAX_ASSEMBLY_BYTES = 64 << 20, MAX_INCLUDES = 10000 };

typedef struct {
    Text text;
    Names open; /* the files being read, outermost first */
    int count;
} Reader;

const char *assembler_string(Arena *arena, const char *string) {
    Text text = {.arena = arena};
    text_add(&text, "\"");
    for (; *string; string++)
        text_format(&text, strchr("\"\\\n", *string) ? "\\%03o" : "%c", *string);
    text_add(&text, "\"");
    return text.chars;
}

/* The search ends at the top of the repository, if there is one. */
static const char *find_above(Arena *arena, const char *path, const char *name) {
    static const char *const inner[] = {".", "include", "asm", "asm/include", "build/include"};
    for (const char *folder = path_absolute(arena, path); strcmp(folder, "/") != 0;) {
        folder = path_parent(arena, folder);
        for (int index = 0; index < COUNT(inner); index++) {
            const char *found = path_from(arena, path_join(arena, folder, inner[index]), name);
            if (path_exists(found) && !is_folder(found))
                return path_absolute(arena, found);
        }
        if (path_exists(path_join(arena, folder, ".git")))
            break;
    }
    return NULL;
}

const char *find_macro_file(Arena *arena, const char *path) {
    const char *found = find_above(arena, path, "macro.inc");
    return found ? found : find_above(arena, path, "macros.inc");
}

static bool add_file(Reader *reader, const char *path);

/* False if the line is to stay as it is: the assembler will then say what is missing, unless the line is
 * under a condition that fails. The usual macros stand in for a macro file that is missing. */
static bool add_included(Reader *reader, const char *line) {
    Arena *arena = reader->text.arena;
    const char *name = strchr(line, '"') + 1, *rest = strchr(name, '"');
    name = arena_slice(arena, name, rest);
    const char *found = find_above(arena, LAST(reader->open), name);
    found = found ? found : find_above(arena, reader->open.items[0], name);
    if (!found)
        return text_matches(name, "(?i)(macros?|labels|prelude)\\.(inc|s)$");
    if (text_matches(line, "^\\h*\\.incbin")) {
        text_format(&reader->text, ".incbin %s%s", assembler_string(arena, found), rest + 1);
        return true;
    }
    return names_find(reader->open, found) >= 0 || add_file(reader, found);
}

static void add_lines(Reader *reader, const char *path, const char *text) {
    Arena *arena = reader->text.arena;
    Pattern *include = pattern_compile("liftbench", "(?m)^\\h*\\.inc(?:lude|bin)\\h+\"[^\"\\n]+\".*");
    size_t length = strlen(text), copied = 0;
    long line = 1;
    for (TextSpan span = {0}; pattern_next(include, text, length, &span); copied = span.end) {
        text_append(&reader->text, text + copied, span.start - copied);
        for (size_t at = copied; at < span.start; at++)
            line += text[at] == '\n';
        const char *directive = span_text(arena, text, span);
        if (!add_included(reader, directive))
            text_add(&reader->text, directive);
        text_format(&reader->text, "\n# %ld %s", line + 1, assembler_string(arena, path));
    }
    pattern_free(include);
    text_add(&reader->text, text + copied);
}

static bool add_file(Reader *reader, const char *path) {
    Arena *arena = reader->text.arena;
    Bytes file = file_read(arena, path, MAX_ASSEMBLY_BYTES);
    if (strlen(file.data) != file.size)
        return false;
    if (++reader->count > MAX_INCLUDES || reader->text.length + file.size > MAX_ASSEMBLY_BYTES)
        fail("%s: with its includes the assembly is over 64 MiB or %d files", reader->open.items[0],
             MAX_INCLUDES);
    text_format(&reader->text, "# 1 %s\n", assembler_string(arena, path));
    PUSH(arena, reader->open, path_absolute(arena, path));
    add_lines(reader, path,
              text_replace(arena, text_replace(arena, file.data, "\\A\xef\xbb\xbf", ""), "\\r\\n?", "\n"));
    reader->open.count--;
    return true;
}

const char *read_with_includes(Arena *arena, const char *path) {
    Reader reader = {.text = {.arena = arena}};
    return add_file(&reader, path) ? text_string(&reader.text) : NULL;
}
