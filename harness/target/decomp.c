/* Reading decomp.yaml. Keys that other tools own are passed over. */
#include "target/decomp.h"

#include "target/config.h"

#include <strings.h>

static const struct {
    const char *platform, *target;
} usual_targets[] = {{"gba", "agbcc"}, {"n64", "ido7.1"}, {"gc", "mwcc_242_81"}, {"wii", "mwcc_242_81"}};

const char *decomp_find(Arena *arena, const char *file) {
    static const char *const names[] = {"decomp.yaml", "decomp.yml"};
    for (const char *folder = path_absolute(arena, file); strcmp(folder, "/") != 0;) {
        folder = path_parent(arena, folder);
        for (int index = 0; index < COUNT(names); index++)
            if (path_exists(path_join(arena, folder, names[index])))
                return path_join(arena, folder, names[index]);
    }
    return NULL;
}

static Target *base_target(Arena *arena, const Config *top, const Config *own) {
    const Config *named = config_find(own, "target"), *platform = config_find(top, "platform");
    if (named) {
        const char *beside = path_join(arena, path_parent(arena, top->path), config_text(arena, named));
        return target_load(arena, path_exists(beside) && !is_folder(beside) ? beside : named->text);
    }
    for (int index = 0; platform && index < COUNT(usual_targets); index++)
        if (!strcasecmp(config_text(arena, platform), usual_targets[index].platform))
            return target_load(arena, usual_targets[index].target);
    config_fail(arena, platform ? platform : top,
                "no target is known for this platform; give --target, or set tools.liftbench.target");
}

/* Ours if there is one, else the first that any tool has. */
static const Config *compiler_node(const Config *tools) {
    const Config *compiler = config_find(config_find(tools, "liftbench"), "compiler");
    for (int index = 0; tools && !compiler && index < tools->children.count; index++)
        compiler = config_find(tools->children.items[index], "compiler");
    return compiler;
}

Target *decomp_target(Arena *arena, const char *path, Target *base) {
    const Config *top = config_read(arena, path), *tools = config_find(top, "tools");
    const Config *own = config_find(tools, "liftbench"), *compiler = compiler_node(tools);
    if (own)
        config_allow_keys(arena, own, "target compiler");
    Target *target = base ? base : base_target(arena, top, own);
    if (compiler) {
        target->compiler = config_command(arena, compiler, "inputPath outputPath", "functionName");
        target->steps = (Names){0};
        target->preprocessor = NULL;
        target->toolchain = (Toolchain){.folder = path_parent(arena, path_absolute(arena, path))};
    }
    return target;
}
