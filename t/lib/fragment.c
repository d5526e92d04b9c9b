#include "fragment.h"

#include "util/names.h"
#include "util/pattern.h"

#include <ctype.h>

static void add_name(Text *source, char letter, Text *bound) {
    if (strchr(text_string(bound), letter)) {
        text_format(source, "\\b\\k<%c>\\b", letter);
        return;
    }
    for (const char *other = text_string(bound); *other; other++)
        text_format(source, "(?!\\k<%c>\\b)", *other);
    text_format(source, "\\b(?<%c>\\w+)\\b", letter);
    text_append(bound, &letter, 1);
}

bool has_fragment(Arena *arena, const char *text, const char *fragment) {
    Text source = {.arena = arena}, bound = {.arena = arena};
    text_add(&source, "(?s)");
    while (*(fragment += strspn(fragment, " \n"))) {
        bool is_gap = strncmp(fragment, "...", 3) == 0;
        int length = *fragment == '$' ? 0 : (int)word_length(fragment);
        if (is_gap)
            text_add(&source, ".*?");
        else if (length == 1 && isupper((unsigned char)*fragment))
            add_name(&source, *fragment, &bound);
        else
            text_format(&source, length ? "\\b%.*s\\b" : "\\%.*s", MAX(length, 1), fragment);
        text_add(&source, "\\s*+");
        fragment += is_gap ? 3 : MAX(length, 1);
    }
    Pattern *pattern = pattern_compile("fragment", text_string(&source));
    bool found = pattern_matches(pattern, text);
    pattern_free(pattern);
    return found;
}
