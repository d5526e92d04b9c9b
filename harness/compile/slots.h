/* Many candidates in one file. Every identifier of a candidate gets its slot's prefix, so two may
 * declare one name in different ways, and the object reader takes the prefix off again. */
#ifndef COMPILE_SLOTS_H
#define COMPILE_SLOTS_H

#include "util/names.h"

enum { MAX_SLOTS = 256 };

/* False for text that could reach into its neighbours, or whose meaning hangs on a name. */
bool slot_admits(const char *text, Names builtins);
void slot_append(Text *file, int slot, const char *text);
/* The same for a compiler's output, where only the labels that it defines get the prefix. */
void slot_append_assembly(Text *file, int slot, const char *text);
const char *slot_prefix(Arena *arena, int slot);
/* The slot that a symbol belongs to, or -1. Sets *name to its real name. */
int slot_of_symbol(const char *symbol, const char **name);

/* Whether the text has a comment, a directive, or anything else that only a preprocessor reads. */
bool needs_preprocessor(const char *text);

#endif
