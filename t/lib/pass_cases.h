/* Reads the cases in t/passes. docs/ir.md has the form. */
#ifndef T_PASS_CASES_H
#define T_PASS_CASES_H

#include "base/arena.h"

typedef VEC(const char *) Strings;

typedef enum {
    EXPECTS_FRAGMENTS,
    EXPECTS_TEXT,
    EXPECTS_NO_CHANGE,
    EXPECTS_DECLINE,
    EXPECTS_FAULT
} Expectation;

typedef struct Case {
    const char *title;
    Strings settings;
    Text input, expected, present, absent;
    const char *isa; /* of an input in assembly, or NULL */
    Expectation expectation;
    const struct Case *base; /* of a `with` section: the case that it must differ from */
} Case;

typedef VEC(Case *) Cases;

Cases read_pass_cases(Arena *arena, const char *file_pattern);

#endif
