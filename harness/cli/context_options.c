/* The options that name a context. */
#include "cli/context_options.h"

#include "util/message.h"
#include "util/places.h"

ContextSource context_option_source(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    ContextSource source = {.file = option_text(arguments, "context", NULL)};
    if (source.file && (!path_exists(source.file) || is_folder(source.file)))
        fail("--context: %s is %s", source.file,
             is_folder(source.file) ? "a folder, not a C file" : "not there");
    Names includes = option_values(arguments, "include"), defines = option_values(arguments, "define");
    EACH (index, includes) {
        PUSH(arena, source.options, "-I");
        PUSH(arena, source.options, includes.items[index]);
    }
    EACH (index, defines) {
        PUSH(arena, source.options, "-D");
        PUSH(arena, source.options, defines.items[index]);
    }
    return source;
}

Context *context_option_read(const Arguments *arguments, Target *target, const char *assumptions) {
    ContextSource source = context_option_source(arguments);
    if (!source.file && source.options.count)
        fail("-I and -D are for reading a context; name its file with --context");
    source.assumptions = assumptions;
    if (!source.file && assumptions)
        source.file = "/dev/null";
    return source.file
               ? context_require(arguments->arena, target, source, default_cache_folder(arguments->arena))
               : NULL;
}
