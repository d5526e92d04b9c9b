/* A file counts as an import's own only while it has the digest that the manifest gives for it. */
#include "corpus/destination.h"

#include "util/digest.h"
#include "util/message.h"

#include <unistd.h>

#define IGNORE_FILE ".gitignore"

/* An import that was interrupted leaves these folders with no manifest. */
static bool holds_only_parts(Arena *arena, const char *folder) {
    Names parts = names_split(arena, "objects maps targets contexts", " "),
          files = folder_list(arena, folder);
    EACH (index, files)
        if (names_find(parts, files.items[index]) < 0 || !path_exists(path_join(arena, folder, IGNORE_FILE)))
            return false;
    return true;
}

void destination_check(Arena *arena, const char *folder, bool replaces) {
    if (!path_exists(folder) || (is_folder(folder) && holds_only_parts(arena, folder)))
        return;
    if (!manifest_is_in(arena, folder))
        fail("%s is there already and is no imported corpus; choose another folder with --out", folder);
    if (!replaces)
        fail("%s holds an imported corpus; --force replaces it", folder);
}

void destination_store(Arena *arena, const char *folder, const char *file, Bytes bytes) {
    const char *path = path_join(arena, folder, file), *ignore = path_join(arena, folder, IGNORE_FILE);
    folder_make(folder);
    if (!path_exists(ignore))
        file_write(ignore, "*\n", 2);
    folder_make(path_parent(arena, path));
    file_write(path, bytes.data, bytes.size);
}

static bool has_digest(Arena *arena, const char *path, const char *wanted) {
    return path_exists(path) && !is_folder(path) && !strcmp(file_digest_hex(arena, path), wanted);
}

/* The files of a chain, as they would lie in a numbered folder. */
static Items chain_in(Arena *arena, const Target *target, int number) {
    Items chain = {0};
    EACH (index, target->files) {
        const char *path = target->files.items[index];
        if (target_file_is_bundled(arena, path))
            break;
        PUSH(arena, chain,
             (Item){.name = target->name,
                    .file = arena_format(arena, "targets/%d/%s", number, path_name(arena, path)),
                    .digest = bytes_digest_hex(arena, file_map(path))});
    }
    return chain;
}

/* Its folder is new, or holds just this chain. Any other may have been edited in place. */
static bool has_room(Arena *arena, const char *folder, Items chain) {
    const char *own = path_parent(arena, path_join(arena, folder, chain.items[0].file));
    bool is_same = is_folder(own) && folder_list(arena, own).count == chain.count;
    EACH (index, chain)
        is_same &=
            has_digest(arena, path_join(arena, folder, chain.items[index].file), chain.items[index].digest);
    return is_same || !path_exists(own);
}

void destination_store_target(Arena *arena, const char *folder, const Target *target, Manifest *manifest) {
    Items chain = chain_in(arena, target, 1);
    for (int number = 2; chain.count && !has_room(arena, folder, chain); number++)
        chain = chain_in(arena, target, number);
    EACH (index, chain) {
        destination_store(arena, folder, chain.items[index].file, file_map(target->files.items[index]));
        PUSH(arena, *(index ? &manifest->extended : &manifest->targets), chain.items[index]);
    }
}

void destination_commit(Arena *arena, const char *folder, const Manifest *manifest) {
    Items before = manifest_is_in(arena, folder) ? manifest_files(arena, folder) : (Items){0};
    manifest_write(arena, folder, manifest);
    Items after = manifest_files(arena, folder);
    Names kept = {0};
    EACH (index, after)
        PUSH(arena, kept, after.items[index].file);
    EACH (index, before) {
        const Item *item = &before.items[index];
        const char *path = path_join(arena, folder, item->file);
        if (names_find(kept, item->file) >= 0 || strstr(item->file, "..") ||
            !has_digest(arena, path, item->digest))
            continue;
        file_remove(path);
        (void)rmdir(path_parent(arena, path));
    }
}
