/* liftbench list */
#include "target/target.h"
#include "util/message.h"
#include "view/format.h"

static Grid list_targets(Arena *arena) {
    Grid grid = grid_new(arena, "name,isa,available,note");
    Targets targets = targets_bundled(arena);
    EACH (index, targets) {
        Target *target = targets.items[index];
        const char *missing = target_missing(arena, target);
        grid_text(&grid, target->name);
        grid_text(&grid, lb_isa_name(target->isa));
        grid_text(&grid, missing ? "absent" : "available");
        grid_colour(&grid, missing ? YELLOW : GREEN);
        grid_text(&grid, missing ? missing : "");
    }
    return grid;
}

static Grid list_catalogue(Arena *arena, LbCatalogue catalogue) {
    Grid grid = grid_new(arena, "name,kind,why");
    const LbEntry *entries = NULL;
    size_t count = lb_catalogue(arena, catalogue, &entries);
    for (const LbEntry *entry = entries; entry < entries + count; entry++) {
        grid_text(&grid, entry->name);
        grid_text(&grid, entry->sound ? "sound" : entry->required ? "required" : "");
        grid_text(&grid, entry->why);
    }
    return grid;
}

static int run_list(const Arguments *arguments) {
    static const LbCatalogue catalogues[] = {LB_PASSES, LB_GATES, LB_VARIATIONS, LB_BEHAVIOURS};
    Arena *arena = arguments->arena;
    int choice = names_find(value_choices(arena, arguments->command->operands), arguments->operands.items[0]);
    Grid grid = choice ? list_catalogue(arena, catalogues[choice - 1]) : list_targets(arena);
    grid.is_bare = true;
    grid_print(&grid, format_chosen(arguments));
    return EXIT_FINE;
}

static const Option options[] = {FORMAT_OPTION, {0}};

const Command list_command = {
    .name = "list",
    .operands = "targets|passes|gates|variations|behaviours",
    .summary = "list the targets, passes, gates, variations or behaviours",
    .details = "One a line, the name first. A gate is table/id, and is marked sound if dropping it can give "
               "wrong C.",
    .example = "liftbench list gates",
    .options = options,
    .run = run_list,
};
