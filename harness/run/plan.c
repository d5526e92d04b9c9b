/* Opens the corpora on their targets, selects rows, and records all of it in the run's settings. */
#include "run/plan.h"

#include "corpus/manifest.h"
#include "corpus/references.h"
#include "run/declarations.h"
#include "run/start_from.h"
#include "store/row_list.h"
#include "store/steps.h"
#include "util/build_info.h"
#include "util/message.h"
#include "util/pattern.h"
#include "util/places.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Plan *plan;
    Targets named;  /* by --target */
    Targets loaded; /* those and all others, once each */
    Pattern *only;
    RowList *row_list;
    GivenDeclarations given;
} Planner;

static void record(Planner *planner, const char *group, const char *name, const char *value) {
    settings_set(planner->arena, &planner->plan->settings, arena_format(planner->arena, "%s.%s", group, name),
                 value);
}

static Target *remember_target(Planner *planner, Target *target) {
    Target *known = targets_find(planner->loaded, target->name);
    if (!known)
        PUSH(planner->arena, planner->loaded, target);
    else if (!targets_find(planner->named, target->name) && !targets_agree(known, target))
        fail("%s and %s are different targets with the one name '%s'", known->files.items[0],
             target->files.items[0], target->name);
    return known ? known : target;
}

static void load_named_targets(Planner *planner) {
    Arena *arena = planner->arena;
    EACH (index, planner->plan->options.targets) {
        Target *target = target_load(arena, planner->plan->options.targets.items[index]);
        const Target *twin = targets_find(planner->named, target->name);
        if (twin && !targets_agree(twin, target))
            fail("--target: two different targets are named '%s'", target->name);
        if (!twin)
            PUSH(arena, planner->named, remember_target(planner, target));
        const char *file = target->files.items[0];
        record(planner, "local.target", target->name,
               target_file_is_bundled(arena, file) ? target->name : file);
    }
}

/* Says once why not, or fails if the target was asked for by name. */
static bool can_compile(Planner *planner, Target *target) {
    Arena *arena = planner->arena;
    bool is_news = !target->is_probed;
    const char *missing = target_missing(arena, target);
    if (targets_find(planner->named, target->name))
        target_require(arena, target);
    if (missing && is_news && !planner->plan->options.is_quiet)
        note("skipping the target %s: %s", target->name, missing);
    if (missing)
        record(planner, "skipped", target->name, missing);
    else
        record(planner, "compiler", target->name, digest_hex(arena, target->toolchain.identity));
    return !missing;
}

static bool is_selected(Planner *planner, const Job *job) {
    Names ids = planner->plan->options.row_ids;
    const Routine *routine = job->routine;
    bool is_listed = !planner->row_list || row_list_selects(planner->row_list, job->id, routine->label);
    if (planner->row_list && routine->label != routine->symbol.name)
        is_listed |= row_list_selects(planner->row_list, job->id, routine->symbol.name);
    return is_listed && (!planner->plan->options.only_todo || routine_is_todo(routine)) &&
           (!planner->only || pattern_matches(planner->only, job->id)) &&
           (!planner->named.count || targets_find(planner->named, routine->unit->target->name)) &&
           (!ids.count || names_hold_sorted(ids, job->id));
}

static void add_jobs(Planner *planner, const Project *project) {
    Targets asked = {0};
    bool compiles = planner->plan->options.mode != MODE_LIFT;
    EACH (index, project->routines) {
        Job job = job_new(planner->arena, &project->routines.items[index]);
        Target *target = job.routine->unit->target;
        if (!is_selected(planner, &job))
            continue;
        if (compiles && !targets_find(asked, target->name)) {
            PUSH(planner->arena, asked, target);
            can_compile(planner, target);
        }
        if (!compiles || !target->toolchain.missing)
            PUSH(planner->arena, planner->plan->jobs, job);
    }
}

static void record_corpus(Planner *planner, const char *project, const char *folder, Digest digest) {
    if (*settings_get(planner->plan->settings, arena_format(planner->arena, "corpus.%s", project)))
        fail("two corpora are named '%s', so their rows would have the same ids", project);
    if (strchr(project, ':'))
        fail("%s: a project's name cannot hold a colon, which separates the parts of a row's id", folder);
    record(planner, "corpus", project, digest_hex(planner->arena, digest));
    bool is_bundled = !strcmp(path_parent(planner->arena, folder), bundled_folder(planner->arena, "corpus"));
    record(planner, "local.corpus", project,
           is_bundled ? arena_format(planner->arena, "bundled:%s", path_name(planner->arena, folder))
                      : folder);
}

static Target *imported_target(Planner *planner, const char *folder, const Manifest *manifest,
                               const char *name) {
    Target *named = targets_find(planner->named, name);
    if (named)
        return named;
    const char *file = name;
    EACH (index, manifest->targets)
        if (!strcmp(manifest->targets.items[index].name, name))
            file = path_join(planner->arena, folder, manifest->targets.items[index].file);
    return remember_target(planner, target_load_imported(planner->arena, file));
}

static Context *stored_context(Arena *arena, const char *folder, const Manifest *manifest, const char *unit,
                               Digest *digest) {
    EACH (index, manifest->contexts) {
        const Item *item = &manifest->contexts.items[index];
        if (strcmp(item->name, unit) != 0)
            continue;
        const char *path = path_join(arena, folder, item->file), *error = NULL;
        Context *context = context_open(arena, file_map(path), &error);
        if (!context)
            fail("%s (the context of %s): %s; import the project again", path, unit, error);
        digest_add_text(digest, context->digest);
        return context;
    }
    return NULL;
}

static Units open_units(Planner *planner, const char *folder, const Manifest *manifest, Digest *digest) {
    Arena *arena = planner->arena;
    Units units = {0};
    Targets targets = {0};
    EACH (index, manifest->units) {
        const Item *item = &manifest->units.items[index];
        if (!targets_find(targets, item->target))
            PUSH(arena, targets, imported_target(planner, folder, manifest, item->target));
        const char *path = path_join(arena, folder, item->file), *error = "its target has another name now";
        Unit unit = {
            .name = item->name, .target = targets_find(targets, item->target), .bytes = file_map(path)};
        unit.object = lb_object_open(arena, unit.bytes.data, unit.bytes.size, &error);
        if (!unit.object || !unit.target)
            fail("%s (%s): %s", path, item->name, error);
        unit.source = *item->source ? item->source : NULL;
        unit.todo = shell_words(arena, item->todo);
        unit.context = stored_context(arena, folder, manifest, item->name, digest);
        PUSH(arena, units, unit);
        digest_add_text(digest, arena_format(arena, "%s %s %s", item->name, item->target, item->digest));
    }
    return units;
}

static void add_imported_corpus(Planner *planner, const char *folder) {
    Arena *arena = planner->arena;
    Manifest manifest = manifest_read(arena, folder);
    Digest digest = {0};
    Units units = open_units(planner, folder, &manifest, &digest);
    Names maps = {0};
    EACH (index, manifest.maps) {
        digest_add_text(&digest, manifest.maps.items[index].digest);
        if (planner->plan->options.uses_map && !planner->plan->outside)
            PUSH(arena, maps, path_join(arena, folder, manifest.maps.items[index].file));
    }
    record_corpus(planner, manifest.project, folder, digest);
    add_jobs(planner, project_declared(&planner->given, manifest.project, units, maps));
}

static Targets targets_for_sources(Planner *planner) {
    if (planner->named.count)
        return planner->named;
    Targets targets = {0}, bundled = targets_bundled(planner->arena);
    EACH (index, bundled)
        if (bundled.items[index]->is_default || planner->plan->options.all_targets)
            PUSH(planner->arena, targets, remember_target(planner, bundled.items[index]));
    return targets;
}

static void add_source_corpus(Planner *planner, const char *folder) {
    Arena *arena = planner->arena;
    const RunOptions *options = &planner->plan->options;
    Names paths = {0}, files = folder_list(arena, folder);
    Digest digest = {0};
    EACH (index, files) {
        const char *path = path_join(arena, folder, files.items[index]);
        if (ends_with(path, ".c"))
            PUSH(arena, paths, path);
        if (ends_with(path, ".c") || ends_with(path, ".h")) {
            digest_add_text(&digest, files.items[index]);
            digest_add_file(&digest, path);
        }
    }
    if (!paths.count)
        fail("%s is no corpus: it holds no *.c file and no " MANIFEST_NAME
             "; `liftbench import` makes one from objects",
             folder);
    record_corpus(planner, path_name(arena, folder), folder, digest);
    Targets targets = targets_for_sources(planner);
    ReferenceOptions building = {options->cache_folder, options->jobs, options->timeout};
    EACH (index, targets)
        if (can_compile(planner, targets.items[index]))
            add_jobs(planner, project_declared(&planner->given, path_name(arena, folder),
                                               references_build(arena, paths, targets.items[index], building),
                                               (Names){0}));
}

const char *corpus_find(Arena *arena, const char *name) {
    const char *bundled = bundled_folder(arena, "corpus");
    if (starts_with(name, "bundled:"))
        return path_absolute(arena, path_join(arena, bundled, name + strlen("bundled:")));
    const char *places[] = {name, path_join(arena, "corpus", name), path_join(arena, bundled, name)};
    for (int index = 0; index < COUNT(places); index++)
        if (is_folder(places[index]))
            return path_absolute(arena, places[index]);
    fail("the corpus %s is %s", name, path_exists(name) ? "a file, and a corpus is a folder" : "not there");
}

static void add_corpora(Planner *planner) {
    Names corpora = planner->plan->options.corpora, folders = {0};
    if (!corpora.count)
        PUSH(planner->arena, corpora, "bundled:synthetic");
    EACH (index, corpora)
        names_intern(planner->arena, &folders, corpus_find(planner->arena, corpora.items[index]));
    EACH (index, folders)
        if (path_exists(path_join(planner->arena, folders.items[index], MANIFEST_NAME)))
            add_imported_corpus(planner, folders.items[index]);
        else
            add_source_corpus(planner, folders.items[index]);
}

typedef struct {
    Job job;
    long target_cost;
} Ranked;

/* A target at a time, so that batches fill, and the dearest target last, so that the run ends on its
 * many cheap rows. Within a target, the dearest row first. */
static int compare_ranked(const void *left_pointer, const void *right_pointer) {
    const Ranked *left = left_pointer, *right = right_pointer;
    long order = left->target_cost - right->target_cost;
    if (!order)
        order = strcmp(left->job.routine->unit->target->name, right->job.routine->unit->target->name);
    if (!order)
        order = job_cost(&right->job) - job_cost(&left->job);
    return order ? (order > 0) - (order < 0) : strcmp(left->job.id, right->job.id);
}

/* Shards are dealt from that order, so each gets its share of the dear rows. */
static void order_and_shard(Planner *planner) {
    Jobs *jobs = &planner->plan->jobs;
    Ranked *ranked = NEW_ARRAY(planner->arena, Ranked, jobs->count);
    EACH (position, planner->loaded) {
        const Target *target = planner->loaded.items[position];
        long total = 0;
        EACH (index, *jobs)
            total += jobs->items[index].routine->unit->target == target ? job_cost(&jobs->items[index]) : 0;
        EACH (index, *jobs)
            if (jobs->items[index].routine->unit->target == target)
                ranked[index] = (Ranked){jobs->items[index], total};
    }
    int count = jobs->count;
    qsort(ranked, (size_t)count, sizeof *ranked, compare_ranked);
    Digest selection = {0};
    jobs->count = 0;
    for (int index = 0; index < count; index++) {
        digest_add_text(&selection, ranked[index].job.id);
        if (index % planner->plan->options.shard_count == planner->plan->options.shard - 1)
            jobs->items[jobs->count++] = ranked[index].job;
    }
    if (planner->row_list)
        record(planner, "option", "rows", digest_hex(planner->arena, selection));
}

static void prepare_cache(Arena *arena, RunOptions *options) {
    if (!options->cache_folder)
        return;
    if (folder_try_make(options->cache_folder) && access(options->cache_folder, W_OK) == 0) {
        options->cache_folder = path_absolute(arena, options->cache_folder);
        return;
    }
    warn_user("going on without a cache: %s: %s", options->cache_folder, strerror(errno));
    options->cache_folder = NULL;
}

static void record_program(Arena *arena, Plan *plan) {
    settings_set(arena, &plan->settings, "commit", build_commit());
    settings_set(arena, &plan->settings, "dirty", build_is_dirty() ? "yes" : "no");
    settings_set(arena, &plan->settings, "build", file_digest_hex(arena, OWN_EXECUTABLE));
    settings_set(arena, &plan->settings, STAGES_KEY, stage_order(arena));
    run_options_record(arena, &plan->options, &plan->settings);
    if (!plan->outside)
        return;
    settings_set(arena, &plan->settings, "option.lifter",
                 arena_format(arena, "%s %s", plan->outside->name,
                              digest_hex(arena, plan->outside->toolchain.identity)));
    settings_set(arena, &plan->settings, "local.lifter", plan->outside->file);
}

/* Behaviours are no part of a compiler's identity, since they change no score, but they change the C. */
static void record_behaviours(Planner *planner) {
    Arena *arena = planner->arena;
    EACH (position, planner->loaded) {
        const Target *target = planner->loaded.items[position];
        if (!target->toolchain.missing)
            record(planner, "behaviours", target->name,
                   names_join(arena, target_behaviours(arena, target), " "));
    }
}

Plan plan_make(Arena *arena, RunOptions options) {
    Plan plan = {.options = options};
    Planner planner = {.arena = arena, .plan = &plan, .given = {.arena = arena, .plan = &plan}};
    run_options_check_disabled(arena, &plan.options);
    planner.only = options.only ? pattern_compile("--only", options.only) : NULL;
    planner.row_list = options.rows_file ? row_list_read(arena, options.rows_file) : NULL;
    plan.outside = options.lifter ? outside_load(arena, options.lifter) : NULL;
    prepare_cache(arena, &plan.options);
    record_program(arena, &plan);
    load_named_targets(&planner);
    EACH (index, planner.named)
        if (options.mode != MODE_LIFT)
            can_compile(&planner, planner.named.items[index]);
    add_corpora(&planner);
    pattern_free(planner.only);
    if (planner.row_list)
        row_list_check(planner.row_list);
    if (!plan.jobs.count && options.only_todo && !options.only && !options.rows_file)
        fail("--todo: no function is known to be assembly still; import the project with its sources beside "
             "it");
    if (!plan.jobs.count)
        fail("no row is selected; check %s", options.only
                                                 ? "--only, which is matched against project:symbol:target"
                                                 : "that the corpus has functions on an available target");
    record_behaviours(&planner);
    if (options.start_from)
        start_from_run(arena, &plan);
    order_and_shard(&planner);
    return plan;
}
