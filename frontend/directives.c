/* What `cpp -dD` leaves of the directives: line markers, macros and pragmas. */
#include "frontend.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$';
}

const char *token_end(const char *start) {
    const char *end = start + 1;
    if (*start == '#')
        return strchrnul(start, '\n');
    if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return end + (*end == *start);
    }
    while (is_word_letter(*start) && is_word_letter(*end))
        end++;
    return end;
}

bool is_word(const char *start, const char *word) {
    return !strncmp(start, word, strlen(word)) && !is_word_letter(start[strlen(word)]);
}

/* `# 12 "file" 3` becomes `#line 12 "file"`, which every compiler reads. Returns the file. */
static const char *copy_marker(Text *out, const char *line) {
    char *quote;
    long number = strtol(line + 1, &quote, 10);
    quote += *quote == ' ';
    int length = *quote == '"' ? (int)(token_end(quote) - quote) : 0;
    text_format(out, "#line %ld %.*s", MAX(number, 1), length, quote);
    return arena_format(out->arena, "%.*s", MAX(length - 2, 0), quote + (length > 0));
}

static void take_macro(Frontend *frontend, const char *line, int number) {
    const char *name = strchr(line, ' ') + 1, *rest = token_end(name);
    char *definition = arena_format(frontend->arena, "%.*s", (int)strcspn(rest, "\n"), rest);
    PUSH(frontend->arena, frontend->macros,
         (Macro){arena_slice(frontend->arena, name, rest), line[1] == 'd' ? definition : NULL, number});
}

const char *take_directives(Frontend *frontend, const char *text) {
    Text out = {.arena = frontend->arena};
    const char *file = "";
    for (int number = 0; *text; number++) {
        const char *end = strchrnul(text, '\n');
        if (text[0] == '#' && text[1] == ' ')
            file = copy_marker(&out, text);
        else if (strncmp(text, "#define ", strlen("#define ")) != 0 &&
                 strncmp(text, "#undef ", strlen("#undef ")) != 0)
            text_append(&out, text, (size_t)(end - text));
        else if (strcmp(file, "<built-in>") != 0)
            take_macro(frontend, text, number);
        frontend->main_file = frontend->main_file ? frontend->main_file : file;
        text_add(&out, "\n");
        text = end + (*end == '\n');
    }
    return text_string(&out);
}

void list_macros(Frontend *frontend, const char *reduced) {
    const char *line = reduced;
    int number = 0;
    EACH (index, frontend->macros) {
        const Macro *macro = &frontend->macros.items[index];
        for (; number < macro->line && *line; number++)
            line = strchrnul(line, '\n') + 1;
        add_line(frontend, "macro %s\t%td%s%s", macro->name, line - reduced, macro->definition ? "\t" : "",
                 macro->definition ? macro->definition : "");
    }
}

void restore_macros(const Frontend *frontend, Text *text) {
    EACH (index, frontend->macros) {
        const Macro *macro = &frontend->macros.items[index];
        text_format(text, "#%s %s%s\n", macro->definition ? "define" : "undef", macro->name,
                    macro->definition ? macro->definition : "");
    }
}
