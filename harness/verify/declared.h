/* What declarations say: of calls, and of the bytes of a global. */
#ifndef VERIFY_DECLARED_H
#define VERIFY_DECLARED_H

#include "verify/layout.h"

/* Whether the type, which may be NULL, is a function's and settles where its fixed arguments lie. */
bool is_prototype(const LbType *type);
Layout declared_layout(const Abi *abi, const LbType *prototype);
/* Adds the arguments that a printf format asks for. False if the text is none, and nothing is added. */
bool declared_add_formatted(const Abi *abi, Layout *layout, const uint8_t *text, uint32_t size);

/* The innermost member or element that holds this byte, or NULL. */
const LbType *declared_part_at(const LbType *type, uint32_t offset, bool *is_volatile);
bool declared_has_volatile(const LbType *type);
bool declared_is_constant(const LbType *type);

#endif
