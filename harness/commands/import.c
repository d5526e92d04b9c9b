/* liftbench import */
#include "cli/context_options.h"
#include "corpus/destination.h"
#include "corpus/intake.h"
#include "corpus/maps.h"
#include "run/detect.h"
#include "util/escape.h"
#include "util/grid.h"
#include "util/message.h"

enum { LISTED_PER_REASON = 5 };

static void read_rules(const Arguments *arguments, Intake *intake) {
    Arena *arena = arguments->arena;
    Names written = option_values(arguments, "unit-target");
    EACH (index, written) {
        const char *rule = written.items[index], *sign = strrchr(rule, '=');
        if (!sign || sign == rule)
            fail("--unit-target takes REGEX=NAME, not '%s'", rule);
        const char *pattern = arena_slice(arena, rule, sign);
        Target *target = target_load(arena, sign + 1);
        PUSH(arena, intake->rules, (Rule){pattern, pattern_compile("--unit-target", pattern), target});
    }
}

static void print_left(Arena *arena, Finds left) {
    Grid grid = grid_new(arena, "left out,because");
    Names reasons = {0};
    EACH (index, left)
        names_intern(arena, &reasons, left.items[index].left_because);
    EACH (position, reasons) {
        int count = 0;
        EACH (index, left)
            if (!strcmp(left.items[index].left_because, reasons.items[position]) &&
                count++ < LISTED_PER_REASON) {
                grid_text(&grid, left.items[index].path);
                grid_text(&grid, reasons.items[position]);
            }
        if (count > LISTED_PER_REASON) {
            grid_cell(&grid, "and %d more", count - LISTED_PER_REASON);
            grid_text(&grid, reasons.items[position]);
        }
    }
    if (left.count) {
        grid_print(&grid, FORMAT_TEXT);
        putchar('\n');
    }
}

/* ---- Targets ---- */

static void print_evidence(Arena *arena, Units units, const Evidence *evidence) {
    Grid grid = grid_new(arena, "unit,target,>matched,next best,>matched");
    EACH (index, units) {
        const Evidence *own = &evidence[index];
        grid_text(&grid, units.items[index].name);
        grid_text(&grid, units.items[index].target->name);
        grid_cell(&grid, "%d/%d", own->matched, own->tried);
        grid_colour(&grid, own->matched ? PLAIN : YELLOW);
        grid_text(&grid, own->rival ? own->rival->name : "");
        grid_text(&grid, own->rival ? arena_format(arena, "%d/%d", own->rival_matched, own->tried) : "");
    }
    grid_print(&grid, FORMAT_TEXT);
    putchar('\n');
}

/* A rule is the user's word, and stands. */
static void detect(Intake *intake, Targets candidates, bool are_guesses) {
    Arena *arena = intake->survey->arena;
    Units open = {0};
    EACH (index, intake->units) {
        if (!intake->origins.items[index].rule)
            PUSH(arena, open, intake->units.items[index]);
        are_guesses &= !intake->origins.items[index].is_described;
    }
    if (!open.count)
        return;
    print_evidence(arena, open,
                   detect_targets(arena, open, candidates, are_guesses, run_options_default(arena)));
    EACH (index, intake->units)
        if (!intake->origins.items[index].rule)
            intake->units.items[index].target = open.items++->target;
}

static void settle_targets(const Arguments *arguments, Intake *intake) {
    const Survey *survey = intake->survey;
    if (option_given(arguments, "detect"))
        detect(intake, survey->known, survey->usual.count != 1);
    else if (survey->usual.count > 1)
        detect(intake, survey->usual, true);
    else
        EACH (index, intake->origins)
            if (!survey->usual.count && !intake->origins.items[index].rule &&
                !intake->origins.items[index].is_described)
                fail("nothing says what built %s; give --target, or --detect to find out",
                     intake->origins.items[index].found.path);
}

static Targets distinct_targets(Arena *arena, Units units) {
    Targets targets = {0};
    EACH (index, units) {
        Target *target = units.items[index].target, *twin = targets_find(targets, target->name);
        if (twin && strcmp(twin->files.items[0], target->files.items[0]) != 0)
            fail("%s and %s are both named '%s'", twin->files.items[0], target->files.items[0], target->name);
        if (!twin)
            PUSH(arena, targets, target);
    }
    return targets;
}

/* ---- The corpus ---- */

static void read_contexts(Intake *intake) {
    int failures = 0;
    EACH (index, intake->units) {
        Unit *unit = &intake->units.items[index];
        const char *error = NULL;
        unit->context = survey_context(intake->survey, &intake->origins.items[index].found, unit->source,
                                       unit->target, &error);
        if (error && failures++ < LISTED_PER_REASON)
            warn_user("%s has no context: %s", unit->name, error);
    }
    if (failures > LISTED_PER_REASON)
        warn_user("and %d more; check the -I and -D in the build's commands", failures - LISTED_PER_REASON);
}

/* Under a name that only these bytes have. */
static Item store(Arena *arena, const char *folder, const char *name, const char *place,
                  const char *extension, Bytes bytes) {
    const char *digest = bytes_digest_hex(arena, bytes);
    Item item = {
        .name = name, .file = arena_format(arena, "%s/%s%s", place, digest, extension), .digest = digest};
    destination_store(arena, folder, item.file, bytes);
    return item;
}

static void install(const Intake *intake, const char *project, Names maps, const char *folder) {
    Arena *arena = intake->survey->arena;
    Manifest manifest = {.project = project,
                         .recipes = intake->survey->recipes,
                         .preprocessor_flags = intake->survey->given.options};
    Targets targets = distinct_targets(arena, intake->units);
    EACH (index, intake->units) {
        const Unit *unit = &intake->units.items[index];
        Item item = store(arena, folder, unit->name, "objects", ".o", unit->bytes);
        item.target = unit->target->name;
        item.source = unit->source;
        item.todo = shell_join(arena, unit->todo);
        PUSH(arena, manifest.units, item);
        if (unit->context)
            PUSH(arena, manifest.contexts,
                 store(arena, folder, unit->name, "contexts", "", unit->context->stored));
    }
    EACH (index, maps)
        PUSH(arena, manifest.maps,
             store(arena, folder, path_name(arena, maps.items[index]), "maps", ".elf",
                   file_map(maps.items[index])));
    EACH (index, targets)
        destination_store_target(arena, folder, targets.items[index], &manifest);
    destination_commit(arena, folder, &manifest);
}

/* Returns how many functions are still assembly. */
static long print_taken(const Intake *intake) {
    Arena *arena = intake->survey->arena;
    Grid grid = grid_new(arena, "target,>units,>with context,>functions,>todo");
    Targets targets = distinct_targets(arena, intake->units);
    long all_todo = 0;
    EACH (position, targets) {
        long units = 0, contexts = 0, functions = 0, todo = 0;
        EACH (index, intake->units) {
            const Unit *unit = &intake->units.items[index];
            if (strcmp(unit->target->name, targets.items[position]->name) != 0)
                continue;
            units++;
            contexts += unit->context != NULL;
            functions += object_functions(arena, unit->object).count;
            todo += unit->todo.count;
        }
        grid_text(&grid, targets.items[position]->name);
        const long counts[] = {units, contexts, functions, todo};
        for (int column = 0; column < COUNT(counts); column++)
            grid_number(&grid, counts[column]);
        all_todo += todo;
    }
    grid_print(&grid, FORMAT_TEXT);
    return all_todo;
}

static void close_rules(const Intake *intake) {
    EACH (position, intake->rules) {
        bool is_used = false;
        EACH (index, intake->origins)
            is_used |= intake->origins.items[index].rule == &intake->rules.items[position];
        if (!is_used)
            warn_user("--unit-target '%s' took no object", intake->rules.items[position].written);
        pattern_free(intake->rules.items[position].pattern);
    }
}

static Survey open_survey(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *target = option_text(arguments, "target", NULL);
    Survey survey = {.arena = arena,
                     .root = option_text(arguments, "root", NULL),
                     .paths = {arguments->operands.items + 1, arguments->operands.count - 1, 0},
                     .named = target ? target_load(arena, target) : NULL,
                     .given = context_option_source(arguments)};
    options_refuse_together(arguments, "map", "context");
    survey_open(&survey);
    return survey;
}

static int run_import(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *name = arguments->operands.items[0];
    if (!name[0] || name[0] == '.' || strpbrk(name, ":/\n"))
        fail("'%s' cannot name a project: give a plain name first, and then the paths", name);
    const char *folder = option_text(arguments, "out", path_join(arena, "corpus", name));
    destination_check(arena, folder, option_given(arguments, "force"));
    Names maps = option_values(arguments, "map");
    map_read_files(arena, maps);
    Survey survey = open_survey(arguments);
    Intake intake = {.survey = &survey};
    read_rules(arguments, &intake);
    intake_all(&intake, survey.usual.count ? survey.usual.items[0] : NULL);
    print_left(arena, intake.left);
    if (!intake.units.count)
        fail("found no object with a function in it; is the project built?");
    settle_targets(arguments, &intake);
    if (!maps.count)
        read_contexts(&intake);
    install(&intake, name, map_files(arena, maps), folder);
    long todo = print_taken(&intake);
    close_rules(&intake);
    note("imported; go on with: liftbench run --corpus %s%s", shell_word(arena, folder),
         todo ? " --todo" : "");
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "target", "NAME|FILE", "the target for units whose compiler the project's files do not name"},
    {.name = "unit-target",
     "REGEX=NAME",
     "the target for the units whose path matches; the first rule wins",
     .repeats = true},
    {.name = "detect", NULL, "find each unit's target by trying its small functions on every compiler"},
    CONTEXT_OPTIONS,
    MAP_OPTION,
    {.name = "root", "DIR", "the project's folder (default: the nearest above PATH with a build file)"},
    {.name = "out", "DIR", "the corpus's folder (default: corpus/NAME)"},
    {.name = "force", NULL, "replace an earlier import"},
    {0},
};

const Command import_command = {
    .name = "import",
    .operands = "NAME PATH...",
    .summary = "copy a project's code into a corpus, with each unit's flags and context",
    .details = "Each PATH is an object, an archive, assembly, a folder of those, a compile_commands.json, an "
               "objdiff.json, a decomp.yaml, or a .log that holds the output of `make -nB`.",
    .example = "liftbench import game ~/game/build.log",
    .options = options,
    .run = run_import,
};
