/* One function put into one C file of the sandbox, and kept there only if the build stays the same. */
#ifndef PATCH_HUNK_H
#define PATCH_HUNK_H

#include "patch/trial.h"

/* Whether the object has the routine, with the same code. */
bool object_holds(Arena *arena, Bytes object, const Routine *routine);
/* Returns why it was not kept, or NULL. */
const char *hunk_apply(Patcher *patcher, const Match *match, Hunk hunk);

#endif
