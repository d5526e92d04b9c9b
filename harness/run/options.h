/* What a run is asked to do, and how run.csv records it. */
#ifndef RUN_OPTIONS_H
#define RUN_OPTIONS_H

#include "context/context.h"
#include "store/writer.h"

typedef enum { MODE_LIFT, MODE_PRIMARY, MODE_RANKED } Mode;
#define MODE_CHOICES "lift|primary|ranked"

typedef enum { VERIFY_NONE, VERIFY_WINNERS, VERIFY_ALL } Verification;

enum { MAX_JOBS = 512, MAX_BUDGET = 1000000, MAX_TIMEOUT = 86400 };

typedef struct {
    /* Which rows. */
    Names corpora, targets;
    const char *keep_skipped;     /* a run that gives the rows of targets that are not available, or NULL */
    const char *reuse;            /* a run that gives the rows that show no change, or NULL */
    const char *only, *rows_file; /* may be NULL */
    Names row_ids;                /* sorted; none for all */
    bool only_todo;
    bool all_targets; /* C files are built for every bundled target, not only the default ones */
    int shard, shard_count;

    /* What is done with each. */
    Mode mode;
    uint32_t budget;
    const char *start_from; /* a run whose winners are replayed first, or NULL */
    Names disabled;
    Names maps; /* these or the context take the place of what the corpora hold */
    ContextSource context;
    bool uses_map;
    Verification verification;
    const char *lifter; /* another decompiler's name or file, or NULL */

    /* How, which changes no result short of a fault. */
    int jobs, timeout;
    long memory_megabytes;
    bool batches;
    const char *cache_folder; /* or NULL */
    long cache_megabytes;
    const char *move_log; /* a file to append to, or NULL */
    const char *out;
    WriteMode write_mode;
    bool is_quiet;
} RunOptions;

RunOptions run_options_default(Arena *arena);
/* Sorts the disabled names, and fails on one that cannot be disabled. */
void run_options_check_disabled(Arena *arena, RunOptions *options);

/* Corpora, targets and the lifter are recorded by the plan, which knows where they were found. */
void run_options_record(Arena *arena, const RunOptions *options, Settings *settings);
RunOptions run_options_recall(Arena *arena, Settings settings);

#endif
