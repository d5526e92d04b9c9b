/* The files are objdiff.json, compile_commands.json, a build's log and decomp.yaml, and the sources. */
#include "corpus/survey.h"

#include "process/scratch.h"
#include "project/image.h"
#include "target/decomp.h"
#include "target/derive.h"
#include "target/flags.h"
#include "util/message.h"
#include "util/places.h"

/* Most units share their flags or their context, and each is dear to work out. */
static void **memo(Survey *survey, const char *key) {
    return hash_slot(survey->arena, &survey->memos, key, strlen(key));
}

static bool is_database(const char *path) {
    return ends_with(path, "compile_commands.json");
}

static bool is_log(const char *path) {
    return !is_folder(path) && text_matches(path_extension(path), "(?i)^\\.(log|txt)$");
}

static bool is_objdiff(const char *path) {
    return !is_database(path) && text_matches(path_extension(path), "(?i)^\\.json$");
}

/* ---- Targets ---- */

static Target *target_flagged(Survey *survey, Target *kin, Names flags, const char *program) {
    Arena *arena = survey->arena;
    void **known = memo(survey, arena_format(arena, "flags %s %s", kin->name, shell_join(arena, flags)));
    if (!*known)
        *known = target_with_flags(arena, survey->known, kin, flags, program);
    return *known;
}

static Target *target_of_recipe(Survey *survey, const Recipe *recipe) {
    Arena *arena = survey->arena;
    Names words = {0};
    Commands commands = is_c_file(recipe->source) ? recipe_commands(survey->tree, recipe) : (Commands){0};
    const char *folder = path_join(arena, survey->tree->root, recipe->folder);
    Target *kin = target_run_by(arena, survey->known, commands, folder, &words);
    if (!kin)
        return NULL;
    const char *program = words.items[0];
    if (program[0] != '/' && strchr(program, '/'))
        program = path_join(arena, folder, program);
    return target_flagged(survey, kin, code_flags(arena, words), program);
}

static Target *target_of_scratch(Survey *survey, const ObjdiffUnit *unit) {
    Target *kin = unit->compiler ? NULL : survey->named;
    for (int index = 0; unit->compiler && !kin && index < survey->known.count; index++) {
        Target *target = survey->known.items[index];
        const char *name = target_known_as(target, "decomp.me");
        if (!strcmp(unit->compiler, target->name) || (name && !strcmp(unit->compiler, name)))
            kin = target;
    }
    Commands flags = shell_split(survey->arena, unit->flags ? unit->flags : "");
    if (!kin || !flags.count)
        return unit->compiler ? kin : NULL;
    /* decomp.me has a compiler's command hold the flags that choose the processor. */
    Names words = text_find_all(
        survey->arena, kin->flags,
        "(?<!\\S)-(mthumb(?!\\S)|mcpu=|march=|mabi=|mfloat-abi=|EB|non_shared|Xcpluscomm|G0)\\S*");
    names_intern_all(survey->arena, &words, flags.items[0]);
    return target_flagged(survey, kin, code_flags(survey->arena, words), NULL);
}

static const ObjdiffUnit *objdiff_unit_of(const Survey *survey, const Found *found) {
    const char *path = path_exists(found->path) ? path_absolute(survey->arena, found->path) : "";
    EACH (index, survey->objdiff) {
        const ObjdiffUnit *unit = &survey->objdiff.items[index];
        if ((unit->target && !strcmp(unit->target, path)) || (unit->base && !strcmp(unit->base, path)))
            return unit;
    }
    return NULL;
}

static const char *below_root(const Survey *survey, const char *path) {
    return survey->tree && path ? tree_below(survey->tree, path) : NULL;
}

static const Recipe *recipe_of(const Survey *survey, const Found *found) {
    const char *file = below_root(survey, found->path);
    const Stub *stub = file && found->is_assembly ? tree_stub_including(survey->tree, file) : NULL;
    const ObjdiffUnit *unit = objdiff_unit_of(survey, found);
    const Recipe *recipe = recipe_for_object(survey->recipes, file);
    if (recipe || (!stub && !unit))
        return recipe;
    return recipe_for_source(survey->recipes, stub ? stub->source : below_root(survey, unit->source));
}

Target *survey_target(Survey *survey, const Found *found) {
    const ObjdiffUnit *unit = objdiff_unit_of(survey, found);
    const Recipe *recipe = recipe_of(survey, found);
    Target *target = recipe ? target_of_recipe(survey, recipe) : NULL;
    return target || !unit ? target : target_of_scratch(survey, unit);
}

/* Assembly is taken to be bound for the compiler and the flags that build most of the C. */
static void find_usual_recipe(Survey *survey) {
    Targets targets = {0};
    EACH (index, survey->recipes)
        PUSH(survey->arena, targets, target_of_recipe(survey, &survey->recipes.items[index]));
    int most = 0, chosen = -1;
    EACH (index, targets) {
        int count = 0;
        EACH (other, targets)
            count += targets.items[other] == targets.items[index] &&
                     is_c_file(survey->recipes.items[other].source);
        if (count > most && is_c_file(survey->recipes.items[index].source)) {
            most = count;
            chosen = index;
        }
    }
    survey->usual_recipe = chosen < 0 ? NULL : &survey->recipes.items[chosen];
    if (chosen >= 0 && targets.items[chosen] && !survey->named)
        survey->usual = (Targets){arena_copy(survey->arena, &targets.items[chosen], sizeof(Target *)), 1, 1};
}

/* ---- Opening ---- */

static const char *find_root(const Survey *survey) {
    const char *path = survey->paths.items[0], *root = tree_root_above(survey->arena, path);
    if (root || is_folder(path))
        return root ? root : path;
    return is_log(path) || is_database(path) || is_objdiff(path) ? path_parent(survey->arena, path) : NULL;
}

/* The paths of a kind, or else the first of these files that the root has. */
static Names files_of_kind(const Survey *survey, bool (*is_of_kind)(const char *), const char *usual_files) {
    Names files = {0}, usual = names_split(survey->arena, usual_files, " ");
    EACH (index, survey->paths)
        if (is_of_kind(survey->paths.items[index]))
            PUSH(survey->arena, files, survey->paths.items[index]);
    for (int index = 0; survey->tree && !files.count && index < usual.count; index++)
        if (tree_has(survey->tree, usual.items[index]))
            PUSH(survey->arena, files, path_join(survey->arena, survey->tree->root, usual.items[index]));
    return files;
}

static void read_recipes(const Survey *survey, const char *path, Recipes *recipes) {
    if (!survey->tree)
        fail("%s is in no project's folder; name that with --root", path);
    if (is_log(path))
        recipes_read_log(survey->tree, log_read(survey->arena, path), recipes);
    else
        recipes_read_database(survey->tree, path, recipes);
}

static bool holds_recipes(const char *path) {
    return is_log(path) || is_database(path);
}

static void read_files(Survey *survey) {
    Arena *arena = survey->arena;
    Names files = files_of_kind(survey, holds_recipes, "compile_commands.json build/compile_commands.json");
    EACH (index, files)
        read_recipes(survey, files.items[index], &survey->recipes);
    files = files_of_kind(survey, is_objdiff, "objdiff.json");
    EACH (position, files) {
        ObjdiffUnits units = objdiff_read(arena, files.items[position]);
        EACH (index, units) {
            ObjdiffUnit unit = units.items[index];
            unit.target = unit.target ? path_absolute(arena, unit.target) : NULL;
            unit.base = unit.base ? path_absolute(arena, unit.base) : NULL;
            PUSH(arena, survey->objdiff, unit);
        }
    }
}

static void read_decomp_file(Survey *survey) {
    const char *path = decomp_find(survey->arena, survey->tree ? survey->tree->root : survey->paths.items[0]);
    if (!path || (survey->named && !is_decomp_file(survey->arena, survey->paths.items[0])))
        return;
    note("using %s", path);
    survey->usual = decomp_targets(survey->arena, path, survey->named);
    if (!survey->given.file)
        survey->given.file = decomp_context(survey->arena, path);
}

static void lead_options_from_root(Survey *survey) {
    survey->given.options = tree_rooted_options(survey->tree, survey->given.options, ".");
    survey->given.folder = survey->tree->root;
    if (survey->given.file)
        survey->given.file = path_absolute(survey->arena, survey->given.file);
}

void survey_open(Survey *survey) {
    Arena *arena = survey->arena;
    EACH (index, survey->paths)
        path_absolute(arena, survey->paths.items[index]); /* fails if it is not there */
    const char *root = survey->root ? survey->root : find_root(survey);
    survey->tree = root ? tree_open(arena, root) : NULL;
    if (survey->named) {
        PUSH(arena, survey->usual, survey->named);
        PUSH(arena, survey->known, survey->named);
    }
    Targets bundled = targets_bundled(arena);
    PUSH_ALL(arena, survey->known, bundled);
    read_files(survey);
    read_decomp_file(survey);
    find_usual_recipe(survey);
    if (survey->tree)
        lead_options_from_root(survey);
}

static void gather_built(const Survey *survey, const char *path, Finds *finds) {
    Arena *arena = survey->arena;
    Recipes recipes = {0};
    read_recipes(survey, path, &recipes);
    if (!recipes.count)
        fail("%s holds no command that builds an object from a source in %s%s", path, survey->tree->root,
             is_log(path) ? "; write it there with `make -nB` or `ninja -t commands`" : "");
    EACH (index, recipes) {
        const Recipe *recipe = &recipes.items[index];
        const char *object = path_join(arena, survey->tree->root, recipe->object);
        if (path_exists(object))
            gather_file(arena, object, path_without_extension(arena, recipe->source), finds);
        else
            PUSH(arena, *finds,
                 (Found){.name = recipe->object, .path = object, .left_because = "it is not built"});
    }
}

Finds survey_finds(const Survey *survey) {
    Finds finds = {0};
    EACH (index, survey->paths) {
        const char *path = survey->paths.items[index];
        if (holds_recipes(path))
            gather_built(survey, path, &finds);
        else if (is_decomp_file(survey->arena, path))
            gather_path(survey->arena, decomp_build_folder(survey->arena, path), &finds);
        else if (is_objdiff(path))
            gather_objdiff(survey->arena, path, &finds);
        else
            gather_path(survey->arena, path, &finds);
    }
    return finds;
}

/* ---- Sources, and what is left to do ---- */

const char *survey_source(const Survey *survey, const Found *found, Names functions) {
    const Recipe *recipe = recipe_of(survey, found);
    const ObjdiffUnit *unit = objdiff_unit_of(survey, found);
    const char *file = below_root(survey, found->path);
    if (recipe || (unit && unit->source))
        return recipe ? recipe->source : below_root(survey, unit->source);
    if (!found->is_assembly)
        return file && path_exists(found->path) ? tree_source_of(survey->tree, file, functions.items[0])
                                                : NULL;
    const Stub *stub = file ? tree_stub_including(survey->tree, file) : NULL;
    return stub ? stub->source : file;
}

Names survey_todo(const Survey *survey, const Found *found, const char *source, Names functions) {
    Arena *arena = survey->arena;
    if (found->is_assembly || (source && is_assembly_file(source)))
        return functions;
    Names todo = {0};
    for (int position = 0; source && position < survey->tree->stubs.count; position++) {
        const Stub *stub = &survey->tree->stubs.items[position];
        if (!strcmp(stub->source, source))
            names_intern_all(arena, &todo, stub_functions(arena, stub, functions));
    }
    const ObjdiffUnit *unit = objdiff_unit_of(survey, found);
    /* The functions of the original that the project's own build lacks, or does not match. */
    if (unit && unit->target && !unit->is_complete &&
        !strcmp(unit->target, path_absolute(arena, found->path)))
        names_intern_all(
            arena, &todo,
            functions_differing(arena, found->bytes, unit->base ? file_map(unit->base) : (Bytes){0}, true));
    return todo;
}

/* ---- Contexts ---- */

static Names options_for(const Survey *survey, const Recipe *recipe) {
    Names options = recipe ? recipe_preprocessor_flags(survey->tree, recipe) : (Names){0};
    PUSH_ALL(survey->arena, options, survey->given.options);
    return options;
}

/* A file that includes the headers which declare what an object defines and uses. */
static const char *file_of_headers(Survey *survey, Bytes object) {
    Arena *arena = survey->arena;
    LaidImage image = {.arena = arena};
    image_add(&image, object);
    PUSH_ALL(arena, image.undefined, image.defined);
    survey->headers = survey->headers ? survey->headers : headers_read(survey->tree);
    Names spellings = headers_declaring(survey->headers, image.undefined);
    if (!headers_usual_first(survey->headers))
        return NULL;
    Text text = {.arena = arena};
    text_format(&text, "#include %s\n", headers_usual_first(survey->headers));
    EACH (index, spellings)
        if (spellings.items[index] != headers_usual_first(survey->headers))
            text_format(&text, "#include %s\n", spellings.items[index]);
    return scratch_write(arena, "headers.c", text.chars);
}

Context *survey_context(Survey *survey, const Found *found, const char *source, Target *target,
                        const char **error) {
    Arena *arena = survey->arena;
    const char *cache = default_cache_folder(arena);
    ContextSource context = survey->given;
    if (context.file) {
        context.options = options_for(survey, survey->usual_recipe);
        void **shared = memo(survey, arena_format(arena, "context %s", target->name));
        return *shared = *shared ? *shared : context_require(arena, target, context, cache);
    }
    const ObjdiffUnit *unit = objdiff_unit_of(survey, found);
    bool is_c = source && is_c_file(source);
    const Recipe *recipe = is_c ? recipe_for_source(survey->recipes, source) : survey->usual_recipe;
    context.options = options_for(survey, recipe);
    if (unit && unit->context)
        context.file = path_absolute(arena, unit->context);
    else if (source && (recipe || context.options.count))
        context.file = is_c ? source : file_of_headers(survey, found->bytes);
    return context.file ? context_read(arena, target, context, cache, error) : NULL;
}
