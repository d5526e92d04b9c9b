/* One file that a user names. */
#include "corpus/input.h"

#include "assemble/assembly.h"
#include "corpus/project.h"
#include "util/message.h"

#include <elf.h>

const LbObject *object_open_named(Arena *arena, const char *path, Bytes bytes) {
    const char *error;
    const LbObject *object = lb_object_open(arena, bytes.data, bytes.size, &error);
    if (!object)
        fail("%s: %s", path, error);
    return object;
}

const LbObject *object_open_if_elf(Arena *arena, const char *path) {
    Bytes bytes = file_map(path);
    return bytes.size >= SELFMAG && !memcmp(bytes.data, ELFMAG, SELFMAG)
               ? object_open_named(arena, path, bytes)
               : NULL;
}

Bytes assemble_named(Arena *arena, const Target *target, const char *path, const char *function,
                     int timeout) {
    const char *error = NULL;
    Bytes object = assemble_file(arena, target, path, function, timeout, &error);
    if (!object.data)
        fail("cannot assemble %s: %s", path, error);
    return object;
}

size_t object_require_function(Arena *arena, const char *path, const LbObject *object, const char *symbol) {
    return (size_t)names_require(arena, object_functions(arena, object), symbol,
                                 arena_format(arena, "%s has no function named", path));
}

const LbFunction *function_load_named(Arena *arena, const char *name, const LbObject *object, size_t index) {
    const char *error;
    const LbFunction *function = lb_function_load(arena, object, index, NULL, &error);
    if (!function)
        fail("%s: %s", name, error);
    return function;
}
