/* The layout of each of the reference's calls, and its own. A prototype is believed first, and then the code.
 */
#ifndef VERIFY_INTERFACE_H
#define VERIFY_INTERFACE_H

#include "verify/passing.h"

/* The prototype may be NULL. */
Layout interface_of_self(const Subject *subject, const LbType *prototype);

/* A constant that is passed, which may be a printf format. */
typedef struct {
    Bytes text; /* empty for none */
    int word;   /* of the arguments */
} FormatText;

Layout interface_of_call(const Subject *subject, uint32_t offset, const LbType *prototype, FormatText format);
/* A project's prototype may be stale, so the next word is in doubt if it was written for this call alone. */
void interface_doubt_declared(const Subject *subject, uint32_t offset, Layout *layout);

#endif
