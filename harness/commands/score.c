/* liftbench score */
#include "analysis/difference.h"
#include "cli/context_options.h"
#include "cli/input_options.h"
#include "compile/lines.h"
#include "compile/source.h"
#include "context/paste.h"
#include "corpus/input.h"
#include "project/tree.h"
#include "util/message.h"
#include "view/alignment.h"
#include "view/result_json.h"

enum { SECONDS = 600, MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    const char *symbol;
    Target *target; /* NULL where both sides are objects */
    Context *context;
} Scoring;

typedef struct {
    const char *path;
    const LbObject *object;
    Build build; /* has text only if the side is C */
} Side;

static Build compile_side(const Scoring *scoring, const Target *target, const char *path) {
    Arena *arena = scoring->arena;
    Compiler compiler = {.arena = arena, .target = target, .timeout = SECONDS};
    Build build = {.text = file_read(arena, path, MAX_SOURCE_BYTES).data, .c_name = scoring->symbol};
    if (scoring->context) {
        compile_in_context(&compiler, scoring->context, &build);
        build.reason = build.reason ? text_replace(arena, build.reason, "\\Q" PASTED_NAME "\\E", path) : NULL;
    } else {
        compile_source(&compiler, (SourceFile){path, context_option_source(scoring->arguments).options, NULL},
                       &build);
    }
    if (build.status == BUILD_FAULT)
        fail("cannot compile %s: %s", path, build.reason);
    return build;
}

/* Leaves C that the compiler refuses without a function. */
static void load_side(const Scoring *scoring, Side *side) {
    Arena *arena = scoring->arena;
    if (!side->object && is_c_file(side->path)) {
        side->build = compile_side(scoring, scoring->target, side->path);
        if (side->build.status != BUILD_DONE)
            return;
    } else if (!side->object) {
        side->build.object = assemble_named(arena, scoring->target, side->path, scoring->symbol, SECONDS);
    }
    side->object = side->object ? side->object : object_open_named(arena, side->path, side->build.object);
    size_t index = object_require_function(arena, side->path, side->object, scoring->symbol);
    const char *name = arena_format(arena, "%s: %s", side->path, scoring->symbol);
    side->build.function = function_load_named(arena, name, side->object, index);
}

static void choose_target(Scoring *scoring, const Side sides[2]) {
    const Side *object = &sides[!sides[0].object], *text = &sides[sides[0].object != NULL];
    Targets targets = target_options_read(scoring->arguments, text->path,
                                          object->object ? lb_object_isa(object->object) : NULL);
    scoring->target = targets.items[0];
    if (!is_c_file(sides[0].path) && !is_c_file(sides[1].path))
        return;
    if (targets.count > 1)
        fail("this platform has several compilers, such as %s and %s; give --target, or set "
             "tools.liftbench.target",
             targets.items[0]->name, targets.items[1]->name);
    target_require(scoring->arena, scoring->target);
    if (option_given(scoring->arguments, "context"))
        scoring->context = context_option_read(scoring->arguments, scoring->target, NULL);
}

/* Most compilers need -g for a line table, which is of use only if it leaves the code as it was. */
static void find_lines(const Scoring *scoring, const Side *side, LbAlignedRow *rows, size_t count) {
    Compiler compiler = {.arena = scoring->arena, .target = scoring->target, .timeout = SECONDS};
    const char *file = scoring->context ? PASTED_NAME : side->path;
    if (lines_find(&compiler, side->build.object, scoring->symbol, file, rows, count))
        return;
    Target debugging = *scoring->target;
    debugging.flags = arena_format(scoring->arena, "%s -g", debugging.flags);
    Build build = compile_side(scoring, &debugging, side->path);
    if (build.status == BUILD_DONE)
        build_load(scoring->arena, &build);
    if (build.function && !lb_score(side->build.function, build.function).score)
        lines_find(&compiler, build.object, scoring->symbol, file, rows, count);
}

static Result compare(const Scoring *scoring, const Side *reference, const Side *candidate) {
    const LbFunction *wanted = reference->build.function;
    Result result = {.source = candidate->build.text,
                     .row = {.symbol = scoring->symbol,
                             .target = scoring->target ? scoring->target->name : NULL,
                             .outcome = OUTCOME_NONCOMPILE,
                             .reason = candidate->build.reason,
                             .insns = lb_function_insns(wanted),
                             .bytes = lb_function_bytes(wanted),
                             .candidates = 1}};
    if (!candidate->build.function)
        return result;
    if (lb_object_isa(reference->object) != lb_object_isa(candidate->object))
        fail("%s is %s, and %s is %s", reference->path, lb_isa_name(lb_object_isa(reference->object)),
             candidate->path, lb_isa_name(lb_object_isa(candidate->object)));
    LbScore score = lb_score(wanted, candidate->build.function);
    result.row.outcome = score.score ? OUTCOME_NONMATCH : OUTCOME_MATCH;
    result.row.score = score.score;
    result.row.max_score = score.max;
    result.aligned_count = lb_align(scoring->arena, wanted, candidate->build.function, &result.aligned);
    LbAlignedRow *rows = arena_copy(scoring->arena, result.aligned, sizeof *rows * result.aligned_count);
    if (score.score && result.source)
        find_lines(scoring, candidate, rows, result.aligned_count);
    result.aligned = rows;
    return result;
}

static int run_score(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *const *operands = arguments->operands.items;
    Scoring scoring = {.arguments = arguments, .arena = arena, .symbol = operands[2]};
    Side sides[] = {{.path = operands[0], .object = object_open_if_elf(arena, operands[0])},
                    {.path = operands[1], .object = object_open_if_elf(arena, operands[1])}};
    if (!sides[0].object || !sides[1].object)
        choose_target(&scoring, sides);
    load_side(&scoring, &sides[0]);
    if (!sides[0].build.function)
        fail("cannot compile %s: %s", sides[0].path, sides[0].build.reason);
    load_side(&scoring, &sides[1]);
    Result result = compare(&scoring, &sides[0], &sides[1]);
    const char *difference = difference_of(arena, &result);
    if (json_is_chosen(arguments)) {
        json_print(result_json(arena, &result));
    } else if (row_is_scored(&result.row)) {
        printf("%s\n", row_standing(arena, &result.row));
        alignment_print(arena, result.aligned, result.aligned_count, result.source);
        if (difference)
            printf("\ndifference: %s\n", difference);
    }
    if (!row_is_scored(&result.row))
        fail("cannot compile %s: %s", sides[1].path, result.row.reason);
    return result.row.score ? EXIT_NO : EXIT_FINE;
}

static const Option options[] = {
    TARGET_OPTIONS,
    CONTEXT_OPTIONS,
    JSON_OPTION,
    {0},
};

const Command score_command = {
    .name = "score",
    .operands = "REFERENCE CANDIDATE SYMBOL",
    .summary = "compare one function in two files",
    .details = "Each file is an ELF object, GNU assembly or C. The first line is SCORE/MAX. The aligned "
               "instructions follow, with the candidate's line of C beside each difference. The exit status "
               "is 0 only for a match.",
    .example = "liftbench score asm/player.s draft.c UpdatePlayer --target agbcc --context include/player.h",
    .options = options,
    .run = run_score,
};
