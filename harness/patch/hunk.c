/* A run's text was written for the context that the run had. So the function is lifted again for its very
 * place, starting from the choices that matched, and the run's own text has the last try. */
#include "patch/hunk.h"

#include "patch/site.h"
#include "patch/structs.h"
#include "patch/style.h"
#include "project/image.h"
#include "run/alone.h"
#include "util/message.h"

typedef struct {
    Patcher *patcher;
    const Match *match;
    Hunk hunk;
    const char *original; /* the C file's text */
    TextSpan guess;       /* a prototype that an earlier hunk made up for the function, to be put right */
    const char *markers;  /* the #line directives of the C file as a context */
    Growth growth;        /* of structs that earlier hunks invented, for the code being tried */
    LaidImage before;
    Bytes remainder;     /* the assembly's new object */
    const char *refusal; /* of the first try */
} Trial;

static LaidImage image_of(const Trial *trial, Bytes c_object, Bytes assembly_object) {
    LaidImage image = {.arena = trial->patcher->arena};
    if (assembly_object.data && !trial->hunk.is_c_first)
        image_add(&image, assembly_object);
    image_add(&image, c_object);
    if (assembly_object.data && trial->hunk.is_c_first)
        image_add(&image, assembly_object);
    return image;
}

static bool refuse(Trial *trial, const char *reason) {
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

/* The code's declarations go above the function's comment. */
static const char *filled(const Trial *trial, const char *code) {
    Arena *arena = trial->patcher->arena;
    TextSpan site = trial->hunk.site, comment = trial->hunk.comment;
    Outline outline = outline_read(arena, code);
    if (comment.end > comment.start && outline.parts.count) {
        int head = (int)LAST(outline.parts).span.start;
        code = arena_format(arena, "%.*s%.*s%s", head, code, (int)(comment.end - comment.start),
                            trial->original + comment.start, code + head);
        site.start = comment.start;
    }
    return site_fill(arena, trial->original, site, code);
}

static void write_c_file(const Trial *trial, const char *code, Names includes) {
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

static bool builds_the_same(Trial *trial, const char *code, Names includes) {
    Arena *arena = trial->patcher->arena;
    const char *source = trial->hunk.c_file->source, *error = NULL;
    write_c_file(trial, code, includes);
    Bytes object = builder_build(&trial->patcher->builder, trial->hunk.c_file, &error);
    if (!object.data)
        return refuse(trial, arena_format(arena, "%s does not build with it: %s", source, error));
    LaidImage after = image_of(trial, object, trial->remainder);
    const char *difference = image_difference(&trial->before, &after);
    if (difference)
        return refuse(trial, arena_format(arena, "with it in %s, %s", source, difference));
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

static bool try_code(Trial *trial, const char *code, Names includes) {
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

/* The C for the site, if it matches. Sets *best to whatever was lifted. */
static const char *lift_for_site(Trial *trial, Names includes, const char **best) {
    Patcher *patcher = trial->patcher;
    Arena *arena = patcher->arena;
    const Baseline *c_file = trial->hunk.c_file;
    /* A context takes a function where its stub is. */
    const char *stub =
        arena_format(arena, "__asm__(\".include \\\"asm/%s.s\\\"\");\n", trial->match->routine->c_name);
    write_c_file(trial, trial->hunk.assembly ? stub : NULL, includes);
    ContextSource source = {.file = c_file->source,
                            .options = builder_preprocessor_flags(&patcher->builder, c_file->source),
                            .folder = patcher->sandbox->copy.root};
    const char *error = NULL;
    Context *context = context_read(arena, c_file->target, source, NULL, &error);
    if (!context) {
        refuse(trial, arena_format(arena, "%s cannot be read as a context: %s", c_file->source, error));
        return NULL;
    }
    if (!includes.count)
        trial->markers = names_join(arena,
                                    text_find_all(arena,
                                                  arena_format(arena, "%.*s", (int)context->declarations.size,
                                                               context->declarations.data),
                                                  "(?m)^#line 1 .*"),
                                    "\n");
    Lifted lifted = lift_again(arena, patcher->options, trial->match->routine, c_file->target, context,
                               trial->match->row->variations);
    *best = lifted.source ? lifted.source : *best;
    if (lifted.outcome == OUTCOME_MATCH)
        return lifted.source;
    refuse(trial, arena_format(arena, "it does not match under the declarations of %s%s%s", c_file->source,
                               lifted.reason ? ": " : "", lifted.reason ? lifted.reason : ""));
    return NULL;
}

/* The context's line markers name every file that it includes, however deep. */
static bool is_included(const Trial *trial, const char *spelling) {
    const char *path =
        arena_format(trial->patcher->arena, "[\"/]\\Q%.*s\\E\"", (int)strlen(spelling) - 2, spelling + 1);
    return strstr(trial->original, spelling) || text_matches(trial->markers, path);
}

static int count_raw_registers(Arena *arena, const char *code) {
    return text_find_all(arena, code, "\\((volatile [^()*]+|v[us]\\d+) \\*\\)0x").count;
}

/* The headers that would make the code's own declarations needless. */
static Names headers_for(const Trial *trial, const char *code) {
    Arena *arena = trial->patcher->arena;
    Names spellings = headers_declaring(trial->patcher->headers, outline_names(arena, code)), lacking = {0};
    EACH (index, spellings)
        if (!is_included(trial, spellings.items[index]))
            PUSH(arena, lacking, spellings.items[index]);
    return lacking;
}

/* With the header that names the device registers too, if that names one of the code's. */
static bool try_with_registers(Trial *trial, const char *code, Names includes) {
    Patcher *patcher = trial->patcher;
    int raw = count_raw_registers(patcher->arena, code);
    const char *header = raw ? headers_of_registers(patcher->headers, patcher->sandbox->original) : NULL;
    if (!header || is_included(trial, header) || names_find(includes, header) >= 0)
        return false;
    Names more = {0};
    PUSH(patcher->arena, more, header);
    PUSH_ALL(patcher->arena, more, includes);
    const char *named = lift_for_site(trial, more, &code);
    return named && count_raw_registers(patcher->arena, named) < raw && try_code(trial, named, more);
}

static bool try_all(Trial *trial) {
    const char *best = trial->match->text, *plain = lift_for_site(trial, (Names){0}, &best);
    const char *plain_refusal = trial->refusal;
    Names includes = headers_for(trial, best);
    if (try_with_registers(trial, best, includes))
        return true;
    const char *included = includes.count ? lift_for_site(trial, includes, &best) : NULL;
    if (included && try_code(trial, included, includes))
        return true;
    trial->refusal = plain_refusal;
    return (plain && try_code(trial, plain, (Names){0})) || try_code(trial, trial->match->text, (Names){0});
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
           refuse(trial, arena_format(trial->patcher->arena, "%s does not build without it: %s",
                                      assembly->source, error));
}

const char *hunk_apply(Patcher *patcher, const Match *match, Hunk hunk) {
    Sandbox *sandbox = patcher->sandbox;
    Trial trial = {.patcher = patcher, .match = match, .hunk = hunk, .markers = ""};
    trial.original = tree_text(&sandbox->copy, hunk.c_file->source);
    trial.before = image_of(&trial, hunk.c_file->object, hunk.assembly ? hunk.assembly->object : (Bytes){0});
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
