#include "patch/numbers.h"

#include "patch/site.h"

enum { MOST_CLEARED_BITS = 2 };

/* Of the headers alone. A C file's own constants may be about something else than a function that moves in.
 */
static Constants constants_of(const Trial *trial, Names includes) {
    Patcher *patcher = trial->patcher;
    Arena *arena = patcher->arena;
    Outline outline = outline_read(arena, trial->original);
    Text own = {.arena = arena};
    EACH (index, outline.parts) {
        const Part *part = &outline.parts.items[index];
        if (!part->nesting && part_is_directive(&outline, part, "include"))
            text_format(&own, "%s\n", part_text(arena, &outline, part));
    }
    sandbox_write(patcher->sandbox, trial->hunk.c_file->source,
                  text_with_includes(arena, text_string(&own), includes));
    return context_constants(arena, trial->hunk.c_file->target, trial_source(trial));
}

/* Adds the names that it takes to those chosen. `flags &= 0xFEFF` is `flags &= ~FLAG`, on a narrow place. */
static const char *spelling_of(const Patcher *patcher, Operand number, Constants constants, Names *chosen) {
    Arena *arena = patcher->arena;
    unsigned long long others = number.value ^ (number.value > UINT8_MAX ? UINT16_MAX : UINT8_MAX);
    Names names = usage_choose(arena, patcher->usage, &number, constants);
    bool inverts =
        !names.count && number.clears_bits && others && __builtin_popcountll(others) <= MOST_CLEARED_BITS;
    number.value = others;
    names = inverts ? usage_choose(arena, patcher->usage, &number, constants) : names;
    PUSH_ALL(arena, *chosen, names);
    bool needs_parentheses = names.count > 1 && (inverts || !number.binds_loosely);
    return names.count ? arena_format(arena, needs_parentheses ? "%s(%s)" : "%s%s", inverts ? "~" : "",
                                      names_join(arena, names, " | "))
                       : NULL;
}

const char *numbers_named(const Trial *trial, const char *code, Names *includes) {
    const Patcher *patcher = trial->patcher;
    Arena *arena = patcher->arena;
    size_t start = trial->hunk.site.start;
    const char *text = arena_format(arena, "%.*s%s", (int)start, trial->original, code);
    Operands numbers = usage_numbers(arena, patcher->usage, trial->hunk.c_file->source, text, start);
    if (!numbers.count)
        return code;
    Names known = {0}, chosen = {0};
    EACH (index, numbers) {
        Names names = usage_names(arena, patcher->usage, &numbers.items[index]);
        PUSH_ALL(arena, known, names);
    }
    Constants constants =
        constants_of(trial, trial_including(trial, *includes, headers_declaring(patcher->headers, known)));
    Text named = {.arena = arena};
    EACH (index, numbers) {
        const Operand *number = &numbers.items[index];
        const char *spelling = spelling_of(patcher, *number, constants, &chosen);
        if (!spelling)
            continue;
        text_append(&named, text + start, number->span.start - start);
        text_add(&named, spelling);
        start = number->span.end;
    }
    text_add(&named, text + start);
    *includes = trial_including(trial, *includes, headers_declaring(patcher->headers, chosen));
    return text_string(&named);
}
