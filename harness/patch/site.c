/* Finding sites in an outline. */
#include "patch/site.h"

#include "util/files.h"

static const char draft_condition[] = "(?i)non_?(match|equiv)|mips_?to_?c|m2c|^#\\s*if\\s+[01]\\s*($|/)";

/* Past the end of the line, unless more than a comment stands there. */
static size_t past_line(Arena *arena, const char *text, size_t offset) {
    return offset +
           strlen(text_find(arena, text + offset, "^[ \\t]*(//[^\\n]*|/\\*.*?\\*/[ \\t]*)?\\r?(\\n|\\z)"));
}

/* The nearest directive in that direction which opens, divides or closes the conditional around a part. */
static int enclosing_directive(const Outline *outline, int index, int nesting, int step) {
    for (index += step; index >= 0 && index < outline->parts.count; index += step)
        if (outline->parts.items[index].nesting < nesting)
            return index;
    return -1;
}

static bool is_directive(const Outline *outline, int index, const char *name) {
    return index >= 0 && part_is_directive(outline, &outline->parts.items[index], name);
}

/* Widens first..last to `#ifdef NON_MATCHING draft #else stub #endif`, or to the same the other way round. */
static void take_in_draft(Arena *arena, const Outline *outline, const char *function, int *first, int *last) {
    const Part *parts = outline->parts.items;
    int stub = *first, nesting = parts[stub].nesting;
    int above = enclosing_directive(outline, stub, nesting, -1),
        below = enclosing_directive(outline, stub, nesting, 1);
    if (above < 0 || below < 0)
        return;
    for (int index = above + 1; index < below; index++)
        if (index != stub &&
            (parts[index].kind != PART_DECLARATION || names_find(parts[index].names, function) < 0))
            return;
    if (is_directive(outline, above, "else"))
        above = enclosing_directive(outline, above, nesting, -1);
    else if (is_directive(outline, below, "else"))
        below = enclosing_directive(outline, below, nesting, 1);
    if (!is_directive(outline, above, "if") || !is_directive(outline, below, "endif") ||
        !text_matches(part_text(arena, outline, &parts[above]), draft_condition))
        return;
    *first = above;
    *last = below;
}

TextSpan site_of_stub(Arena *arena, const Outline *outline, int stub, const char *function) {
    const char *text = outline->text;
    int first = stub, last = stub;
    take_in_draft(arena, outline, function, &first, &last);
    TextSpan site = {outline->parts.items[first].span.start,
                     past_line(arena, text, outline->parts.items[last].span.end)};
    while (site.start && strchr(" \t", text[site.start - 1]))
        site.start--;
    return site;
}

TextSpan site_comment(Arena *arena, const Outline *outline, TextSpan site) {
    size_t start = 0;
    for (int index = 0; index < outline->parts.count && outline->parts.items[index].span.end <= site.start;
         index++)
        start = past_line(arena, outline->text, outline->parts.items[index].span.end);
    const char *between =
        arena_format(arena, "%.*s", (int)(site.start - MIN(start, site.start)), outline->text + start);
    const char *comment =
        text_find(arena, between, "(?m)^(?:[ \\t]*(?://.*|/\\*(?:[^*]|\\*(?!/))*+\\*/[ \\t\\r]*)\\n)++\\z");
    return (TextSpan){site.start - strlen(comment), site.start};
}

TextSpan site_at_end(const Outline *outline) {
    return (TextSpan){strlen(outline->text), strlen(outline->text)};
}

/* Right below the part before, so that the first function keeps its comment. */
TextSpan site_at_start(const Outline *outline) {
    const Part *parts = outline->parts.items;
    int first = 0;
    while (first < outline->parts.count && parts[first].kind != PART_FUNCTION &&
           parts[first].kind != PART_STUB)
        first++;
    if (first == outline->parts.count)
        return site_at_end(outline);
    while (first > 0 && (parts[first].nesting || is_directive(outline, first, "el")))
        first--;
    size_t offset = first ? parts[first - 1].span.end : parts[0].span.start;
    if (first) {
        size_t line_end = offset + strcspn(outline->text + offset, "\n");
        offset = MIN(line_end + 1, parts[first].span.start);
    }
    return (TextSpan){offset, offset};
}

TextSpan site_of_added_prototype(Arena *arena, const char *text, const char *original, const char *function) {
    Outline outline = outline_read(arena, strcmp(text, original) ? text : "");
    EACH (index, outline.parts) {
        const Part *part = &outline.parts.items[index];
        if (part->kind == PART_DECLARATION && part->names.count == 1 &&
            !strcmp(part->names.items[0], function) && !strstr(original, part_text(arena, &outline, part)))
            return (TextSpan){part->span.start, past_line(arena, text, part->span.end)};
    }
    return (TextSpan){0};
}

const char *site_replace(Arena *arena, const char *text, TextSpan site, const char *lines) {
    const char *before = arena_format(arena, "%.*s", (int)site.start, text), *after = text + site.end;
    if (!*lines && text_matches(before, "\\n\\r?\\n\\z")) /* or two blank lines would meet */
        after += starts_with(after, "\r\n") ? 2 : *after == '\n';
    return arena_format(arena, "%s%s%s", before,
                        strstr(text, "\r\n") ? text_replace(arena, lines, "\\r?\\n", "\r\n") : lines, after);
}

static bool starts_with_prototype(const char *lines) {
    return text_matches(lines, "^\\w[^\\n=]*\\);\\r?\\n");
}

const char *site_fill(Arena *arena, const char *text, TextSpan site, const char *lines) {
    size_t above = line_start(text, site.start - (site.start > 0));
    const char *last_line = arena_slice(arena, text + above, text + site.start);
    bool is_mid_line = site.start && text[site.start - 1] != '\n';
    bool adjoins = starts_with_prototype(last_line)
                       ? starts_with_prototype(lines)
                       : site.end > site.start && text_matches(last_line, "^\\s*#");
    bool is_parted = adjoins || text_matches(last_line, "^\\s*$");
    bool is_followed = text_matches(text + site.end, "^([ \\t]*\\r?\\n|#\\s*e[nl]|\\z)");
    return site_replace(arena, text, site,
                        arena_format(arena, "%s%s%s%s", is_mid_line ? "\n" : "", is_parted ? "" : "\n", lines,
                                     is_followed ? "" : "\n"));
}

/* Below the last of the file's first includes that is in the same folder, or else below all of them. */
static size_t include_site(Arena *arena, const Outline *outline, const char *spelling) {
    const char *folder = path_parent(arena, spelling + 1);
    size_t last = outline->parts.count ? outline->parts.items[0].span.start : 0, sibling = 0;
    for (int index = 0; index < outline->parts.count && outline->parts.items[index].kind == PART_DIRECTIVE;
         index++) {
        const Part *part = &outline->parts.items[index];
        Names included =
            text_find_all(arena, part_text(arena, outline, part), "^#\\s*include\\s*[\"<]\\K[^\">]+");
        if (part->nesting || !included.count)
            continue;
        last = past_line(arena, outline->text, part->span.end);
        sibling = strcmp(path_parent(arena, included.items[0]), folder) ? sibling : last;
    }
    return sibling ? sibling : last;
}

const char *text_with_includes(Arena *arena, const char *text, Names spellings) {
    EACH (index, spellings) {
        Outline outline = outline_read(arena, text);
        size_t offset = include_site(arena, &outline, spellings.items[index]);
        bool is_mid_line = offset && !text[offset] && text[offset - 1] != '\n';
        text = site_replace(
            arena, text, (TextSpan){offset, offset},
            arena_format(arena, "%s#include %s\n", is_mid_line ? "\n" : "", spellings.items[index]));
    }
    return text;
}
