/* A candidate that was seen to behave otherwise than its reference has most often left out something that the
 * code only hinted at. To pass, return or read more than is needed does no harm, so it is tried again so. */
#ifndef IR_CAUTION_H
#define IR_CAUTION_H

#include "ir/lift.h"

typedef enum {
    CAUTION_NONE,
    CAUTION_WORDS,     /* calls pass every word that they might, and one that might be a result is returned */
    CAUTION_FLOATS,    /* likewise with floats, and a result may be 64 bits wide */
    CAUTION_VOLATILE,  /* as for words, and every place is volatile, and the stack is one object */
    CAUTION_OWN_READS, /* as for words, and a read that the compiler adds to a volatile store is left to it */
    CAUTION_COUNT
} Caution;

extern const Variation cautious;

Caution choose_caution(Lift *lift);

/* Where the check only has a doubt, no more is added than dispels it. The option is the fewest words or
 * floats that each call passes if it can, or for the result a Caution. */
enum { DOUBT_OPTIONS = 9 };
Site site_of_doubt(LbDoubt doubt, int option);

#endif
