/* Finding objects and assembly. */
#include "corpus/gather.h"

#include "corpus/manifest.h"
#include "corpus/objdiff.h"
#include "project/tree.h"
#include "util/digest.h"
#include "util/message.h"

#include <ar.h>
#include <libelf.h>
#include <sys/stat.h>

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

void gather_file(Arena *arena, const char *path, const char *name, Finds *finds) {
    Found found = {.name = name, .path = path, .is_assembly = is_assembly_file(path)};
    found.bytes = found.is_assembly ? (Bytes){0} : file_map(path);
    if (found.bytes.size >= SARMAG && !memcmp(found.bytes.data, ARMAG, SARMAG))
        gather_members(arena, found, finds);
    else if (found.bytes.size >= SARMAG && !memcmp(found.bytes.data, "!<thin>\n", SARMAG))
        leave(arena, path, "a thin archive holds no objects; import its members", finds);
    else
        PUSH(arena, *finds, found);
}

static bool is_object_file(const char *path) {
    return text_matches(path_extension(path), "(?i)^\\.[oa]$");
}

/* Links to folders are not followed, since they can lead in circles. */
static void gather_folder(Arena *arena, const char *folder, const char *prefix,
                          bool (*is_wanted)(const char *), Finds *finds) {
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
                gather_folder(arena, path, arena_format(arena, "%s/", name), is_wanted, finds);
        } else if (is_wanted(name)) {
            if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
                gather_file(arena, path, path_without_extension(arena, name), finds);
            else
                leave(arena, path, "not a plain file", finds);
        }
    }
}

/* A unit's target is the original code. Where that was not built, the project's own build stands in. */
void gather_objdiff(Arena *arena, const char *path, Finds *finds) {
    ObjdiffUnits units = objdiff_read(arena, path);
    int stand_ins = 0;
    EACH (index, units) {
        const ObjdiffUnit *unit = &units.items[index];
        stand_ins += unit->base && !unit->target;
        if (unit->target || unit->base)
            gather_file(arena, unit->target ? unit->target : unit->base, unit->name, finds);
        else
            leave(arena, unit->name, "neither its target nor its base is built", finds);
    }
    if (stand_ins)
        note("%s: took the base object of %d unit%s whose target is not built", path, stand_ins,
             plural(stand_ins));
}

void gather_path(Arena *arena, const char *path, Finds *finds) {
    if (!is_folder(path)) {
        gather_file(arena, path, path_without_extension(arena, path_name(arena, path)), finds);
        return;
    }
    int before = finds->count;
    gather_folder(arena, path, "", is_object_file, finds);
    bool has_objects = false;
    for (int index = before; index < finds->count; index++)
        has_objects |= !finds->items[index].left_because;
    if (!has_objects) {
        finds->count = before;
        gather_folder(arena, path, "", is_assembly_file, finds);
    }
}
