/* References are kept as plain files with a digest at the end, since the driver reads them, and it
 * must outlive a damaged cache. */
#include "corpus/references.h"

#include "compile/compile.h"
#include "process/scratch.h"
#include "util/message.h"

#include <unistd.h>

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_KEPT_BYTES = 256 << 20, LEAST_TIMEOUT = 600 };

typedef struct {
    Unit *unit;
    const char *path, *text, *output;
    const char *kept; /* its place in the cache, or NULL */
    Child child;
} Source;

static const char *kept_folder(Arena *arena, ReferenceOptions options) {
    return path_join(arena, options.cache_folder, "references");
}

/* The key cannot see into another file, so a source that may include one is compiled every time. */
static const char *kept_path(Arena *arena, const Source *source, ReferenceOptions options) {
    if (!options.cache_folder || (strchr(source->text, '#') && strstr(source->text, "include")) ||
        strstr(source->text, ".inc"))
        return NULL;
    Digest key = source->unit->target->toolchain.identity;
    digest_add_text(&key, strstr(source->text, "__FILE__") ? source->path : "");
    digest_add_text(&key, source->text);
    return path_join(arena, kept_folder(arena, options), digest_hex(arena, key));
}

static Digest seal(Arena *arena, const Source *source, Bytes object) {
    Digest digest = {0};
    digest_add_text(&digest, path_name(arena, source->kept));
    digest_add(&digest, object.data, object.size);
    return digest;
}

static bool recall(Arena *arena, const Source *source) {
    if (!source->kept || access(source->kept, R_OK) != 0)
        return false;
    Bytes file = file_read(arena, source->kept, SIZE_MAX);
    Bytes object = {file.data, file.size - MIN(file.size, sizeof(Digest))};
    const char *error;
    if (object.size && !memcmp(seal(arena, source, object).bytes, file.data + object.size, sizeof(Digest)))
        source->unit->object = lb_object_open(arena, object.data, object.size, &error);
    else
        warn_user("the cache file %s is damaged; building it again", source->kept);
    source->unit->bytes = object;
    return source->unit->object != NULL;
}

/* Best effort, as with the rest of the cache. */
static void keep(Arena *arena, const Source *source) {
    Bytes object = source->unit->bytes;
    Text sealed = {.arena = arena};
    text_append(&sealed, object.data, object.size);
    text_append(&sealed, (const char *)seal(arena, source, object).bytes, sizeof(Digest));
    file_try_keep(arena, source->kept, (Bytes){sealed.chars, sealed.length});
}

static void collect(const Compiler *compiler, const Source *source) {
    Ending ending = process_finish(compiler->arena, source->child);
    Build build = {0};
    source->unit->object = compile_collect(compiler, &ending, source->output, &build);
    if (!source->unit->object)
        fail("cannot build %s for %s: %s", source->path, compiler->target->name, build.reason);
    source->unit->bytes = build.object;
    if (source->kept)
        keep(compiler->arena, source);
}

static void compile_sources(const Compiler *compiler, Source *sources, int count, int at_once) {
    for (int index = 0; index < count + at_once; index++) {
        if (index >= at_once)
            collect(compiler, &sources[index - at_once]);
        if (index >= count)
            continue;
        Source *source = &sources[index];
        source->output = scratch_path(compiler->arena, arena_format(compiler->arena, "reference%d.o", index));
        source->child = process_start(
            compiler->arena, compile_script(compiler, source->text, source->path, source->output, ""));
    }
}

Units references_build(Arena *arena, Names paths, Target *target, ReferenceOptions options) {
    Units units = {
        .items = NEW_ARRAY(arena, Unit, paths.count), .count = paths.count, .capacity = paths.count};
    VEC(Source) unbuilt = {0};
    EACH (index, paths) {
        const char *file = path_name(arena, paths.items[index]);
        units.items[index] = (Unit){
            .name = path_without_extension(arena, file), .target = target, .built_from = paths.items[index]};
        Source source = {.unit = &units.items[index], .path = paths.items[index]};
        source.text = file_read(arena, source.path, MAX_SOURCE_BYTES).data;
        source.kept = kept_path(arena, &source, options);
        if (!recall(arena, &source))
            PUSH(arena, unbuilt, source);
    }
    if (unbuilt.count && options.cache_folder)
        folder_empty_if_larger(arena, kept_folder(arena, options), MAX_KEPT_BYTES);
    Compiler compiler = {arena, target, MAX(options.timeout, LEAST_TIMEOUT)};
    compile_sources(&compiler, unbuilt.items, unbuilt.count, MIN(options.jobs, MAX_CHILDREN));
    return units;
}
