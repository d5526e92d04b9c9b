/* wordexp would refuse a pipe, and expand what must stay text. */
#include "util/shell.h"

#include "util/escape.h"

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

static Commands split(Arena *arena, const char *script, bool keeps_outputs) {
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
            const char *word = read_word(arena, &script);
            if (keeps_outputs || !is_output)
                PUSH(arena, LAST(commands), word);
            is_open = true;
            is_output = false;
        }
    }
    return commands;
}

Commands shell_split(Arena *arena, const char *script) {
    return split(arena, script, true);
}

Names shell_words_read(Arena *arena, const char *script) {
    Commands commands = split(arena, script, false);
    Names words = {0};
    EACH (index, commands)
        PUSH_ALL(arena, words, commands.items[index]);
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
