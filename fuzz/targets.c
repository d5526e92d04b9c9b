/* The core's readers and lifters as fuzz targets. */
#include "targets.h"

#include "ir/ir.h"

enum { FUNCTIONS_TRIED = 8, CANDIDATES_TRIED = 6 };

const char *fuzz_elf(Arena *arena, const uint8_t *bytes, size_t size) {
    const char *error;
    const LbObject *object = lb_object_open(arena, bytes, size, &error);
    const LbFunctionSymbol *symbols;
    size_t count = object ? lb_object_functions(object, &symbols) : 0;
    const LbFunction *previous = NULL;
    for (size_t i = 0; i < MIN(count, FUNCTIONS_TRIED); i++) {
        const LbFunction *function = lb_function_load(arena, object, i, NULL, &error);
        if (!function)
            continue;
        uint8_t digest[16];
        const LbAlignedRow *rows;
        lb_function_digest(function, digest);
        lb_function_assembly(arena, function);
        lb_align(arena, function, previous ? previous : function, &rows);
        if (lb_score(function, function).score)
            return "a function does not match itself";
        previous = function;
    }
    return NULL;
}

const char *fuzz_dwarf(Arena *arena, const uint8_t *bytes, size_t size) {
    const char *error = NULL;
    LbMap *map = lb_map_new(arena);
    /* The second reading meets every name again. */
    for (int i = 0; i < 2; i++)
        if (!lb_map_read_dwarf(map, bytes, size, &error) && !error)
            return "a refusal has no reason";
    return NULL;
}

const LbFunction *fuzz_first_function(Arena *arena, const uint8_t *bytes, size_t size) {
    const char *error;
    const LbObject *object = lb_object_open(arena, bytes, size, &error);
    const LbFunctionSymbol *symbols;
    if (!object || !lb_object_functions(object, &symbols))
        return NULL;
    return lb_function_load(arena, object, 0, NULL, &error);
}

/* No compiler takes part, so each candidate is told that it is a little better than the last. */
static void try_candidates(Arena *arena, LbSearch *search) {
    const LbCandidate *candidates;
    uint32_t score = 1000;
    for (size_t count; (count = lb_search_propose(search, &candidates));) {
        LbScore *scores = NEW_ARRAY(arena, LbScore, count);
        for (size_t i = 0; i < count; i++, score--) {
            scores[i] = (LbScore){.compiled = true, .score = score, .max = 1000, .distance = score};
            scores[i].difference_count = 1;
            scores[i].differences[0] =
                (LbDifference){score, 0, (uint8_t)(score % (LB_DIFFERENT_EXTRA + 1)), (uint8_t)score};
        }
        lb_search_accept(search, scores);
    }
}

const char *fuzz_lifter(Arena *arena, const uint8_t *bytes, size_t size) {
    const LbFunction *function = fuzz_first_function(arena, bytes, size);
    if (!function)
        return NULL;
    LbSignature signature;
    lb_infer_signature(&(LbRequest){.function = function}, &signature);
    LbRequest request = {.function = function, .budget = CANDIDATES_TRIED, .check_ir = true};
    /* Mutation seldom changes the size, so each seed keeps to one set of behaviours. */
    memset(&request.behaviours, (size & 4) != 0, sizeof request.behaviours);
    LbSearch *search = lb_search_start(&request);
    const char *reason;
    if (lb_search_status(search, &reason) == LB_LIFTED)
        try_candidates(arena, search);
    bool is_broken = lb_search_status(search, &reason) == LB_BROKEN || lb_search_bugs(search, &reason);
    const char *fault = is_broken ? arena_string(arena, reason) : NULL;
    lb_search_free(search);
    return fault;
}

static const Function *sound_ir(Arena *arena, const char *text) {
    const char *error;
    Function *function = ir_parse(arena, text, &error);
    if (function)
        ir_analyse(function);
    return function && !ir_verify(function) ? function : NULL;
}

const char *fuzz_ir(Arena *arena, const uint8_t *bytes, size_t size) {
    Text text = {.arena = arena};
    text_append(&text, (const char *)bytes, size);
    const Function *function = sound_ir(arena, text_string(&text));
    if (!function)
        return NULL;
    const char *printed = ir_print(function);
    const Function *again = sound_ir(arena, printed);
    return again && strcmp(ir_print(again), printed) == 0 ? NULL : "printed IR does not read back the same";
}
