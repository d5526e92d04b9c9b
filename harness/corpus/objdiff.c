/* Reading objdiff.json, in its older form too. */
#include "corpus/objdiff.h"

#include "util/files.h"
#include "util/json.h"
#include "util/message.h"
#include "util/pattern.h"

static const char *existing(Arena *arena, const char *folder, const char *written) {
    if (!written)
        return NULL;
    written = text_replace(arena, written, "\\\\", "/");
    const char *path = path_from(arena, folder, written);
    return path_exists(path) ? path : NULL;
}

/* "target_path", or in older files "path" under "target_dir". */
static const char *side_path(Arena *arena, const cJSON *top, const cJSON *unit, const char *side) {
    const char *written = json_text(arena, unit, arena_format(arena, "%s_path", side));
    const char *folder = json_text(arena, top, arena_format(arena, "%s_dir", side));
    const char *path = json_text(arena, unit, "path");
    return written || !folder || !path ? written : path_join(arena, folder, path);
}

static ObjdiffUnit read_unit(Arena *arena, const char *folder, const cJSON *top, const cJSON *entry) {
    const cJSON *metadata = cJSON_GetObjectItem(entry, "metadata"),
                *scratch = cJSON_GetObjectItem(entry, "scratch");
    ObjdiffUnit unit = {
        .name = json_text(arena, entry, cJSON_HasObjectItem(entry, "name") ? "name" : "path"),
        .target = existing(arena, folder, side_path(arena, top, entry, "target")),
        .base = existing(arena, folder, side_path(arena, top, entry, "base")),
        .source = existing(arena, folder, json_text(arena, metadata, "source_path")),
        .context = existing(arena, folder, json_text(arena, scratch, "ctx_path")),
        .compiler = json_text(arena, scratch, "compiler"),
        .flags = json_text(arena, scratch, "c_flags"),
        .is_complete = cJSON_IsTrue(cJSON_GetObjectItem(metadata, "complete")) ||
                       cJSON_IsTrue(cJSON_GetObjectItem(entry, "complete")),
    };
    const char *object = unit.target ? unit.target : unit.base;
    if (!unit.name)
        unit.name = path_without_extension(arena, path_name(arena, object ? object : "?"));
    return unit;
}

ObjdiffUnits objdiff_read(Arena *arena, const char *path) {
    cJSON *top = json_read(arena, path);
    const cJSON *entries = cJSON_GetObjectItem(top, cJSON_HasObjectItem(top, "units") ? "units" : "objects"),
                *entry;
    if (!cJSON_IsArray(entries))
        fail("%s has no list named \"units\"; is it an objdiff.json?", path);
    ObjdiffUnits units = {0};
    cJSON_ArrayForEach(entry, entries) {
        PUSH(arena, units, read_unit(arena, path_parent(arena, path), top, entry));
    }
    cJSON_Delete(top);
    return units;
}
