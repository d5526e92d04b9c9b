/* Finding objects. */
#include "corpus/gather.h"

#include "corpus/manifest.h"
#include "util/digest.h"
#include "util/message.h"

#include <ar.h>
#include <cJSON.h>
#include <errno.h>
#include <libelf.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_JSON_BYTES = 64 << 20 };

static void leave(Arena *arena, const char *path, const char *reason, Finds *finds) {
    PUSH(arena, *finds, (Found){.name = path, .path = path, .left_because = reason});
}

static void gather_members(Arena *arena, Found archive, Finds *finds) {
    elf_version(EV_CURRENT);
    Elf *whole = elf_memory(arena_copy(arena, archive.bytes.data, archive.bytes.size), archive.bytes.size);
    size_t reached = SARMAG;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        Elf *member = elf_begin(-1, command, whole);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        size_t start = header ? (size_t)elf_getbase(member) : 0, size = header ? (size_t)header->ar_size : 0;
        bool is_whole = header && start <= archive.bytes.size && size <= archive.bytes.size - start;
        if (is_whole)
            reached = start + size;
        /* The tables of symbols and of long names start with a slash. */
        if (is_whole && header->ar_name[0] != '/')
            PUSH(arena, *finds,
                 (Found){.name =
                             path_join(arena, archive.name, path_without_extension(arena, header->ar_name)),
                         .path = arena_format(arena, "%s(%s)", archive.path, header->ar_name),
                         .bytes = {arena_copy(arena, archive.bytes.data + start, size), size}});
        command = is_whole ? elf_next(member) : ELF_C_NULL;
        elf_end(member);
    }
    elf_end(whole);
    if (reached + 1 < archive.bytes.size)
        leave(arena, archive.path, "the rest of the archive is damaged", finds);
}

static void gather_file(Arena *arena, const char *path, const char *name, Finds *finds) {
    Found found = {.name = name, .path = path, .bytes = file_map(path)};
    if (found.bytes.size >= SARMAG && !memcmp(found.bytes.data, ARMAG, SARMAG))
        gather_members(arena, found, finds);
    else if (found.bytes.size >= SARMAG && !memcmp(found.bytes.data, "!<thin>\n", SARMAG))
        leave(arena, path, "a thin archive holds no objects; import its members", finds);
    else
        PUSH(arena, *finds, found);
}

/* Links to folders are not followed, since they can lead in circles. */
static void gather_folder(Arena *arena, const char *folder, const char *prefix, Finds *finds) {
    Names entries = folder_list(arena, folder);
    EACH (index, entries) {
        const char *path = path_join(arena, folder, entries.items[index]);
        const char *name = arena_format(arena, "%s%s", prefix, entries.items[index]);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            if (path_exists(path_join(arena, path, MANIFEST_NAME)) &&
                is_folder(path_join(arena, path, "objects")))
                leave(arena, path, "an imported corpus", finds);
            else
                gather_folder(arena, path, arena_format(arena, "%s/", name), finds);
        } else if (!strcasecmp(path_extension(name), ".o") || !strcasecmp(path_extension(name), ".a")) {
            if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
                gather_file(arena, path, path_without_extension(arena, name), finds);
            else
                leave(arena, path, "not a plain file", finds);
        }
    }
}

static const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

/* One side of a unit: "target_path", or in older files "path" under "target_dir". NULL if it is not built. */
static const char *objdiff_side(Arena *arena, const char *folder, const cJSON *top, const cJSON *unit,
                                const char *side) {
    const char *written = json_text(unit, arena_format(arena, "%s_path", side));
    const char *side_folder = json_text(top, arena_format(arena, "%s_dir", side));
    if (!written && side_folder && json_text(unit, "path"))
        written = path_join(arena, side_folder, json_text(unit, "path"));
    if (!written)
        return NULL;
    char *path = arena_string(arena, written[0] == '/' ? written : path_join(arena, folder, written));
    for (char *slash = strchr(path + strlen(path) - strlen(written), '\\'); slash;
         slash = strchr(slash, '\\'))
        *slash = '/';
    return path_exists(path) ? path : NULL;
}

static cJSON *read_json(Arena *arena, const char *path) {
    const char *text = file_read(arena, path, MAX_JSON_BYTES).data, *stop = text;
    cJSON *top = cJSON_ParseWithOpts(text, &stop, true);
    int line = 1;
    for (; text < stop; text++)
        line += *text == '\n';
    if (!top)
        fail("%s:%d: this is not JSON in UTF-8; look for a stray comma or a comment", path, line);
    return top;
}

/* A unit's target is the original code. Where that was not built, the project's own build stands in. */
static void gather_objdiff(Arena *arena, const char *path, Finds *finds) {
    cJSON *top = read_json(arena, path);
    const cJSON *units = cJSON_GetObjectItem(top, cJSON_HasObjectItem(top, "units") ? "units" : "objects"),
                *unit;
    if (!cJSON_IsArray(units))
        fail("%s has no list named \"units\"; is it an objdiff.json?", path);
    int stand_ins = 0;
    cJSON_ArrayForEach(unit, units) {
        const char *original = objdiff_side(arena, path_parent(arena, path), top, unit, "target");
        const char *object =
            original ? original : objdiff_side(arena, path_parent(arena, path), top, unit, "base");
        const char *name = json_text(unit, "name") ? json_text(unit, "name") : json_text(unit, "path");
        name = name ? arena_string(arena, name)
                    : path_without_extension(arena, path_name(arena, object ? object : "?"));
        stand_ins += object && !original;
        if (object)
            gather_file(arena, object, name, finds);
        else
            leave(arena, name, "neither its target nor its base is built", finds);
    }
    cJSON_Delete(top);
    if (stand_ins)
        note("%s: took the base object of %d unit%s whose target is not built", path, stand_ins,
             plural(stand_ins));
}

void gather_objects(Arena *arena, const char *path, Finds *finds) {
    if (!path_exists(path))
        fail("%s: %s", path, strerror(errno));
    if (is_folder(path))
        gather_folder(arena, path, "", finds);
    else if (!strcasecmp(path_extension(path), ".json"))
        gather_objdiff(arena, path, finds);
    else
        gather_file(arena, path, path_without_extension(arena, path_name(arena, path)), finds);
}
