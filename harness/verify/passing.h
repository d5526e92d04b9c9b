/* Which values cross a call that has no prototype. The evidence is the caller's code, the callee's where the
 * project has it, and for a result the code of its callers. No lifter is asked. */
#ifndef VERIFY_PASSING_H
#define VERIFY_PASSING_H

#include "base/hash.h"
#include "corpus/project.h"
#include "verify/usage.h"
#include "verify/words.h"

/* What has been learnt of other functions, which is kept from row to row. Set the arena, zero the rest. */
typedef struct {
    Arena *arena;
    HashTable needs; /* by routine and depth */
} Survey;

/* One function, in its project. */
typedef struct {
    Survey *survey;
    const Routine *routine;
    Usage usage;
} Subject;

typedef struct {
    Demand demand;               /* `byte` is what surely crosses, and `maybe` all that cannot be ruled out */
    Registers doubtful;          /* of the rest, what could well be meant to */
    uint32_t stack[STACK_WORDS]; /* the bits of each word that count */
    bool returns_nothing;
} Passing;

Passing passing_at_call(const Subject *subject, int node);
Passing passing_at_return(const Subject *subject);
/* The registers that the function reads on entry, or hands on. */
Registers passing_at_entry(const Subject *subject);

#endif
