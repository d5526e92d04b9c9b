/* What makes the code read better is tried first, and dropped if the build changes. */
#include "patch/trial.h"

#include "patch/site.h"
#include "patch/style.h"

LaidImage trial_image(const Trial *trial, Bytes c_object, Bytes assembly_object) {
    LaidImage image = {.arena = trial->patcher->arena};
    if (assembly_object.data && !trial->hunk.is_c_first)
        image_add(&image, assembly_object);
    image_add(&image, c_object);
    if (assembly_object.data && trial->hunk.is_c_first)
        image_add(&image, assembly_object);
    return image;
}

bool trial_refuse(Trial *trial, const char *reason) {
    trial->refusal = trial->refusal ? trial->refusal : reason;
    return false;
}

/* What takes the guess's place: the code's own prototype, if anything above the site needs one. */
static const char *prototype_of(const Trial *trial, const char *code) {
    Arena *arena = trial->patcher->arena;
    const char *name = trial->match->routine->c_name;
    Outline outline = outline_read(arena, code ? code : "");
    if (!outline.parts.count || LAST(outline.parts).kind != PART_FUNCTION ||
        !memmem(trial->original + trial->guess.end, trial->hunk.site.start - trial->guess.end, name,
                strlen(name)))
        return "";
    return text_replace(arena, part_text(arena, &outline, &LAST(outline.parts)), "(?s)\\s*\\{.*", ";\n");
}

/* The code's declarations go above the function's comment. That loses what the match outdates: a link to an
 * attempt, its score, and a note on its registers. */
static const char *filled(const Trial *trial, const char *code) {
    static const char about_draft[] =
        "(?im)^[ \\t]*//(.*decomp\\.me/scratch.*| *\\(?[\\d.]+ ?%\\)?| *TODO:? *match( this| it)?!?"
        "| *(NOTE: *)?reg(ister)?[- ]?(swap|alloc).*)[ \\r]*\\n";
    Arena *arena = trial->patcher->arena;
    TextSpan site = trial->hunk.site, comment = trial->hunk.comment;
    Outline outline = outline_read(arena, code);
    if (comment.end > comment.start && outline.parts.count) {
        int head = (int)LAST(outline.parts).span.start;
        const char *kept = text_replace(arena, span_text(arena, trial->original, comment), about_draft, "");
        code = arena_format(arena, "%.*s%s%s", head, code, kept, code + head);
        site.start = comment.start;
    }
    return site_fill(arena, trial->original, site, code);
}

void trial_write(const Trial *trial, const char *code, Names includes) {
    Arena *arena = trial->patcher->arena;
    const char *text = code ? filled(trial, code) : trial->original;
    if (trial->guess.end)
        text = site_replace(arena, text, trial->guess, prototype_of(trial, code));
    EACH (index, trial->growth.before) {
        const char *old = trial->growth.before.items[index], *place = strstr(text, old);
        TextSpan span = {(size_t)(place - text), (size_t)(place - text) + strlen(old)};
        text = site_replace(arena, text, span, trial->growth.after.items[index]);
    }
    sandbox_write(trial->patcher->sandbox, trial->hunk.c_file->source,
                  text_with_includes(arena, text, includes));
}

ContextSource trial_source(const Trial *trial) {
    const char *file = trial->hunk.c_file->source;
    return (ContextSource){.file = file,
                           .options = builder_preprocessor_flags(&trial->patcher->builder, file),
                           .folder = trial->patcher->sandbox->copy.root};
}

/* The context's line markers name every file that it includes, however deep. */
static bool is_included(const Trial *trial, const char *spelling) {
    const char *file = headers_file(trial->patcher->headers, spelling);
    return strstr(trial->original, spelling) ||
           (file &&
            text_matches(trial->markers, arena_format(trial->patcher->arena, "[\"/]\\Q%s\\E\"", file)));
}

Names trial_including(const Trial *trial, Names includes, Names headers) {
    Names all = {0};
    PUSH_ALL(trial->patcher->arena, all, includes);
    EACH (index, headers)
        if (!is_included(trial, headers.items[index]))
            names_intern(trial->patcher->arena, &all, headers.items[index]);
    return all;
}

static bool builds_the_same(Trial *trial, const char *code, Names includes) {
    Arena *arena = trial->patcher->arena;
    const char *source = trial->hunk.c_file->source, *error = NULL;
    trial_write(trial, code, includes);
    Bytes object = builder_build(&trial->patcher->builder, trial->hunk.c_file, &error);
    if (!object.data)
        return trial_refuse(trial, arena_format(arena, "%s does not build with it: %s", source, error));
    LaidImage after = trial_image(trial, object, trial->remainder);
    const char *difference = image_difference(&trial->before, &after);
    if (difference)
        return trial_refuse(trial, arena_format(arena, "with it in %s, %s", source, difference));
    trial->hunk.c_file->object = object;
    return true;
}

static const char *in_style(const Trial *trial, const char *code) {
    Patcher *patcher = trial->patcher;
    return styled(patcher->sandbox->original, trial->hunk.c_file->source, code, &patcher->style_problem);
}

static bool try_growing_structs(Trial *trial, const char *code, Names includes) {
    Arena *arena = trial->patcher->arena;
    Trial grown = *trial;
    grown.growth =
        structs_grow(arena, tree_text(trial->patcher->sandbox->original, trial->hunk.c_file->source),
                     trial->original, trial->hunk.site.start, code);
    EACH (index, grown.growth.after) {
        const char **definition = &grown.growth.after.items[index];
        *definition =
            **definition ? text_replace(arena, in_style(trial, *definition), "\\};\\K\\s*\\z", "\n\n") : "";
    }
    return grown.growth.before.count && builds_the_same(&grown, in_style(trial, grown.growth.code), includes);
}

bool trial_passes(Trial *trial, const char *code, Names includes) {
    Patcher *patcher = trial->patcher;
    if (try_growing_structs(trial, code, includes))
        return true;
    const char *laid_out = in_style(trial, code);
    if (builds_the_same(trial, laid_out, includes))
        return true;
    /* IDO schedules by lines, so the layout can be part of the match. */
    return strcmp(laid_out, code) != 0 && strstr(trial->refusal, "other code") &&
           builds_the_same(trial,
                           arena_format(patcher->arena, "// clang-format off\n%s// clang-format on\n", code),
                           includes);
}
