/* Which words of a signature may be declared as a 64-bit integer or a float without moving to
 * another register. Calls to one function change together, since they share a prototype. */
#ifndef RAISE_SIGNATURES_H
#define RAISE_SIGNATURES_H

#include "ir/lift.h"

typedef struct {
    const Value *call;
    int index; /* among its operands */
} Argument;

/* Whether no prototype has settled it. */
bool is_open_parameter(const Lift *lift, const Function *function, int index);
bool is_open_argument(const Lift *lift, const Function *function, const Value *call, int index);
/* For an i64 the index is that of the first of two words; a float replaces an integer of its size. */
bool can_change_parameter(const Lift *lift, const Function *function, int index, Class cls);
bool can_change_argument(const Lift *lift, const Function *function, Value *call, int index, Class cls);
/* The calls whose argument changes with this one's: after `...` each call has a shape of its own. */
Values calls_changed_with(const Function *function, Value *call, int index);
/* Whether a 64-bit value after this word would skip it, and whether one does follow. */
bool may_be_padding(const Lift *lift, const Values *values, int index);
bool is_padding(const Lift *lift, const Values *values, int index);
/* To a float: of a call, or with NULL of the function itself. */
bool can_change_result(const Lift *lift, const Function *function, const Value *call);
/* The call itself and every other call of its symbol. */
Values calls_like(const Function *function, Value *call);
/* A function that calls itself would have to change its calls along with its signature. */
bool refers_to_itself(const Function *function);
const char *callee_name(const Value *call);

#endif
