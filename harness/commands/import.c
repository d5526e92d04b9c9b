/* liftbench import */
#include "cli/command.h"
#include "corpus/destination.h"
#include "corpus/gather.h"
#include "corpus/maps.h"
#include "corpus/project.h"
#include "util/escape.h"
#include "util/grid.h"
#include "util/message.h"
#include "util/pattern.h"

typedef struct {
    const char *written; /* NULL for --target, which takes what no other rule does */
    Pattern *pattern;
    Target *target;
    long units, functions;
} Rule;

typedef struct {
    Arena *arena;
    VEC(Rule) rules;
    Manifest manifest;
    VEC(Bytes) objects; /* of the manifest's units */
    Grid left;
} Import;

static void add_rule(Import *import, const char *pattern, const char *target_name) {
    Rule rule = {.written = pattern, .target = target_load(import->arena, target_name)};
    EACH (index, import->rules) {
        const Target *other = import->rules.items[index].target;
        if (!strcmp(other->name, rule.target->name) &&
            strcmp(other->files.items[0], rule.target->files.items[0]) != 0)
            fail("%s and %s are both named '%s'", other->files.items[0], target_name, other->name);
    }
    rule.pattern = pattern ? pattern_compile("--unit-target", pattern) : NULL;
    PUSH(import->arena, import->rules, rule);
}

static void read_rules(Import *import, const Arguments *arguments) {
    Names written = option_values(arguments, "unit-target");
    EACH (index, written) {
        const char *rule = written.items[index], *sign = strrchr(rule, '=');
        if (!sign || sign == rule)
            fail("--unit-target takes REGEX=NAME, not '%s'", rule);
        add_rule(import, arena_format(import->arena, "%.*s", (int)(sign - rule), rule), sign + 1);
    }
    add_rule(import, NULL, option_text(arguments, "target", NULL));
}

static Rule *rule_for(const Import *import, const Found *found) {
    Rule *rule = import->rules.items;
    while (rule->pattern && !pattern_matches(rule->pattern, found->path) &&
           !pattern_matches(rule->pattern, found->name))
        rule++;
    return rule;
}

static const char *free_unit_name(const Import *import, const char *wanted) {
    const char *name = wanted;
    for (int index = 0, copies = 1; index < import->manifest.units.count; index++)
        if (!strcmp(import->manifest.units.items[index].name, name)) {
            name = arena_format(import->arena, "%s~%d", wanted, ++copies);
            index = -1;
        }
    return name;
}

/* Returns why the object is left, or NULL. */
static const char *take(Import *import, const Found *found) {
    Arena *arena = import->arena;
    const char *error, *digest = bytes_digest_hex(arena, found->bytes);
    const LbObject *object = lb_object_open(arena, found->bytes.data, found->bytes.size, &error);
    if (!object)
        return error;
    Rule *rule = rule_for(import, found);
    const LbFunctionSymbol *symbols;
    size_t functions = lb_object_functions(object, &symbols);
    if (lb_object_isa(object) != rule->target->isa)
        return arena_format(arena, "it is %s, and %s is %s", lb_isa_name(lb_object_isa(object)),
                            rule->target->name, lb_isa_name(rule->target->isa));
    if (!functions)
        return "no functions";
    EACH (index, import->manifest.units)
        if (!strcmp(import->manifest.units.items[index].digest, digest))
            return arena_format(arena, "the same bytes as %s", import->manifest.units.items[index].name);
    Item unit = {free_unit_name(import, found->name), arena_format(arena, "objects/%s.o", digest),
                 rule->target->name, digest};
    PUSH(arena, import->manifest.units, unit);
    PUSH(arena, import->objects, found->bytes);
    rule->units++;
    rule->functions += (long)functions;
    return NULL;
}

static void take_all(Import *import, Names operands) {
    Finds finds = {0};
    for (int index = 1; index < operands.count; index++)
        gather_objects(import->arena, operands.items[index], &finds);
    EACH (index, finds) {
        const Found *found = &finds.items[index];
        const char *reason = found->left_because ? found->left_because : take(import, found);
        if (reason) {
            grid_text(&import->left, found->path);
            grid_text(&import->left, reason);
        }
    }
}

static void install(Import *import, Names maps, const char *folder) {
    Arena *arena = import->arena;
    EACH (index, import->objects)
        destination_store(arena, folder, import->manifest.units.items[index].file,
                          import->objects.items[index]);
    EACH (index, maps) {
        Bytes bytes = file_map(maps.items[index]);
        const char *digest = bytes_digest_hex(arena, bytes);
        Item map = {path_name(arena, maps.items[index]), arena_format(arena, "maps/%s.elf", digest), NULL,
                    digest};
        destination_store(arena, folder, map.file, bytes);
        PUSH(arena, import->manifest.maps, map);
    }
    EACH (index, import->rules)
        destination_store_target(arena, folder, import->rules.items[index].target, &import->manifest);
    destination_commit(arena, folder, &import->manifest);
}

static void print_taken(Import *import) {
    Grid taken = grid_new(import->arena, "target,taken for,>objects,>functions");
    EACH (index, import->rules) {
        const Rule *rule = &import->rules.items[index];
        grid_text(&taken, rule->target->name);
        grid_text(&taken, rule->written ? rule->written : index ? "the rest" : "all");
        grid_number(&taken, rule->units);
        grid_number(&taken, rule->functions);
        if (rule->written && !rule->units)
            warn_user("--unit-target '%s' took no object", rule->written);
        pattern_free(rule->pattern);
    }
    grid_print(&taken, FORMAT_TEXT);
}

static int run_import(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *name = arguments->operands.items[0];
    if (!name[0] || name[0] == '.' || strpbrk(name, ":/\n"))
        fail("'%s' cannot name a project: give a plain name first, and then the paths", name);
    const char *folder = option_text(arguments, "out", path_join(arena, "corpus", name));
    destination_check(arena, folder, option_given(arguments, "force"));
    Import import = {.arena = arena, .manifest.project = name, .left = grid_new(arena, "left out,because")};
    read_rules(&import, arguments);
    map_read_files(arena, option_values(arguments, "map"));
    take_all(&import, arguments->operands);
    if (import.left.cells.count > import.left.headings.count) {
        grid_print(&import.left, FORMAT_TEXT);
        putchar('\n');
    }
    if (!import.objects.count)
        fail("found no object with a function in it; is the project built?");
    install(&import, map_files(arena, option_values(arguments, "map")), folder);
    print_taken(&import);
    note("imported; measure it with: liftbench run --corpus %s", shell_word(arena, folder));
    return EXIT_FINE;
}

const Command import_command = {
    .name = "import",
    .operands = "NAME PATH...",
    .summary = "copy a built project's objects into a corpus",
    .details = "Each PATH is an object, an archive, a folder of either, or an objdiff.json.",
    .example = "liftbench import game ../game/build --target agbcc --unit-target 'm4a=old_agbcc'",
    .options =
        (const Option[]){
            {"target", "NAME|FILE", "the target that built the objects", .required = true},
            {"unit-target", "REGEX=NAME",
             "another target for the objects whose path matches; the first rule wins", .repeats = true},
            {"map", "ELF", "a file whose DWARF declares the project's globals and functions",
             .repeats = true},
            {"out", "DIR", "the corpus's folder (default: corpus/NAME)", .repeats = false},
            {"force", NULL, "replace an earlier import", .repeats = false},
            {0},
        },
    .run = run_import,
};
