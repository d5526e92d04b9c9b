/* What the program was built from. */
#ifndef BUILD_INFO_H
#define BUILD_INFO_H

#include <stdbool.h>

const char *build_commit(void);
bool build_is_dirty(void);

#endif
