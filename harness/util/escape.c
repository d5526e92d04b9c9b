/* Ways to put a user's text somewhere so that it stays text. */
#include "util/escape.h"

#include "util/pattern.h"

#include <csv.h>
#include <ctype.h>

/* Leading apostrophes are skipped, so that a field which only looks guarded is guarded again. */
static bool looks_like_formula(const char *field) {
    field += strspn(field, "'");
    return *field && strchr("=+-@\t\r", *field);
}

static bool needs_quotes(const char *field, size_t length) {
    return strpbrk(field, ",;\"\r\n\t") || (length && (field[0] == ' ' || field[length - 1] == ' '));
}

void csv_add_field(Text *text, const char *field) {
    if (looks_like_formula(field))
        field = arena_format(text->arena, "'%s", field);
    size_t length = strlen(field);
    if (!needs_quotes(field, length)) {
        text_append(text, field, length);
        return;
    }
    size_t room = 2 * length + 2;
    char *quoted = arena_alloc(text->arena, room);
    text_append(text, quoted, csv_write(quoted, room, field, length));
}

const char *csv_unguard(const char *field) {
    return *field == '\'' && looks_like_formula(field) ? field + 1 : field;
}

const char *terminal_text(Arena *arena, const char *text) {
    Text shown = {.arena = arena};
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            text_format(&shown, "\\x%02x", (unsigned char)*text);
        else
            text_append(&shown, text, 1);
    }
    return text_string(&shown);
}

/* An underscore inside a word starts no emphasis, and symbols are full of them. */
const char *markdown_text(Arena *arena, const char *text) {
    return text_substitute(arena, terminal_text(arena, text),
                           "[][\\\\`*<>|~&$#!@]|(?<![[:alnum:]])_|_(?![[:alnum:]])", "\\\\$0");
}

/* An equals sign is plain in an option, which sh cannot take for an assignment. */
static bool is_plain_word(const char *text) {
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_-./:@+,", *at) && (*at != '=' || *text != '-'))
            return false;
    return *text != '\0';
}

const char *shell_word(Arena *arena, const char *text) {
    return is_plain_word(text) ? text : arena_format(arena, "'%s'", replace_plain(arena, text, "'", "'\\''"));
}
