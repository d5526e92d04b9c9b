/* liftbench score */
#include "cli/command.h"
#include "corpus/input.h"
#include "util/digest.h"
#include "util/message.h"
#include "view/alignment.h"

static const LbFunction *load(Arena *arena, const char *path, const char *symbol, const LbIsa **isa) {
    const LbObject *object = object_open_named(arena, path, file_map(path));
    const char *error;
    const LbFunction *function =
        lb_function_load(arena, object, object_require_function(arena, path, object, symbol), NULL, &error);
    if (!function)
        fail("%s: %s: %s", path, symbol, error);
    *isa = lb_object_isa(object);
    return function;
}

static int run_score(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *const *operands = arguments->operands.items;
    const LbIsa *reference_isa, *candidate_isa;
    const LbFunction *reference = load(arena, operands[0], operands[2], &reference_isa);
    const LbFunction *candidate = load(arena, operands[1], operands[2], &candidate_isa);
    if (reference_isa != candidate_isa)
        fail("%s is %s, and %s is %s", operands[0], lb_isa_name(reference_isa), operands[1],
             lb_isa_name(candidate_isa));
    LbScore score = lb_score(reference, candidate);
    printf("%u/%u\n", score.score, score.max);
    const LbAlignedRow *rows;
    size_t count = lb_align(arena, reference, candidate, &rows);
    alignment_print(arena, rows, count);
    return score.score ? EXIT_NO : EXIT_FINE;
}

const Command score_command = {
    .name = "score",
    .operands = "REFERENCE.o CANDIDATE.o SYMBOL",
    .summary = "compare one function in two objects",
    .details = "The first line is SCORE/MAX, and the aligned instructions follow. The exit status is 0 only "
               "for a match.",
    .example = "liftbench score expected/player.o build/player.o UpdatePlayer",
    .run = run_score,
};
