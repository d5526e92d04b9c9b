/* The function being generated: its text so far, and the statements that add to it. */
#ifndef GENERATE_WRITER_H
#define GENERATE_WRITER_H

#include "generate/scope.h"

typedef struct {
    Scope scope;
    Text declarations, body;
    const Scalar *result; /* NULL for void */
    int budget;           /* statements still to write */
    int depth, loops, counters;
    bool makes_calls, has_exit_label, has_buffer;
} Writer;

#define FORMAT(...) arena_format(writer->scope.arena, __VA_ARGS__)

static inline int roll(Writer *writer, int bound) {
    return scope_roll(&writer->scope, bound);
}

static inline bool chance(Writer *writer, int percent) {
    return scope_chance(&writer->scope, percent);
}

/* statement.c */
__attribute__((format(printf, 2, 3))) void write_line(Writer *writer, const char *format, ...);
void write_statement(Writer *writer);
/* An expression of the type, with no outer parentheses. A struct needs a variable of its type. */
const char *value_of(Writer *writer, const Scalar *type, int depth);
/* Something of the type's family that may be assigned, or NULL. */
const char *place_of(Writer *writer, const Scalar *type);

/* call.c */
void write_call(Writer *writer);

#endif
