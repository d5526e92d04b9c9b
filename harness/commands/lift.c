/* liftbench lift */
#include "cli/context_options.h"
#include "corpus/assembly.h"
#include "corpus/input.h"
#include "corpus/maps.h"
#include "corpus/references.h"
#include "run/workshop.h"
#include "target/decomp.h"
#include "util/message.h"
#include "view/alignment.h"

#include <elf.h>

/* With nothing to go on but an ISA, which may be NULL, only a single candidate is no guess. */
static Target *only_available_target(Arena *arena, const char *path, const LbIsa *isa) {
    Targets bundled = targets_bundled(arena);
    Names names = {0};
    EACH (index, bundled) {
        Target *target = bundled.items[index];
        if (target->is_default && (!isa || target->isa == isa) && !target_missing(arena, target))
            PUSH(arena, names, target->name);
    }
    if (names.count != 1)
        fail("no decomp.yaml is above %s, so say what built it with --target%s%s", path,
             names.count ? ": " : "", names_join(arena, names, ", "));
    note("using the target %s", names.items[0]);
    return targets_find(bundled, names.items[0]);
}

static Target *choose_target(const Arguments *arguments, const char *path, const LbObject *object) {
    Arena *arena = arguments->arena;
    const char *name = option_text(arguments, "target", NULL),
               *config = option_text(arguments, "config", NULL);
    Target *named = name ? target_load(arena, name) : NULL;
    if (!named && !config) {
        config = decomp_find(arena, path);
        if (!config)
            return only_available_target(arena, path, object ? lb_object_isa(object) : NULL);
        note("using %s", config);
    }
    return config ? decomp_target(arena, config, named) : named;
}

static Unit *open_unit(const Arguments *arguments, const RunOptions *options) {
    Arena *arena = arguments->arena;
    const char *path = arguments->operands.items[0];
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.name = path_name(arena, path), .bytes = file_map(path)};
    if (unit->bytes.size >= SELFMAG && !memcmp(unit->bytes.data, ELFMAG, SELFMAG))
        unit->object = object_open_named(arena, path, unit->bytes);
    unit->target = choose_target(arguments, path, unit->object);
    bool is_source = !unit->object && ends_with(path, ".c");
    if ((options->mode != MODE_LIFT || is_source) && target_missing(arena, unit->target))
        fail("the target %s is not available: %s", unit->target->name, unit->target->toolchain.missing);
    if (is_source) {
        const char *source = path_absolute(arena, path);
        return references_build(arena, (Names){&source, 1, 1}, unit->target,
                                (ReferenceOptions){NULL, 1, options->timeout})
            .items;
    }
    if (!unit->object) {
        unit->bytes =
            assemble_file(arena, unit->target, path, option_text(arguments, "name", NULL), options->timeout);
        unit->object = object_open_named(arena, path, unit->bytes);
    }
    if (lb_object_isa(unit->object) != unit->target->isa)
        fail("%s is %s, and the target %s is %s", path, lb_isa_name(lb_object_isa(unit->object)),
             unit->target->name, lb_isa_name(unit->target->isa));
    return unit;
}

static const Routine *find_routine(const Arguments *arguments, Unit *unit) {
    Arena *arena = arguments->arena;
    size_t wanted = object_require_function(arena, arguments->operands.items[0], unit->object,
                                            option_text(arguments, "name", NULL));
    const LbMap *map = map_read_files(arena, option_values(arguments, "map"));
    if (map && option_given(arguments, "context"))
        fail("--map and --context cannot be given together");
    unit->context = context_option_read(arguments, unit->target, NULL);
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
    const LbEntry *passes;
    Names stages = names_split(arena, "ssa why", " ");
    for (size_t index = 0, count = lb_catalogue(arena, LB_PASSES, &passes); index < count; index++)
        PUSH(arena, stages, passes[index].name);
    if (names_find(stages, stage) < 0)
        fail("--dump: there is no stage '%s'%s", stage, suggestion(arena, stage, stages));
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
        alignment_print(arguments->arena, result->aligned, result->aligned_count);
    if (row_is_scored(row))
        note("%s %s after %u candidate%s%s%s", outcome_names[row->outcome],
             row_standing(arguments->arena, row), row->candidates, plural(row->candidates),
             row->variations && row->variations[0] ? ", with " : "", row->variations ? row->variations : "");
    else
        note("%s: %s", outcome_names[row->outcome], row->reason ? row->reason : "nothing was compiled");
    if (row->verified != VERIFIED_NOT_ASKED)
        note("verified: %s%s%s", verified_names[row->verified], row->verify_reason[0] ? ": " : "",
             row->verify_reason);
}

static RunOptions read_options(const Arguments *arguments) {
    RunOptions options = run_options_default(arguments->arena);
    options.mode = (Mode)option_choice(arguments, "mode", MODE_RANKED);
    options.budget = (uint32_t)option_number(arguments, "budget", options.budget, 1, MAX_BUDGET);
    options.timeout = (int)option_number(arguments, "timeout", options.timeout, 1, MAX_TIMEOUT);
    options.verification = option_given(arguments, "verify") ? VERIFY_WINNERS : VERIFY_NONE;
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
    for (attempt_advance(&workshop, attempt); attempt->stage != ATTEMPT_OVER;
         attempt_advance(&workshop, attempt)) {
        workshop_compile(&workshop, &attempt, 1);
        workshop_end_round(&workshop);
    }
    print_attempt(arguments, attempt);
    Outcome outcome = attempt->result.row.outcome;
    attempt_free(attempt);
    workshop_close(&workshop);
    stop_if_asked();
    return outcome == OUTCOME_MATCH ? EXIT_FINE : outcome == OUTCOME_FAILED ? EXIT_TROUBLE : EXIT_NO;
}

static const Option options[] = {
    {.name = "name", "SYMBOL", "the function", .required = true},
    {.name = "target", "NAME|FILE", "the target (default: from the nearest decomp.yaml)"},
    {.name = "config", "FILE", "a decomp.yaml, whose compiler command is used"},
    CONTEXT_OPTIONS,
    {.name = "map",
     "ELF",
     "a file whose DWARF declares the project's globals and functions",
     .repeats = true},
    {.name = "mode", MODE_CHOICES, "compile nothing, score the primary, or search (the default)"},
    {.name = "budget", "N", "the most candidates to try (default: by the size and the progress)"},
    {.name = "choices", "TEXT", "rebuild the candidate with these variations, and search no further"},
    {.name = "disable", "NAME", "switch off a pass, gate, variation or behaviour", .repeats = true},
    {.name = "timeout", "N", "seconds for one compiler run (default: 60)"},
    {.name = "verify", NULL, "run the C against the reference in an emulator"},
    {.name = "dump", "STAGE", "print the IR after ssa or after a pass, in place of the C"},
    {.name = "why", NULL, "say why each declaration is there"},
    {.name = "diff", NULL, "also print the aligned instructions"},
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
