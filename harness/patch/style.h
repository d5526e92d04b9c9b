/* Laying C out as the file that it goes into is laid out. */
#ifndef PATCH_STYLE_H
#define PATCH_STYLE_H

#include "project/tree.h"

/* By the project's .clang-format, or without one by the file's own braces and indents. Returns the code as
 * it is if clang-format cannot do it, and sets *problem. */
const char *styled(const Tree *tree, const char *file, const char *code, const char **problem);
/* `if (flags & 4)` for `if ((flags & 4) != 0)`, unless the file mostly writes the latter. */
const char *with_bare_bit_tests(const Tree *tree, const char *file, const char *code);

#endif
