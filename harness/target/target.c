/* Reading targets' files. docs/targets.md lists the keys. */
#include "target/target.h"

#include "process/template.h"
#include "target/config.h"
#include "util/message.h"
#include "util/pattern.h"
#include "util/places.h"

enum { MAX_EXTENDS = 8 };

static const char keys[] = "name extends isa compiler program flags preprocessor assembler tools hint "
                           "context-preprocessor layout-flags strict-flags builtins batch batch-flags "
                           "batch-check default behaviours folder known-as";

static Names bundled_names(Arena *arena) {
    Names names = {0}, files = folder_list(arena, bundled_folder(arena, "configs"));
    EACH (index, files) {
        const char *file = files.items[index];
        if (ends_with(file, ".yaml"))
            PUSH(arena, names, path_without_extension(arena, file));
    }
    names_sort(names);
    return names;
}

static const char *bundled_file(Arena *arena, const char *name) {
    const char *path = arena_format(arena, "%s/%s.yaml", bundled_folder(arena, "configs"), name);
    return !strchr(name, '/') && path_exists(path) ? path : NULL;
}

/* A file beside this one wins over a bundled target. An import puts a whole chain in one folder. */
static const char *parent_file(Arena *arena, const Target *target, const Config *extends) {
    const char *name = config_text(arena, extends), *folder = path_parent(arena, extends->path);
    const char *places[] = {path_from(arena, folder, name), arena_format(arena, "%s/%s.yaml", folder, name),
                            path_join(arena, folder, path_name(arena, name)), bundled_file(arena, name)};
    bool is_circular = false;
    for (int index = 0; index < COUNT(places); index++) {
        if (!places[index] || !path_exists(places[index]) || is_folder(places[index]))
            continue;
        if (names_find(target->files, path_absolute(arena, places[index])) < 0)
            return places[index];
        is_circular = true;
    }
    if (is_circular)
        config_fail(arena, extends, "extending '%s' leads in a circle", name);
    config_fail(arena, extends, "cannot extend '%s', which is no target and no file%s", name,
                suggestion(arena, name, bundled_names(arena)));
}

static const LbIsa *read_isa(Arena *arena, const Config *node) {
    Names known = {0};
    for (size_t index = 0; lb_isa_at(index); index++) {
        if (!strcasecmp(lb_isa_name(lb_isa_at(index)), config_text(arena, node)))
            return lb_isa_at(index);
        PUSH(arena, known, lb_isa_name(lb_isa_at(index)));
    }
    config_fail(arena, node, "unknown isa '%s'; it is one of %s", node->text, names_join(arena, known, ", "));
}

/* Names that stood for several facts. */
static const struct {
    const char *name, *facts;
} split_behaviours[] = {
    {"evaluation-order",
     "never-schedules, keeps-expressions, keeps-address-sums, keeps-loop-tests, reverses-fills, "
     "dear-arguments-first, folds-within-blocks, copies-result-variable, wide-bitfield-masks, "
     "destination-first, copies-pairs-whole, tests-flag-by-sign, narrow-updates-right-first, "
     "folds-paired-tests, members-differ-from-elements, calls-first"},
    {"branch-sense", "blocks-in-source-order, keeps-if-chains, rotates-to-last-break"},
    {"pads-structs", "word-sized-structs, aligns-to-words, bitfields-cross-units, "
                     "small-structs-in-registers, converts-to-field-type"},
    {"orderly-frame", "objects-ascend, spills-above-objects, addresses-stay-inside"},
    {"rewrites-expressions", "masks-become-shifts, merges-stores, has-min-max"},
};

static void set_behaviour(Arena *arena, Target *target, const Config *node, const char *name, bool holds) {
    if (lb_behaviour_set(&target->behaviours, name, holds))
        return;
    for (int index = 0; index < COUNT(split_behaviours); index++) {
        if (strcmp(split_behaviours[index].name, name) != 0)
            continue;
        if (!target->is_imported)
            config_fail(arena, node,
                        "the behaviour '%s' was split; in its place state those of these that hold: %s", name,
                        split_behaviours[index].facts);
        Names facts = names_split(arena, split_behaviours[index].facts, ", ");
        EACH (fact, facts)
            lb_behaviour_set(&target->behaviours, facts.items[fact], holds);
        return;
    }
    config_fail(arena, node, "unknown behaviour '%s'%s", name,
                suggestion(arena, name, catalogue_names(arena, LB_BEHAVIOURS)));
}

/* Either `name: true` lines, or a list of those that hold. */
static void read_behaviours(Arena *arena, Target *target, const Config *node) {
    if (node->kind == CONFIG_TEXT && node->text[0])
        set_behaviour(arena, target, node, node->text, true);
    EACH (index, node->children) {
        const Config *child = node->children.items[index];
        if (node->kind == CONFIG_MAPPING)
            set_behaviour(arena, target, child, child->key, config_flag(arena, child));
        else
            set_behaviour(arena, target, child, config_text(arena, child), true);
    }
}

static const char *read_name(Arena *arena, const Config *node) {
    const char *name = config_text(arena, node);
    if (!name[0] || strpbrk(name, ":/\n"))
        config_fail(arena, node, "a name cannot be empty or hold a colon, a slash or a line break");
    return name;
}

static const char *read_command(Arena *arena, const Config *node) {
    return config_command(arena, node, "inputPath outputPath", "functionName program flags");
}

static void read_compiler(Arena *arena, Target *target, const Config *node) {
    target->steps = (Names){0};
    if (node->kind != CONFIG_LIST) {
        target->compiler = read_command(arena, node);
        return;
    }
    if (node->children.count != 2)
        config_fail(arena, node, "a list of compiler commands has two: one to assembly, and one from it");
    const char *first = read_command(arena, node->children.items[0]), *assembly = "{{outputPath}}.s";
    const char *second = read_command(arena, node->children.items[1]);
    PUSH(arena, target->steps, first);
    PUSH(arena, target->steps, second);
    target->compiler = commands_in_turn(arena, template_splice(arena, first, "outputPath", assembly),
                                        template_splice(arena, second, "inputPath", assembly));
}

/* Text or a list, on one line. */
static const char *read_flags(Arena *arena, const Config *node) {
    return names_join(arena, names_split(arena, names_join(arena, config_names(arena, node), " "), "\n"),
                      " ");
}

static const char *read_folder(Arena *arena, const Config *node) {
    const char *written = config_text(arena, node);
    return path_from(arena, path_parent(arena, path_absolute(arena, node->path)), written);
}

static void read_known_as(Arena *arena, Target *target, const Config *node) {
    if (node->kind != CONFIG_MAPPING)
        config_fail(arena, node, "known-as must be lines of the form 'tool: name'");
    EACH (index, node->children) {
        config_text(arena, node->children.items[index]);
        PUSH(arena, target->known_as, node->children.items[index]);
    }
}

static void read_key(Arena *arena, Target *target, const Config *node) {
    const char *key = node->key;
    if (!strcmp(key, "name"))
        target->name = read_name(arena, node);
    else if (!strcmp(key, "isa"))
        target->isa = read_isa(arena, node);
    else if (!strcmp(key, "compiler"))
        read_compiler(arena, target, node);
    else if (!strcmp(key, "preprocessor"))
        target->preprocessor = *config_text(arena, node) ? read_command(arena, node) : NULL;
    else if (!strcmp(key, "assembler"))
        target->assembler = read_command(arena, node);
    else if (!strcmp(key, "context-preprocessor"))
        target->context_preprocessor = config_command(arena, node, "", "program flags");
    else if (!strcmp(key, "layout-flags"))
        target->layout_flags = read_flags(arena, node);
    else if (!strcmp(key, "strict-flags"))
        target->strict_flags = read_flags(arena, node);
    else if (!strcmp(key, "program"))
        target->toolchain.program = *config_text(arena, node) ? node->text : NULL;
    else if (!strcmp(key, "folder"))
        target->toolchain.folder = read_folder(arena, node);
    else if (!strcmp(key, "known-as"))
        read_known_as(arena, target, node);
    else if (!strcmp(key, "flags"))
        target->flags = read_flags(arena, node);
    else if (!strcmp(key, "tools"))
        target->toolchain.tools = config_names(arena, node);
    else if (!strcmp(key, "hint"))
        target->toolchain.hint = config_text(arena, node);
    else if (!strcmp(key, "builtins"))
        target->builtins = config_names(arena, node);
    else if (!strcmp(key, "batch"))
        target->batches = config_flag(arena, node);
    else if (!strcmp(key, "batch-flags"))
        target->batch_flags = read_flags(arena, node);
    else if (!strcmp(key, "batch-check"))
        target->batch_check = config_command(arena, node, "", "inputPath outputPath program");
    else if (!strcmp(key, "default"))
        target->is_default = config_flag(arena, node);
    else if (!strcmp(key, "behaviours"))
        read_behaviours(arena, target, node);
}

static const Config *read_file(Arena *arena, Target *target, const char *path) {
    const Config *top = config_read(arena, path);
    config_allow_keys(arena, top, keys);
    PUSH(arena, target->files, path_absolute(arena, path));
    const Config *extends = config_find(top, "extends");
    if (extends && target->files.count > MAX_EXTENDS)
        config_fail(arena, extends, "more than the limit of %d files extend each other", MAX_EXTENDS);
    if (extends)
        read_file(arena, target, parent_file(arena, target, extends));
    EACH (index, top->children)
        read_key(arena, target, top->children.items[index]);
    return top;
}

static Target *load(Arena *arena, const char *name_or_file, bool is_imported) {
    const char *path = bundled_file(arena, name_or_file);
    if (!path && !path_exists(name_or_file))
        fail("'%s' is no target and no file%s", name_or_file,
             suggestion(arena, name_or_file, bundled_names(arena)));
    Target *target = NEW(arena, Target);
    *target = (Target){
        .flags = "", .batch_flags = "", .batches = true, .is_default = true, .is_imported = is_imported};
    target->context_preprocessor = "cpp -undef -nostdinc";
    target->layout_flags = target->strict_flags = "";
    const Config *top = read_file(arena, target, path ? path : name_or_file);
    const char *absent = !config_find(top, "name") ? "name"
                         : !target->isa            ? "isa"
                         : !target->compiler       ? "compiler"
                                                   : NULL;
    if (absent)
        config_fail(arena, top, "the key '%s' is missing", absent);
    if (strstr(target->compiler, "{{program}}") && !target->toolchain.program)
        config_fail(arena, top, "the compiler command uses {{program}}, but the key 'program' is missing");
    return target;
}

Target *target_load(Arena *arena, const char *name_or_file) {
    return load(arena, name_or_file, false);
}

Target *target_load_imported(Arena *arena, const char *name_or_file) {
    return load(arena, name_or_file, true);
}

Targets targets_bundled(Arena *arena) {
    Targets targets = {0};
    Names names = bundled_names(arena);
    EACH (index, names)
        PUSH(arena, targets, target_load(arena, names.items[index]));
    return targets;
}

bool target_file_is_bundled(Arena *arena, const char *path) {
    return !strcmp(path_parent(arena, path), bundled_folder(arena, "configs"));
}

Target *targets_find(Targets targets, const char *name) {
    EACH (index, targets)
        if (!strcmp(targets.items[index]->name, name))
            return targets.items[index];
    return NULL;
}

const char *target_known_as(const Target *target, const char *tool) {
    for (int index = target->known_as.count - 1; index >= 0; index--)
        if (!strcmp(target->known_as.items[index]->key, tool))
            return target->known_as.items[index]->text;
    return NULL;
}

Names target_behaviours(Arena *arena, const Target *target) {
    Names all = catalogue_names(arena, LB_BEHAVIOURS), holding = {0};
    EACH (index, all)
        if (target->behaviours.holds[index])
            PUSH(arena, holding, all.items[index]);
    return holding;
}

const char *target_tool_prefix(Arena *arena, const Target *target) {
    return text_find(arena, target->assembler ? target->assembler : "", "[\\w./-]*-(?=as\\s)");
}

const char *target_missing(Arena *arena, Target *target) {
    if (!target->is_probed) {
        target->is_probed = true;
        toolchain_probe(arena, &target->toolchain);
        toolchain_add_command(arena, &target->toolchain,
                              template_splice(arena, target->compiler, "flags", target->flags));
        digest_add_text(&target->toolchain.identity, target->preprocessor);
        digest_add_text(&target->toolchain.identity, target->batch_flags);
        digest_add_text(&target->toolchain.identity, target->batch_check);
        digest_add_text(&target->toolchain.identity, names_join(arena, target->builtins, " "));
    }
    return target->toolchain.missing;
}

void target_require(Arena *arena, Target *target) {
    if (target_missing(arena, target))
        fail("the target %s is not available: %s", target->name, target->toolchain.missing);
}

Script target_script(Arena *arena, const Target *target, const char *command, const char *input,
                     const char *output, const char *function, int timeout) {
    return toolchain_script(arena, &target->toolchain,
                            template_splice(arena, command, "flags", target->flags), input, output, function,
                            timeout);
}

bool targets_are_kin(const Target *left, const Target *right) {
    const char *left_program = left->toolchain.program, *right_program = right->toolchain.program;
    return left->isa == right->isa && !strcmp(left->compiler, right->compiler) &&
           !strcmp(left_program ? left_program : "", right_program ? right_program : "");
}

bool targets_agree(const Target *left, const Target *right) {
    return targets_are_kin(left, right) && !strcmp(left->flags, right->flags) &&
           !memcmp(&left->behaviours, &right->behaviours, sizeof left->behaviours);
}
