/* The part of a context that a text reaches. A game's headers take ten times as long to compile as a
 * function does, and a declaration that shares no name with the text, even through others, cannot affect it.
 */
#ifndef CONTEXT_REACH_H
#define CONTEXT_REACH_H

#include "context/context.h"
#include "util/pattern.h"

typedef VEC(TextSpan) TextSpans;

/* Those of the context's declarations that the preprocessed text reaches, in order. With no text, all. */
TextSpans context_reached(Arena *arena, const Context *context, const char *text);

#endif
