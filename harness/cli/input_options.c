/* Choosing a target for one file. */
#include "cli/input_options.h"

#include "target/decomp.h"
#include "util/message.h"

static Targets available(Arena *arena, Targets targets, const LbIsa *isa) {
    Targets kept = {0};
    EACH (index, targets)
        if ((!isa || targets.items[index]->isa == isa) && !target_missing(arena, targets.items[index]))
            PUSH(arena, kept, targets.items[index]);
    return kept;
}

/* With nothing to go on but an ISA, only a single candidate is no guess. */
static Targets only_available_target(Arena *arena, const char *path, const LbIsa *isa) {
    Targets bundled = targets_bundled(arena), usual = {0};
    EACH (index, bundled)
        if (bundled.items[index]->is_default)
            PUSH(arena, usual, bundled.items[index]);
    usual = available(arena, usual, isa);
    Names names = {0};
    EACH (index, usual)
        PUSH(arena, names, usual.items[index]->name);
    if (names.count != 1)
        fail("no decomp.yaml is above %s, so say what built it with --target%s%s", path,
             names.count ? ": " : "", names_join(arena, names, ", "));
    note("using the target %s", names.items[0]);
    return usual;
}

Targets target_options_read(const Arguments *arguments, const char *path, const LbIsa *isa) {
    Arena *arena = arguments->arena;
    const char *name = option_text(arguments, "target", NULL),
               *config = option_text(arguments, "config", NULL);
    Targets targets = {0};
    if (name)
        PUSH(arena, targets, target_load(arena, name));
    if (name && !config)
        return targets;
    if (!config) {
        config = decomp_find(arena, path);
        if (!config)
            return only_available_target(arena, path, isa);
        note("using %s", config);
    }
    targets = decomp_targets(arena, config, name ? targets.items[0] : NULL);
    Targets usable = available(arena, targets, isa);
    targets.count = 1;
    return usable.count ? usable : targets;
}
