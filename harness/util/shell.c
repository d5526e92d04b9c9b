/* wordexp refuses a pipe or a redirection, so it is given one word at a time. */
#include "util/shell.h"

#include "util/escape.h"

#include <wordexp.h>

static bool is_escape(const char *at, char quote) {
    return *at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\$`\n", at[1]));
}

static const char *read_word(Arena *arena, const char **cursor) {
    Text word = {.arena = arena};
    const char *at = *cursor;
    for (char quote = 0; *at && (quote || !strchr(" \t\r\n;&|()<>", *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && strchr("\"'", *at))
            quote = *at;
        else if (!is_escape(at, quote) || *++at != '\n')
            text_append(&word, at, 1);
    }
    *cursor = at;
    return text_string(&word);
}

/* A word that wordexp refuses, such as one that runs a command, gives nothing. */
static void add_expansion(Arena *arena, Names *names, const char *written) {
    wordexp_t words;
    if (wordexp(written, &words, WRDE_NOCMD) != 0)
        return;
    for (size_t index = 0; index < words.we_wordc; index++)
        names_intern(arena, names, arena_string(arena, words.we_wordv[index]));
    wordfree(&words);
}

/* `expanded` may be NULL. */
static Commands split(Arena *arena, const char *script, Names *expanded) {
    Commands commands = {0};
    bool is_open = false, is_output = false;
    while (*script) {
        if (starts_with(script, "\\\n")) {
            script += 2;
        } else if (*script == '#') {
            script += strcspn(script, "\n");
        } else if (strchr(" \t\r\n;&|()<>", *script)) {
            is_output |= *script == '>';
            is_open &= strchr(" \t\r<>", *script++) != NULL;
        } else {
            if (!is_open)
                PUSH(arena, commands, (Names){0});
            const char *start = script, *word = read_word(arena, &script);
            PUSH(arena, LAST(commands), word);
            if (expanded && !is_output && strpbrk(word, "$~"))
                add_expansion(arena, expanded, arena_slice(arena, start, script));
            else if (expanded && !is_output)
                names_intern(arena, expanded, word);
            is_open = true;
            is_output = false;
        }
    }
    return commands;
}

Commands shell_split(Arena *arena, const char *script) {
    return split(arena, script, NULL);
}

Names shell_expanded_words(Arena *arena, const char *script) {
    Names words = {0};
    split(arena, script, &words);
    return words;
}

Names shell_words(Arena *arena, const char *text) {
    Commands commands = shell_split(arena, text);
    return commands.count ? commands.items[0] : (Names){0};
}

const char *shell_join(Arena *arena, Names words) {
    Text text = {.arena = arena};
    EACH (index, words)
        text_format(&text, "%s%s", index ? " " : "", shell_word(arena, words.items[index]));
    return text_string(&text);
}
