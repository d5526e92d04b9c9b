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

bool pattern_matches(Pattern *pattern, const char *text) {
    int found =
        pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, pattern->match, NULL);
    if (found < 0 && found != PCRE2_ERROR_NOMATCH)
        fail("%s: the pattern cannot be tried on '%s': %s", pattern->origin, text, describe(found).text);
    return found >= 0;
}

void pattern_free(Pattern *pattern) {
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}
