/* Filling in shell commands. */
#include "process/template.h"

#include "util/escape.h"
#include "util/shell.h"

const char *template_splice(Arena *arena, const char *template, const char *name, const char *text) {
    return replace_plain(arena, template, arena_format(arena, "{{%s}}", name), text);
}

/* ${v+"$v"} is one word both inside and outside double quotes; single quotes have to be left first. */
static const char *refer_to_variable(Arena *arena, const char *template, const char *name) {
    const char *word = arena_format(arena, "${lb_%s+\"$lb_%s\"}", name, name);
    template = replace_plain(arena, template, arena_format(arena, "'{{%s}}", name),
                             arena_format(arena, "''%s'", word));
    return template_splice(arena, template, name, word);
}

const char *template_fill(Arena *arena, const char *template, const Placeholder *placeholders) {
    Text assignments = {.arena = arena};
    for (const Placeholder *each = placeholders; each->name; each++) {
        const char *word = shell_word(arena, each->value);
        if (!strcmp(word, each->value)) {
            template = template_splice(arena, template, each->name, word);
        } else {
            text_format(&assignments, "lb_%s=%s; ", each->name, word);
            template = refer_to_variable(arena, template, each->name);
        }
    }
    text_add(&assignments, template);
    return text_string(&assignments);
}

const char *commands_in_turn(Arena *arena, const char *first, const char *second) {
    return arena_format(arena, "(%s\n) || exit\n%s", first, second);
}

Names template_names(Arena *arena, const char *template) {
    Names names = {0};
    for (const char *open = strstr(template, "{{"); open; open = strstr(open + 2, "{{")) {
        const char *close = strstr(open, "}}");
        if (close)
            names_intern(arena, &names, arena_format(arena, "%.*s", (int)(close - open - 2), open + 2));
    }
    return names;
}

const char *shell_arguments(Arena *arena, Names words) {
    return words.count ? arena_format(arena, " %s", shell_join(arena, words)) : "";
}
