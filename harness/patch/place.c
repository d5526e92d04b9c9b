/* An assembly file gives up its functions from both ends inwards. */
#include "patch/place.h"

#include "patch/site.h"
#include "process/process.h"
#include "project/image.h"
#include "project/listing.h"
#include "util/escape.h"

enum { GIT_SECONDS = 60 };

/* A corpus knows it, unless that was imported away from its project. */
static const char *source_of(const Patcher *patcher, const Unit *unit) {
    const Tree *tree = patcher->sandbox->original;
    if (tree_has(tree, unit->source))
        return unit->source;
    Names functions = object_functions(patcher->arena, unit->object);
    EACH (index, tree->stubs)
        if (functions.count == 1 && names_find(tree->stubs.items[index].names, functions.items[0]) >= 0)
            return tree->stubs.items[index].source;
    return tree_source_of(tree, arena_format(patcher->arena, "%s.o", unit->name), functions.items[0]);
}

static Baseline *baseline_of(Patcher *patcher, const Match *match, const char *source) {
    const Project *project = match->routine->project;
    const Unit *unit = NULL;
    for (int index = 0; !unit && index < project->routines.count; index++) {
        const Unit *each = project->routines.items[index].unit;
        unit = each->source && !strcmp(each->source, source) ? each : NULL;
    }
    return builder_baseline(&patcher->builder, source, (unit ? unit : match->routine->unit)->target, unit);
}

/* ---- Stubs ---- */

/* A stub may be switched off, as in a build of the drafts. Then the code that matched is not its own. */
static bool is_built_from(Patcher *patcher, const Baseline *c_file, const Stub *stub,
                          const Outline *outline) {
    const char *file = stub->files.count ? stub->files.items[0] : c_file->source, *error;
    const char *text = tree_text(&patcher->sandbox->copy, file);
    size_t start = outline->parts.items[stub->part].span.start;
    sandbox_write(patcher->sandbox, file,
                  stub->files.count
                      ? "glabel liftbench_probe\nliftbench probes this file\n"
                      : site_fill(patcher->arena, text, (TextSpan){start, start}, "#error probe\n"));
    bool is_felt = !builder_build(&patcher->builder, c_file, &error).data;
    sandbox_write(patcher->sandbox, file, text);
    return is_felt;
}

/* A file stays if anything else names it, or if it is generated and so no part of a commit. */
static bool is_needless(const Patcher *patcher, const Stub *stub, const char *file) {
    Arena *arena = patcher->arena;
    const Tree *tree = patcher->sandbox->original;
    int users = 0;
    EACH (index, tree->stubs)
        users += names_find(tree->stubs.items[index].files, file) >= 0;
    EACH (index, tree->files)
        if (text_matches(tree->files.items[index], "^[^/]*([Mm]akefile|\\.(mk|ninja|ld|ya?ml|py|sh))$"))
            users += strstr(tree_text(tree, tree->files.items[index]), file) != NULL;
    Script ignored = {.text = arena_format(arena, "git check-ignore -q -- %s", shell_word(arena, file)),
                      .folder = tree->root,
                      .timeout = GIT_SECONDS};
    return users == 1 && strcmp(file, stub->source) != 0 && process_run(arena, ignored).status != 0;
}

static const char *replace_stub(Patcher *patcher, const Match *match, const Stub *stub,
                                const Outline *outline) {
    Arena *arena = patcher->arena;
    const Part *part = &outline->parts.items[stub->part];
    if (stub->files.count &&
        listing_functions(arena, tree_text(&patcher->sandbox->copy, stub->files.items[0])).count > 1 &&
        stub_functions(arena, stub, object_functions(arena, match->routine->unit->object)).count > 1)
        return "its stub also brings in other functions";
    if (part->is_tangled)
        return "a conditional begins or ends inside its stub";
    Baseline *c_file = baseline_of(patcher, match, stub->source);
    if (c_file->problem)
        return c_file->problem;
    if ((part->nesting || strchr(part_text(arena, outline, part), '{')) &&
        !is_built_from(patcher, c_file, stub, outline))
        return "its stub is switched off in this build";
    Hunk hunk = {.c_file = c_file, .site = site_of_stub(arena, outline, stub->part, match->routine->c_name)};
    hunk.comment = site_comment(arena, outline, hunk.site);
    const char *refusal = hunk_apply(patcher, match, hunk);
    for (int index = 0; !refusal && index < stub->files.count; index++)
        if (is_needless(patcher, stub, stub->files.items[index]))
            sandbox_write(patcher->sandbox, stub->files.items[index], NULL);
    return refusal;
}

static bool defines(const Outline *outline, const char *function) {
    EACH (index, outline->parts)
        if (outline->parts.items[index].kind == PART_FUNCTION &&
            names_find(outline->parts.items[index].names, function) >= 0)
            return true;
    return false;
}

static void place_in_c_file(Patcher *patcher, Match *match, const char *source) {
    Arena *arena = patcher->arena;
    const Routine *routine = match->routine;
    const char *text = tree_text(&patcher->sandbox->copy, source);
    Outline outline = outline_read(arena, text);
    Stubs stubs = stubs_find(&patcher->sandbox->copy, source, &outline);
    Names functions = object_functions(arena, routine->unit->object);
    for (int index = 0; index < stubs.count && !match->is_placed; index++) {
        if (names_find(stub_functions(arena, &stubs.items[index], functions), routine->symbol.name) < 0)
            continue;
        match->home = arena_format(arena, "in place of its stub in %s", source);
        match->refusal = replace_stub(patcher, match, &stubs.items[index], &outline);
        match->is_placed = !match->refusal;
    }
    if (match->home || !match->row->is_todo)
        return;
    bool is_written = defines(&outline, routine->c_name);
    const Baseline *c_file = is_written ? baseline_of(patcher, match, source) : NULL;
    if (c_file && c_file->object.data && object_holds(arena, c_file->object, routine))
        return;
    match->refusal = is_written ? "it has other C, and no stub" : "it has no stub";
    match->home = routine->index
                      ? arena_format(arena, "in %s, after %s", source, functions.items[routine->index - 1])
                      : arena_format(arena, "at the start of %s", source);
}

/* ---- Assembly files ---- */

typedef struct {
    Patcher *patcher;
    Matches matches;
    const Unit *unit;
    Baseline *assembly;
    Neighbours neighbours;
    Names functions; /* that the file still holds, in order */
} Listing;

static Match *match_named(const Listing *listing, const char *function) {
    EACH (index, listing->matches) {
        Match *match = &listing->matches.items[index];
        if (match->routine->unit == listing->unit && !strcmp(match->routine->symbol.name, function))
            return match;
    }
    return NULL;
}

static const char *move_function(Listing *listing, const Match *match, bool is_first) {
    Patcher *patcher = listing->patcher;
    Arena *arena = patcher->arena;
    Hunk hunk = {.assembly = listing->assembly, .is_c_first = is_first};
    hunk.c_file =
        baseline_of(patcher, match, is_first ? listing->neighbours.before : listing->neighbours.after);
    if (hunk.c_file->problem)
        return hunk.c_file->problem;
    const char *text = tree_text(&patcher->sandbox->copy, listing->assembly->source);
    const char *next = is_first && listing->functions.count > 1 ? listing->functions.items[1] : NULL;
    TextSpan lines;
    if (!listing_find(arena, text, match->routine->symbol.name, next, &lines))
        return arena_format(arena, "its lines cannot be told apart in %s", listing->assembly->source);
    hunk.remainder = arena_format(arena, "%.*s%s", (int)lines.start, text, text + lines.end);
    if (!text[lines.end])
        hunk.remainder = text_replace(arena, hunk.remainder, "\\n\\K(\\r?\\n)+\\z", "");
    Outline outline = outline_read(arena, tree_text(&patcher->sandbox->copy, hunk.c_file->source));
    hunk.site = is_first ? site_at_end(&outline) : site_at_start(&outline);
    return hunk_apply(patcher, match, hunk);
}

static bool borders_c(const char *neighbour) {
    return neighbour && is_c_file(neighbour);
}

static void move_from_end(Listing *listing, bool is_first) {
    Names *functions = &listing->functions;
    while (functions->count && borders_c(is_first ? listing->neighbours.before : listing->neighbours.after)) {
        int index = is_first ? 0 : functions->count - 1;
        Match *match = match_named(listing, functions->items[index]);
        if (!match)
            return;
        match->refusal = move_function(listing, match, is_first);
        match->is_placed = !match->refusal;
        if (match->refusal)
            return;
        REMOVE_AT(*functions, index);
    }
}

/* Of a function that has not been tried. */
static const char *why_inside(const Listing *listing, int index) {
    Arena *arena = listing->patcher->arena;
    const char *source = listing->assembly->source;
    bool has_before = borders_c(listing->neighbours.before), has_after = borders_c(listing->neighbours.after);
    int below = listing->functions.count - 1 - index;
    if (!listing->neighbours.is_known)
        return arena_format(arena, "no linker script, link map or link command says what borders %s", source);
    if (!has_before && !has_after)
        return arena_format(arena, "no C unit borders %s", source);
    bool is_upwards = has_before && (!has_after || index <= below);
    int between = is_upwards ? index : below;
    return arena_format(arena, "%d function%s of %s lie%s between it and %s", between,
                        between == 1 ? "" : "s", source, between == 1 ? "s" : "",
                        is_upwards ? listing->neighbours.before : listing->neighbours.after);
}

static const char *home_of(const Listing *listing, int index) {
    Arena *arena = listing->patcher->arena;
    if (index == 0 && borders_c(listing->neighbours.before))
        return arena_format(arena, "at the end of %s", listing->neighbours.before);
    if (index == listing->functions.count - 1 && borders_c(listing->neighbours.after))
        return arena_format(arena, "at the start of %s", listing->neighbours.after);
    return index ? arena_format(arena, "after %s", listing->functions.items[index - 1])
                 : arena_format(arena, "in a new C file, linked before %s", listing->assembly->source);
}

static void place_from_listing(Patcher *patcher, Matches matches, const Unit *unit, const char *source) {
    Arena *arena = patcher->arena;
    Listing listing = {.patcher = patcher, .matches = matches, .unit = unit};
    listing.assembly = builder_baseline(&patcher->builder, source, unit->target, unit);
    listing.neighbours = link_order_neighbours(&patcher->builder.link_order, source);
    LaidImage image = {.arena = arena};
    image_add(&image, listing.assembly->problem ? unit->bytes : listing.assembly->object);
    EACH (index, image.functions)
        PUSH(arena, listing.functions, image.functions.items[index].name);
    if (!listing.assembly->problem) {
        move_from_end(&listing, true);
        move_from_end(&listing, false);
    }
    EACH (index, listing.functions) {
        Match *match = match_named(&listing, listing.functions.items[index]);
        if (match && !match->refusal)
            match->refusal =
                listing.assembly->problem ? listing.assembly->problem : why_inside(&listing, index);
        if (match)
            match->home = home_of(&listing, index);
    }
}

void place_matches(Patcher *patcher, Matches matches) {
    const Unit *unit = NULL;
    const char *source = NULL;
    EACH (index, matches) {
        Match *match = &matches.items[index];
        bool is_new = match->routine->unit != unit;
        unit = match->routine->unit;
        source = is_new ? source_of(patcher, unit) : source;
        if (source && is_c_file(source) && (match->row->is_todo || !unit->source)) {
            place_in_c_file(patcher, match, source);
        } else if (source && !is_c_file(source) && is_new) {
            place_from_listing(patcher, matches, unit, source);
        } else if (!source) {
            match->refusal = arena_format(patcher->arena, "no source of %s is under the root", unit->name);
            match->home = arena_format(patcher->arena, "in the unit %s", unit->name);
        }
    }
}
