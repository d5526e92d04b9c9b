/* A function's text, put where it belongs in a context: in place of its definition or its stub, or else
 * at the end. */
#ifndef CONTEXT_PASTE_H
#define CONTEXT_PASTE_H

#include "compile/compile.h"
#include "context/context.h"

/* The name that the text's lines have in the compiler's messages and line tables. */
#define PASTED_NAME "candidate.c"

/* The #define lines that a text needs in a function's place; with no text, all that hold there. */
const char *context_macros(Arena *arena, const Context *context, const char *function, const char *text);
/* The whole file, preprocessed. NULL if the preprocessor refuses the text, and the build says why. */
const char *context_paste(const Compiler *compiler, const Context *context, Build *build);
/* As compile_alone, with warnings as errors unless the context has warnings of its own. */
void compile_in_context(const Compiler *compiler, Context *context, Build *build);
/* The same result sooner: of a large context it leaves out what the text does not reach. Only the whole
 * context can refuse a text. */
void compile_in_reached_context(const Compiler *compiler, Context *context, Build *build);
/* Why the target's compiler refuses the context alone, or NULL. If it is strict, a warning is enough. */
const char *context_refusal(const Compiler *compiler, const Context *context, bool is_strict);

#endif
