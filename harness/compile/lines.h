/* The line of C behind each instruction that a compiler made. */
#ifndef COMPILE_LINES_H
#define COMPILE_LINES_H

#include "compile/compile.h"

/* Sets each row's line, from the line table of the candidate's object. Only lines of the named file count.
 * False if the object has none. */
bool lines_find(const Compiler *compiler, Bytes object, const char *function, const char *file,
                LbAlignedRow *rows, size_t count);

#endif
