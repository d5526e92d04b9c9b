/* Where the program finds its own files. */
#include "util/places.h"

#include "util/files.h"
#include "util/message.h"

#include <stdlib.h>

const char *bundled_folder(Arena *arena, const char *name) {
    const char *home = path_parent(arena, path_absolute(arena, OWN_EXECUTABLE));
    const char *built = arena_format(arena, "%s/share/liftbench/%s", home, name);
    const char *installed = arena_format(arena, "%s/share/liftbench/%s", path_parent(arena, home), name);
    if (!is_folder(built) && !is_folder(installed))
        fail("cannot find the bundled %s: neither %s nor %s is a folder", name, built, installed);
    return path_absolute(arena, is_folder(built) ? built : installed);
}

const char *default_cache_folder(Arena *arena) {
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (caches && caches[0])
        return path_join(arena, caches, "liftbench");
    return home && home[0] ? path_join(arena, home, ".cache/liftbench") : NULL;
}
