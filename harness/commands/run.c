/* liftbench run */
#include "analysis/summary.h"
#include "cli/context_options.h"
#include "process/process.h"
#include "run/execute.h"
#include "util/message.h"

#include <stdlib.h>
#include <time.h>

enum { MAX_SHARDS = 100000, MAX_MEGABYTES = 1 << 20 };

static void read_shard(const char *written, RunOptions *options) {
    char *end;
    long shard = strtol(written, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > count || count > MAX_SHARDS)
        fail("--shard takes I/N, with I from 1 to N and N at most %d, not '%s'", MAX_SHARDS, written);
    options->shard = (int)shard;
    options->shard_count = (int)count;
}

static const char *unused_folder(Arena *arena) {
    char stamp[32];
    time_t now = time(NULL);
    struct tm parts;
    (void)strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&now, &parts));
    const char *folder = path_join(arena, "reports", stamp);
    for (int copy = 2; path_exists(folder); copy++)
        folder = arena_format(arena, "reports/%s-%d", stamp, copy);
    return folder;
}

static void read_method(const Arguments *arguments, RunOptions *options) {
    options->mode = (Mode)option_choice(arguments, "mode", MODE_RANKED);
    options->budget = (uint32_t)option_number(arguments, "budget", options->budget, 1, MAX_BUDGET);
    options->start_from = option_text(arguments, "start-from", NULL);
    options->disabled = option_values(arguments, "disable");
    options->uses_map = !option_given(arguments, "no-map");
    options->maps = option_values(arguments, "map");
    options->context = context_option_source(arguments);
    if (!options->context.file && options->context.options.count)
        fail("-I and -D are for reading a context; name its file with --context");
    options_refuse_together(arguments, "map", "context");
    options_refuse_together(arguments, "map", "no-map");
    options_refuse_together(arguments, "context", "no-map");
    options_refuse_together(arguments, "context", "lifter");
    options->lifter = option_text(arguments, "lifter", NULL);
    options_refuse_together(arguments, "no-verify", "verify");
    options_refuse_together(arguments, "no-verify", "verify-all");
    if (options->mode == MODE_LIFT &&
        (option_given(arguments, "verify") || option_given(arguments, "verify-all")))
        fail("--mode lift compiles nothing, so there is nothing to verify");
    if (option_given(arguments, "verify-all"))
        options->verification = VERIFY_ALL;
    else if (options->mode == MODE_LIFT || option_given(arguments, "no-verify"))
        options->verification = VERIFY_NONE;
    options_refuse_together(arguments, "lifter", "start-from");
    options_refuse_together(arguments, "lifter", "disable");
}

static void read_means(const Arguments *arguments, RunOptions *options) {
    options->jobs = (int)option_number(arguments, "jobs", options->jobs, 1, MAX_JOBS);
    options->timeout = (int)option_number(arguments, "timeout", options->timeout, 1, MAX_TIMEOUT);
    options->memory_megabytes =
        option_number(arguments, "memory", options->memory_megabytes, 16, MAX_MEGABYTES);
    options->cache_megabytes =
        option_number(arguments, "cache-size", options->cache_megabytes, 1, MAX_MEGABYTES);
    options->batches = !option_given(arguments, "no-batch");
    options->cache_folder =
        option_given(arguments, "no-cache") ? NULL : option_text(arguments, "cache", options->cache_folder);
    options->move_log = option_text(arguments, "log-moves", NULL);
    options->out = option_text(arguments, "out", unused_folder(arguments->arena));
    options->write_mode = option_given(arguments, "resume")  ? WRITE_RESUME
                          : option_given(arguments, "force") ? WRITE_REPLACE
                                                             : WRITE_NEW;
    options_refuse_together(arguments, "resume", "force");
    if (options->write_mode == WRITE_RESUME && !option_given(arguments, "out"))
        fail("--resume needs --out, to say which run");
}

static int run_run(const Arguments *arguments) {
    uint64_t start = clock_microseconds();
    RunOptions options = run_options_default(arguments->arena);
    options.corpora = option_values(arguments, "corpus");
    options.targets = option_values(arguments, "target");
    options.all_targets = option_given(arguments, "all-targets");
    options.keep_skipped = option_text(arguments, "keep-skipped", NULL);
    options.reuse = option_text(arguments, "reuse", NULL);
    options_refuse_together(arguments, "all-targets", "target");
    options_refuse_together(arguments, "reuse", "lifter");
    options.only = option_text(arguments, "only", NULL);
    options.rows_file = option_text(arguments, "rows", NULL);
    options.only_todo = option_given(arguments, "todo");
    read_shard(option_text(arguments, "shard", "1/1"), &options);
    read_method(arguments, &options);
    read_means(arguments, &options);
    plan_execute(arguments->arena, plan_make(arguments->arena, options));
    const Run *run = run_open(arguments->arena, options.out);
    summary_print(run);
    note("%d row%s in %s (%.1f s)", run->rows.count, plural(run->rows.count), options.out,
         (double)(clock_microseconds() - start) / 1e6);
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "corpus", "DIR", "a corpus (default: the bundled one)", .repeats = true},
    {.name = "target", "NAME|FILE", "a target (default: all that are available)", .repeats = true},
    {.name = "all-targets", NULL, "every bundled target that is available, not only the default ones"},
    {.name = "keep-skipped", "RUN", "copy that run's rows for the targets that are not available"},
    {.name = "reuse", "RUN", "copy that run's result where the primary and the winner are still the same"},
    {.name = "only", "REGEX", "only the rows whose project:symbol:target matches"},
    {.name = "rows", "CSV", "only the rows in the file's row or symbol column"},
    {.name = "todo", NULL, "only the functions that are still assembly"},
    {.name = "shard", "I/N", "only the Ith of N even parts, counted from 1"},
    {.name = "out", "DIR", "the run's folder (default: a new one in reports/)"},
    {.name = "force", NULL, "replace the run in that folder"},
    {.name = "resume", NULL, "go on with the unfinished run in that folder"},
    {.name = "jobs", "N", "workers (default: one a processor)", .letter = 'j'},
    {.name = "mode", MODE_CHOICES, "compile nothing, score the primary, or search (the default)"},
    {.name = "budget", "N", "the most candidates that a row may try (default: by its size and progress)"},
    {.name = "start-from", "RUN", "replay each row's winner in that run, and search on from it"},
    {.name = "log-moves", "FILE", "append each move and its outcome, for make move-weights"},
    {.name = "disable", "NAME", "switch off a pass, gate, variation or behaviour", .repeats = true},
    CONTEXT_OPTIONS,
    {.name = "map", "ELF", "a symbol map, in place of what the corpora hold", .repeats = true},
    {.name = "no-map", NULL, "ignore the corpora's contexts and symbol maps"},
    {.name = "no-verify", NULL, "do not run each winner against its reference in an emulator"},
    {.name = "verify", NULL, "do run it (the default)"},
    {.name = "verify-all", NULL, "verify the losing candidates too"},
    {.name = "lifter", "FILE", "measure another decompiler; m2c is bundled"},
    {.name = "cache", "DIR", "the cache's folder (default: ~/.cache/liftbench)"},
    {.name = "cache-size", "N", "the most megabytes that cached scores may take (default: 2048)"},
    {.name = "no-cache", NULL, "neither read nor write the cache"},
    {.name = "no-batch", NULL, "give each candidate its own compiler process"},
    {.name = "timeout", "N", "seconds for one compiler run or one step of a row (default: 60)"},
    {.name = "memory", "N", "megabytes for one worker (default: 2048)"},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "",
    .summary = "lift, compile and score a corpus, and record the run",
    .example = "liftbench run --target gcc-thumb --out reports/before",
    .options = options,
    .run = run_run,
};
