/* What the program was built from. */
#ifndef BUILD_INFO_H
#define BUILD_INFO_H

#include <stdbool.h>

#define PROGRAM_VERSION "0.1.0"

const char *build_commit(void);
bool build_is_dirty(void);

#endif
