/* From an object's references to the IR's symbols. */
#ifndef IR_SYMBOLS_H
#define IR_SYMBOLS_H

#include "ir/lift.h"
#include "object/function.h"

/* With no id. Declines what C can neither name nor define. */
Symbol symbol_from_reference(Lift *lift, const Ref *ref);
bool is_symbol_of(const Symbol *symbol, const Ref *ref);
/* The function's symbol for it, added if it is new. */
Symbol *ir_referent(Lift *lift, Function *function, const Ref *ref);

#endif
