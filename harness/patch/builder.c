/* The project's own recipe comes first. A recipe can be one that was written for an editor, or need a
 * program that is not on the PATH, so the target's command has the second try. */
#include "patch/builder.h"

#include "assemble/assembly.h"
#include "compile/source.h"
#include "process/scratch.h"
#include "process/template.h"
#include "project/image.h"
#include "util/escape.h"

enum { BUILD_SECONDS = 600, MAX_BUILT_BYTES = 256 << 20 };

static const char *ask_make(const Sandbox *sandbox) {
    Arena *arena = sandbox->arena;
    const Tree *tree = &sandbox->copy;
    if (!tree_has(tree, "Makefile") && !tree_has(tree, "makefile") && !tree_has(tree, "GNUmakefile"))
        return NULL;
    const char *log = scratch_path(arena, "make.log");
    const char *command =
        arena_format(arena, "unset MAKEFLAGS MAKELEVEL; make -nBkw >%s", shell_word(arena, log));
    process_run(arena, (Script){.text = command, .folder = tree->root, .timeout = BUILD_SECONDS});
    return path_exists(log) ? log_read(arena, log) : NULL;
}

Builder builder_open(Sandbox *sandbox, Recipes recipes, Names given_flags) {
    Arena *arena = sandbox->arena;
    const Tree *original = sandbox->original;
    if (!recipes.count && tree_has(original, "compile_commands.json"))
        recipes_read_database(original, path_join(arena, original->root, "compile_commands.json"), &recipes);
    LinkOrder order = link_order_read(original, recipes);
    const char *log = recipes.count && order.orders.count ? NULL : ask_make(sandbox);
    if (log) {
        recipes_read_log(&sandbox->copy, log, &recipes);
        link_order_add_log(&order, log);
    }
    order.recipes = recipes;
    return (Builder){arena, sandbox, recipes, given_flags, order, {0}};
}

Names builder_preprocessor_flags(const Builder *builder, const char *source) {
    const Recipe *recipe = recipe_for_source(builder->recipes, source);
    Names flags = recipe ? recipe_preprocessor_flags(&builder->sandbox->copy, recipe) : (Names){0};
    PUSH_ALL(builder->arena, flags, builder->given_flags);
    return flags.count || recipe ? flags : names_split(builder->arena, "-Iinclude -Isrc -I.", " ");
}

static Bytes run_recipe(const Builder *builder, const Recipe *recipe, const char **error) {
    Arena *arena = builder->arena;
    const char *object = sandbox_path(builder->sandbox, recipe->object);
    if (!tree_below(&builder->sandbox->copy, path_parent(arena, object))) {
        *error = arena_format(arena, "%s is behind a link that leaves the project", recipe->object);
        return (Bytes){0};
    }
    folder_make(path_parent(arena, object));
    file_remove(object);
    const Placeholder root[] = {{"root", builder->sandbox->copy.root}, {0}};
    Script script = {.text = arena_format(arena, "set -e\n%s", template_fill(arena, recipe->script, root)),
                     .folder = sandbox_path(builder->sandbox, recipe->folder),
                     .timeout = BUILD_SECONDS};
    Ending ending = process_run(arena, script);
    Bytes bytes = scratch_take(arena, object, MAX_BUILT_BYTES);
    /* A pipe hides the failure of all but its last command. */
    bool is_built =
        ending_is_success(&ending) && !text_matches(ending.errors, "(?i)\\berror\\b:|treated as errors");
    *error = is_built ? "its command wrote no object" : compiler_complaint(arena, &ending);
    return is_built ? bytes : (Bytes){0};
}

static Bytes run_target(const Builder *builder, const Baseline *baseline, const char **error) {
    if (!is_c_file(baseline->source))
        return assemble_file(builder->arena, baseline->target,
                             sandbox_path(builder->sandbox, baseline->source), NULL, BUILD_SECONDS, error);
    SourceFile file = {baseline->source, builder_preprocessor_flags(builder, baseline->source),
                       builder->sandbox->copy.root};
    Build build = {.c_name = ""};
    compile_source(&(Compiler){.arena = builder->arena, .target = baseline->target, .timeout = BUILD_SECONDS},
                   file, &build);
    *error = build.reason;
    return build.status == BUILD_DONE ? build.object : (Bytes){0};
}

Bytes builder_build(const Builder *builder, const Baseline *baseline, const char **error) {
    Bytes object = baseline->recipe ? run_recipe(builder, baseline->recipe, error)
                                    : run_target(builder, baseline, error);
    const LbObject *opened =
        object.data ? lb_object_open(builder->arena, object.data, object.size, error) : NULL;
    if (opened && lb_object_isa(opened) != baseline->target->isa)
        *error = "its command builds for another processor";
    return opened && lb_object_isa(opened) == baseline->target->isa ? object : (Bytes){0};
}

static const char *try_baseline(const Builder *builder, Baseline *baseline, const Unit *imported) {
    const char *error = NULL;
    baseline->object = builder_build(builder, baseline, &error);
    if (!baseline->object.data)
        return error;
    /* A function that an earlier patch moved in or out is no difference. */
    Names changed =
        imported ? functions_differing(builder->arena, imported->bytes, baseline->object, false) : (Names){0};
    return changed.count ? arena_format(builder->arena, "%s is not what was imported", changed.items[0])
                         : NULL;
}

Baseline *builder_baseline(Builder *builder, const char *source, Target *target, const Unit *imported) {
    EACH (index, builder->baselines)
        if (!strcmp(builder->baselines.items[index]->source, source))
            return builder->baselines.items[index];
    Baseline *baseline = NEW(builder->arena, Baseline);
    *baseline =
        (Baseline){.source = source, .target = target, .recipe = recipe_for_source(builder->recipes, source)};
    PUSH(builder->arena, builder->baselines, baseline);
    const char *problem = try_baseline(builder, baseline, imported);
    if (problem && baseline->recipe) {
        baseline->recipe = NULL;
        problem = try_baseline(builder, baseline, imported) ? problem : NULL;
    }
    if (!tree_below(builder->sandbox->original,
                    path_join(builder->arena, builder->sandbox->original->root, source)))
        problem = "it is a link that leaves the project";
    if (problem)
        baseline->problem = arena_format(builder->arena, "%s cannot be built as it is: %s", source, problem);
    return baseline;
}
