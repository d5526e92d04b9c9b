/* liftbench verify */
#include "verify/verify.h"
#include "cli/command.h"
#include "target/target.h"
#include "util/files.h"
#include "util/message.h"

static const size_t object_limit = (size_t)1 << 30;

static const LbObject *open_object(Arena *arena, const char *path) {
    Bytes bytes = file_read(arena, path, object_limit);
    const char *error;
    const LbObject *object = lb_object_open(arena, bytes.data, bytes.size, &error);
    if (!object)
        fail("%s: %s", path, error);
    return object;
}

static const LbMap *read_map(Arena *arena, Names paths) {
    LbMap *map = paths.count ? lb_map_new(arena) : NULL;
    EACH (i, paths) {
        Bytes bytes = file_read(arena, paths.items[i], object_limit);
        const char *error;
        if (!lb_map_read_dwarf(map, bytes.data, bytes.size, &error))
            fail("%s: %s", paths.items[i], error);
    }
    return map;
}

/* NULL if the object lacks it. */
static const LbFunction *load_named(Arena *arena, const LbObject *object, const char *name) {
    const LbFunctionSymbol *symbols;
    size_t count = lb_object_functions(object, &symbols);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(symbols[i].name, name) != 0)
            continue;
        const char *error;
        const LbFunction *function = lb_function_load(arena, object, i, NULL, &error);
        if (!function)
            fail("%s: %s", name, error);
        return function;
    }
    return NULL;
}

static VerdictKind verify_pair(Verifier *verifier, const LbRequest *request, const LbFunction *candidate) {
    const char *reason;
    LbSearch *search = lb_search_start(request);
    bool is_lifted = lb_search_status(search, &reason) == LB_LIFTED;
    Verdict verdict = verify_candidate(verifier, request, is_lifted ? search : NULL, "", candidate);
    lb_search_free(search);
    printf("%s: %s%s%s\n", lb_function_c_name(request->function), verdict.word, *verdict.reason ? ": " : "",
           verdict.reason);
    return verdict.kind;
}

static int run_verify(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *const *operands = arguments->operands.items;
    const char *only = arguments->operands.count > 2 ? operands[2] : NULL;
    const LbObject *reference = open_object(arena, operands[0]), *candidate = open_object(arena, operands[1]);
    LbRequest request = {.map = read_map(arena, option_values(arguments, "map")), .budget = 1};
    if (option_given(arguments, "target"))
        request.behaviours = target_load(arena, option_text(arguments, "target", NULL))->behaviours;
    Verifier *verifier = verifier_new();
    const LbFunctionSymbol *symbols;
    size_t count = lb_object_functions(reference, &symbols), compared = 0, same = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = symbols[i].name;
        const LbFunction *theirs =
            only && strcmp(name, only) != 0 ? NULL : load_named(arena, candidate, name);
        if (!theirs)
            continue;
        request.function = load_named(arena, reference, name);
        compared++;
        same += verify_pair(verifier, &request, theirs) == VERDICT_SAME;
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
