/* The symbol map: declared types by name. */
#include "object/names.h"
#include "object/type.h"

struct LbMap {
    Arena *arena;
    Names globals;
};

LbMap *lb_map_new(LbArena *arena) {
    LbMap *map = NEW(arena, LbMap);
    map->arena = arena;
    return map;
}

bool lb_map_read_dwarf(LbMap *map, const void *bytes, size_t size, const char **error) {
    (void)map, (void)bytes, (void)size;
    *error = "this build cannot read DWARF";
    return false;
}

const Type *map_find(const LbMap *map, const char *name) {
    const Named *entry = map ? names_find(&map->globals, name) : NULL;
    return entry ? entry->value : NULL;
}
