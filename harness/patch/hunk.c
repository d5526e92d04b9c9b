/* A run's text was written for the context that the run had. So the function is lifted again for its very
 * place, starting from the choices that matched, and the run's own text has the last try. */
#include "patch/hunk.h"

#include "patch/numbers.h"
#include "patch/site.h"
#include "patch/style.h"
#include "run/alone.h"

enum { MOST_DRAFT_TYPES = 4 };

/* The C file must have been written. Hints are declarations, as `lift --type` makes them. */
static Lifted lift_with_hints(Trial *trial, const char *hints, bool has_own_includes) {
    Patcher *patcher = trial->patcher;
    Arena *arena = patcher->arena;
    const Baseline *c_file = trial->hunk.c_file;
    ContextSource source = trial_source(trial);
    source.assumptions = hints;
    const char *error = NULL;
    Context *context = context_read(arena, c_file->target, source, NULL, &error);
    if (!context)
        return (Lifted){.outcome = OUTCOME_FAILED, .reason = error};
    if (has_own_includes) {
        const char *text =
            span_text(arena, context->declarations.data, (TextSpan){0, context->declarations.size});
        trial->markers = names_join(arena, text_find_all(arena, text, "(?m)^#line 1 .*"), "\n");
    }
    return lift_again(arena, patcher->options, trial->match->routine, c_file->target, context,
                      trial->match->row->variations);
}

static int count_in(const Trial *trial, const char *code, const char *pattern) {
    return text_find_all(trial->patcher->arena, code, pattern).count;
}

/* Whether it has fewer invented members, and reaches none through a cast instead. */
static bool is_better_typed(const Trial *trial, const char *code, const char *other) {
    return count_in(trial, code, "->field_") < count_in(trial, other, "->field_") &&
           count_in(trial, code, "\\*\\)") <= count_in(trial, other, "\\*\\)");
}

/* Where the code shows no one struct for a pointer, the stub's draft may. */
static const char *with_drafts_types(Trial *trial, const char *code) {
    Arena *arena = trial->patcher->arena;
    Names pointers = text_find_all(arena, code, "struct \\w+_Struct\\d+ \\*\\K(?!field_)\\w+"), types = {0};
    Names declared = text_find_all(arena, span_text(arena, trial->original, trial->hunk.site),
                                   "[{;(,]\\s*\\K(struct \\w+|[A-Z]\\w*)(?= ?\\* ?\\w+\\s*[=;,)])");
    EACH (index, declared)
        if (!strstr(code, arena_format(arena, "%s *", declared.items[index])))
            names_intern(arena, &types, declared.items[index]);
    const char *hints = "typedef int " HINT_PREFIX ";";
    for (int index = 0; pointers.count && index < MIN(types.count, MOST_DRAFT_TYPES); index++) {
        const char *more = arena_format(arena, "%s typedef %s *" HINT_PREFIX "%s;", hints, types.items[index],
                                        pointers.items[0]);
        Lifted lifted = lift_with_hints(trial, more, false);
        if (lifted.outcome != OUTCOME_MATCH || !is_better_typed(trial, lifted.source, code))
            continue;
        code = lifted.source;
        hints = more;
        REMOVE_AT(pointers, 0);
    }
    return code;
}

/* The C for the site, if it matches. Sets *best to whatever was lifted. */
static const char *lift_for_site(Trial *trial, Names includes, const char **best) {
    Arena *arena = trial->patcher->arena;
    /* A context takes a function where its stub is. */
    const char *stub =
        arena_format(arena, "__asm__(\".include \\\"asm/%s.s\\\"\");\n", trial->match->routine->c_name);
    trial_write(trial, trial->hunk.assembly ? stub : NULL, includes);
    Lifted lifted = lift_with_hints(trial, NULL, !includes.count);
    *best = lifted.source ? lifted.source : *best;
    if (lifted.source && lifted.outcome == OUTCOME_MATCH)
        return *best = with_drafts_types(trial, lifted.source);
    trial_refuse(trial, arena_format(arena, "it does not match under the declarations of %s%s%s",
                                     trial->hunk.c_file->source, lifted.reason ? ": " : "",
                                     lifted.reason ? lifted.reason : ""));
    return NULL;
}

/* With the project's names for numbers and its way of testing bits if that builds the same, else as it is. */
static bool passes_polished(Trial *trial, const char *code, Names includes) {
    Trial polished = *trial;
    Names more = includes;
    const char *better = with_bare_bit_tests(trial->patcher->sandbox->original, trial->hunk.c_file->source,
                                             numbers_named(trial, code, &more));
    return (strcmp(better, code) != 0 && trial_passes(&polished, better, more)) ||
           trial_passes(trial, code, includes);
}

/* With the header that names the device registers too, if that names one of the code's. */
static bool try_with_registers(Trial *trial, const char *code, Names includes) {
    static const char raw_register[] = "\\((volatile [^()*]+|v[us]\\d+) \\*\\)0x";
    Patcher *patcher = trial->patcher;
    int raw = count_in(trial, code, raw_register);
    const char *header = raw ? headers_of_registers(patcher->headers, patcher->sandbox->original) : NULL;
    Names more = trial_including(trial, (Names){0}, (Names){&header, header != NULL, 1});
    if (!more.count || names_find(includes, header) >= 0)
        return false;
    PUSH_ALL(patcher->arena, more, includes);
    const char *named = lift_for_site(trial, more, &code);
    return named && count_in(trial, named, raw_register) < raw && passes_polished(trial, named, more);
}

/* One header that clashes with the file must not cost the code the others. */
static bool try_with_headers(Trial *trial, Names includes) {
    for (int left_out = -1; left_out < includes.count; left_out++) {
        Names some = {0};
        EACH (index, includes)
            if (index != left_out)
                PUSH(trial->patcher->arena, some, includes.items[index]);
        const char *code = some.count ? lift_for_site(trial, some, &(const char *){NULL}) : NULL;
        if (code && passes_polished(trial, code, some))
            return true;
    }
    return false;
}

static bool try_all(Trial *trial) {
    Patcher *patcher = trial->patcher;
    const char *best = trial->match->text, *plain = lift_for_site(trial, (Names){0}, &best);
    const char *plain_refusal = trial->refusal;
    /* These would make the code's own declarations needless. */
    Names includes = trial_including(
        trial, (Names){0}, headers_declaring(patcher->headers, outline_names(patcher->arena, best)));
    if (try_with_registers(trial, best, includes) || try_with_headers(trial, includes))
        return true;
    trial->refusal = plain_refusal;
    return (plain && passes_polished(trial, plain, (Names){0})) ||
           passes_polished(trial, trial->match->text, (Names){0});
}

static bool try_with_each_prototype(Trial *trial) {
    const char *projects_own = tree_text(trial->patcher->sandbox->original, trial->hunk.c_file->source);
    trial->guess = site_of_added_prototype(trial->patcher->arena, trial->original, projects_own,
                                           trial->match->routine->c_name);
    if (trial->guess.end && trial->guess.end <= trial->hunk.site.start && try_all(trial))
        return true;
    trial->guess = (TextSpan){0};
    return try_all(trial);
}

bool object_holds(Arena *arena, Bytes object, const Routine *routine) {
    const char *error;
    const LbFunction *reference = routine_load(arena, routine, &error);
    Build build = {.c_name = routine->symbol.name, .object = object};
    build_load(arena, &build);
    return reference && build.function && !lb_score(reference, build.function).score;
}

static bool cut_assembly(Trial *trial) {
    const Baseline *assembly = trial->hunk.assembly;
    const char *error = NULL;
    sandbox_write(trial->patcher->sandbox, assembly->source, trial->hunk.remainder);
    trial->remainder = builder_build(&trial->patcher->builder, assembly, &error);
    return trial->remainder.data ||
           trial_refuse(trial, arena_format(trial->patcher->arena, "%s does not build without it: %s",
                                            assembly->source, error));
}

const char *hunk_apply(Patcher *patcher, const Match *match, Hunk hunk) {
    Sandbox *sandbox = patcher->sandbox;
    Trial trial = {.patcher = patcher, .match = match, .hunk = hunk, .markers = ""};
    trial.original = tree_text(&sandbox->copy, hunk.c_file->source);
    trial.before =
        trial_image(&trial, hunk.c_file->object, hunk.assembly ? hunk.assembly->object : (Bytes){0});
    if (!object_holds(patcher->arena, (hunk.assembly ? hunk.assembly : hunk.c_file)->object, match->routine))
        return "the project does not build to the code that the run matched; import it again";
    const char *assembly = hunk.assembly ? tree_text(&sandbox->copy, hunk.assembly->source) : NULL;
    if ((!hunk.assembly || cut_assembly(&trial)) && try_with_each_prototype(&trial)) {
        if (hunk.assembly)
            hunk.assembly->object = trial.remainder;
        return NULL;
    }
    sandbox_write(sandbox, hunk.c_file->source, trial.original);
    if (hunk.assembly)
        sandbox_write(sandbox, hunk.assembly->source, assembly);
    return trial.refusal;
}
