/* A .dwo file is known by its unit's id, so a stale one is never taken, and an import may rename it. */
#include "corpus/maps.h"

#include "util/digest.h"
#include "util/message.h"

typedef VEC(uint64_t) Ids;

static size_t split_units(Arena *arena, const char *path, const LbSplitUnit **units) {
    Bytes bytes = file_map(path);
    return lb_dwarf_split_units(arena, bytes.data, bytes.size, units);
}

static void add_held_units(Arena *arena, const char *path, Ids *held) {
    const LbSplitUnit *units;
    for (size_t index = 0, count = split_units(arena, path, &units); index < count; index++)
        if (!units[index].file)
            PUSH(arena, *held, units[index].id);
}

static bool holds(Ids held, uint64_t id) {
    EACH (index, held)
        if (held.items[index] == id)
            return true;
    return false;
}

static const char *find_split_file(Arena *arena, const char *map, LbSplitUnit unit) {
    const char *places[] = {path_from(arena, unit.folder, unit.file),
                            path_join(arena, path_parent(arena, map), unit.file),
                            path_join(arena, path_parent(arena, map), path_name(arena, unit.file))};
    for (int index = 0; index < COUNT(places); index++) {
        Ids held = {0};
        if (path_exists(places[index]) && !is_folder(places[index]))
            add_held_units(arena, places[index], &held);
        if (holds(held, unit.id))
            return places[index];
    }
    fail("%s was built with -gsplit-dwarf, and %s, which holds its types, is missing or from another build; "
         "give that file with --map too",
         map, places[0]);
}

Names map_files(Arena *arena, Names paths) {
    Names files = {0};
    Ids held = {0};
    EACH (index, paths) {
        PUSH(arena, files, paths.items[index]);
        add_held_units(arena, paths.items[index], &held);
    }
    EACH (position, paths) {
        const LbSplitUnit *units;
        for (size_t index = 0, count = split_units(arena, paths.items[position], &units); index < count;
             index++)
            if (!holds(held, units[index].id))
                PUSH(arena, files, find_split_file(arena, paths.items[position], units[index]));
    }
    return files;
}

const LbMap *map_read_files(Arena *arena, Names paths) {
    LbMap *map = paths.count ? lb_map_new(arena) : NULL;
    Names files = map_files(arena, paths);
    EACH (index, files) {
        Bytes bytes = file_map(files.items[index]);
        const char *error;
        if (!lb_map_read_dwarf(map, bytes.data, bytes.size, &error))
            fail("%s is no symbol map: %s", files.items[index], error);
    }
    return map;
}
