/* liftbench verify */
#include "verify/verify.h"
#include "cli/command.h"
#include "compile/compile.h"
#include "corpus/input.h"
#include "corpus/maps.h"
#include "util/message.h"

/* The reference's object stands for the project, so its other functions are the callers and callees. */
static const Project *open_project(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *path = arguments->operands.items[0], *target = option_text(arguments, "target", NULL);
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.name = path,
                   .target = target ? target_load(arena, target) : NEW(arena, Target),
                   .object = object_open_named(arena, path, file_map(path))};
    return project_new(arena, "verify", (Units){unit, 1, 1},
                       map_read_files(arena, option_values(arguments, "map")));
}

static int run_verify(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *const *operands = arguments->operands.items;
    const char *only = arguments->operands.count > 2 ? operands[2] : NULL;
    const Project *project = open_project(arguments);
    const LbObject *candidates = object_open_named(arena, operands[1], file_map(operands[1]));
    Verifier *verifier = verifier_new();
    int compared = 0, same = 0;
    EACH (i, project->routines) {
        const Routine *routine = &project->routines.items[i];
        const char *name = routine->symbol.name;
        int theirs = only && strcmp(name, only) != 0 ? -1 : object_find_function(candidates, name);
        if (theirs < 0)
            continue;
        Reference reference = {
            function_load_named(arena, name, routine->unit->object, routine->index), routine, {project->map}};
        Verdict verdict = verify_candidate(verifier, &reference,
                                           function_load_named(arena, name, candidates, (size_t)theirs));
        printf("%s: %s%s%s\n", routine->c_name, verdict_words[verdict.kind], *verdict.reason ? ": " : "",
               verdict.reason);
        compared++;
        same += verdict.kind == VERDICT_SAME;
    }
    verifier_free(verifier);
    if (!compared)
        fail("%s and %s have no function%s%s in common", operands[0], operands[1], only ? " " : "",
             only ? only : "");
    return same == compared ? EXIT_FINE : EXIT_NO;
}

static const Option options[] = {
    {.name = "target",
     .value = "NAME|FILE",
     .help = "the compiler that built both, which decides how calls are read"},
    {"map", "ELF", "take prototypes from this file's DWARF", .repeats = true},
    {0},
};

const Command verify_command = {
    .name = "verify",
    .operands = "REFERENCE.o CANDIDATE.o [SYMBOL]",
    .summary = "run two versions of a function and compare what they do",
    .details = "With no symbol it takes every function that both objects define. It exits 0 only if each is "
               "the same.",
    .example = "liftbench verify build/player.o attempt.o UpdatePlayer",
    .options = options,
    .run = run_verify,
};
