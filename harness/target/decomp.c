/* Reading decomp.yaml. Keys that other tools own are passed over. */
#include "target/decomp.h"

#include "process/template.h"
#include "target/config.h"
#include "target/derive.h"
#include "target/flags.h"

#include <strings.h>

static const char *const file_names[] = {"decomp.yaml", "decomp.yml"};

static const struct {
    const char *platform, *targets;
} usual_targets[] = {{"gba", "agbcc"},
                     {"n64", "ido7.1 ido5.3 gcc2.7.2kmc gcc2.7.2"},
                     {"gc", "mwcc_242_81"},
                     {"wii", "mwcc_242_81"}};

const char *decomp_find(Arena *arena, const char *path) {
    for (const char *folder = path_absolute(arena, path); strcmp(folder, "/") != 0;
         folder = path_parent(arena, folder))
        for (int index = 0; index < COUNT(file_names); index++)
            if (path_exists(path_join(arena, folder, file_names[index])))
                return path_join(arena, folder, file_names[index]);
    return NULL;
}

bool is_decomp_file(Arena *arena, const char *path) {
    return !strcmp(path_name(arena, path), file_names[0]) || !strcmp(path_name(arena, path), file_names[1]);
}

static const char *beside(Arena *arena, const Config *node) {
    return path_from(arena, path_parent(arena, node->path), config_text(arena, node));
}

static const Config *tool_key(const Config *top, const char *tool, const char *key) {
    return config_find(config_find(config_find(top, "tools"), tool), key);
}

/* Ours if there is one, else the first that any tool has. */
static const Config *compiler_node(const Config *top) {
    const Config *tools = config_find(top, "tools"), *compiler = tool_key(top, "liftbench", "compiler");
    for (int index = 0; tools && !compiler && index < tools->children.count; index++) {
        compiler = config_find(tools->children.items[index], "compiler");
        /* Other tools also keep a compiler's name under this key. */
        if (compiler && !strstr(compiler->text, "{{"))
            compiler = NULL;
    }
    return compiler;
}

static Target *named_target(Arena *arena, const Config *top, Targets bundled) {
    const Config *own = tool_key(top, "liftbench", "target"), *asmlift = tool_key(top, "asmlift", "target");
    if (own)
        return target_load(arena, path_exists(beside(arena, own)) && !is_folder(beside(arena, own))
                                      ? beside(arena, own)
                                      : own->text);
    Target *target = asmlift ? targets_find(bundled, config_text(arena, asmlift)) : NULL;
    if (asmlift && !target)
        config_fail(arena, asmlift, "no target is named '%s'; set tools.liftbench.target", asmlift->text);
    return target;
}

static Target *target_of_command(Arena *arena, const char *command, Targets bundled) {
    Names words = {0};
    Target *kin = target_run_by(arena, bundled, shell_split(arena, command), NULL, &words);
    return kin ? target_nearest(arena, bundled, kin, code_flags(arena, words)) : NULL;
}

static Targets platform_targets(Arena *arena, const Config *top, Targets bundled) {
    const Config *platform = config_find(top, "platform");
    Targets targets = {0};
    for (int usual = 0; platform && usual < COUNT(usual_targets); usual++) {
        Names names = names_split(arena, usual_targets[usual].targets, " ");
        EACH (index, names)
            if (!strcasecmp(config_text(arena, platform), usual_targets[usual].platform) &&
                targets_find(bundled, names.items[index]))
                PUSH(arena, targets, targets_find(bundled, names.items[index]));
    }
    if (!targets.count)
        config_fail(arena, platform ? platform : top,
                    "no target is known for this platform; give --target, or set tools.liftbench.target");
    return targets;
}

static const char *compiler_command(Arena *arena, const Config *top) {
    const Config *node = compiler_node(top);
    if (!node)
        return NULL;
    const char *command = config_command(arena, node, "inputPath outputPath", "functionName symbol");
    return template_splice(arena, command, "symbol", "{{functionName}}");
}

Targets decomp_targets(Arena *arena, const char *path, Target *base) {
    const Config *top = config_read(arena, path), *own = config_find(config_find(top, "tools"), "liftbench");
    if (own)
        config_allow_keys(arena, own, "target compiler context");
    Targets bundled = targets_bundled(arena), targets = {0};
    const char *command = compiler_command(arena, top);
    base = base ? base : named_target(arena, top, bundled);
    base = base || !command ? base : target_of_command(arena, command, bundled);
    if (base)
        PUSH(arena, targets, base);
    else
        targets = platform_targets(arena, top, bundled);
    const TargetKey keys[] = {
        {"compiler", command}, {"folder", path_parent(arena, path_absolute(arena, path))},
        {"preprocessor", ""},  {"program", ""},
        {"tools", ""},         {0}};
    for (int index = 0; command && index < targets.count; index++)
        targets.items[index] = target_derive(arena, targets.items[index], keys);
    return targets;
}

const char *decomp_context(Arena *arena, const char *path) {
    const Config *node = tool_key(config_read(arena, path), "liftbench", "context");
    if (node && !path_exists(beside(arena, node)))
        config_fail(arena, node, "the context %s is not there", node->text);
    return node ? beside(arena, node) : NULL;
}

const char *decomp_build_folder(Arena *arena, const char *path) {
    const Config *versions = config_find(config_read(arena, path), "versions");
    const Config *paths =
        versions && versions->children.count ? config_find(versions->children.items[0], "paths") : NULL;
    const Config *folder = config_find(paths, config_find(paths, "build-dir") ? "build-dir" : "build");
    return folder && is_folder(beside(arena, folder)) ? beside(arena, folder) : path_parent(arena, path);
}
