/* The standard library's functions that compilers know, and call or expand for themselves. */
#ifndef IR_LIBRARY_H
#define IR_LIBRARY_H

#include "ir/lift.h"

/* The standard prototype. NULL for any other name, for NULL, and where the project has a function of its own
 * by that name which is called another way. */
const Type *library_function(const Lift *lift, const char *name);
/* That, or else what the map declares for the name. May be NULL. */
const Type *declared_function(const Lift *lift, const char *name);

/* What the named function's own code shows; all 0 if that is not known, and for NULL. */
LbSignature signature_of(const Lift *lift, const char *name);

#endif
