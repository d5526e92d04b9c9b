/* liftbench reduce */
#include "analysis/triage.h"
#include "compile/source.h"
#include "corpus/manifest.h"
#include "corpus/references.h"
#include "process/scratch.h"
#include "run/alone.h"
#include "run/execute.h"
#include "util/escape.h"
#include "util/message.h"
#include "util/places.h"

enum { DEFAULT_SECONDS = 1800, STEP_SECONDS = 600, BEHAVIOURS_PER_LINE = 4, MAX_SOURCE_BYTES = 64 << 20 };

#define CASE_NAME "case.c"

/* Left alone, a reducer drops initialisers and returns, and the fault that remains is the C's own. */
#define SOUNDNESS_CHECK                                                                                      \
    "gcc -std=gnu89 -O1 -ffreestanding -S -o /dev/null -Werror=uninitialized -Werror=maybe-uninitialized "   \
    "-Werror=return-type -Werror=implicit -Werror=int-conversion "                                           \
    "-Werror=incompatible-pointer-types " CASE_NAME

typedef struct {
    Arena *arena;
    const Run *run;
    const Row *row;
    const char *function;
    RunOptions options; /* for a corpus of one file */
} Reduction;

static Reduction reduction_open(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const Run *run = run_open(arena, arguments->operands.items[0]);
    const Row *row = row_named(run, arguments->operands.items[1]);
    Reduction reduction = {arena, run, row, names_split(arena, row->symbol, "@").items[0],
                           run_options_recall(arena, run->settings)};
    const char *target = settings_get(run->settings, arena_format(arena, "local.target.%s", row->target));
    RunOptions *options = &reduction.options;
    options->targets = options->corpora = (Names){0};
    PUSH(arena, options->targets, *target ? target : row->target);
    PUSH(arena, options->corpora, scratch_path(arena, "case"));
    options->only = arena_format(arena, ":\\Q%s\\E:", reduction.function);
    options->out = scratch_path(arena, "case-run");
    options->write_mode = WRITE_REPLACE;
    options->cache_folder = NULL;
    options->jobs = 1;
    options->is_quiet = true;
    return reduction;
}

/* Such as "nonmatch: registers only". */
static const char *standing(const Run *run, const Row *row) {
    Triage triage = triage_take(run, (Rows){&row, 1, 1});
    return arena_format(run->arena, "%s%s%s", outcome_names[row->outcome], triage.count ? ": " : "",
                        triage.count ? triage.items[0].name : "");
}

/* In a run of its own, so that a crash of the lifter is an outcome like any other. */
static const char *standing_of_text(const Reduction *reduction, const char *text) {
    const char *folder = reduction->options.corpora.items[0];
    folder_make(folder);
    file_write(path_join(reduction->arena, folder, CASE_NAME), text, strlen(text));
    plan_execute(reduction->arena, plan_make(reduction->arena, reduction->options));
    const Run *run = run_open(reduction->arena, reduction->options.out);
    return standing(run, run->rows.items);
}

static const char *source_path(const Reduction *reduction) {
    Arena *arena = reduction->arena;
    const Row *row = reduction->row;
    const char *corpus =
        settings_get(reduction->run->settings, arena_format(arena, "local.corpus.%s", row->project));
    const char *folder = corpus_find(arena, corpus);
    if (path_exists(path_join(arena, folder, MANIFEST_NAME)))
        fail("%s comes from an object, and only a row of a corpus of C files can be reduced", row->id);
    if (!*row->unit)
        fail("%s does not record which file %s is in; run it again", reduction->run->folder, row->id);
    return arena_format(arena, "%s/%s.c", folder, row->unit);
}

static const char *preprocessed(Arena *arena, const Target *target, const char *path) {
    const char *expanded = scratch_path(arena, "expanded.c");
    Ending ending = process_run(
        arena, context_preprocessing(arena, target, names_split(arena, "-P", " "), path, expanded));
    if (!ending_is_success(&ending))
        fail("cannot preprocess %s: %s", path, ending_complaint(arena, &ending));
    return file_read(arena, expanded, MAX_SOURCE_BYTES).data;
}

static void write_test(const Reduction *reduction, const char *folder) {
    Arena *arena = reduction->arena;
    Ending sound =
        process_run(arena, (Script){.text = SOUNDNESS_CHECK, .folder = folder, .timeout = STEP_SECONDS});
    const char *script = arena_format(arena, "#!/bin/sh\n%s\nexec %s reduce %s %s --check " CASE_NAME "\n",
                                      ending_is_success(&sound) ? SOUNDNESS_CHECK " || exit" : "",
                                      shell_word(arena, path_absolute(arena, OWN_EXECUTABLE)),
                                      shell_word(arena, path_absolute(arena, reduction->run->folder)),
                                      shell_word(arena, reduction->row->id));
    file_write(path_join(arena, folder, "test.sh"), script, strlen(script));
}

static const char *shrink(const Reduction *reduction, const char *text, int jobs, int seconds) {
    Arena *arena = reduction->arena;
    const char *folder = scratch_path(arena, "reducing"), *path = path_join(arena, folder, CASE_NAME);
    folder_make(folder);
    file_write(path, text, strlen(text));
    write_test(reduction, folder);
    const char *command = arena_format(
        arena, "chmod +x test.sh && exec cvise --tidy --skip-key-off --n %d ./test.sh " CASE_NAME, jobs);
    Ending ending = process_run(arena, (Script){.text = command, .folder = folder, .timeout = seconds});
    if (ending.fault && !strcmp(ending.fault, "timed out"))
        note("C-Vise was stopped after %d seconds, so this may not be the smallest case", seconds);
    else if (!ending_is_success(&ending))
        fail("C-Vise failed: %s; it is Debian's package cvise", ending_complaint(arena, &ending));
    return file_read(arena, path, MAX_SOURCE_BYTES).data;
}

/* ---- A case for t/passes ---- */

static void print_settings(const Reduction *reduction, const Target *target) {
    printf("=== %s (%s)\nemit c\n", reduction->function, standing(reduction->run, reduction->row));
    Target ablated = *target;
    EACH (index, reduction->options.disabled)
        lb_behaviour_set(&ablated.behaviours, reduction->options.disabled.items[index], false);
    Names holding = target_behaviours(reduction->arena, &ablated);
    for (int first = 0; first < holding.count; first += BEHAVIOURS_PER_LINE) {
        Names line = {holding.items + first, MIN(BEHAVIOURS_PER_LINE, holding.count - first), 0};
        printf("behaviour %s\n", names_join(reduction->arena, line, " "));
    }
    EACH (index, reduction->options.disabled)
        if (!lb_behaviour_holds(&target->behaviours, reduction->options.disabled.items[index]))
            printf("disable %s\n", reduction->options.disabled.items[index]);
}

/* The case holds what the lifter does today, for its author to correct. */
static void print_case(const Reduction *reduction, Target *target, const char *path) {
    Arena *arena = reduction->arena;
    Units units = references_build(arena, (Names){&path, 1, 1}, target,
                                   (ReferenceOptions){.jobs = 1, .timeout = STEP_SECONDS});
    const Project *project = project_new(arena, "case", units, NULL);
    Plan plan = {.options = reduction->options};
    plan.options.mode = MODE_LIFT;
    plan.options.verification = VERIFY_NONE;
    Job job = job_new(arena, project_resolve(project, units.items, reduction->function));
    Workshop workshop = workshop_open(&plan);
    Attempt *attempt = attempt_start(&workshop, &job);
    const char *input = attempt->search ? lb_search_dump(attempt->search, "ssa") : NULL;
    if (input) {
        print_settings(reduction, target);
        printf("--- input\n%s", input);
        if (attempt->result.source)
            printf("--- expect\n%s", attempt->result.source);
        else
            printf("--- declined\n%s\n", attempt->result.row.reason);
    } else {
        note("the function never becomes IR, so there is no case for t/passes");
    }
    attempt_free(attempt);
    workshop_close(&workshop);
}

static int run_reduce(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *out = option_text(arguments, "out", NULL), *checked = option_text(arguments, "check", NULL);
    if (!out == !checked)
        fail("reduce needs either --out FILE or --check FILE");
    Reduction reduction = reduction_open(arguments);
    const char *wanted = standing(reduction.run, reduction.row);
    if (checked)
        return strcmp(standing_of_text(&reduction, file_read(arena, checked, MAX_SOURCE_BYTES).data), wanted)
                   ? EXIT_NO
                   : EXIT_FINE;
    if (path_exists(out) && !option_given(arguments, "force"))
        fail("%s is there already; give --force to replace it", out);
    if (!is_folder(path_parent(arena, out)))
        fail("--out: there is no folder %s", path_parent(arena, out));
    const char *path = source_path(&reduction);
    Target *target = target_load(arena, reduction.options.targets.items[0]);
    target_require(arena, target);
    const char *text = preprocessed(arena, target, path), *alone = standing_of_text(&reduction, text);
    if (strcmp(alone, wanted) != 0)
        fail("%s is '%s' in %s, but '%s' when its file is run alone now", reduction.row->id, wanted,
             reduction.run->folder, alone);
    const char *small = shrink(
        &reduction, text, (int)option_number(arguments, "jobs", run_options_default(arena).jobs, 1, MAX_JOBS),
        (int)option_number(arguments, "seconds", DEFAULT_SECONDS, 1, MAX_TIMEOUT));
    if (strcmp(standing_of_text(&reduction, small), wanted) != 0)
        fail("what C-Vise left is no longer '%s'", wanted);
    file_write(out, small, strlen(small));
    note("%s has %zu bytes of %zu, and is still '%s'", out, strlen(small), strlen(text), wanted);
    if (!strstr(wanted, "died of"))
        print_case(&reduction, target, scratch_write(arena, CASE_NAME, small));
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "out", "FILE", "where to write the reduced C"},
    {.name = "force", NULL, "replace that file"},
    {.name = "check", "FILE", "reduce nothing; exit 0 if this C has the row's outcome and class"},
    {.name = "jobs", "N", "tests at a time (default: one a processor)", .letter = 'j'},
    {.name = "seconds", "N", "stop after so long, and keep the smallest so far (default: 1800)"},
    {0},
};

const Command reduce_command = {
    .name = "reduce",
    .operands = "RUN ROW",
    .summary = "shrink a row's C while its outcome and class stay the same",
    .details = "The row must come from a corpus of C files, and C-Vise must be installed. Standard output is "
               "a case for t/passes.",
    .example = "liftbench reduce reports/latest synthetic:SignOf:agbcc --out small.c >small.ir",
    .options = options,
    .run = run_reduce,
};
