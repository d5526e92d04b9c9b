#include "patch/numbers.h"

#include "patch/site.h"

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
        Names names = usage_choose(arena, patcher->usage, number, constants);
        if (!names.count)
            continue;
        PUSH_ALL(arena, chosen, names);
        text_append(&named, text + start, number->span.start - start);
        text_format(&named, names.count > 1 && !number->binds_loosely ? "(%s)" : "%s",
                    names_join(arena, names, " | "));
        start = number->span.end;
    }
    text_add(&named, text + start);
    *includes = trial_including(trial, *includes, headers_declaring(patcher->headers, chosen));
    return text_string(&named);
}
