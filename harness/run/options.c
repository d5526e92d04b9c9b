/* A run's options. */
#include "run/options.h"

#include "util/message.h"
#include "util/places.h"

#include <sched.h>
#include <stdlib.h>

enum { DEFAULT_TIMEOUT = 60, DEFAULT_MEMORY_MEGABYTES = 2048, DEFAULT_CACHE_MEGABYTES = 2048 };

static const char *const mode_names[] = {"lift", "primary", "ranked"};
static const char *const verification_names[] = {"no", "yes", "all"};

static int usable_processors(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? MIN(CPU_COUNT(&set), MAX_JOBS) : 1;
}

RunOptions run_options_default(Arena *arena) {
    return (RunOptions){.shard = 1,
                        .shard_count = 1,
                        .mode = MODE_RANKED,
                        .budget = LB_DEFAULT_BUDGET,
                        .uses_map = true,
                        .verification = VERIFY_WINNERS,
                        .jobs = usable_processors(),
                        .timeout = DEFAULT_TIMEOUT,
                        .memory_megabytes = DEFAULT_MEMORY_MEGABYTES,
                        .batches = true,
                        .cache_folder = default_cache_folder(arena),
                        .cache_megabytes = DEFAULT_CACHE_MEGABYTES};
}

void run_options_check_disabled(Arena *arena, RunOptions *options) {
    Names known = {0}, required = {0}, distinct = {0};
    for (LbCatalogue catalogue = LB_PASSES; options->disabled.count && catalogue <= LB_BEHAVIOURS;
         catalogue++) {
        const LbEntry *entries;
        for (size_t index = 0, count = lb_catalogue(arena, catalogue, &entries); index < count; index++)
            names_intern(arena, entries[index].required ? &required : &known, entries[index].name);
    }
    EACH (index, options->disabled) {
        const char *name = options->disabled.items[index];
        if (names_find(required, name) >= 0)
            fail("--disable: nothing can be lifted without the pass '%s'", name);
        if (names_find(known, name) < 0)
            fail("--disable: '%s' is no pass, gate, variation or behaviour%s", name,
                 suggestion(arena, name, known));
        names_intern(arena, &distinct, name);
    }
    names_sort(distinct);
    options->disabled = distinct;
}

static void record_number(Arena *arena, Settings *settings, const char *key, long number) {
    settings_set(arena, settings, key, arena_format(arena, "%ld", number));
}

/* Most runs hold no path of the machine that made them. */
static const char *describe_cache(Arena *arena, const char *folder) {
    const char *usual = default_cache_folder(arena);
    if (!folder)
        return "";
    return usual && is_folder(usual) && !strcmp(path_absolute(arena, usual), folder) ? "default" : folder;
}

static void record_list(Arena *arena, Settings *settings, const char *prefix, Names values) {
    EACH (index, values)
        settings_set(arena, settings, arena_format(arena, "%s%04d", prefix, index), values.items[index]);
}

static void record_declarations(Arena *arena, const RunOptions *options, Settings *settings) {
    Names maps = {0};
    EACH (index, options->maps)
        PUSH(arena, maps, path_absolute(arena, options->maps.items[index]));
    record_list(arena, settings, "local.map.", maps);
    const ContextSource *context = &options->context;
    if (!context->file)
        return;
    settings_set(arena, settings, "local.context", context->file);
    settings_set(arena, settings, "local.context-folder",
                 context->folder ? context->folder : path_absolute(arena, "."));
    record_list(arena, settings, "local.context-option.", context->options);
}

void run_options_record(Arena *arena, const RunOptions *options, Settings *settings) {
    settings_set(arena, settings, "option.mode", mode_names[options->mode]);
    if (options->mode == MODE_RANKED)
        settings_set(arena, settings, "option.budget",
                     options->budget == LB_DEFAULT_BUDGET ? "default"
                                                          : arena_format(arena, "%u", options->budget));
    settings_set(arena, settings, "option.disable", names_join(arena, options->disabled, " "));
    settings_set(arena, settings, "option.map", options->uses_map ? "yes" : "no");
    record_declarations(arena, options, settings);
    settings_set(arena, settings, "option.verify", verification_names[options->verification]);
    if (options->only)
        settings_set(arena, settings, "option.only", options->only);
    if (options->only_todo)
        settings_set(arena, settings, "option.todo", "yes");
    if (options->shard_count > 1)
        settings_set(arena, settings, "shard",
                     arena_format(arena, "%d/%d", options->shard, options->shard_count));
    if (options->all_targets)
        settings_set(arena, settings, "local.all-targets", "yes");
    record_number(arena, settings, "local.jobs", options->jobs);
    record_number(arena, settings, "local.timeout", options->timeout);
    record_number(arena, settings, "local.memory", options->memory_megabytes);
    record_number(arena, settings, "local.cache-size", options->cache_megabytes);
    settings_set(arena, settings, "local.batch", options->batches ? "yes" : "no");
    settings_set(arena, settings, "local.cache", describe_cache(arena, options->cache_folder));
}

static long recall_number(Settings settings, const char *key, long fallback, long most) {
    long number = strtol(settings_get(settings, key), NULL, 10);
    return number > 0 && number <= most ? number : fallback;
}

static Names recall_list(Arena *arena, Settings settings, const char *prefix) {
    Names values = {0};
    EACH (index, settings)
        if (starts_with(settings.items[index].key, prefix))
            PUSH(arena, values, settings.items[index].value);
    return values;
}

RunOptions run_options_recall(Arena *arena, Settings settings) {
    RunOptions options = run_options_default(arena);
    for (int mode = 0; mode < COUNT(mode_names); mode++)
        if (!strcmp(settings_get(settings, "option.mode"), mode_names[mode]))
            options.mode = (Mode)mode;
    options.budget = (uint32_t)recall_number(settings, "option.budget", options.budget, MAX_BUDGET);
    options.timeout = (int)recall_number(settings, "local.timeout", options.timeout, MAX_TIMEOUT);
    options.memory_megabytes = recall_number(settings, "local.memory", options.memory_megabytes, INT32_MAX);
    options.cache_megabytes = recall_number(settings, "local.cache-size", options.cache_megabytes, INT32_MAX);
    options.disabled = names_split(arena, settings_get(settings, "option.disable"), " ");
    options.uses_map = strcmp(settings_get(settings, "option.map"), "no") != 0;
    options.verification =
        strcmp(settings_get(settings, "option.verify"), "no") != 0 ? VERIFY_WINNERS : VERIFY_NONE;
    options.batches = strcmp(settings_get(settings, "local.batch"), "no") != 0;
    options.all_targets = *settings_get(settings, "local.all-targets");
    options.corpora = recall_list(arena, settings, "local.corpus.");
    options.targets = recall_list(arena, settings, "local.target.");
    options.maps = recall_list(arena, settings, "local.map.");
    if (*settings_get(settings, "local.context"))
        options.context = (ContextSource){.file = settings_get(settings, "local.context"),
                                          .options = recall_list(arena, settings, "local.context-option."),
                                          .folder = settings_get(settings, "local.context-folder")};
    const char *lifter = settings_get(settings, "local.lifter"),
               *cache = settings_get(settings, "local.cache");
    options.lifter = lifter[0] ? lifter : NULL;
    /* A run from another machine names a cache that is not here. */
    if (!cache[0] || (cache[0] == '/' && is_folder(cache)))
        options.cache_folder = cache[0] ? cache : NULL;
    return options;
}
