/* liftbench lift */
#include "cli/assumptions.h"
#include "cli/context_options.h"
#include "cli/input_options.h"
#include "corpus/input.h"
#include "corpus/maps.h"
#include "corpus/references.h"
#include "run/crew.h"
#include "run/detect.h"
#include "util/message.h"
#include "view/alignment.h"
#include "view/result_json.h"

#include <signal.h>

/* Where the platform has several compilers, the file's own functions choose among them. */
static void choose_among(Arena *arena, Unit *unit, Targets targets, RunOptions options) {
    const Evidence *evidence = detect_targets(arena, (Units){unit, 1, 1}, targets, false, options);
    note("using the target %s, which matches %d of %d function%s tried", unit->target->name,
         evidence->matched, evidence->tried, plural(evidence->tried));
}

static Unit *open_unit(const Arguments *arguments, const RunOptions *options) {
    Arena *arena = arguments->arena;
    const char *path = arguments->operands.items[0];
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.name = path_name(arena, path), .object = object_open_if_elf(arena, path)};
    Targets targets = target_options_read(arguments, path, unit->object ? lb_object_isa(unit->object) : NULL);
    unit->target = targets.items[0];
    bool is_source = !unit->object && ends_with(path, ".c");
    if (options->mode != MODE_LIFT || is_source)
        target_require(arena, unit->target);
    if (is_source) {
        const char *source = path_absolute(arena, path);
        return references_build(arena, (Names){&source, 1, 1}, unit->target,
                                (ReferenceOptions){NULL, 1, options->timeout})
            .items;
    }
    unit->bytes = unit->object ? file_map(path)
                               : assemble_named(arena, unit->target, path,
                                                option_text(arguments, "name", NULL), options->timeout);
    unit->object = unit->object ? unit->object : object_open_named(arena, path, unit->bytes);
    if (lb_object_isa(unit->object) != unit->target->isa)
        fail("%s is %s, and the target %s is %s", path, lb_isa_name(lb_object_isa(unit->object)),
             unit->target->name, lb_isa_name(unit->target->isa));
    if (targets.count > 1 && options->mode != MODE_LIFT)
        choose_among(arena, unit, targets, *options);
    return unit;
}

static const Routine *find_routine(const Arguments *arguments, Unit *unit) {
    Arena *arena = arguments->arena;
    size_t wanted = object_require_function(arena, arguments->operands.items[0], unit->object,
                                            option_text(arguments, "name", NULL));
    const LbMap *map = map_read_files(arena, option_values(arguments, "map"));
    if (map && (option_given(arguments, "context") || assumptions_read(arguments)))
        fail("--map cannot be given with --context, --type or --proto");
    unit->context = context_option_read(arguments, unit->target, assumptions_read(arguments));
    const Routine *routine = project_new(arena, "lift", (Units){unit, 1, 1}, map)->routines.items;
    while (routine->index != wanted)
        routine++;
    return routine;
}

static void print_dump(Arena *arena, const Attempt *attempt, const char *stage) {
    const char *text = attempt->search ? lb_search_dump(attempt->search, stage) : NULL;
    if (text) {
        fputs(text, stdout);
        return;
    }
    Names stages = names_split(arena, "ssa why", " ");
    names_intern_all(arena, &stages, catalogue_names(arena, LB_PASSES));
    names_require(arena, stages, stage, "--dump: there is no stage");
    note("the stage %s was not reached", stage);
}

/* As a comment, so that the output still compiles. */
static void print_reasons(Arena *arena, LbSearch *search) {
    const char *text = lb_search_dump(search, "why");
    Names lines = names_split(arena, text ? text : "", "\n");
    puts(lines.count ? "\n/* Why each declaration is there:" : "\n/* The function needs no declarations.");
    EACH (index, lines)
        printf(" * %s\n", lines.items[index]);
    puts(" */");
}

static void print_attempt(const Arguments *arguments, const Attempt *attempt) {
    const Result *result = &attempt->result;
    const Row *row = &result->row;
    if (option_given(arguments, "dump"))
        print_dump(arguments->arena, attempt, option_text(arguments, "dump", NULL));
    else if (result->source)
        fputs(result->source, stdout);
    if (result->source && option_given(arguments, "why"))
        print_reasons(arguments->arena, attempt->search);
    if (result->aligned_count && option_given(arguments, "diff"))
        alignment_print(arguments->arena, result->aligned, result->aligned_count, result->source);
    if (row_is_scored(row))
        note("%s %s after %u candidate%s%s%s", outcome_names[row->outcome],
             row_standing(arguments->arena, row), row->candidates, plural(row->candidates),
             row->variations && row->variations[0] ? ", with " : "", row->variations ? row->variations : "");
    else
        note("%s: %s", outcome_names[row->outcome], row->reason ? row->reason : "nothing was compiled");
    if (row_was_refused(row))
        note("the best one differs: %s", row->verify_reason);
    if (row_is_scored(row) && row->reason)
        note("%s", row->reason);
    if (row->verified != VERIFIED_NOT_ASKED)
        note("verified: %s%s%s", verified_names[row->verified], row->verify_reason[0] ? ": " : "",
             row->verify_reason);
}

static RunOptions read_options(const Arguments *arguments) {
    if (json_is_chosen(arguments) && (option_given(arguments, "dump") || option_given(arguments, "why")))
        fail("--dump and --why print text, so they cannot go with --format json");
    RunOptions options = run_options_default(arguments->arena);
    options.mode = (Mode)option_choice(arguments, "mode", MODE_RANKED);
    options.budget = (uint32_t)option_number(arguments, "budget", options.budget, 1, MAX_BUDGET);
    options.jobs = (int)option_number(arguments, "jobs", options.jobs, 1, MAX_JOBS);
    options.timeout = (int)option_number(arguments, "timeout", options.timeout, 1, MAX_TIMEOUT);
    options_refuse_together(arguments, "no-verify", "verify");
    if (option_given(arguments, "no-verify"))
        options.verification = VERIFY_NONE;
    if (option_given(arguments, "choices") && options.mode == MODE_RANKED)
        options.mode = MODE_PRIMARY;
    options.disabled = option_values(arguments, "disable");
    run_options_check_disabled(arguments->arena, &options);
    return options;
}

static int run_lift(const Arguments *arguments) {
    Plan plan = {.options = read_options(arguments)};
    Job job = job_new(arguments->arena, find_routine(arguments, open_unit(arguments, &plan.options)));
    job.choices = option_text(arguments, "choices", NULL);
    Workshop workshop = workshop_open(&plan);
    Attempt *attempt = attempt_start(&workshop, &job);
    if (attempt->search && lb_search_lost_choices(attempt->search))
        fail("--choices: %s", lb_search_lost_choices(attempt->search));
    int signal = crew_finish(&workshop, attempt, plan.options.jobs);
    if (json_is_chosen(arguments))
        json_print(result_json(arguments->arena, &attempt->result));
    else
        print_attempt(arguments, attempt);
    assumptions_check_used(arguments, attempt->result.source);
    Outcome outcome = attempt->result.row.outcome;
    attempt_free(attempt);
    workshop_close(&workshop);
    if (signal) {
        note("stopped early; that is the best so far");
        (void)raise(signal);
    }
    stop_if_asked();
    return outcome == OUTCOME_MATCH ? EXIT_FINE : outcome == OUTCOME_FAILED ? EXIT_TROUBLE : EXIT_NO;
}

static const Option options[] = {
    {.name = "name", "SYMBOL", "the function", .required = true},
    TARGET_OPTIONS,
    CONTEXT_OPTIONS,
    ASSUMPTION_OPTIONS,
    MAP_OPTION,
    {.name = "mode", MODE_CHOICES, "compile nothing, score the primary, or search (the default)"},
    {.name = "budget", "N", "the most candidates to try (default: by the size and the progress)"},
    {.name = "jobs", "N", "compilers to run at once (default: one a processor)", .letter = 'j'},
    {.name = "choices", "TEXT", "rebuild the candidate with these variations, and search no further"},
    {.name = "disable", "NAME", "switch off a pass, gate, variation or behaviour", .repeats = true},
    {.name = "timeout", "N", "seconds for one compiler run (default: 60)"},
    {.name = "no-verify", NULL, "do not run the C against the reference in an emulator"},
    {.name = "verify", NULL, "do run it (the default)"},
    {.name = "dump", "STAGE", "print the IR after ssa or after a pass, in place of the C"},
    {.name = "why", NULL, "say why each declaration is there"},
    {.name = "diff", NULL, "also print the aligned instructions"},
    JSON_OPTION,
    {0},
};

const Command lift_command = {
    .name = "lift",
    .operands = "FILE",
    .summary = "print the best C for one function",
    .details =
        "FILE is an ELF object, GNU assembly, or C to compile first. The exit status is 0 only for a match.",
    .example = "liftbench lift asm/player.s --name UpdatePlayer --target agbcc",
    .options = options,
    .run = run_lift,
};
