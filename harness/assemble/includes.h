/* The files that assembly includes, found as its project's build would find them. */
#ifndef ASSEMBLE_INCLUDES_H
#define ASSEMBLE_INCLUDES_H

#include "util/names.h"

/* The file's text with every include that can be found in its place, and with marks that keep the
 * assembler's messages pointing at the right lines. NULL if it is no text. */
const char *read_with_includes(Arena *arena, const char *path);
/* The macro file that the project of a file keeps in one of the usual places, or NULL. */
const char *find_macro_file(Arena *arena, const char *path);
/* In double quotes, as the assembler reads it. */
const char *assembler_string(Arena *arena, const char *string);

#endif
