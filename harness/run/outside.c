/* Another decompiler's file, and running it. */
#include "run/outside.h"

#include "process/scratch.h"
#include "process/template.h"
#include "target/config.h"
#include "util/message.h"
#include "util/places.h"

static const char *optional_text(Arena *arena, const Config *top, const char *key) {
    return config_find(top, key) ? config_text(arena, config_find(top, key)) : NULL;
}

const OutsideLifter *outside_load(Arena *arena, const char *name_or_file) {
    const char *bundled =
        arena_format(arena, "%s/lifters/%s.yaml", bundled_folder(arena, "configs"), name_or_file);
    const char *path = path_exists(bundled) ? bundled : name_or_file;
    const Config *top = config_read(arena, path);
    config_allow_keys(arena, top, "name command program tools hint");
    if (!config_find(top, "command"))
        config_fail(arena, top, "the key 'command' is missing");
    OutsideLifter *lifter = NEW(arena, OutsideLifter);
    lifter->file = path_absolute(arena, path);
    lifter->name = config_find(top, "name") ? optional_text(arena, top, "name") : path_name(arena, path);
    lifter->command = config_command(arena, config_find(top, "command"), "inputPath",
                                     "functionName isa knownAs program here");
    lifter->toolchain.program = optional_text(arena, top, "program");
    lifter->toolchain.hint = optional_text(arena, top, "hint");
    if (config_find(top, "tools"))
        lifter->toolchain.tools = config_names(arena, config_find(top, "tools"));
    toolchain_probe(arena, &lifter->toolchain);
    if (lifter->toolchain.missing)
        fail("the lifter %s is not available: %s", lifter->name, lifter->toolchain.missing);
    toolchain_add_command(arena, &lifter->toolchain, lifter->command);
    return lifter;
}

Ending outside_lift(Arena *arena, const OutsideLifter *lifter, const LbFunction *function,
                    const Target *target, int timeout) {
    const char *input = scratch_write(arena, "function.s", lb_function_assembly(arena, function));
    const char *known_as = target_known_as(target, lifter->name);
    const Placeholder own[] = {{"isa", lb_isa_name(target->isa)},
                               {"knownAs", known_as ? known_as : ""},
                               {"here", path_parent(arena, lifter->file)},
                               {0}};
    return process_run(arena,
                       toolchain_script(arena, &lifter->toolchain, template_fill(arena, lifter->command, own),
                                        input, "", lb_function_c_name(function), timeout));
}
