/* PCRE2 patterns. */
#ifndef UTIL_PATTERN_H
#define UTIL_PATTERN_H

#include "util/names.h"

typedef struct Pattern Pattern;

/* Fails on a bad pattern; the origin, such as "--only", opens the message. */
Pattern *pattern_compile(const char *origin, const char *source);
bool pattern_matches(Pattern *pattern, const char *text);
void pattern_free(Pattern *pattern); /* may be NULL */

/* Offsets in a text. */
typedef struct {
    size_t start, end;
} TextSpan;

const char *span_text(Arena *arena, const char *text, TextSpan span);

/* Finds the first match at or after span->end, and sets the span to it. */
bool pattern_next(Pattern *pattern, const char *text, size_t length, TextSpan *span);

/* These take a pattern of the program's own. */
bool text_matches(const char *text, const char *source);
/* Each match. A \K in the pattern leaves out what comes before it. */
Names text_find_all(Arena *arena, const char *text, const char *source);
const char *text_find(Arena *arena, const char *text, const char *source); /* the first, or "" */
/* Replaces each match by the same plain text. */
const char *text_replace(Arena *arena, const char *text, const char *source, const char *replacement);
/* The same, where $1 stands for a group, $$ for a dollar sign, and \L turns the rest to lower case. */
const char *text_substitute(Arena *arena, const char *text, const char *source, const char *replacement);

#endif
