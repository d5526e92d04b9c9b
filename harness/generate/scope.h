/* What the function being generated can name, and the expressions made of it.
 *
 * No statement here draws twice among the arguments of one call: C leaves their order open, and a
 * seed must give the same text whichever compiler built the program. */
#ifndef GENERATE_SCOPE_H
#define GENERATE_SCOPE_H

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
} Scope;

/* An expression after promotion: an int whose magnitude is under 2 to the `bits`, or an unsigned. */
typedef struct {
    const char *text; /* fit to be an operand */
    int bits;
    bool is_unsigned, may_be_negative;
} Term;

int scope_roll(Scope *scope, int bound);
bool scope_chance(Scope *scope, int percent);
const Scalar *scope_any_scalar(Scope *scope);
const Named *scope_assignable(Scope *scope);
const char *scope_index(Scope *scope);
const char *scope_string(Scope *scope);
#define SCOPE_ANY(scope, array) ((array)[scope_roll(scope, COUNT(array))])
#define SCOPE_PICK(scope, list) ((list).items[scope_roll(scope, (list).count)])

/* None has a side effect. */
Term term_value(Scope *scope, int depth);
Term term_lvalue(Scope *scope);
const char *term_condition(Scope *scope, int depth);
/* With an operator that is safe for any operands once the left one is unsigned. */
const char *term_update(Scope *scope, Term target);
/* The text without its outermost parentheses. */
const char *term_bare(Scope *scope, const char *text);

/* wide.c and real.c. Each text is fit to be an operand, and a value has a type of its family. */
const char *wide_place(Scope *scope);
const char *wide_value(Scope *scope, int depth);
const char *wide_condition(Scope *scope);
Term wide_narrowed(Scope *scope);
const char *real_place(Scope *scope);
const char *real_value(Scope *scope, int depth);
const char *real_condition(Scope *scope);
Term real_truncated(Scope *scope);

#endif
