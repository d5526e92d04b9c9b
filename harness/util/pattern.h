/* PCRE2 patterns. */
#ifndef UTIL_PATTERN_H
#define UTIL_PATTERN_H

#include <stdbool.h>

typedef struct Pattern Pattern;

/* Fails on a bad pattern; the origin, such as "--only", opens the message. */
Pattern *pattern_compile(const char *origin, const char *source);
bool pattern_matches(Pattern *pattern, const char *text);
void pattern_free(Pattern *pattern); /* may be NULL */

#endif
