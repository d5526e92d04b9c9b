/* The declarations that a run's options name. */
#include "run/declarations.h"

#include "corpus/maps.h"

static Context *context_for(GivenDeclarations *given, Target *target) {
    EACH (index, given->contexts)
        if (given->contexts.items[index].target == target)
            return given->contexts.items[index].context;
    Plan *plan = given->plan;
    Context *context =
        context_require(given->arena, target, plan->options.context, plan->options.cache_folder);
    PUSH(given->arena, given->contexts, (TargetContext){target, context});
    settings_set(given->arena, &plan->settings, arena_format(given->arena, "option.context.%s", target->name),
                 context->digest);
    return context;
}

static const LbMap *given_map(GivenDeclarations *given) {
    Names paths = given->plan->options.maps;
    if (given->map)
        return given->map;
    Digest digest = {0};
    EACH (index, paths)
        digest_add_file(&digest, paths.items[index]);
    settings_set(given->arena, &given->plan->settings, "option.maps", digest_hex(given->arena, digest));
    return given->map = map_read_files(given->arena, paths);
}

const Project *project_declared(GivenDeclarations *given, const char *name, Units units, Names own_maps) {
    const RunOptions *options = &given->plan->options;
    EACH (index, units) {
        Unit *unit = &units.items[index];
        if (options->context.file)
            unit->context = context_for(given, unit->target);
        else if (options->maps.count || !options->uses_map || options->lifter)
            unit->context = NULL;
    }
    const LbMap *map = options->maps.count ? given_map(given) : map_read_files(given->arena, own_maps);
    return project_new(given->arena, name, units, map);
}
