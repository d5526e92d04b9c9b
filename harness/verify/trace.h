/* What one run did that can be seen from outside, and how two such traces are compared. */
#ifndef VERIFY_TRACE_H
#define VERIFY_TRACE_H

#include "verify/image.h"

typedef enum {
    EVENT_STORE,    /* where: a word's address. Those between two calls come sorted */
    EVENT_DEVICE,   /* where: the register's address. Each one counts, in order */
    EVENT_ACCESSES, /* where: a volatile address. Sorted likewise */
    EVENT_CALL,     /* value: the callee */
    EVENT_ARGUMENT,
    EVENT_POINTEE, /* a word of the stack object that the event before points at; where: its offset */
    EVENT_RESULT,
    EVENT_END
} EventKind;

/* Stands for any address in the stack frame. */
enum { STACK_POINTER_MARK = 0x7b3c0ff5 };

typedef struct {
    EventKind kind;
    uint32_t where, value;
    uint32_t mask;     /* the bits that count */
    uint32_t before;   /* a store: what the word held. Accesses: the reads, and below them the writes */
    const char *label; /* of an argument or a result */
    bool is_float;     /* it may be one, since the run has read floats */
    bool is_doubtful;  /* it may only be left over in its register */
    bool is_unstable;  /* it changes with junk, so the reference's source leaves it undefined */
} Event;

typedef VEC(Event) Trace;

typedef struct {
    const Event *events[SIDES]; /* both NULL if the traces agree; one NULL if that side lacks it */
    const Event *doubt;         /* the first doubtful one that differed before that, or NULL */
    bool is_moot;               /* that one was a stack address, so what follows may differ because of it */
} Difference;

Difference trace_compare(const Trace *reference, const Trace *candidate);
/* Marks what another run of the reference did otherwise. False if it even took another course. */
bool trace_mark_unstable(Trace *reference, const Trace *again);
const char *difference_describe(const Program *program, const Trace *reference, Difference difference);
LbDoubt doubt_described(const char *text);
const char *doubt_describe(const Program *program, const Event *doubt);

#endif
