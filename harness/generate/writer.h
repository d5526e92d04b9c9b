/* The function being generated: what it can name, its text so far, and the parts that add to it.
 *
 * No statement here draws twice among the arguments of one call: C leaves their order open, and a
 * seed must give the same text whichever compiler built the program. */
#ifndef GENERATE_WRITER_H
#define GENERATE_WRITER_H

#include "base/arena.h"

typedef enum { FAMILY_WORD, FAMILY_WIDE, FAMILY_REAL, FAMILY_STRUCT } Family;

/* A type that is assigned, passed and returned whole. */
typedef struct {
    const char *name;
    int bits;
    bool is_signed;
    Family family;
} Scalar;

typedef enum {
    SCALAR_S32,
    SCALAR_U32,
    SCALAR_U8,
    SCALAR_S16,
    SCALAR_U16,
    SCALAR_S8,
    SCALAR_KINDS
} ScalarKind;

extern const Scalar scalars[SCALAR_KINDS], wide_types[2], real_types[2];

/* What a function may use beyond plain integers. */
enum {
    FEATURE_WIDE = 1,
    FEATURE_REAL = 2,
    FEATURE_STRUCT = 4,
    FEATURE_VOLATILE = 8,
    FEATURE_STATIC = 16,
    FEATURE_VARIADIC = 32,
    FEATURE_COUNT = 6
};

typedef struct {
    const char *name;
    const Scalar *type; /* NULL for a pointer to struct Record */
    bool is_counter;    /* a loop owns it, so nothing else assigns it */
} Named;

typedef VEC(Named) NamedList;

typedef struct {
    Arena *arena;
    unsigned short random[3];
    NamedList variables, arrays, records; /* an array has eight elements */
    NamedList tables;                     /* arrays that are only read */
    NamedList wides, reals, structs, volatiles;
    unsigned features;
    bool uses_globals, has_names;

    Text declarations, body;
    const Scalar *result; /* NULL for void */
    int budget;           /* statements still to write */
    int depth, loops, counters;
    bool makes_calls, has_exit_label, has_buffer;
} Writer;

/* An expression after promotion: an int whose magnitude is under 2 to the `bits`, or an unsigned. */
typedef struct {
    const char *text; /* fit to be an operand */
    int bits;
    bool is_unsigned, may_be_negative;
} Term;

#define FORMAT(...) arena_format(writer->arena, __VA_ARGS__)

static inline int roll(Writer *writer, int bound) {
    return (int)((int64_t)nrand48(writer->random) * bound >> 31);
}

static inline bool chance(Writer *writer, int percent) {
    return roll(writer, 100) < percent;
}

const Scalar *scope_any_scalar(Writer *writer);
const Named *scope_assignable(Writer *writer);
const char *scope_index(Writer *writer);
const char *scope_string(Writer *writer);
#define SCOPE_ANY(writer, array) ((array)[roll(writer, COUNT(array))])
#define SCOPE_PICK(writer, list) ((list).items[roll(writer, (list).count)])

/* None has a side effect. */
Term term_value(Writer *writer, int depth);
Term term_lvalue(Writer *writer);
const char *term_condition(Writer *writer, int depth);
/* With an operator that is safe for any operands once the left one is unsigned. */
const char *term_update(Writer *writer, Term target);
/* The text without its outermost parentheses. */
const char *term_bare(Writer *writer, const char *text);

/* wide.c and real.c. Each text is fit to be an operand, and a value has a type of its family. */
const char *wide_place(Writer *writer);
const char *wide_value(Writer *writer, int depth);
const char *wide_condition(Writer *writer);
Term wide_narrowed(Writer *writer);
const char *real_place(Writer *writer);
const char *real_value(Writer *writer, int depth);
const char *real_condition(Writer *writer);
Term real_truncated(Writer *writer);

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
