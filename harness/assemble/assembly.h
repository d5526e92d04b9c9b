/* GNU assembly as decompilation projects keep it, through the target's real assembler. */
#ifndef ASSEMBLE_ASSEMBLY_H
#define ASSEMBLE_ASSEMBLY_H

#include "target/target.h"

/* The object's bytes. A file that is only a function's body becomes the named function, which may
 * be NULL. On failure the data is NULL, and *error has the assembler's own message. */
Bytes assemble_file(Arena *arena, const Target *target, const char *path, const char *function, int timeout,
                    const char **error);

#endif
