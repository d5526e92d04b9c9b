/* Counts loops and gotos in C text, by its words. */
#include "store/source_shape.h"

#include "util/names.h"

static const char *past_literal(const char *text) {
    char quote = *text++;
    while (*text && *text != quote)
        text += *text == '\\' && text[1] ? 2 : 1;
    return *text ? text + 1 : text;
}

static const char *past_non_word(const char *text) {
    if (*text == '"' || *text == '\'')
        return past_literal(text);
    if (text[0] == '/' && text[1] == '/')
        return text + strcspn(text, "\n");
    const char *comment_end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return comment_end ? comment_end + 2 : text + 1;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && !memcmp(text, word, length);
}

static const char *word_copy(Arena *arena, const char *text) {
    return arena_format(arena, "%.*s", (int)word_length(text), text);
}

SourceShape source_shape(Arena *arena, const char *source) {
    SourceShape shape = {0};
    Names labels = {0};
    while (*source) {
        size_t length = word_length(source);
        const char *rest = length ? source + length : past_non_word(source);
        if (is_word(source, length, "for")) {
            shape.loops++;
        } else if (is_word(source, length, "while")) {
            shape.loops += !starts_with(rest, " (0)");
        } else if (is_word(source, length, "goto")) {
            shape.gotos++;
            shape.loops += names_find(labels, word_copy(arena, rest + strspn(rest, " "))) >= 0;
        } else if (length && *rest == ':') {
            PUSH(arena, labels, word_copy(arena, source));
        }
        source = rest;
    }
    return shape;
}
