/* Types as the project writes them. */
#ifndef CONTEXT_WRITTEN_H
#define CONTEXT_WRITTEN_H

#include "context/scope.h"

/* The qualifiers and the name of a type that the context names as a whole, such as "const Sprite" or
 * "vu16". NULL for any other, which a declarator has to take apart. */
const char *written_specifier(Arena *arena, Scope *scope, const Type *type);
/* Whether C takes the two for one type. Unlike type_equal, it tells long from int, and char from both
 * signed and unsigned char. */
bool written_alike(Scope *scope, const Type *a, const Type *b);

#endif
