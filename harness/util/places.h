/* Where the program finds its own files. */
#ifndef UTIL_PLACES_H
#define UTIL_PLACES_H

#include "base/arena.h"

#define OWN_EXECUTABLE "/proc/self/exe"

/* "configs" or "corpus", in share/liftbench beside the executable or beside its folder. */
const char *bundled_folder(Arena *arena, const char *name);
/* liftbench in the user's cache folder; NULL for a user who has none. */
const char *default_cache_folder(Arena *arena);

#endif
