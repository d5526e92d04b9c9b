/* The parts of the pass that finds structs which are passed or returned by value. */
#ifndef RAISE_STRUCTS_H
#define RAISE_STRUCTS_H

#include "ir/library.h"
#include "ir/struct_result.h"
#include "raise/common/span.h"
#include "raise/wide/signatures.h"

enum { WORD = 4, REGISTER_WORDS = 4, MOST_PADDING = 12 };

/* Whether a site is a struct. This code or the callee's may show one. It is safe if the C does the same
 * either way. */
bool is_struct_at(Lift *lift, const Value *value, int part, bool is_shown, bool is_safe);

/* The callee's prototype, or with no call the function's own; NULL if there is none. */
const Type *prototype_of(const Lift *lift, const Function *function, const Value *call);
/* What the function's callers show; all 0 if that is not known. */
LbSignature callers_of(const Lift *lift);
/* Whether it is the first call of its callee, and all those calls can be given another prototype. */
bool leads_open_calls(const Lift *lift, const Function *function, const Value *call);
/* Those that share its prototype. */
Values calls_of(Function *function, Value *call);
/* Whether the operands from one on are what the callee is declared to take, with its structs as words. */
bool fits_prototype(Lift *lift, Function *function, const Values *calls, int first);
/* The argument words that the operands ahead of one take up. */
int words_before(const Value *call, int index);

/* A record or a result. */
Value *emit_struct(Function *function, Value *place, Opcode op, Span span, int alignment);
/* The stack object that an address lies in and its offset there, if both are constant. */
FrameObject *object_at(Value *address, int64_t *offset);

/* One use of an address that lies in a stack object. */
typedef struct {
    Value *user;
    int64_t offset, size; /* the size is 0 if the address escapes */
    bool writes;
} Touch;

typedef VEC(Touch) Touches;

/* In the order of the code. All count as escapes if the object has an initialiser. */
Touches touches_of(Function *function, const FrameObject *object);
int64_t end_of_touches(const Touches *touches);
/* What one of a call's writes copies, if that is still there at the call. Else of size 0. */
Span copied_span(const Function *function, const Value *call, const Touches *writes, const Touch *write);
/* Removes an object that is no longer read, with all that writes it. */
void drop_if_unread(Function *function, FrameObject *object);

/* The steps, in order */
void dissolve_outgoing(Lift *lift, Function *function);
void raise_call_results(Lift *lift, Function *function);
void raise_struct_arguments(Lift *lift, Function *function);
void raise_own_result(Lift *lift, Function *function);
void raise_struct_parameters(Lift *lift, Function *function);

#endif
