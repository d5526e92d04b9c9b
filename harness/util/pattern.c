/* PCRE2 patterns. */
#include "util/pattern.h"

#include "util/message.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    const char *origin;
    pcre2_code *code;
    pcre2_match_data *match;
};

typedef struct {
    PCRE2_UCHAR text[256];
} Cause;

static Cause describe(int error) {
    Cause cause;
    pcre2_get_error_message(error, cause.text, sizeof cause.text);
    return cause;
}

Pattern *pattern_compile(const char *origin, const char *source) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);
    if (!code)
        fail("%s: bad pattern '%s' at offset %zu: %s", origin, source, offset, describe(error).text);
    Pattern *pattern = malloc(sizeof *pattern);
    if (!pattern)
        abort();
    *pattern = (Pattern){origin, code, pcre2_match_data_create_from_pattern(code, NULL)};
    return pattern;
}

bool pattern_next(Pattern *pattern, const char *text, size_t length, TextSpan *span) {
    int found = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, span->end,
                            span->end ? PCRE2_NOTEMPTY_ATSTART : 0, pattern->match, NULL);
    if (found < 0 && found != PCRE2_ERROR_NOMATCH)
        fail("%s: the pattern cannot be tried on '%.200s': %s", pattern->origin, text, describe(found).text);
    if (found >= 0) {
        const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->match);
        *span = (TextSpan){offsets[0], offsets[1]};
    }
    return found >= 0;
}

bool pattern_matches(Pattern *pattern, const char *text) {
    return pattern_next(pattern, text, strlen(text), &(TextSpan){0});
}

void pattern_free(Pattern *pattern) {
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}

bool text_matches(const char *text, const char *source) {
    Pattern *pattern = pattern_compile("liftbench", source);
    bool matches = pattern_matches(pattern, text);
    pattern_free(pattern);
    return matches;
}

const char *span_text(Arena *arena, const char *text, TextSpan span) {
    return arena_slice(arena, text + span.start, text + span.end);
}

Names text_find_all(Arena *arena, const char *text, const char *source) {
    Pattern *pattern = pattern_compile("liftbench", source);
    Names found = {0};
    size_t length = strlen(text);
    for (TextSpan span = {0}; pattern_next(pattern, text, length, &span) && span.end > span.start;)
        PUSH(arena, found, span_text(arena, text, span));
    pattern_free(pattern);
    return found;
}

const char *text_find(Arena *arena, const char *text, const char *source) {
    Names found = text_find_all(arena, text, source);
    return found.count ? found.items[0] : "";
}

static const char *substitute(Arena *arena, const char *text, const char *source, const char *replacement,
                              uint32_t options) {
    Pattern *pattern = pattern_compile("liftbench", source);
    options |= PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    PCRE2_SIZE size = strlen(text) + 1;
    char *result = NULL;
    int count = pattern_matches(pattern, text) ? PCRE2_ERROR_NOMEMORY : 0;
    while (count == PCRE2_ERROR_NOMEMORY) {
        result = arena_alloc(arena, size);
        count =
            pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, options, NULL, NULL,
                             (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
    }
    if (count < 0)
        fail("the pattern cannot be tried on '%.200s': %s", text, describe(count).text);
    pattern_free(pattern);
    return result ? result : text;
}

const char *text_replace(Arena *arena, const char *text, const char *source, const char *replacement) {
    return substitute(arena, text, source, replacement, PCRE2_SUBSTITUTE_LITERAL);
}

const char *text_substitute(Arena *arena, const char *text, const char *source, const char *replacement) {
    return substitute(arena, text, source, replacement, PCRE2_SUBSTITUTE_EXTENDED);
}
