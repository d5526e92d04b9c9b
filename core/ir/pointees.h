/* What each value points into, as far as the symbol map tells. It only guides choices among correct
 * spellings, so it may guess. */
#ifndef IR_POINTEES_H
#define IR_POINTEES_H

#include "ir/leaves.h"
#include "ir/lift.h"

typedef struct {
    const Type *type; /* NULL if the value is not known to be a pointer */
    int32_t offset;   /* its constant part; an index adds nothing */
} Pointee;

typedef struct {
    Lift *lift;
    const Function *function;
    Pointee *values; /* by id; NULL with no map */
    int count;
} Pointees;

Pointees pointees_of(Lift *lift, const Function *function);
Pointee pointee_of(const Pointees *pointees, const Value *value);
/* What the map declares in the bytes of a load or store. */
Leaves accessed_leaves(const Pointees *pointees, const Value *access);
/* What an operand must point at, going by the parameter, the place or the result that receives it; or NULL.
 */
const Type *expected_pointee(const Pointees *pointees, const Value *user, int index);

/* The steps of pointees_of, which is in struct_choice.c. Guesses are by value id. */
void pointees_flow(Pointees *pointees, const Type *const *guesses);
bool pointees_guess(const Pointees *pointees,
                    const Type **guesses); /* from what is passed or stored; true if any */

#endif
