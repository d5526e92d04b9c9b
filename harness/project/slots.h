/* Where C text has a constant. A *slot* is what the constant goes with: a member, a global, one argument of a
 * function, or the index of an array. `actor->state = 2` and the cases of `switch (gActors[i].state)` are all
 * in the slot "Actor.state". */
#ifndef PROJECT_SLOTS_H
#define PROJECT_SLOTS_H

#include "base/hash.h"
#include "util/pattern.h"

typedef struct {
    const char *slot;
    Names names;    /* in capitals and joined by |, if that is all that it is */
    bool is_number; /* a lone one */
    unsigned long long value;
    TextSpan span;      /* of the number */
    bool is_mask;       /* it follows &, | or ^ */
    bool clears_bits;   /* it follows &= */
    bool binds_loosely; /* so `A | B` can stand there with no parentheses */
} Operand;

typedef VEC(Operand) Operands;

/* From a name to the last word of its type. */
typedef struct {
    Arena *arena;
    HashTable words;
} DeclaredTypes;

/* Adds a header's. A name that is declared with two types has none. */
void slots_read_types(DeclaredTypes *types, const char *text);
/* Each operand that starts as a constant does: with a digit, a minus or a word in capitals. */
Operands slots_find(Arena *arena, const DeclaredTypes *headers, const char *text);

#endif
